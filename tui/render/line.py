"""A row of terminal cells. Whatever text goes in is shown as text."""

import re
from collections.abc import Iterable

from rich.cells import get_character_cell_size

from corefmap.tui.render.printable import printable

StyleName = str
"""Theme roles, separated by spaces; later ones are laid over earlier ones."""

_NARROW = re.compile("[ -¬®-˿Ͱ-҂ᴀ-ᶿ‐-‧‰-⁞⁰-ₜ←-⌙⌫-⏨␀-◼✓✗⟨⟩]*")
# Terminals disagree on the width of joined emoji and of soft hyphens.
_UNJOINED = {0x200D: "\u200b", 0xFE0E: "\u200b", 0xFE0F: "\u200b", 0xAD: "\u200b"}


class Line:
    """A row of cells, each with a style.

    A wide character is followed by an empty cell. A combining one shares the cell of its base.
    """

    __slots__ = ("cells", "styles")

    def __init__(self, text: str = "", style: StyleName = "") -> None:
        self.cells: list[str] = []
        self.styles: list[StyleName] = []
        if text:
            self.add(text, style)

    @classmethod
    def of(cls, cells: list[str], styles: list[StyleName]) -> "Line":
        line = cls.__new__(cls)
        line.cells, line.styles = cells, styles
        return line

    def __len__(self) -> int:
        return len(self.cells)

    def __str__(self) -> str:
        return "".join(self.cells)

    def add(self, text: str, style: StyleName = "") -> "Line":
        cells = self.cells
        if _NARROW.fullmatch(text):
            cells += text
        else:
            for character in printable(text).translate(_UNJOINED):
                if size := get_character_cell_size(character):
                    cells += (character, "")[:size]
                elif cells:
                    cells[-1 if cells[-1] else -2] += character
        self.styles += [style] * (len(cells) - len(self.styles))
        return self

    def extend(self, other: "Line") -> "Line":
        self.cells += other.cells
        self.styles += other.styles
        return self

    def fit(self, width: int, style: StyleName = "") -> "Line":
        """Pad to a width, or cut to it with an ellipsis."""
        missing = width - len(self.cells)
        if missing >= 0:
            self.cells += " " * missing
            self.styles += [style] * missing
        elif width <= 0:
            self.cells, self.styles = [], []
        else:
            if not self.cells[width - 1]:
                self.cells[width - 2] = " "
            self.cells[width - 1 :] = "…"
            del self.styles[width:]
        return self

    def clip(self, width: int) -> "Line":
        return self.fit(width) if len(self.cells) > width else self

    def tail(self, width: int) -> "Line":
        """Keep the end, and pad on the left: for what leads up to a word."""
        cut = len(self.cells) - width
        if cut <= 0:
            return Line(" " * -cut).extend(self)
        self.cells, self.styles = self.cells[cut:], self.styles[cut:]
        if self.cells and not self.cells[0]:
            self.cells[0] = " "
        return self

    def tint(self, role: str) -> "Line":
        self.styles = [f"{style} {role}" for style in self.styles]
        return self

    def between(self, right: "Line", width: int) -> "Line":
        """This line, with another set flush right."""
        return self.fit(width - len(right)).extend(right).fit(width)


def width_of(text: str) -> int:
    return len(text) if _NARROW.fullmatch(text) else len(Line(text))


def joined(parts: Iterable[Line], separator: str = "", style: StyleName = "faint") -> Line:
    line = Line()
    for index, part in enumerate(parts):
        line.add(separator if index else "", style).extend(part)
    return line


def flowed(
    parts: Iterable[Line], width: int, separator: str = " ", style: StyleName = "faint"
) -> list[Line]:
    """Set parts one after another, on as many lines as they need."""
    lines: list[Line] = []
    for part in parts:
        if lines and len(lines[-1]) + len(separator) + len(part) <= width:
            lines[-1].add(separator, style).extend(part)
        else:
            lines.append(Line().extend(part).clip(width))
    return lines


def paragraph(text: str, width: int, style: StyleName = "") -> list[Line]:
    return flowed((Line(word, style) for word in text.split()), width)
