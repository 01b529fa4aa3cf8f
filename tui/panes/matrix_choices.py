"""The matrix beside the reading pass. Its rows and figures are those of the list of choices."""

from corefmap.core.document.messages import chance
from corefmap.core.session.choices import AS_ANNOTATED, Choice
from corefmap.tui.panes.matrix_edges import (
    CELL_WIDTH,
    chain_name,
    column_head,
    row_name_width,
    staggered,
    tiers_for,
)
from corefmap.tui.render.line import Line
from corefmap.tui.state.document import DocumentState

_NEARBY = "nearby"  # in place of a reason, for a row that is no choice
_MOST_COLUMNS = 18  # the rows change with each key, so more would be slow to send


class ChoiceGrid:
    """Shows which of the mentions nearby belong to each entity that the current one may be."""

    def __init__(self, state: DocumentState) -> None:
        self._state, self._session = state, state.session
        self._left = 0
        self._last: tuple[object, list[Line]] = None, []
        self._heads: tuple[object, list[Line]] = None, []

    def lines(self, row: int, width: int, height: int) -> list[Line]:
        choices = self._state.reading.choices(row) if self._state.reading.ready(row) else []
        inputs = row, choices, self._session.annotation.version, width, height
        if inputs != self._last[0]:
            self._last = inputs, self._draw(row, choices, width, height)
        return self._last[1]

    def _draw(self, row: int, choices: list[Choice], width: int, height: int) -> list[Line]:
        state, annotation = self._state, self._session.annotation
        side, tiers = row_name_width(width), min(3, tiers_for(height))
        count = max(1, min((width - side) // CELL_WIDTH, _MOST_COLUMNS))
        if not self._left + count // 3 <= row < self._left + count:
            self._left = row - (count // 2 if row > self._left + count // 2 else count - 1)
        self._left = max(0, min(self._left, len(self._session) - count))
        columns = range(self._left, min(self._left + count, len(self._session)))
        if self._heads[0] != (columns, annotation.version, tiers):
            heads = [column_head(state, column, tiers) for column in columns]
            self._heads = (columns, annotation.version, tiers), heads
        heads = staggered(self._heads[1], self._left, row - self._left, CELL_WIDTH, tiers, side)
        lines = [line.clip(width) for line in heads]
        for choice in self._rows(choices, columns)[: height - tiers]:
            name = self._name(choice, side - 1).add(" ")
            lines.append(name.extend(self._cells(row, choice, columns)))
        return lines

    def _rows(self, choices: list[Choice], columns: range) -> list[Choice]:
        """The choices that are not unlikely, and then the other chains that the columns show."""
        rows = self._session.annotation.rows
        found = [each for place, each in enumerate(choices) if not (place and each.unlikely)]
        listed = {rows.chain.item(each.row) for each in found if each.row is not None}
        nearby = {rows.chain.item(column) for column in columns if rows.size[column] > 1}
        return found + [Choice(first, reason=_NEARBY) for first in sorted(nearby - listed)]

    def _name(self, choice: Choice, width: int) -> Line:
        if choice.row is not None:
            return chain_name(self._state, choice.row, width, counted=False)
        if choice.offer:
            return Line(f"{choice.offer.letters:<2} {choice.offer.title}").fit(width)
        return Line("   new entity", "dim").fit(width)

    def _cells(self, row: int, choice: Choice, columns: range) -> Line:
        rows, line = self._session.annotation.rows, Line()
        chain = None if choice.row is None else rows.number[choice.row]
        for column in columns:
            if column == row and choice.reason == _NEARBY:
                line.add("   ", "chosen")
            elif column == row:
                share = "?" if choice.confidence is None else chance(choice.confidence)
                own = choice.reason == AS_ANNOTATED
                line.add(f"{'✓' if own else share:^3}", "chosen good" if own else "chosen strong")
            elif choice.row is not None and rows.number[column] == chain:
                glyph = " ■ " if rows.settled[column] else " ▪ "
                line.add(glyph, f"field {self._state.style(choice.row)}")
            else:
                line.add("   ", "field")
        return line
