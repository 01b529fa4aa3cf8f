"""The widget that shows whole frames, and sends the terminal only the cells that changed.

Textual repaints a dirty line from the widget's left edge with full colour codes for each segment,
which is several times the bytes that a slow line should carry for one key.
"""

from collections.abc import Callable, Iterator
from functools import cache
from itertools import compress, count, groupby
from operator import ne, or_

from rich.segment import Segment
from rich.style import Style
from textual.geometry import Region
from textual.strip import Strip
from textual.widget import Widget

from corefmap.tui.render.line import Line, StyleName
from corefmap.tui.render.theme import ASCII, Theme

_GAP = 3  # cells


class FrameWidget(Widget):
    """Fills the terminal with the latest frame."""

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self.frame: list[Line] = []
        self._theme = theme
        self._adopt(theme)

    def use_theme(self, theme: Theme) -> None:
        """The next frame is drawn whole, since the last one may have roles that the theme lacks."""
        if theme is not self._theme:
            self._adopt(theme)
            self.frame = []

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
        return Strip(Segment(self._glyphs(text), self._theme.style(style)) for text, style in runs)

    def _glyphs(self, text: str) -> str:
        return text.translate(ASCII) if self._theme.ascii else text

    def _patch(self, old: list[Line], new: list[Line]) -> Iterator[str]:
        current: StyleName | None = None
        for y, (before, after) in enumerate(zip(old, new, strict=True), 1):
            if before.cells == after.cells and before.styles == after.styles:
                continue
            x = None
            for start, end in _stretches(self._changed(before, after), after):
                yield f"\x1b[{y};{start + 1}H" if x is None else f"\x1b[{start - x}C"
                # After a character of doubtful width, only an absolute position is safe.
                x = end if max(after.cells[start:end]) < "\u0300" else None
                for text, style in _runs(after, start, end):
                    if (
                        current is None
                        or text.strip(" ")
                        or self._blank(style) != self._blank(current)
                    ):
                        yield self._change(current, style)
                        current = style
                    yield text

    def _changed(self, before: Line, after: Line) -> list[int]:
        """The columns that look different. A blank shows no colour but that of its background."""
        differs = map(or_, map(ne, before.cells, after.cells), map(ne, before.styles, after.styles))
        return [
            x
            for x in compress(count(), differs)
            if not before.cells[x] == after.cells[x] == " "
            or self._blank(before.styles[x]) != self._blank(after.styles[x])
        ]

    def _adopt(self, theme: Theme) -> None:
        def blank(style: StyleName) -> object:
            shown = theme.style(style)
            return str(shown if shown.underline or shown.reverse else shown.bgcolor)

        def change(was: StyleName | None, now: StyleName) -> str:
            return _change(None if was is None else theme.style(was), theme.style(now))

        self._theme, self._blank, self._change = theme, cache(blank), cache(change)


def _runs(line: Line, start: int, end: int) -> Iterator[tuple[str, StyleName]]:
    for style, group in groupby(line.styles[start:end]):
        stop = start + len(list(group))
        yield "".join(line.cells[start:stop]), style
        start = stop


def _stretches(columns: list[int], line: Line) -> Iterator[tuple[int, int]]:
    """Changed columns, joined where sending the cells between is cheaper than a jump."""
    start = last = columns[0] if columns else 0
    for x in (*columns, len(line) + _GAP + 1) if columns else ():
        if x - last > _GAP:
            yield (start if line.cells[start] else start - 1), last + 1
            start = x
        last = x


def _change(was: Style | None, now: Style) -> str:
    """The shortest escape sequence from one style to another."""
    pairs = zip(_codes(was or Style()), _codes(now), strict=True)
    needed = ["0"] * (was is None) + [new for old, new in pairs if new != old]
    if was and ((was.bold and not now.bold and now.dim) or (was.dim and not now.dim and now.bold)):
        needed.insert(0, "22")  # one code ends both bold and dim
    return f"\x1b[{';'.join(needed)}m" if needed else ""


def _codes(style: Style) -> list[str]:
    return [
        ";".join(["1"] * bool(style.bold) + ["2"] * bool(style.dim)) or "22",
        "4" if style.underline else "24",
        "7" if style.reverse else "27",
        ";".join(style.color.get_ansi_codes()) if style.color else "39",
        ";".join(style.bgcolor.get_ansi_codes(foreground=False)) if style.bgcolor else "49",
    ]
