"""The map of one open document: kept up to date in the background, and tied to the one cursor."""

import time

import numpy as np

from corefmap.core.annotation import cells
from corefmap.core.annotation.cells import Cell
from corefmap.core.errors import CorefmapError
from corefmap.core.session.document_map import DocumentMap, PlacedLinks
from corefmap.core.session.links import Link
from corefmap.core.som.node_stats import AGAINST_KEY, FOLDER_SHARE, NodeStats, PlaneTerm
from corefmap.core.som.regions import Region
from corefmap.core.som.trained_map import MapSettings
from corefmap.tui.commands import NotReady
from corefmap.tui.panes.map import MapPane
from corefmap.tui.panes.map_examples import LinkExample
from corefmap.tui.state.document import DocumentState

_SOON = 50_000  # characters that are analysed within a few seconds
_QUIET = 1.0  # seconds


class DocumentMapPane(MapPane):
    """The map of one document's links."""

    def __init__(self, state: DocumentState) -> None:
        super().__init__(state.ui, not state.session.options.blind and state.key_chains is None)
        self._state, self._session = state, state.session
        self.mapping = DocumentMap(state.session, state.key_chains)
        if state.key_chains is not None:
            self.plane = (PlaneTerm(AGAINST_KEY),)
        self.mapping.weighs, self.mapping.report = not self._long, self._report
        self._busy = self._failed = False
        self._progress = ""
        self._retraining = False  # the nodes are about to be replaced
        self._followed: object = None  # the cursor and the links for which `node` was chosen
        self._moved = False  # the map's cursor has left the node of the shared cursor's link
        self._changed: tuple[object, float] = None, 0  # the mentions, and since when they are so
        self._published: object = None  # the nodes that `selected_links` was made for

    @property
    def focused(self) -> bool:
        return self._state.focus == "map"

    @property
    def settings(self) -> MapSettings:
        return self.mapping.shared.settings if self.mapping.shared else self.mapping.settings

    def node_stats(self) -> NodeStats | None:
        return self.mapping.node_stats()

    def require(self) -> NodeStats:
        if self._behind() or self._awaited():
            raise NotReady
        if (node_stats := self.node_stats()) is None or self._failed:
            raise CorefmapError("there is no map", self.activity())
        return node_stats

    def require_sure(self) -> NodeStats:
        node_stats, placed_links = self.require(), self.mapping.placed_links
        if placed_links and not placed_links.weighed:
            raise NotReady
        return node_stats

    def scope(self) -> str:
        placed_links, kind = self.mapping.placed_links, self.settings.kind
        scope = placed_links.pool.scope if placed_links else "likely"
        words = [scope, kind * (kind != "all"), "links"]
        if scope == "likely" and self.mapping.key is not None:
            words = [*words[1:], "of key and response"]
        return "folder's map, " * bool(self.mapping.shared) + " ".join(filter(None, words))

    def activity(self) -> str:
        if self._failed or (self._session.suggestions_failed and not self.mapping.placed_links):
            return "The text could not be analysed; reopen it to try again."
        if len(self._session) < 2:
            return "Links appear with the second mention."
        return f"mapping…{self._progress}" if self._busy or not self.mapping.ready else ""

    def example(self, link: Link, odd: bool) -> LinkExample:
        annotation, style = self._session.annotation, self._state.style
        order, state = annotation.order, cells.verdicts(annotation, *np.array(link)[:, None])[0]
        ends = [((order.starts.item(row), order.ends.item(row)), style(row)) for row in link]
        text = self._session.document.text
        return LinkExample(text, ends, state, odd, self.mapping.key is not None)

    def examples(self, count: int, odd_first: bool) -> list[LinkExample]:
        return [self.example(link, odd) for link, odd in self._sample(count, odd_first)]

    def extra_planes(self) -> list[str]:
        return list(self.mapping.planes)

    def retrain(self, settings: MapSettings) -> None:
        self.mapping.settings, self.mapping.shared, self.mapping.planes = settings, None, {}
        self.plane = tuple(term for term in self.plane if term.name != FOLDER_SHARE)

    def has_work(self, region: Region) -> bool:
        return self.mapping.has_work(region)

    def visit(self, node: int) -> None:
        """The text stays where it is: scrolling it for each node would be slow and confusing."""
        if not self.mapping.ready or self._retraining:
            self.require()
        super().visit(node)
        self._moved = True

    def show_link(self, advance: bool = False) -> None:
        node_stats, cursor = self.require(), self._state.cursor
        if advance and not self._moved and self.on_node and cursor.link:
            link = links.after(cursor.link) if (links := self.mapping.links([self.node])) else None
        else:
            link = next(iter(self._sample(1, self.plane == node_stats.odd_plane)), [None])[0]
        if link:
            cursor.go_to_link(link)
            self._moved = False

    def sync(self) -> None:
        """Called after each key and each piece of background work."""
        self.mapping.weighs |= self.focused  # a reader who never comes here should not pay for it
        self._start_due_work()
        super().sync()
        if not self.mapping.ready:
            return
        state, placed_links = self._state, self.mapping.placed_links
        if self._moved and state.focus == "matrix" and not self._behind() and not self._awaited():
            self.show_link()
        self._moved &= self.focused
        link = state.cursor.link
        if self._followed != (link, placed_links, self.focused) and not self._moved:
            node = self.mapping.node_of(link) if link else None
            self.node, self.on_node = self.node if node is None else node, node is not None
        self._followed = link, placed_links, self.focused
        blue = self.chosen() if self.focused else self.selected
        if self._published != (blue, placed_links, self._session.annotation.order):
            self._published = blue, placed_links, self._session.annotation.order
            state.selected_links = self.mapping.links(blue) if blue else None

    def _sample(self, count: int, odd_first: bool) -> list[tuple[Link, bool]]:
        """Links from all over the text, open ones if there are enough; and whether each is odd."""
        if not self.mapping.ready:
            return []
        links, odd = self.mapping.odd_first([self.node])
        places = np.arange(len(links))
        if not (odd_first and odd.any()):
            states = cells.verdicts(self._session.annotation, links.earlier, links.later)
            opens = np.flatnonzero(states == Cell.OPEN)
            places = opens if len(opens) >= count else places
            places = places[:: max(1, len(places) // count)]
        ends = links.earlier, links.later
        return [((ends[0].item(n), ends[1].item(n)), odd.item(n)) for n in places[:count].tolist()]

    def _behind(self) -> bool:
        """Whether keys must wait for the work under way. In a long text the last map serves."""
        serves = self._long and self.mapping.ready and not self._retraining
        return self._busy and not serves

    @property
    def _long(self) -> bool:
        return len(self._session.document.text) >= _SOON

    def _awaited(self) -> bool:
        """Whether keys must wait for the analysis. On a long text they do not."""
        session, document = self._session, self._session.document
        if session.suggestions_failed or self._failed:
            return False
        if document.fully_analysed and not len(session):
            return False
        if self.mapping.placed_links is None:
            return True
        if not self._long:
            extent = self.mapping.extent
            return not (session.suggestions_current and extent and extent.whole)
        return False

    def _start_due_work(self) -> None:
        if self._busy or self._failed:
            return
        placed_links = self.mapping.placed_links
        if placed_links and self._mentions_are_changing():
            return
        if work := self.mapping.pending_placement(
            hold_still=bool(self.selected or self._state.ui.dialogs)
        ):
            self._busy = True
            self._retraining = (
                placed_links is None
                or placed_links.placement.trained_map.settings is not self.settings
            )
            self.ui.background.spawn(work, self._adopt, self._give_up)

    def _mentions_are_changing(self) -> bool:
        """In a long text, to place links after each edit of a mention would slow the next keys."""
        order, now = self._session.annotation.order, time.monotonic()
        if self._state.focus != "text" or not self._long:
            return False
        if order is not self._changed[0]:
            self._changed = order, now
            self.ui.background.refresh_after(_QUIET * 1.1)
        return now - self._changed[1] < _QUIET

    def _report(self, share: float) -> None:
        if self._long:
            self._progress = f" {share:.0%}"
            self.ui.background.refresh()

    def _adopt(self, placed_links: PlacedLinks) -> None:
        self._progress = ""
        self.mapping.adopt(placed_links)
        self._count()

    def _count(self) -> None:
        """One slice at a time, so that keys get their turn in between."""
        if self.mapping.count_more():
            self._busy = self._retraining = False
        else:
            self.ui.background.post(self._count)

    def _give_up(self) -> None:
        self._busy, self._failed = False, True
