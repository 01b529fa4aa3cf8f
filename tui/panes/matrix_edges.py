"""The names and scales along the edges of the matrix."""

from collections.abc import Iterable

from corefmap.core.session import entities
from corefmap.tui.render.line import Line
from corefmap.tui.state.document import DocumentState

CELL_WIDTH = 3


def chain_name(state: DocumentState, row: int, width: int, counted: bool = True) -> Line:
    """The letter and the title of a mention's chain, with its size flush right."""
    size = state.session.annotation.rows.size.item(row)
    title = entities.title(state.session, row)[: 2 * width]
    name = Line(f"{state.letters.of(row):<2} {title}", state.style(row))
    return name.between(Line(f" {size:,}" * (counted and size > 1), "dim"), width)


def row_name_width(width: int) -> int:
    return max(9, min(26, width * 2 // 5))


def tiers_for(height: int) -> int:
    """Lines for the names of the columns."""
    return 2 if height < 11 else 3 if height < 20 else 4


def column_head(state: DocumentState, row: int, tiers: int) -> Line:
    room, wording = CELL_WIDTH * tiers - 1, state.session.wording(row)
    words = wording if len(wording) <= room else state.session.head_word(row)
    return Line(words, state.style(row)).clip(room)


def staggered(
    heads: list[Line], first: int, at: int, size: int, tiers: int, side: int
) -> list[Line]:
    """The columns' names over several lines; each begins above its column.

    `first` is the place of the first column, and the one at the index `at` is the cursor's.
    """
    lines = [Line() for _ in range(tiers)]
    for index, head in enumerate(heads):
        line = lines[(first + index) % tiers].fit(side + index * size + size // 2)
        line.extend(Line().extend(head).tint("cursor") if index == at else head)
    return lines


def scale(labels: Iterable[tuple[int, Line]], width: int) -> Line:
    """Each label begins at its column. One that would touch the label before it is left out."""
    line = Line()
    for x, label in labels:
        if (x > len(line) or not len(line)) and x + len(label) <= width:
            line.fit(x).extend(label)
    return line
