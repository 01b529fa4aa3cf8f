"""Mentions and links in their context, on one line."""

from collections.abc import Iterable

from corefmap.core.document import Span
from corefmap.core.document.messages import on_one_line
from corefmap.tui.render.line import Line, StyleName, joined


def in_context(text: str, span: Span, style: StyleName, width: int, lead: float = 0.4) -> Line:
    """Words that start `lead` of the way along, with the text before and after them."""
    start, end = span

    def flat(first: int, last: int) -> str:
        return on_one_line(text[max(0, first) : last])

    line = Line(flat(start - width, start), "dim").tail(int(width * lead))
    line.add(
        f"[{flat(start, min(end, start + width))}]",
        f"{style} strong" if style == "alone" else style,
    )
    return line.add(flat(end, end + width), "dim").fit(width)


def link_line(text: str, ends: Iterable[tuple[Span, StyleName]], width: int) -> Line:
    """Both mentions of a link in their contexts."""
    half = (width - 3) // 2
    before = 0.35 if half > 40 else 0.2
    return joined((in_context(text, *end, half, before) for end in ends), " │ ")
