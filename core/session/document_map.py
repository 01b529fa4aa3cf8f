"""The map of one open document, in step with its annotation, its mentions and its analysis."""

from bisect import bisect_left
from collections.abc import Callable, Collection
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from corefmap.core.annotation.cells import Cell
from corefmap.core.document import IntArray
from corefmap.core.session.links import Link, LinkSet
from corefmap.core.session.node_counts import GONE, Incidence, States, Tallies
from corefmap.core.session.session import Session, Suggestions
from corefmap.core.som.node_stats import CONFIDENCE, NodeStats, Values
from corefmap.core.som.placement import Placement
from corefmap.core.som.pool import SHORT, Pool, extend, gather
from corefmap.core.som.settings import OFF_MAP, Layout, Recipe
from corefmap.core.som.som import NODES

_ASKED = 32  # links of each node on which the resolver's confidence is asked
_AROUND = 100  # links of a node on either side of a place, among which the nearest is sought


@dataclass(frozen=True)
class Extent:
    """How much of a document there was at some time."""

    analysed: int
    mentions: int

    @classmethod
    def of(cls, suggestions: Suggestions) -> "Extent":
        return cls(suggestions.document.analysed, len(suggestions.order))

    def serves(self, suggestions: Suggestions) -> bool:
        """Until the analysis has doubled or ended."""
        now = suggestions.document
        unchanged = now.analysed == self.analysed
        return unchanged or (now.analysed < 2 * self.analysed and not now.fully_analysed)


@dataclass(frozen=True, eq=False)
class Chart:
    """A document's links, placed on a map."""

    suggestions: Suggestions  # what they were described from
    described: Extent  # when all of them last were
    trained: Extent
    pool: Pool
    incidence: Incidence
    placement: Placement
    kept: NDArray[np.bool_] | None  # which links of the chart before this one it starts with
    extras: dict[str, Values]  # planes that are not features


class Mapping:
    """Slow work is handed out as functions for another thread; `draw` does it all at once.

    This is the one reader of `chains.take_touched`, so a workbench has a single `Mapping`.
    """

    def __init__(self, session: Session) -> None:
        self.session = session
        self.recipe = Recipe()
        self.shared: Layout | None = None  # a folder's map, in place of the document's own
        self.planes: dict[str, Values] = {}  # that come with the shared map
        self.chart: Chart | None = None
        self._tallies: Tallies | None = None
        self._census: NodeStats | None = None
        self._order = session.annotation.order

    def draw(self) -> NodeStats:
        """Bring the map up to date, here and now."""
        self.session.current_suggestions()
        if work := self.charting():
            self.adopt(work())
        while not self.count_more():
            pass
        node_stats = self.node_stats()
        assert node_stats
        return node_stats

    def charting(self, hold_still: bool = False) -> Callable[[], Chart] | None:
        """The work that is due, if any. With `hold_still`, no node moves unless that was asked."""
        suggestions, old, recipe, planes = (
            self.session.suggestions,
            self.chart,
            self.recipe,
            self.planes,
        )
        if suggestions is None:
            return None
        now, complete = Extent.of(suggestions), len(suggestions.order) <= SHORT and not self.shared
        layout, trained = self.shared, now
        if old and not layout and old.placement.layout.recipe is recipe:
            suits = old.trained.serves(suggestions) and now.mentions <= 2 * old.trained.mentions
            if suits or hold_still:
                layout, trained = old.placement.layout, old.trained
        # Starting afresh whenever the analysis has doubled keeps the work on a novel linear.
        extends = old and old.pool.complete == complete and old.described.serves(suggestions)
        base = old if extends else None
        if base and layout is base.placement.layout:
            waits = base.described.analysed < now.analysed
            if waits or suggestions.order is base.suggestions.order:
                return None

        def work() -> Chart:
            if base:
                (pool, kept), described = extend(base.pool, suggestions.table), base.described
            else:
                pool, kept, described = gather(suggestions.table, complete), None, now
            incidence = base.incidence if base and pool is base.pool else Incidence(pool)
            placed = Placement.of(
                pool, layout or Layout.trained(recipe, pool.vectors, pool.counts())
            )
            return Chart(
                suggestions, described, trained, pool, incidence, placed, kept, dict(planes)
            )

        return work

    def adopt(self, chart: Chart) -> None:
        """Take the result of the latest `charting`. `node_stats` stays until it is counted."""
        self._follow()
        known = np.empty(0, np.uint8)
        if chart.kept is not None and self._tallies and self._tallies.counted:
            known = self._tallies.states if chart.kept.all() else self._tallies.states[chart.kept]
        self.chart = chart
        self._tallies = Tallies(self.session.annotation, chart.pool, chart.placement.nodes, known)

    def count_more(self) -> bool:
        """A few milliseconds of counting. True once every link is counted."""
        if self._tallies and not self._tallies.counted:
            self._follow()
            self._tallies.count_more()
        return self.ready

    @property
    def ready(self) -> bool:
        return self._tallies is not None and self._tallies.counted

    def node_stats(self) -> NodeStats | None:
        """The same object for as long as no count changes."""
        if self.ready:
            assert self.chart and self._tallies
            self._follow()
            chart, counts = self.chart, self._tallies.counts
            if self._census is None or self._census.tallies is not counts:
                placement = chart.placement
                self._census = NodeStats(placement.layout, placement.means, counts, chart.extras)
        return self._census

    def links(self, nodes: Collection[int]) -> LinkSet:
        """The links of some nodes. The map must be ready."""
        assert self.chart
        members = (self.chart.placement.members[node] for node in sorted(nodes))
        return self._rows(np.hstack([np.empty(0, np.int32), *members]))[0]

    def link_near(self, node: int, row: int) -> Link | None:
        """A link of a node that shows with the least scrolling from a row; an open one if near."""
        assert self.chart
        members, later = self.chart.placement.members[node], self.chart.pool.later
        row_of = self.session.annotation.order.row_of
        # A pool is in the order of its later ends, but for mentions that were added to it.
        at = bisect_left(members, row, key=lambda link: row_of[later[link]])
        links, states = self._rows(members[max(0, at - _AROUND) : at + _AROUND])
        if not len(links):
            return None
        cost = 2 * abs(links.later - row) + abs(links.earlier - row) + 40 * (states != Cell.OPEN)
        return int(links.earlier[cost.argmin()]), int(links.later[cost.argmin()])

    def node_of(self, link: Link) -> int | None:
        """None for a link that is not on the map."""
        if self.chart is None or link[0] == link[1]:
            return None
        one, other = map(self.session.id, link)
        pool, links = self.chart.pool, self.chart.incidence.links_at([other])
        between = links[(pool.earlier[links] == one) | (pool.later[links] == one)]
        found = self.chart.placement.nodes[between]
        return int(found[0]) if len(found) and found[0] != OFF_MAP else None

    def weighing(self) -> Callable[[], None]:
        """The work of adding the resolver's confidence as a plane, from a sample of each node."""
        chart = self.chart
        assert chart

        def work() -> None:
            links = np.hstack([own[:: len(own) // _ASKED + 1] for own in chart.placement.members])
            row_of, pool = chart.suggestions.order.row_of, chart.pool
            earlier, later = row_of[pool.earlier[links]], row_of[pool.later[links]]
            there = (earlier >= 0) & (earlier < later)
            confidence = chart.suggestions.ranking.link_confidence(earlier[there], later[there])
            nodes = chart.placement.nodes[links[there]]
            with np.errstate(invalid="ignore"):
                means = np.bincount(nodes, confidence, NODES) / np.bincount(nodes, None, NODES)
            chart.extras[CONFIDENCE] = means

        return work

    def _rows(self, links: IntArray) -> tuple[LinkSet, States]:
        """Those of the links whose mentions exist."""
        assert self.chart and self._tallies
        self._follow()
        states = self._tallies.states.take(links)
        links, states = links[states != GONE], states[states != GONE]
        order, pool = self.session.annotation.order, self.chart.pool
        one, other = (order.row_of.take(ids.take(links)) for ids in (pool.earlier, pool.later))
        return LinkSet(order, np.minimum(one, other), np.maximum(one, other)), states

    def _follow(self) -> None:
        annotation = self.session.annotation
        touched = annotation.chains.take_touched()
        if annotation.order is not self._order:
            before, self._order = self._order.ids, annotation.order
            touched.update(before[self._order.row_of.take(before) < 0].tolist())
        if touched and self.chart and self._tallies:
            self._tallies.recount(self.chart.incidence.links_at(touched))
