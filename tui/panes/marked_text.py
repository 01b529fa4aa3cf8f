"""One line of text with its mentions bracketed, coloured and lettered."""

import re
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

from corefmap.core.document import Span
from corefmap.core.session.letters import Letter
from corefmap.tui.panes.wrapping import WrappedLine
from corefmap.tui.render.line import Line, StyleName

_BLANKS = re.compile(r"\s+")
_SHADES = ("", "nested1", "nested2", "nested3")


class MentionStyle(NamedTuple):
    """How one mention is drawn."""

    spans: tuple[Span, ...]
    brackets: str  # the opening and the closing one, or neither
    style: StyleName
    label: str = ""
    warning: str = ""  # signs after the label
    highlight: str = ""  # a role laid over it, and over all that it holds
    shaded: bool = False  # its background is a step further from the page's than that around it
    letter: Letter | None = None  # of the entity that it is drawn as
    key: str = ""  # that leads to it; it stands in place of the opening bracket


class Overlay(NamedTuple):
    """A role laid over some characters, which `text` may replace.

    With an empty span, `text` is put in there. On a full line it takes the place of a blank.
    """

    span: Span
    role: str
    text: str = ""


def marked(
    text: str,
    line: WrappedLine,
    mentions: Sequence[MentionStyle],
    overlays: Sequence[Overlay],
    plain: StyleName,
    width: int,
) -> Line:
    """`mentions` are in text order. Their labels may make the line longer than `width`."""
    drawn = _draw(text, line, mentions, overlays, plain, tight=False)
    if len(drawn) > width and overlays:
        return _draw(text, line, mentions, overlays, plain, tight=True)
    return drawn


def run_on(lines: Iterable[tuple[WrappedLine, Line]], width: int) -> list[Line]:
    """What does not fit on a line goes to the start of the next one of its paragraph."""
    fitted, left = [], Line()
    for wrapped, line in lines:
        if left and wrapped.position[1]:
            line = Line().extend(left).add(" ").extend(line)
        elif left:
            fitted.append(left)
        left = Line()
        while len(line) > width:
            blanks = (x for x in range(width, width // 2, -1) if line.cells[x] == " ")
            end = next(blanks, width if line.cells[width] else width - 1)
            fitted.append(Line.of(line.cells[:end], line.styles[:end]))
            start = end + (line.cells[end] == " ")
            left = line = Line.of(line.cells[start:], line.styles[start:])
        if line is not left:
            fitted.append(line)
    return [*fitted, left] if left else fitted


def _draw(
    text: str,
    line: WrappedLine,
    mentions: Sequence[MentionStyle],
    overlays: Sequence[Overlay],
    plain: StyleName,
    tight: bool,
) -> Line:
    parts = [(start, end, mention) for mention in mentions for start, end in mention.spans]
    parts.sort(key=lambda part: (part[0], -part[1]))
    edges = {edge for part in parts for edge in part[:2]}
    edges |= {edge for overlay in overlays for edge in overlay.span}
    cuts = sorted({line.start, line.end} | {e for e in edges if line.start < e < line.end})
    drawn = Line(line.prefix, "dim")
    for start, end in pairwise(cuts):
        around = [part for part in parts if part[0] <= start and end <= part[1]]
        grounds, highlight, shade = [""], "", 0  # outside all of them, and then inside each
        for first, _, mention in around:
            highlight = "cursor" if highlight == "cursor" else mention.highlight or highlight
            shade = min(shade + mention.shaded, len(_SHADES) - 1)
            grounds.append(highlight or _SHADES[shade])
            if first == start and mention.key and first == mention.spans[0][0]:
                drawn.add(mention.key, "label")
            elif first == start:
                drawn.add(mention.brackets[:1], f"{mention.style} {grounds[-1]}")
        words = _BLANKS.sub(" ", text[start:end])
        style = f"{around[-1][2].style} {grounds[-1]}" if around else plain
        for overlay in overlays:
            if overlay.span[0] <= start and end <= overlay.span[1]:
                style = f"{style} {overlay.role}"
                words = overlay.text[start - overlay.span[0] : end - overlay.span[0]] or words
            elif overlay.span == (start, start):
                if tight and drawn.cells[-1:] == [" "]:
                    del drawn.cells[-1], drawn.styles[-1]
                drawn.add(overlay.text, overlay.role)
        drawn.add(words, style)
        for depth in reversed(range(len(around))):
            _, last, mention = around[depth]
            if last == end:
                _close(drawn, mention, last, grounds[depth + 1], grounds[depth])
    return drawn


def _close(drawn: Line, mention: MentionStyle, end: int, inside: str, outside: str) -> None:
    drawn.add(mention.brackets[1:], f"{mention.style} {inside}")
    colour = mention.style.partition(" ")[0]
    if end != mention.spans[-1][1]:
        drawn.add("…", f"{colour} {outside}")
        return
    drawn.add(mention.label, f"{colour} {outside}")
    if mention.warning:
        drawn.add(mention.warning, f"{'conflict' if '≠' in mention.warning else 'doubt'} {outside}")
