"""Links in their context, as the map and its lists show them."""

import re
from typing import NamedTuple

from corefmap.core.annotation.cells import Cell
from corefmap.core.document import Span
from corefmap.tui.render.excerpt import link_line
from corefmap.tui.render.line import Line, StyleName

_STATES = {
    Cell.OPEN: ("open", "dim"),
    Cell.SAME: ("same", "same_deduced"),
    Cell.DIFFERENT: ("different", "different_deduced"),
}
_TAG = 11  # columns


class LinkExample(NamedTuple):
    """One link, with what is needed to draw it."""

    text: str  # of its document
    ends: list[tuple[Span, StyleName]]
    state: int  # OPEN, SAME or DIFFERENT
    odd: bool
    against_key: bool = False  # what `odd` means

    def tag(self) -> Line:
        words, style = _STATES[Cell(self.state)]
        if self.odd and self.against_key:
            words = "wrong" if self.state == Cell.SAME else "missed"
        elif self.odd:  # an open link is odd if a machine left its ends apart
            words = "same?" if self.state == Cell.SAME else "different?"
        return Line(words, "warning" if self.odd else style).fit(_TAG)

    def line(self, width: int, lead: Line | None = None) -> Line:
        lead = self.tag().extend(lead or Line())
        return lead.extend(both_ends(self.text, self.ends, width - len(lead)))


def both_ends(text: str, ends: list[tuple[Span, StyleName]], width: int) -> Line:
    """One excerpt with both mentions, less the middle of it if they are far apart."""
    (first, _), (second, _) = ends
    if second[0] < first[1]:  # one lies inside the other
        return link_line(text, ends, width)

    def words(start: int, end: int) -> str:
        return re.sub(r"\s+", " ", text[max(0, start) : end])

    marked = [
        Line(
            f"[{words(start, min(end, start + width))}",
            f"{style} strong" if style == "alone" else style,
        )
        for (start, end), style in ends
    ]
    for mention in marked:
        mention.clip(width // 3).add("]", mention.styles[0])
    room = width - sum(map(len, marked))
    between = words(first[1], min(second[0], first[1] + 2 * width))
    if len(between) > room * 3 // 4:
        after, before = between[: room // 4], words(second[0] - room // 3, second[0])
        between = f"{after.rpartition(' ')[0]} … {before.partition(' ')[2]}"
    lead = words(first[0] - max(0, room - len(between)) // 2, first[0]).partition(" ")[2]
    line = Line(lead, "dim").extend(marked[0]).add(between, "dim").extend(marked[1])
    return line.add(words(second[1], second[1] + width), "dim").fit(width)
