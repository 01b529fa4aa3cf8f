"""Frames around panes, and panes side by side."""

from collections.abc import Sequence

from corefmap.tui.render.line import Line

MARGIN = 4  # columns that a frame and its padding take; it takes two rows
_BLANK = Line()


def boxed(
    content: Sequence[Line],
    width: int,
    height: int,
    title: str,
    detail: str | Line = "",
    focused: bool = False,
    note: Line | None = None,
) -> list[Line]:
    """`detail` follows the title, and `note` sits in the bottom edge. Content is never changed."""
    edge, inner = "focus" if focused else "border", width - MARGIN
    heading = Line(f" {title} ", "title focused" if focused else "title")
    if detail:
        heading.add(" " if focused else "· ", "faint")
        heading.extend(Line(detail, "dim") if isinstance(detail, str) else detail)
        heading.clip(inner - 1).add(" ")
    top = Line("╭─", edge).extend(heading.clip(inner))
    lines = [top.add("─" * (width - 1 - len(top)) + "╮", edge)]
    for y in range(height - 2):
        line = content[y] if y < len(content) else _BLANK
        if (missing := inner - len(line.cells)) < 0:
            line = Line().extend(line).fit(inner)
        cells = ["│", " ", *line.cells, *" " * missing, " ", "│"]
        lines.append(Line.of(cells, [edge, "", *line.styles, *[""] * missing, "", edge]))
    ending = Line(" ").extend(note).clip(inner - 1).add(" ") if note else Line()
    lines.append(Line("╰" + "─" * (width - 3 - len(ending)), edge).extend(ending).add("─╯", edge))
    return lines


def beside(left: Sequence[Line], right: Sequence[Line]) -> list[Line]:
    return [
        Line.of(a.cells + b.cells, a.styles + b.styles) for a, b in zip(left, right, strict=True)
    ]
