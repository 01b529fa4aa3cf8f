"""The project's guidelines, to read without leaving the work."""

import re
from collections.abc import Sequence
from pathlib import Path
from weakref import WeakKeyDictionary

from corefmap.core.document.messages import counted
from corefmap.core.errors import CorefmapError
from corefmap.core.formats.input_files import read_text
from corefmap.core.project.settings.guidelines import ReadGuidelines, changes, paragraphs
from corefmap.tui.dialogs.list_dialog import ListDialog
from corefmap.tui.render.box import MARGIN, boxed
from corefmap.tui.render.line import Line, flowed, width_of
from corefmap.tui.state.ui import UiState

_WIDEST = 100  # columns; longer lines are hard to read
_LEAD = re.compile(r"\s*(?:[-*+•>] +|\d+[.)] +)?")  # what a paragraph's later lines hang under
_HEADING = re.compile(r"#+ +")
_BOLD = re.compile(r"\*\*(\S(?:.*?\S)?)\*\*")
_last_top: WeakKeyDictionary[UiState, int] = WeakKeyDictionary()


class GuidelinesDialog(ListDialog):
    """Scrolls through the guidelines, with a mark beside what changed since the last reading.

    Its items are the lines on the screen, and `index` is the first that is shown.
    """

    title = "Guidelines"
    tall = True
    own_contexts = ("guidelines",)

    def __init__(self, ui: UiState, path: Path, annotator: str) -> None:
        super().__init__(ui)
        try:
            text = read_text(path)
        except OSError as error:
            cause = f"the guidelines cannot be read: {(error.strerror or '').lower()}"
            raise CorefmapError(cause, "check the file's permissions", path) from None
        read = ReadGuidelines(path, annotator)
        before, self._name = read.text(), path.name
        self._paragraphs = changes(paragraphs(text if before is None else before), paragraphs(text))
        self._width = 0
        self._changed: list[int] = []  # the first line of each change
        read.remember(text)

    def detail(self) -> str:
        found = f" · {counted(len(self._changed), 'change')} since you last read them"
        return self._name + found * bool(self._changed)

    def find(self) -> Sequence[Line]:
        words, before = self.query.casefold().split(), ""
        lines: list[Line] = []
        self._changed = []
        for mark, text in self._paragraphs if self._width else ():
            if all(word in text.casefold() for word in words):
                self._changed += [len(lines)] * bool(mark and not before)
                lines += _laid_out(mark, text, self._width) + [Line()] * bool(words)
                before = mark if text else before
        return lines

    def next_change(self) -> None:
        if not self._changed:
            raise CorefmapError("nothing has changed since you last read them", "read on")
        last = len(self.items) - self.page
        tops = [max(0, min(line - 1, last)) for line in self._changed]
        self.index = next((top for top in tops if top > self.index), tops[0])

    def move(self, step: int) -> None:
        self.index = max(0, min(self.index + step, len(self.items) - self.page))

    def cancel(self) -> None:
        _last_top[self.ui] = 0 if self.query else self.index

    def paint(self, width: int, height: int) -> list[Line]:
        searching = self.typing or bool(self.query)
        self.page = height - 2 - searching
        if self._width != (inner := min(width - MARGIN, _WIDEST)):
            opening, self._width = not self._width, inner
            self.items = self.find()
            if opening:
                self.index += self._changed[0] - 1 if self._changed else _last_top.get(self.ui, 0)
        self.move(0)
        lines = list(self.items[self.index : self.index + self.page])
        if searching:
            lines.insert(0, self._query_line(inner))
        read = min(1, (self.index + self.page) / max(1, len(self.items)))
        return boxed(
            lines, width, height, self.title, self.detail(), True, Line(f"{read:.0%}", "dim")
        )


def _laid_out(mark: str, text: str, width: int) -> list[Line]:
    """Markdown's headings, lists and bold type; all else is shown as it is written."""
    style = "dim" if mark == "-" else ""
    if heading := _HEADING.match(text):
        text, style = text[heading.end() :], style or "key"
    lead = found[0][: width // 2] if (found := _LEAD.match(text)) else ""
    body, room = Line(), width - 2 - width_of(lead)
    for number, part in enumerate(_BOLD.split(text[len(lead) :])):
        body.add(part, style or ("strong" if number % 2 else ""))
    lines = [body] if len(body) <= room else flowed(_words(body, room), room)
    margin = {"+": "good", "-": "warning"}.get(mark, "")
    return [
        Line(f"{mark:2}", margin).add(" " * len(lead) if n else lead, "dim").extend(line)
        for n, line in enumerate(lines)
    ]


def _words(line: Line, width: int) -> list[Line]:
    """One that is wider than a line is cut into pieces, as in a script without spaces."""
    words = [Line()]
    for cell, style in zip(line.cells, line.styles, strict=True):
        if cell == " " or (cell and len(words[-1]) >= width - 1):
            words.append(Line())
        if cell != " ":
            words[-1].extend(Line.of([cell], [style]))
    return [word for word in words if len(word)]
