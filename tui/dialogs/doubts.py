"""The list of doubts, in which one key decides each."""

import time
from collections.abc import Sequence
from typing import Any

from corefmap.core.document import Mention
from corefmap.core.doubts.doubt import Doubt, rows_of
from corefmap.core.doubts.ranked import MOST_LISTED
from corefmap.core.doubts.wording import better_choice
from corefmap.core.errors import CorefmapError
from corefmap.tui.dialogs.document import DocumentDialog
from corefmap.tui.dialogs.waiting_lists import ShownList
from corefmap.tui.render.line import Line, StyleName
from corefmap.tui.state.document import DocumentState
from corefmap.tui.state.doubts import DoubtState
from corefmap.tui.state.ui import UiState

_READING_TIME = 0.7  # seconds
_ROOMY = 90  # columns from which a doubt's line names its kind


def doubt_line(doubt: Doubt, words: str, style: StyleName, choice: str, width: int) -> Line:
    """The mention gives way, so that the better choice can be read."""
    line = Line(f"{doubt.strength:>3} ", "warning").add(
        f"{doubt.kind:<8}" * (width >= _ROOMY), "dim"
    )
    room = max(12, min(40, width - len(line) - len(choice) - len("[] ")))
    line.add("[", style).extend(Line(words, style).clip(room)).add("]", style).add(f" {choice}")
    fits = len(line) + len(doubt.reason) + 2 <= width
    return line.add(f"  {doubt.reason}" * fits, "dim")


class DecisionList(ShownList):
    """Doubts. The highlight stays with one while others come and go, and follows an undo."""

    title = "Doubts"

    def __init__(self, ui: UiState) -> None:
        super().__init__(ui)
        self._decided: list[object] = []
        self._undone: object = None
        self._displaced = -_READING_TIME  # when the search last put another doubt first

    def place_of(self, item: Any) -> object:
        """What an item is known by, though it is found again."""
        raise NotImplementedError

    def activity(self) -> str:
        """Empty once the search is done."""
        raise NotImplementedError

    def detail(self) -> str:
        return self.activity() or "the chance of an error, and the better choice"

    def paint(self, width: int, height: int) -> list[Line]:
        nothing = "" if self.activity() else "The model doubts nothing here."
        self.empty = "No doubt has those words." if self.query else nothing
        return super().paint(width, height)

    def deciding(self) -> Any:
        """The highlighted item, once it has been on the screen."""
        if not self.shown():
            raise CorefmapError("there is no doubt to decide", "close the list")
        if time.monotonic() < self._displaced + _READING_TIME:
            raise CorefmapError("a stronger doubt has just come first", "read it, and press again")
        self._decided.append(self.place_of(self.item))
        return self.item

    def undone(self) -> None:
        self._undone = self._decided.pop() if self._decided else None

    def sync(self) -> None:
        if self._version == self.version():
            return
        # At the top it stays with the strongest doubt, whichever that is so far.
        first = self.place_of(self.items[0]) if len(self.items) else None
        before = self.place_of(self.item) if self.index else None
        self.items, self._version = self.find(), self.version()
        places = {self.place_of(item): index for index, item in enumerate(self.items)}
        if self._undone in places:
            before, self._undone = self._undone, None
        if before is None and places.get(first, 0) > 0:
            self._displaced = time.monotonic()
        self.index = places.get(before, self.index)
        self.move(0)


class DoubtDialog(DocumentDialog, DecisionList):
    """The places that the model doubts most, each with its better choice."""

    own_contexts = ("doubts",)

    def __init__(self, state: DocumentState, doubts: DoubtState) -> None:
        super().__init__(state)
        self.doubts = doubts

    def version(self) -> object:
        return super().version(), id(self.doubts.listed())

    def activity(self) -> str:
        return self.doubts.activity()

    def detail(self) -> str:
        return super().detail() + "; more will follow" * (len(self.doubts.listed()) == MOST_LISTED)

    def everything(self) -> Sequence[Doubt]:
        return self.doubts.listed()

    def place_of(self, item: Doubt) -> object:
        return item.spans

    def draw(self, item: Doubt, width: int) -> Line:
        session, (row, _) = self.session, rows_of(self.session, item)
        words = session.document.wording(Mention(0, item.spans))
        style = "strong" if row is None else self.state.style(row)
        return doubt_line(item, words, style, better_choice(session, item), width)

    def preview(self, item: Doubt) -> None:
        show_doubt(self.state, item)


def show_doubt(state: DocumentState, doubt: Doubt) -> None:
    """Put the cursor on its mention and the better antecedent, or on its unmarked words."""
    row, antecedent = rows_of(state.session, doubt)
    if row is None:
        state.cursor.go_to_word(doubt.spans[0])
    else:
        state.cursor.go(row, antecedent)
