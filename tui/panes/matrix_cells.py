"""The matrix close up: one link a cell, with the mentions named along both edges."""

from collections.abc import Iterable
from functools import cache

import numpy as np
from cachetools import LRUCache

from corefmap.core.annotation import cells
from corefmap.core.annotation.cells import Cell, RowArray
from corefmap.core.annotation.rows import MentionOrder
from corefmap.core.session.confidences import Confidences
from corefmap.core.session.links import Link
from corefmap.tui.render.line import Line, StyleName
from corefmap.tui.state.document import DocumentState

_GLYPHS: list[tuple[str, StyleName]] = [  # by `Cell`, and then as below
    (" ", "field"),
    ("▪", "field same_deduced"),
    ("·", "field different_deduced"),
    ("■", "field same"),
    ("×", "field different"),
    ("≠", "conflict"),
    ("◆", "conflict"),
    (" ", ""),
    ("╲", "faint"),
    ("░", "field likely"),
    ("▒", "field likely"),
    ("▓", "field likely"),
]
_BELOW, _DIAGONAL, _LIKELY = 7, 8, 9
_GRADES = 0.15, 0.4, 0.7  # confidence from which an open cell has each shade
_WIDEST_AHEAD = 32  # columns; for more, looking ahead would take longer than the pause between keys
_KEPT_ROWS = 1000  # more than any terminal shows
_SELECTED, _DISPUTED = 16, 32  # added to a cell's code


@cache
def _cell(code: int, size: int) -> Line:
    glyph, style = _GLYPHS[code % _SELECTED]
    sides = "  "
    if code & _SELECTED:
        sides, style = "()", style if style == "conflict" else f"{style} selected"
        glyph = "○" if glyph == " " and size == 1 else glyph
    if code & _DISPUTED:
        sides, style, glyph = "??", "disputed", "?" if glyph == " " or size == 1 else glyph
    return Line(glyph if size == 1 else sides[0] + glyph + sides[1], style)


class CellGrid:
    """The matrix with one link a cell. It scrolls in jumps, so most keys change few cells."""

    def __init__(self, state: DocumentState) -> None:
        self._state, self._session = state, state.session
        self._top = self._left = 0  # among the shown mentions
        self._inputs: object = None
        self._rows: LRUCache[int, tuple[Line, Line]] = LRUCache(_KEPT_ROWS)  # name and cells
        self._heads: list[Line] = []
        self.confidences = Confidences(state.session)
        self._columns: RowArray = np.arange(0)  # in view
        self._order: MentionOrder | None = None  # to which they refer

    def look_ahead(self, partners: Iterable[int]) -> None:
        """Ask in advance about the cells of the next jump along the diagonal, and of some rows."""
        columns, rows = self._columns.tolist(), self._session.annotation.rows
        # A hidden matrix is not painted, so its columns may be from before a mention was deleted.
        if self._order is not self._session.annotation.order or len(columns) > _WIDEST_AHEAD:
            return
        ahead = range(columns[-1] + 1, min(columns[-1] + 1 + len(columns), len(self._session)))
        links = [
            (row, column)
            for column in ahead
            for row in range(max(0, column - 2 * len(columns)), column)
        ]
        links += [
            (row, column) for row in partners for column in (*columns, *ahead) if row < column
        ]
        settled = {column for column in (*columns, *ahead) if rows.settled[column]}
        self.confidences.of([link for link in links if link[1] not in settled])

    def lines(self, shown: RowArray, link: Link, size: int, width: int, height: int) -> list[Line]:
        state, annotation = self._state, self._session.annotation
        side = max(9, min(26, width * 2 // 5)) if size > 1 else max(9, min(16, width // 5))
        tiers = 1 if size == 1 else 2 if height < 11 else 3 if height < 20 else 4
        rows, columns = self._window(
            shown, link, max(1, height - tiers), max(1, (width - side) // size)
        )
        self._columns, self._order = columns, annotation.order
        marks = state.selected_links, state.disputed, self._session.suggestions
        inputs = columns.tobytes(), annotation.version, marks, size, side, tiers
        if inputs != self._inputs:
            self._inputs, self._rows = inputs, LRUCache(_KEPT_ROWS)
            self._heads = [self._head(column, size, tiers) for column in columns.tolist()]
        if missing := [row for row in rows if self._rows.get(row) is None]:
            self._draw(np.array(missing), columns, size, side)
        at = int(columns.searchsorted(link[1]))
        lines = self._header(at, size, tiers, side, width)
        for row in rows:
            name, body = self._rows[row]
            line = Line().extend(name)
            if row != link[0]:
                lines.append(line.extend(body))
                continue
            line.tint("partner").extend(body)
            x = side + at * size
            if size > 1:
                line.cells[x], line.cells[x + 2] = "[", "]"
                line.styles[x] = line.styles[x + 2] = "cursor"
            else:
                line.styles[x] = "partner conflict" if line.styles[x] == "conflict" else "cursor"
            lines.append(line)
        return lines

    def _window(
        self, shown: RowArray, link: Link, down: int, across: int
    ) -> tuple[list[int], RowArray]:
        """The rows and columns in view. Without the focus, they stay near the diagonal."""
        row, column = (int(shown.searchsorted(end)) for end in link)
        leads = self._state.focus == "matrix"
        anchor = row if leads else column - 1
        sideways = not self._left <= column < self._left + across
        upright = not self._top + (self._top > 0 and not leads) <= anchor < self._top + down
        if not leads:
            sideways = upright = sideways or upright
        if sideways:
            self._left = column - (across // 5 if column > self._left else across * 2 // 3)
        if upright:
            self._top = anchor - (max(1, down // 3) if anchor > self._top else down * 2 // 3)
        self._left = max(0, min(self._left, len(shown) - across))
        self._top = max(0, min(self._top, len(shown) - down, anchor))
        rows = shown[self._top : self._top + down].tolist()
        if link[0] not in rows:
            rows[0] = link[0]
        return rows, shown[self._left : self._left + across]

    def _draw(self, rows: RowArray, columns: RowArray, size: int, side: int) -> None:
        state, session = self._state, self._session
        codes = cells.block(session.annotation, rows, columns)
        down, across = rows[:, None], columns[None, :]
        codes[down > across] = _BELOW
        codes[down == across] = _DIAGONAL
        ys, xs = np.nonzero(codes == Cell.OPEN)
        links = list(zip(rows[ys].tolist(), columns[xs].tolist(), strict=True))
        if confidences := self.confidences.of(links):
            grades = np.searchsorted(_GRADES, confidences)
            codes[ys, xs] = np.where(grades, _LIKELY - 1 + grades, Cell.OPEN)
        if state.selected_links:
            codes[state.selected_links.holds(down, across)] += _SELECTED
        if state.disputed:
            codes[state.disputed(down, across) & (down < across)] += _DISPUTED
        for row, row_codes in zip(rows.tolist(), codes.tolist(), strict=True):
            body = Line()
            for code in row_codes:
                body.extend(_cell(code, size))
            name = Line(
                f"{state.letters.of(row):<2} {session.wording(row)[:side]}", state.style(row)
            )
            self._rows[row] = name.fit(side - 1).add(" "), body

    def _head(self, column: int, size: int, tiers: int) -> Line:
        state, session = self._state, self._session
        if size == 1:
            return Line(state.letters.of(column)[-1:] or "·", state.style(column))
        room, wording = size * tiers - 1, session.wording(column)
        return Line(
            wording if len(wording) <= room else session.head_word(column), state.style(column)
        ).clip(room)

    def _header(self, at: int, size: int, tiers: int, side: int, width: int) -> list[Line]:
        """Names are staggered over several lines; each begins above its column."""
        lines = [Line() for _ in range(tiers)]
        for index, head in enumerate(self._heads):
            line = lines[(self._left + index) % tiers].fit(side + index * size + size // 2)
            line.extend(Line().extend(head).tint("cursor") if index == at else head)
        return [line.clip(width) for line in lines]
