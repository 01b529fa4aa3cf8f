"""The read-only screen of a key and a response."""

from collections.abc import Callable, Sequence

from corefmap.core.document.messages import counted
from corefmap.core.evaluation.diff import SIDES, DocumentDiff
from corefmap.core.session import SessionOptions
from corefmap.tui.actions.table import all_commands
from corefmap.tui.panes.diff import difference_pane
from corefmap.tui.panes.text import TextPane
from corefmap.tui.render.box import beside
from corefmap.tui.render.line import Line, joined
from corefmap.tui.screens.base import stepped_index
from corefmap.tui.screens.document import DocumentScreen
from corefmap.tui.state.diff import DiffState
from corefmap.tui.state.document import PANES
from corefmap.tui.state.ui import UiState

_SIDE_BY_SIDE = 56  # columns that two texts need
_LEAST_FOR_BOTH = 10  # rows in which the texts and the explanation fit one above the other
_TITLES = dict(zip(SIDES, ("Key", "Response"), strict=True))
# Of the panes' own commands, the footer offers only these: most others would edit.
_OFFERED = {"matrix.zoom", "matrix.why", "map.links", "map.plane", "document.next_pane"}


class DiffScreen(DocumentScreen):
    """The key's text beside the response's, over a matrix and a map of where they differ."""

    state: DiffState

    def __init__(
        self,
        diffs: Sequence[DocumentDiff],
        options: SessionOptions,
        ui: UiState | None = None,
        names: tuple[str, str] = SIDES,
        back: Callable[[], object] | None = None,
        index: int | None = None,
    ) -> None:
        """`names` stand for the key and the response. Quitting calls `back`, if there is one."""
        if index is None:
            index = next((n for n, each in enumerate(diffs) if each.errors), 0)
        super().__init__(DiffState(diffs, index, names, options, ui or UiState()))
        self._options, self._back = options, back
        self._key_text = TextPane(self.state.key)
        for text, name in zip((self._key_text, self.text), names, strict=True):
            text.title = _TITLES.get(name, name)
            text.marks.update(dict.fromkeys(self.state.errors, "!"))
        in_panes = {
            id for id, each in all_commands().items() if each.context in (*PANES, "document")
        }
        self.switched_off |= in_panes - _OFFERED

    def turn_to(self, step: int) -> "DiffState":
        """Show the document that lies so many places ahead, or back if `step` is negative."""
        state = self.state
        index = stepped_index(state.index, step, len(state.diffs))
        following = DiffScreen(state.diffs, self._options, self.ui, state.names, self._back, index)
        following.state.focus = state.focus
        self.close()
        self.app.show(following)
        return following.state

    def quit(self) -> None:
        if self._back is None:
            super().quit()
        else:
            self.close()
            self._back()

    def own_contexts(self) -> list[str]:
        return [*["diff_text"] * (self.state.focus == "text"), "diff", *super().own_contexts()]

    def status(self, width: int) -> Line:
        state = self.state
        counts = [Line(f"{n:,} {kind}") for kind, n in state.diff.counts.items() if n]
        total = Line(counted(len(state.diff.errors), "error"), "warning" if counts else "good")
        place = [Line(f"{state.index + 1}/{len(state.diffs)}")] * (len(state.diffs) > 1)
        title, locked = Line(self.session.title, "strong"), Line("read-only", "dim")
        rest = joined([*place, *(counts or [total]), locked], " · ")
        if min(len(title), 12) + len(rest) + 3 > width:
            rest = joined([*place, total, locked], " · ")
        return joined([title.clip(max(1, width - len(rest) - 3)), rest], " · ")

    def reading_panes(self, width: int, height: int) -> list[Line]:
        if height < _LEAST_FOR_BOTH and self.state.focus != "text":
            return self.text_panes(width, height)
        lower = 4 if height < 20 else 5
        return [*self.text_panes(width, height - lower), *difference_pane(self.state, width, lower)]

    def text_panes(self, width: int, height: int) -> list[Line]:
        if width < _SIDE_BY_SIDE:
            return self.text.paint(width, height)
        self.state.lead_key()
        left = width // 2
        return beside(self._key_text.paint(left, height), self.text.paint(width - left, height))
