"""The map of one open document, in step with its annotation, its mentions and its analysis."""

from bisect import bisect_left
from collections.abc import Callable, Collection
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from corefmap.core.annotation.cells import Cell
from corefmap.core.document import IntArray
from corefmap.core.session.links import Link, LinkSet
from corefmap.core.session.node_counts import GONE, LinksByMention, NodeCounts, States
from corefmap.core.session.session import Session, Suggestions
from corefmap.core.som.node_stats import CONFIDENCE, NodeStats, Values
from corefmap.core.som.placement import Placement
from corefmap.core.som.pool import SHORT, LinkPool, build_pool, extend_pool
from corefmap.core.som.som import NODES
from corefmap.core.som.trained_map import OFF_MAP, MapSettings, TrainedMap

_ASKED = 32  # links of each node on which the resolver's confidence is asked
_AROUND = 100  # links of a node on either side of a place, among which the nearest is sought


@dataclass(frozen=True)
class AnalysisExtent:
    """How much of a document there was at some time."""

    analysed: int
    mentions: int

    @classmethod
    def of(cls, suggestions: Suggestions) -> "AnalysisExtent":
        return cls(suggestions.document.analysed, len(suggestions.order))

    def serves(self, suggestions: Suggestions) -> bool:
        """Whether it is recent enough: the analysis has neither doubled nor ended since."""
        now = suggestions.document
        unchanged = now.analysed == self.analysed
        return unchanged or (now.analysed < 2 * self.analysed and not now.fully_analysed)


@dataclass(frozen=True, eq=False)
class PlacedLinks:
    """A document's links, placed on a map."""

    suggestions: Suggestions  # what they were described from
    described: AnalysisExtent  # when all of them last were
    trained: AnalysisExtent
    pool: LinkPool
    by_mention: LinksByMention
    placement: Placement
    kept: (
        NDArray[np.bool_] | None
    )  # which of the links that were placed before come first in this pool
    extras: dict[str, Values]  # planes that are not features


class DocumentMap:
    """The map of one open document.

    Slow work is handed out as functions for another thread; `update` does it all at once.

    This is the one reader of `chains.take_touched`, so a session has a single `DocumentMap`.
    """

    def __init__(self, session: Session) -> None:
        self.session = session
        self.settings = MapSettings()
        self.shared: TrainedMap | None = None  # a folder's map, in place of the document's own
        self.planes: dict[str, Values] = {}  # that come with the shared map
        self.placed_links: PlacedLinks | None = None
        self._node_counts: NodeCounts | None = None
        self._node_stats: NodeStats | None = None
        self._order = session.annotation.order

    def update(self) -> NodeStats:
        """Bring the map up to date, here and now."""
        self.session.current_suggestions()
        if work := self.pending_placement():
            self.adopt(work())
        while not self.count_more():
            pass
        node_stats = self.node_stats()
        assert node_stats
        return node_stats

    def pending_placement(self, hold_still: bool = False) -> Callable[[], PlacedLinks] | None:
        """The work that is due, if any. With `hold_still`, no node moves unless that was asked."""
        suggestions, old, settings, planes = (
            self.session.suggestions,
            self.placed_links,
            self.settings,
            self.planes,
        )
        if suggestions is None:
            return None
        now, complete = (
            AnalysisExtent.of(suggestions),
            len(suggestions.order) <= SHORT and not self.shared,
        )
        trained_map, trained = self.shared, now
        if old and not trained_map and old.placement.trained_map.settings is settings:
            suits = old.trained.serves(suggestions) and now.mentions <= 2 * old.trained.mentions
            if suits or hold_still:
                trained_map, trained = old.placement.trained_map, old.trained
        # Starting afresh whenever the analysis has doubled keeps the work on a novel linear.
        extends = old and old.pool.complete == complete and old.described.serves(suggestions)
        base = old if extends else None
        if base and trained_map is base.placement.trained_map:
            waits = base.described.analysed < now.analysed
            if waits or suggestions.order is base.suggestions.order:
                return None

        def work() -> PlacedLinks:
            if base:
                (pool, kept), described = extend_pool(base.pool, suggestions.table), base.described
            else:
                pool, kept, described = build_pool(suggestions.table, complete), None, now
            by_mention = base.by_mention if base and pool is base.pool else LinksByMention(pool)
            placed = Placement.of(
                pool, trained_map or TrainedMap.trained(settings, pool.vectors, pool.counts())
            )
            return PlacedLinks(
                suggestions, described, trained, pool, by_mention, placed, kept, dict(planes)
            )

        return work

    def adopt(self, placed_links: PlacedLinks) -> None:
        """Take the result of `pending_placement`. `node_stats` stays until it is counted."""
        self._follow()
        known = np.empty(0, np.uint8)
        if placed_links.kept is not None and self._node_counts and self._node_counts.counted:
            known = (
                self._node_counts.states
                if placed_links.kept.all()
                else self._node_counts.states[placed_links.kept]
            )
        self.placed_links = placed_links
        self._node_counts = NodeCounts(
            self.session.annotation, placed_links.pool, placed_links.placement.nodes, known
        )

    def count_more(self) -> bool:
        """A few milliseconds of counting. True once every link is counted."""
        if self._node_counts and not self._node_counts.counted:
            self._follow()
            self._node_counts.count_more()
        return self.ready

    @property
    def ready(self) -> bool:
        return self._node_counts is not None and self._node_counts.counted

    def node_stats(self) -> NodeStats | None:
        """The same object for as long as no count changes."""
        if self.ready:
            assert self.placed_links and self._node_counts
            self._follow()
            placed_links, counts = self.placed_links, self._node_counts.counts
            if self._node_stats is None or self._node_stats.state_counts is not counts:
                placement = placed_links.placement
                self._node_stats = NodeStats(
                    placement.trained_map, placement.means, counts, placed_links.extras
                )
        return self._node_stats

    def links(self, nodes: Collection[int]) -> LinkSet:
        """The links of some nodes. The map must be ready."""
        assert self.placed_links
        members = (self.placed_links.placement.members[node] for node in sorted(nodes))
        return self._rows(np.hstack([np.empty(0, np.int32), *members]))[0]

    def link_near(self, node: int, row: int) -> Link | None:
        """A link of a node that shows with the least scrolling from a row; an open one if near."""
        assert self.placed_links
        members, later = self.placed_links.placement.members[node], self.placed_links.pool.later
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
        if self.placed_links is None or link[0] == link[1]:
            return None
        one, other = map(self.session.id, link)
        pool, links = self.placed_links.pool, self.placed_links.by_mention.links_at([other])
        between = links[(pool.earlier[links] == one) | (pool.later[links] == one)]
        found = self.placed_links.placement.nodes[between]
        return int(found[0]) if len(found) and found[0] != OFF_MAP else None

    def confidence_work(self) -> Callable[[], None]:
        """The work of adding the resolver's confidence as a plane, from a sample of each node."""
        placed_links = self.placed_links
        assert placed_links

        def work() -> None:
            links = np.hstack(
                [own[:: len(own) // _ASKED + 1] for own in placed_links.placement.members]
            )
            row_of, pool = placed_links.suggestions.order.row_of, placed_links.pool
            earlier, later = row_of[pool.earlier[links]], row_of[pool.later[links]]
            there = (earlier >= 0) & (earlier < later)
            confidence = placed_links.suggestions.ranking.link_confidence(
                earlier[there], later[there]
            )
            nodes = placed_links.placement.nodes[links[there]]
            with np.errstate(invalid="ignore"):
                means = np.bincount(nodes, confidence, NODES) / np.bincount(nodes, None, NODES)
            placed_links.extras[CONFIDENCE] = means

        return work

    def _rows(self, links: IntArray) -> tuple[LinkSet, States]:
        """Those of the links whose mentions exist."""
        assert self.placed_links and self._node_counts
        self._follow()
        states = self._node_counts.states.take(links)
        links, states = links[states != GONE], states[states != GONE]
        order, pool = self.session.annotation.order, self.placed_links.pool
        one, other = (order.row_of.take(ids.take(links)) for ids in (pool.earlier, pool.later))
        return LinkSet(order, np.minimum(one, other), np.maximum(one, other)), states

    def _follow(self) -> None:
        annotation = self.session.annotation
        touched = annotation.chains.take_touched()
        if annotation.order is not self._order:
            before, self._order = self._order.ids, annotation.order
            touched.update(before[self._order.row_of.take(before) < 0].tolist())
        if touched and self.placed_links and self._node_counts:
            self._node_counts.recount(self.placed_links.by_mention.links_at(touched))
