"""The map of one open document: kept up to date in the background, and tied to the one cursor."""

from collections.abc import Callable

from corefmap.core.errors import CorefmapError
from corefmap.core.session.document_map import DocumentMap, PlacedLinks
from corefmap.core.som.node_stats import CONFIDENCE, FOLDER_SHARE, NodeStats
from corefmap.core.som.trained_map import MapSettings
from corefmap.tui.commands import NotReady
from corefmap.tui.panes.map import MapPane
from corefmap.tui.panes.repaint_throttle import RepaintThrottle
from corefmap.tui.render.line import Line
from corefmap.tui.state.document import DocumentState

_SOON = 50_000  # characters that are analysed within a few seconds


class DocumentMapPane(MapPane):
    """The map of one document's links."""

    def __init__(self, state: DocumentState) -> None:
        super().__init__(state.ui)
        self._state, self._session = state, state.session
        self.mapping = DocumentMap(state.session)
        self._busy = self._failed = False
        self._retraining = False  # the nodes are about to be replaced
        self._followed: object = None  # the cursor and the links for which `node` was chosen
        self._anchor = 0  # the offset at which the cursor was before the map began to move it
        self._published: object = None  # the selection that `selected_links` was made for
        self._throttle = RepaintThrottle()
        self._size = 0, 0  # as last painted

    @property
    def focused(self) -> bool:
        return self._state.focus == "map"

    @property
    def settings(self) -> MapSettings:
        return self.mapping.shared.settings if self.mapping.shared else self.mapping.settings

    def node_stats(self) -> NodeStats | None:
        return self.mapping.node_stats()

    def require(self) -> NodeStats:
        if self._busy or self._awaited():
            raise NotReady
        if (node_stats := self.node_stats()) is None or self._failed:
            raise CorefmapError("there is no map", self.activity())
        return node_stats

    def scope(self) -> str:
        placed_links, kind = self.mapping.placed_links, self.settings.kind
        links = "links" if placed_links and placed_links.pool.complete else "candidate links"
        own = f"{kind} {links}" if kind != "all" or links == "links" else links
        return f"folder's map, {own}" if self.mapping.shared else own

    def activity(self) -> str:
        if self._failed or (self._session.suggestions_failed and not self.mapping.placed_links):
            return "The text could not be analysed; reopen it to try again."
        if len(self._session) < 2:
            return "Links appear with the second mention."
        return "mapping…" if self._busy or not self.mapping.ready else ""

    def extra_planes(self) -> list[str]:
        return [*[CONFIDENCE] * (not self._session.options.blind), *self.mapping.planes]

    def retrain(self, settings: MapSettings) -> None:
        self.mapping.settings, self.mapping.shared, self.mapping.planes = settings, None, {}
        self.plane = tuple(term for term in self.plane if term.name != FOLDER_SHARE)

    def visit(self, node: int) -> None:
        if not self.mapping.ready or self._retraining:
            self.require()
        super().visit(node)
        near = self._session.annotation.order.starting_from(self._anchor)
        if link := self.mapping.link_near(node, near):
            self._state.cursor.go_to_link(link)
        self._followed = self._state.cursor.position, self.mapping.placed_links
        self._throttle.step(self.ui.background)

    def paint(self, width: int, height: int) -> list[Line]:
        self._size = width, height
        return super().paint(width, height)

    def within(self, width: int, height: int, panes: Callable[[], list[Line]]) -> list[Line]:
        """All the panes, of which a run of cursor keys repaints only this one."""
        return self._throttle.body((width, height), panes, lambda: self.paint(*self._size))

    def sync(self) -> None:
        """Called after each key and each piece of background work."""
        self._throttle.sync()
        self._start_due_work()
        super().sync()
        if not self.mapping.ready:
            return
        state, placed_links = self._state, self.mapping.placed_links
        position = state.cursor.position
        if self._followed != (position, placed_links):
            self._followed, self._anchor = (position, placed_links), position.offset
            node = self.mapping.node_of(link) if (link := state.cursor.link) else None
            self.node, self.on_node = self.node if node is None else node, node is not None
        selection = self.selected, placed_links, self._session.annotation.order
        if self._published != selection:
            self._published = selection
            state.selected_links = self.mapping.links(self.selected) if self.selected else None

    def _awaited(self) -> bool:
        """Whether keys must wait for the analysis. On a long text they do not."""
        session, document = self._session, self._session.document
        if session.suggestions_failed or self._failed:
            return False
        if document.fully_analysed:
            return len(session) > 0 and not session.suggestions_current
        return len(document.text) < _SOON or self.mapping.placed_links is None

    def _start_due_work(self) -> None:
        if self._busy or self._failed:
            return
        placed_links = self.mapping.placed_links
        if work := self.mapping.pending_placement(
            hold_still=bool(self.selected or self._state.ui.dialogs)
        ):
            self._busy = True
            self._retraining = (
                placed_links is None
                or placed_links.placement.trained_map.settings is not self.settings
            )
            self.ui.background.spawn(work, self._adopt, self._give_up)
        elif (
            placed_links
            and CONFIDENCE in dict(self.plane)
            and CONFIDENCE not in placed_links.extras
        ):
            self._busy = True
            self.ui.background.spawn(
                self.mapping.confidence_work(), lambda _: self._count(), self._give_up
            )

    def _adopt(self, placed_links: PlacedLinks) -> None:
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
