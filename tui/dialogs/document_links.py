"""The links of a document's map with their text: to look through, or as the preview of a sweep."""

from collections.abc import Callable, Sequence

from corefmap.core.annotation import cells
from corefmap.core.document.messages import counted
from corefmap.core.errors import CorefmapError
from corefmap.core.session import entities, sweeps
from corefmap.core.session.links import Link
from corefmap.core.session.sweeps import Group, Sweep
from corefmap.tui.dialogs.document import DocumentDialog
from corefmap.tui.dialogs.list_dialog import LongListDialog
from corefmap.tui.dialogs.sweep import ListedGroup, SweepPreview
from corefmap.tui.panes.document_map import DocumentMapPane
from corefmap.tui.render.line import Line, joined
from corefmap.tui.state.document import DocumentState

# Each cursor key shows another part of the text, and sends the two lines of the list that changed.
_TEXT_ROWS, _LINE = 8, 132


class NodeLinkList(LongListDialog, DocumentDialog):
    """The links of some nodes, the odd ones first, to judge one by one. An item is a place."""

    title = "Links"
    empty = "There is no link here."
    own_contexts = ("links",)
    tall = True

    def __init__(
        self,
        state: DocumentState,
        map: DocumentMapPane,
        paint_text: Callable[[int, int], list[Line]],
    ) -> None:
        DocumentDialog.__init__(self, state)
        self._map, self._paint_text = map, paint_text
        self._links, self._odd = map.mapping.odd_first(map.chosen())
        self._states = cells.verdicts(
            self.session.annotation, self._links.earlier, self._links.later
        )

    def version(self) -> object:
        return None

    def detail(self) -> str:
        odd = int(self._odd.sum())
        return self._map.chosen_in_words() + f" · {counted(odd, 'odd link')} first" * bool(odd)

    def everything(self) -> Sequence[int]:
        return range(len(self._links))

    def searched(self, item: int) -> str:
        return " ".join(map(self.session.wording, self._link(item)))

    def preview(self, item: int) -> None:
        self.state.cursor.go_to_link(self._link(item))

    def draw(self, item: int, width: int) -> Line:
        example = self._map.example(self._link(item), False)
        mended = example.state != self._states[item]
        return example._replace(odd=self._odd[item] and not mended).line(min(width, _LINE))

    def paint(self, width: int, height: int) -> list[Line]:
        if height < 2 * _TEXT_ROWS:
            return super().paint(width, height)
        return [*self._paint_text(width, _TEXT_ROWS), *super().paint(width, height - _TEXT_ROWS)]

    def choose(self, item: int) -> None:
        self.state.focus = "matrix"

    def _link(self, place: int) -> Link:
        """Analysis may have added mentions, and so moved rows, since the list was opened."""
        ids, row_of = self._links.order.ids, self.session.annotation.order.row_of
        earlier, later = self._links.earlier[place], self._links.later[place]
        return int(row_of[ids[earlier]]), int(row_of[ids[later]])


class DocumentSweepPreview(SweepPreview):
    """The preview of a sweep within one document."""

    def __init__(self, state: DocumentState, map: DocumentMapPane, same: bool) -> None:
        super().__init__(state.ui, same)
        self._state, self._session, self._map = state, state.session, map
        if state.session.locked:
            raise CorefmapError("this document is read-only", state.session.locked)
        plan = sweeps.preview(state.session.annotation, map.mapping.links(map.chosen()), same)
        text = state.session.document.text

        def work() -> tuple[Sweep, list[ListedGroup]]:
            sweep = plan()
            return sweep, self.listed(sweep, text)

        def take(result: tuple[Sweep, list[ListedGroup]]) -> None:
            self.add(*result)
            self.complete()

        state.ui.background.spawn(work, take, self.complete)

    def detail(self) -> str:
        return self._map.chosen_in_words()

    def brought_along(self, listed: ListedGroup) -> Line:
        session, state = self._session, self._state
        rows = [row for id in listed.group.chains if (row := session.row(id)) is not None]
        names = (
            Line(f"{state.letters.of(row)} {entities.title(session, row)}", state.style(row)).clip(
                24
            )
            for row in rows
        )
        return Line("with ", "dim").extend(joined(names, ", ")) if rows else Line()

    def label(self, groups: list[tuple[ListedGroup, Group]]) -> None:
        session, state = self._session, self._state
        before = int(session.annotation.rows.settled.sum())
        sweeps.apply(session, [group for _, group in groups], self.same)
        settled = counted(int(session.annotation.rows.settled.sum()) - before, "mention")
        what = sweeps.summary([group for _, group in groups], self.same)
        state.ui.say(f"settled {settled}" if self.same else f"swept {what}", "good")
        self._map.selected = frozenset()
        if (row := state.cursor.row) is not None and session.annotation.rows.settled[row]:
            state.go_on(row)
