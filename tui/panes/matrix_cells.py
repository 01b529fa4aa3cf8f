"""The matrix close up: one link or one pair of chains a cell, with names along both edges."""

from functools import cache

import numpy as np
from cachetools import LRUCache
from numpy.typing import NDArray

from corefmap.core.annotation import cells
from corefmap.core.annotation.cells import Cell, RowArray
from corefmap.core.annotation.chains import ordered
from corefmap.core.session import entities
from corefmap.core.session.confidences import Confidences
from corefmap.core.session.odd_links import same_in
from corefmap.tui.panes.matrix_axis import Axis, Places
from corefmap.tui.panes.matrix_edges import (
    chain_name,
    column_head,
    row_name_width,
    staggered,
    tiers_for,
)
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
    ("!", "field doubt"),
    ("○", "disputed"),
    ("!", "conflict"),
]
_BELOW, _DIAGONAL, _LIKELY, _STRAY, _MISSED, _WRONG = 7, 8, 9, 12, 13, 14
_GRADES = 0.15, 0.4, 0.7  # confidence from which a cell has each shade
_KEPT_ROWS = 1000  # more than any terminal shows
_SELECTED, _DISPUTED, _IN_BLOCK = 16, 32, 64  # added to a cell's code
_Codes = NDArray[np.uint8]


@cache
def _cell(code: int, size: int, chain: StyleName) -> Line:
    """`chain` is the style of a cell in its chain's block."""
    glyph, style = _GLYPHS[code % _SELECTED]
    sides = "  "
    if code & _IN_BLOCK:
        glyph, style = "■" if code % _SELECTED == Cell.JUDGED_SAME else " ", f"{chain} solid"
    if code & _SELECTED:
        sides, style = "()", style if style == "conflict" else f"{style} selected"
        glyph = "○" if glyph == " " and size == 1 else glyph
    if code & _DISPUTED:
        sides, style, glyph = "??", "disputed", "?" if glyph == " " or size == 1 else glyph
    return Line(glyph if size == 1 else sides[0] + glyph + sides[1], style)


def _key(code: int, words: str) -> Line:
    return Line(*_GLYPHS[code]).add(f" {words}", "dim")


class CellGrid:
    """The matrix with one link a cell. It scrolls in jumps, so most keys change few cells."""

    def __init__(self, state: DocumentState) -> None:
        self._state, self._session = state, state.session
        self._top = self._left = 0  # places on the axis
        self._inputs: object = None
        self._rows: LRUCache[int, tuple[Line, Line]] = LRUCache(_KEPT_ROWS)  # name and cells
        self._heads: list[Line] = []
        self.confidences = Confidences(state.session)

    def legend(self, axis: Axis) -> list[Line]:
        shades = Line("░▒▓", "likely")
        if self._state.key_chains is not None and axis.view != "chains":
            return [
                _key(_MISSED, "missed"),
                _key(_WRONG, "wrongly linked"),
                _key(Cell.SAME, "right"),
            ]
        if axis.view == "chains":
            different = _key(Cell.JUDGED_DIFFERENT, "judged different")
            return [
                shades.add(" may be one entity", "dim"),
                different,
                _key(Cell.DIFFERENT, "different"),
            ]
        if axis.view == "by chain":
            block = Line("  ", "alone solid").add(" one chain", "dim")
            return [
                block,
                _key(_STRAY, "stray mention"),
                shades.add(" likely link to another chain", "dim"),
            ]
        return [
            _key(Cell.JUDGED_SAME, "same"),
            _key(Cell.JUDGED_DIFFERENT, "different"),
            shades.add(" likely", "dim"),
            Line("▪", "same_deduced").add("·", "different_deduced").add(" deduced", "dim"),
        ]

    def lines(self, axis: Axis, cursor: Places, size: int, width: int, height: int) -> list[Line]:
        state = self._state
        side = row_name_width(width) if size > 1 else max(9, min(16, width // 5))
        tiers = 1 if size == 1 else tiers_for(height)
        down, across = self._window(
            len(axis), cursor, max(1, height - tiers), max(1, (width - side) // size)
        )
        marks = state.selected_links, state.disputed, self._session.suggestions
        inputs = self._left, len(across), axis, marks, size, side, tiers
        if inputs != self._inputs:
            self._inputs, self._rows = inputs, LRUCache(_KEPT_ROWS)
            self._heads = [self._head(axis, row, size, tiers) for row in axis.rows[across].tolist()]
        if missing := [place for place in down if self._rows.get(place) is None]:
            self._draw(axis, np.sort(missing), across, size, side)
        at = cursor[1] - self._left
        heads = staggered(self._heads, self._left, at, size, tiers, side)
        lines = [line.clip(width) for line in heads]
        for place in down:
            name, body = self._rows[place]
            line = Line().extend(name)
            if place != cursor[0]:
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
        self, count: int, cursor: Places, down: int, across: int
    ) -> tuple[list[int], NDArray[np.intp]]:
        """The places in view. Without the focus, they stay near the diagonal."""
        row, column = cursor
        leads = self._state.focus == "matrix"
        anchor = row if leads else max(0, column - 1)
        sideways = not self._left <= column < self._left + across
        upright = not self._top + (self._top > 0 and not leads) <= anchor < self._top + down
        if not leads:
            sideways = upright = sideways or upright
        if sideways:
            self._left = column - (across // 6 if column > self._left else across * 4 // 5)
        if upright:
            self._top = anchor - (max(1, down // 5) if anchor > self._top else down * 4 // 5 - 1)
        self._left = max(0, min(self._left, count - across))
        self._top = max(0, min(self._top, count - down, anchor))
        rows = list(range(self._top, min(self._top + down, count)))
        if row not in rows:
            rows[0] = row
        return rows, np.arange(self._left, min(self._left + across, count))

    def _draw(
        self, axis: Axis, down: NDArray[np.intp], across: NDArray[np.intp], size: int, side: int
    ) -> None:
        state, session = self._state, self._session
        codes = self._codes(axis, down, across)
        for place, row_codes in zip(down.tolist(), codes.tolist(), strict=True):
            row, body = axis.rows.item(place), Line()
            style = state.style(row)
            for code in row_codes:
                body.extend(_cell(code, size, style * (code >= _IN_BLOCK)))
            if axis.view == "chains":
                name = chain_name(state, row, side - 1)
            else:
                name = Line(f"{state.letters.of(row):<2} {session.wording(row)[:side]}", style)
            mark = Line("!", "doubt") if axis.strays.item(row) else Line(" ")
            self._rows[place] = name.fit(side - 1).extend(mark), body

    def _codes(self, axis: Axis, down: NDArray[np.intp], across: NDArray[np.intp]) -> _Codes:
        state, annotation = self._state, self._session.annotation
        rows, columns = axis.rows[down], axis.rows[across]
        one, other = rows[:, None], columns[None, :]
        earlier, later = np.minimum(one, other), np.maximum(one, other)
        above = down[:, None] < across
        if axis.view == "chains":
            codes = self._between_chains(rows, columns)
        else:
            codes = cells.block(annotation, rows, columns)
        same = np.isin(codes, (Cell.SAME, Cell.JUDGED_SAME))
        if axis.view == "text":
            ys, xs = np.nonzero((codes == Cell.OPEN) & above)
            confidence = np.zeros(codes.shape, np.float32)
            links = list(zip(rows[ys].tolist(), columns[xs].tolist(), strict=True))
            confidence[ys, xs] = self.confidences.of(links) or 0
        else:  # a link that is only deduced to be different may well be the error
            confidence = axis.confidence(down, across) * np.isin(codes, (Cell.OPEN, Cell.DIFFERENT))
        grades = np.searchsorted(_GRADES, confidence)
        codes = np.where(grades, _LIKELY - 1 + grades, codes).astype(np.uint8)
        if state.key_chains is not None and axis.view != "chains":
            right = same_in(state.key_chains, earlier, later)
            codes[right & ~same], codes[same & ~right] = _MISSED, _WRONG
        elif axis.view == "by chain":
            codes[same & (axis.strays[one] | axis.strays[other])] = _STRAY
        codes[down[:, None] == across] = _DIAGONAL
        if axis.view == "by chain":  # both halves, so that a chain is a square
            whole = (codes == _DIAGONAL) & (annotation.rows.size[one] > 1)
            codes[codes == Cell.DIFFERENT] = Cell.OPEN  # the blocks say so
            codes[whole | np.isin(codes, (Cell.SAME, Cell.JUDGED_SAME))] += _IN_BLOCK
        else:
            codes[down[:, None] > across] = _BELOW
        if state.selected_links and axis.view != "chains":
            codes[state.selected_links.holds(earlier, later) & above] += _SELECTED
        if state.disputed and state.key_chains is None and axis.view != "chains":
            codes[state.disputed(earlier, later) & above] += _DISPUTED
        return codes

    def _between_chains(self, rows: RowArray, columns: RowArray) -> _Codes:
        annotation = self._session.annotation
        codes = cells.verdicts(annotation, rows[:, None], columns[None, :])
        if apart := annotation.chains.apart:
            others = annotation.rows.number[columns].tolist()
            for y, own in enumerate(annotation.rows.number[rows].tolist()):
                codes[y, [ordered(own, other) in apart for other in others]] = Cell.JUDGED_DIFFERENT
        return codes

    def _head(self, axis: Axis, row: int, size: int, tiers: int) -> Line:
        state = self._state
        if size == 1:
            return Line(state.letters.of(row)[-1:] or "·", state.style(row))
        if axis.view == "chains":
            title = entities.title(self._session, row)[: 2 * size * tiers]
            return Line(title, state.style(row)).clip(size * tiers - 1)
        head = Line("!" * axis.strays.item(row), "doubt").extend(column_head(state, row, tiers))
        return head.clip(size * tiers - 1)
