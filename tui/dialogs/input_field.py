"""The line in which a person types."""

from typing import Any

from textual import actions
from textual.binding import Binding
from textual.geometry import Offset
from textual.widgets import Input

from corefmap.tui.render.line import Line, width_of

_EDITING_KEYS = {
    binding.key: binding.action
    for binding in Binding.make_bindings(Input.BINDINGS)
    if binding.action not in ("submit", "copy")
}


class InputField(Input):
    """Textual's input field, with a history.

    It is not mounted. Its dialog passes it each key, so that keys stay in order, and draws it as
    part of the frame, so that a typed letter costs a few bytes and no pass of Textual's layout.
    """

    def __init__(self, text: str, history: list[str]) -> None:
        """`text` is selected, so typing replaces it. `history` is shared by fields of one kind."""
        super().__init__(validate_on=())
        self.disable_messages(Input.Changed)
        self.value = text
        self.select_all()
        self._history = history
        self._recalled: int | None = None  # the place in the history of what is shown
        self._draft = ""  # what was typed before that
        self._left = 0  # columns that are scrolled out of view

    @property
    def shows_history(self) -> bool:
        return self._recalled is not None

    def type_text(self, text: str) -> None:
        """In place of the selection, or at the caret. Line breaks become spaces."""
        self._recalled = None
        self.replace(" ".join(text.splitlines()), *sorted(self.selection))

    def edit(self, action: str) -> None:
        """Do one of the actions of `Input`, such as "delete_left" or "home(True)"."""
        self._recalled = None
        _, name, arguments = actions.parse(action)
        getattr(self, f"action_{name}")(*arguments)

    def takes(self, key: str) -> bool:
        """Whether this is one of the editing keys of `Input`. If so, it has had its effect."""
        if action := _EDITING_KEYS.get(key):
            self.edit(action)
        return bool(action)

    def remember(self) -> None:
        """Add the text to the history."""
        self._recalled = None
        if self.value.strip():
            self._history[:] = [*(each for each in self._history if each != self.value), self.value]

    def recall(self, step: int) -> bool:
        """Show an older (-1) or a newer (1) entry of the history. False if there is no history."""
        if not self._history:
            return False
        end = len(self._history)
        if self._recalled is None:
            self._recalled, self._draft = end, self.value
        place = max(0, self._recalled + step)
        self._recalled = place if place < end else None
        self.value = self._history[place] if place < end else self._draft
        self.cursor_position = len(self.value)
        return True

    def scroll_to_region(self, *arguments: Any, **options: Any) -> Offset:
        """`Input` calls this whenever the caret moves, but `line` does the scrolling."""
        return Offset()

    def line(self, width: int) -> Line:
        """With the selection and the caret, scrolled so that the caret is in view."""
        line = Line(f"{self.value} ", "strong")
        anchor, caret = (width_of(self.value[:end]) for end in self.selection)
        start, end = sorted((anchor, caret))
        line.styles[start:end] = ["selection"] * (end - start)
        after = next((x for x in range(caret + 1, len(line)) if line.cells[x]), len(line))
        line.styles[caret:after] = ["cursor"] * (after - caret)
        ellipsis = after < len(line)  # it needs a column if the text is cut on the right
        self._left = max(0, after + ellipsis - width, min(self._left, caret, len(line) - width))
        return line.tail(len(line) - self._left).clip(width)
