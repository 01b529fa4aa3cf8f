"""The widget that shows whole frames, and sends the terminal only the cells that changed.

Textual repaints a dirty line from the widget's left edge with full colour codes for each segment,
which is several times the bytes that a slow line should carry for one key.
"""

from collections.abc import Callable, Iterator
from itertools import compress, count, groupby
from operator import ne, or_

from rich.segment import Segment
from rich.style import Style
from textual.geometry import Region
from textual.strip import Strip
from textual.widget import Widget

from tui.drawing.line import Ink, Line
from tui.drawing.theme import ASCII, Theme

_GAP = 5  # unchanged cells that are cheaper to send again than to jump over
_ATTRIBUTES = {"bold": "1", "dim": "2", "italic": "3", "underline": "4", "reverse": "7"}


class Stage(Widget):
    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self.frame: list[Line] = []
        self._theme = theme
        self._changes: dict[tuple[Ink | None, Ink], str] = {}

    def restyle(self, theme: Theme) -> None:
        self._theme, self._changes = theme, {}
        self.refresh()

    def show(self, frame: list[Line], write: Callable[[str], None]) -> None:
        """All lines of a frame are as wide as the terminal."""
        old, self.frame = self.frame, frame
        if len(old) != len(frame) or len(old[0]) != len(frame[0]):
            self.refresh()
        elif patch := "".join(self._patch(old, frame)):
            write(f"{self._glyphs(patch)}\x1b[m")

    def render_lines(self, crop: Region) -> list[Strip]:
        lines = (self.frame[y] if y < len(self.frame) else Line() for y in crop.line_range)
        return [self._strip(line).crop_extend(crop.x, crop.right, None) for line in lines]

    def _strip(self, line: Line) -> Strip:
        runs = _runs(line, 0, len(line))
        return Strip(Segment(self._glyphs(text), self._theme.style(ink)) for text, ink in runs)

    def _glyphs(self, text: str) -> str:
        return text.translate(ASCII) if self._theme.ascii else text

    def _patch(self, old: list[Line], new: list[Line]) -> Iterator[str]:
        current: Ink | None = None
        for y, (before, after) in enumerate(zip(old, new, strict=True), 1):
            if before.cells == after.cells and before.inks == after.inks:
                continue
            for start, end in _changed(before, after):
                yield f"\x1b[{y};{start + 1}H"
                for text, ink in _runs(after, start, end):
                    if (current, ink) not in self._changes:
                        was = None if current is None else self._theme.style(current)
                        self._changes[current, ink] = _change(was, self._theme.style(ink))
                    yield self._changes[current, ink] + text
                    current = ink


def _runs(line: Line, start: int, end: int) -> Iterator[tuple[str, Ink]]:
    for ink, group in groupby(line.inks[start:end]):
        stop = start + len(list(group))
        yield "".join(line.cells[start:stop]), ink
        start = stop


def _changed(before: Line, after: Line) -> Iterator[tuple[int, int]]:
    differs = map(or_, map(ne, before.cells, after.cells), map(ne, before.inks, after.inks))
    columns = compress(count(), differs)
    start = last = next(columns)
    for x in (*columns, len(after) + _GAP + 1):
        if x - last > _GAP:
            yield (start if after.cells[start] else start - 1), last + 1
            start = x
        last = x


def _change(was: Style | None, now: Style) -> str:
    """The shortest escape sequence from one style to another."""

    def codes(style: Style) -> tuple[list[str], tuple[str, ...], tuple[str, ...]]:
        return (
            [code for name, code in _ATTRIBUTES.items() if getattr(style, name)],
            style.color.get_ansi_codes() if style.color else ("39",),
            style.bgcolor.get_ansi_codes(foreground=False) if style.bgcolor else ("49",),
        )

    attributes, *colours = codes(now)
    keeps = was is not None and set(codes(was)[0]) <= set(attributes)
    old_attributes, *old_colours = codes(was if was is not None and keeps else Style())
    needed = [] if keeps else ["0"]
    needed += [code for code in attributes if code not in old_attributes]
    needed += [";".join(new) for new, old in zip(colours, old_colours, strict=True) if new != old]
    return f"\x1b[{';'.join(needed)}m" if needed else ""
