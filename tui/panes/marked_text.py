"""One line of text with its mentions bracketed, coloured and lettered."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from corefmap.core.document import Span
from corefmap.tui.panes.wrapping import WrappedLine
from corefmap.tui.render.line import Line, StyleName

_BLANKS = re.compile(r"\s+")


class MentionStyle(NamedTuple):
    """How one mention is drawn."""

    spans: tuple[Span, ...]
    brackets: str  # the opening and the closing one
    style: StyleName
    label: str = ""
    label_style: StyleName = ""
    highlight: str = ""  # a role laid over it, and over all that it holds


class Overlay(NamedTuple):
    """A role laid over some characters, which `text` may replace."""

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
    """`mentions` are in text order. Their labels are left out if a word would be cut off."""
    drawn = _draw(text, line, mentions, overlays, plain)
    if len(drawn) > width:
        unlabelled = [mention._replace(label="") for mention in mentions]
        drawn = _draw(text, line, unlabelled, overlays, plain)
    return drawn


def _draw(
    text: str,
    line: WrappedLine,
    mentions: Sequence[MentionStyle],
    overlays: Sequence[Overlay],
    plain: StyleName,
) -> Line:
    parts = [(start, end, mention) for mention in mentions for start, end in mention.spans]
    parts.sort(key=lambda part: (part[0], -part[1]))
    edges = {edge for part in parts for edge in part[:2]}
    edges |= {edge for overlay in overlays for edge in overlay.span}
    cuts = sorted({line.start, line.end} | {e for e in edges if line.start < e < line.end})
    drawn = Line(line.prefix, "dim")
    for start, end in pairwise(cuts):
        around = [part for part in parts if part[0] <= start and end <= part[1]]
        highlights, highlight = [], ""
        for first, _, mention in around:
            highlight = "cursor" if highlight == "cursor" else mention.highlight or highlight
            highlights.append(highlight)
            if first == start:
                drawn.add(mention.brackets[0], f"{mention.style} {highlight}")
        words = _BLANKS.sub(" ", text[start:end])
        style = f"{around[-1][2].style} {highlight}" if around else plain
        for overlay in overlays:
            if overlay.span[0] <= start and end <= overlay.span[1]:
                style = f"{style} {overlay.role}"
                words = overlay.text[start - overlay.span[0] : end - overlay.span[0]] or words
        drawn.add(words, style)
        for depth in reversed(range(len(around))):
            _, last, mention = around[depth]
            if last == end:
                drawn.add(mention.brackets[1], f"{mention.style} {highlights[depth]}")
                label = mention.label if last == mention.spans[-1][1] else "…"
                outer = highlights[depth - 1] if depth else ""
                drawn.add(label, f"{mention.label_style or mention.style} {outer}")
    return drawn
