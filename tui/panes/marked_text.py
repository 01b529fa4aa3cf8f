"""One line of text with its mentions bracketed, coloured and lettered."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from corefmap.core.document import Span
from corefmap.tui.panes.wrapping import Wrapped
from corefmap.tui.render.line import Line, StyleName

_BLANKS = re.compile(r"\s+")


class Look(NamedTuple):
    """How one mention is drawn."""

    spans: tuple[Span, ...]
    brackets: str  # the opening and the closing one
    ink: StyleName
    label: str = ""
    label_ink: StyleName = ""
    highlight: str = ""  # a role laid over it, and over all that it holds


class Patch(NamedTuple):
    """A role laid over some characters, which `text` may replace."""

    span: Span
    role: str
    text: str = ""


def marked(
    text: str,
    line: Wrapped,
    looks: Sequence[Look],
    patches: Sequence[Patch],
    plain: StyleName,
    width: int,
) -> Line:
    """`looks` are in text order. Letters give way, if they must, so that no word is cut off."""
    drawn = _draw(text, line, looks, patches, plain)
    if len(drawn) > width:
        drawn = _draw(text, line, [look._replace(label="") for look in looks], patches, plain)
    return drawn


def _draw(
    text: str, line: Wrapped, looks: Sequence[Look], patches: Sequence[Patch], plain: StyleName
) -> Line:
    parts = [(start, end, look) for look in looks for start, end in look.spans]
    parts.sort(key=lambda part: (part[0], -part[1]))
    edges = {edge for part in parts for edge in part[:2]}
    edges |= {edge for patch in patches for edge in patch.span}
    cuts = sorted({line.start, line.end} | {e for e in edges if line.start < e < line.end})
    drawn = Line(line.prefix, "dim")
    for start, end in pairwise(cuts):
        around = [part for part in parts if part[0] <= start and end <= part[1]]
        highlights, highlight = [], ""
        for first, _, look in around:
            highlight = "cursor" if highlight == "cursor" else look.highlight or highlight
            highlights.append(highlight)
            if first == start:
                drawn.add(look.brackets[0], f"{look.ink} {highlight}")
        words = _BLANKS.sub(" ", text[start:end])
        ink = f"{around[-1][2].ink} {highlight}" if around else plain
        for patch in patches:
            if patch.span[0] <= start and end <= patch.span[1]:
                ink = f"{ink} {patch.role}"
                words = patch.text[start - patch.span[0] : end - patch.span[0]] or words
        drawn.add(words, ink)
        for depth in reversed(range(len(around))):
            _, last, look = around[depth]
            if last == end:
                drawn.add(look.brackets[1], f"{look.ink} {highlights[depth]}")
                label = look.label if last == look.spans[-1][1] else "…"
                drawn.add(
                    label, f"{look.label_ink or look.ink} {highlights[depth - 1] if depth else ''}"
                )
    return drawn
