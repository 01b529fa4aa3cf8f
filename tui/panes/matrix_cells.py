"""The matrix close up: one link a cell, with the mentions named along both edges."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

import numpy as np

from corefmap.core.annotation import cells
from corefmap.core.annotation.cells import Cell, RowArray
from corefmap.core.session.confidences import Confidences
from corefmap.core.session.links import Link
from corefmap.tui.render.line import Line, StyleName

if TYPE_CHECKING:
    from corefmap.tui.screens.document import DocumentScreen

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
_SELECTED, _DISPUTED = 16, 32  # added to a cell's code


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
    """Scrolls in jumps, so that most keys change only a few cells."""

    def __init__(self, screen: "DocumentScreen") -> None:
        self._screen, self._session = screen, screen.session
        self._top = self._left = 0  # among the shown mentions
        self._state: object = None
        self._bodies: dict[int, Line] = {}  # by row, for the columns in view
        self._names: dict[int, Line] = {}
        self._heads: list[Line] = []
        self._cells: dict[tuple[int, int], Line] = {}
        self.confidences = Confidences(screen.session)
        self._columns: RowArray = np.arange(0)  # in view

    def look_ahead(self, partners: Iterable[int]) -> None:
        """Ask in advance about the cells of the next jump along the diagonal, and of some rows."""
        columns, rows = self._columns.tolist(), self._session.annotation.rows
        if not columns or len(columns) > _WIDEST_AHEAD:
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
        screen, annotation = self._screen, self._session.annotation
        side = max(9, min(26, width * 2 // 5)) if size > 1 else max(9, min(16, width // 5))
        tiers = 1 if size == 1 else 2 if height < 11 else 3 if height < 20 else 4
        rows, columns = self._window(
            shown, link, max(1, height - tiers), max(1, (width - side) // size)
        )
        self._columns = columns
        marks = screen.selected, screen.disputed, self._session.suggestions
        state = columns.tobytes(), annotation.version, marks, size, side, tiers
        if state != self._state or len(self._bodies) > 500:
            self._state, self._bodies, self._names = state, {}, {}
            self._heads = [self._head(column, size, tiers) for column in columns.tolist()]
        if missing := [row for row in rows if row not in self._bodies]:
            self._draw(np.array(missing), columns, size, side)
        at = int(columns.searchsorted(link[1]))
        lines = self._header(at, size, tiers, side, width)
        for row in rows:
            line = Line().extend(self._names[row])
            if row != link[0]:
                lines.append(line.extend(self._bodies[row]))
                continue
            line.tint("partner").extend(self._bodies[row])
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
        """While another pane leads, this stays at the diagonal and pins a far row on top."""
        row, column = (int(shown.searchsorted(end)) for end in link)
        leads = self._screen.focus == "matrix"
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
        screen, session = self._screen, self._session
        codes = cells.block(session.annotation, rows, columns)
        down, across = rows[:, None], columns[None, :]
        codes[down > across] = _BELOW
        codes[down == across] = _DIAGONAL
        ys, xs = np.nonzero(codes == Cell.OPEN)
        links = list(zip(rows[ys].tolist(), columns[xs].tolist(), strict=True))
        if confidences := self.confidences.of(links):
            grades = np.searchsorted(_GRADES, confidences)
            codes[ys, xs] = np.where(grades, _LIKELY - 1 + grades, Cell.OPEN)
        if screen.selected:
            codes[screen.selected.holds(down, across)] += _SELECTED
        if screen.disputed:
            codes[screen.disputed(down, across) & (down < across)] += _DISPUTED
        for row, row_codes in zip(rows.tolist(), codes.tolist(), strict=True):
            body = self._bodies[row] = Line()
            for code in row_codes:
                if (code, size) not in self._cells:
                    self._cells[code, size] = _cell(code, size)
                body.extend(self._cells[code, size])
            name = Line(
                f"{screen.letters.of(row):<2} {session.wording(row)[:side]}", screen.style(row)
            )
            self._names[row] = name.fit(side - 1).add(" ")

    def _head(self, column: int, size: int, tiers: int) -> Line:
        screen, session = self._screen, self._session
        if size == 1:
            return Line(screen.letters.of(column)[-1:] or "·", screen.style(column))
        room, wording = size * tiers - 1, session.wording(column)
        return Line(
            wording if len(wording) <= room else session.head_word(column), screen.style(column)
        ).clip(room)

    def _header(self, at: int, size: int, tiers: int, side: int, width: int) -> list[Line]:
        """Names are staggered over several lines; each begins above its column."""
        lines = [Line() for _ in range(tiers)]
        for index, head in enumerate(self._heads):
            line = lines[(self._left + index) % tiers].fit(side + index * size + size // 2)
            line.extend(Line().extend(head).tint("cursor") if index == at else head)
        return [line.clip(width) for line in lines]
