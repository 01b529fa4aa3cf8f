"""Entities against position in the text: who appears where."""

import numpy as np
from numpy.typing import NDArray

from corefmap.core.document.messages import counted
from corefmap.tui.panes.matrix_axis import Axis
from corefmap.tui.panes.matrix_edges import chain_name, scale
from corefmap.tui.render.line import Line
from corefmap.tui.state.document import DocumentState

_BARS = " ▁▂▃▄▅▆▇"  # no full block, so that the lines stay apart


class Timeline:
    """One line for each entity, the largest first. A column is a stretch of the text."""

    def __init__(self, state: DocumentState) -> None:
        self._state, self._session = state, state.session
        self.top = 0  # only its own keys scroll it, so it opens on the largest entities
        self._columns, self._page_length = 40, 8  # as last drawn
        self._page: tuple[object, list[Line]] = None, []

    def legend(self) -> list[Line]:
        return [Line(_BARS[1::2]).add(" more and more mentions in that part of the text", "dim")]

    def note(self, row: int) -> Line:
        order, length = self._session.annotation.order, len(self._session.document.text)
        here = self._stretches(self._session.annotation.rows.members(row)) == self._stretches(row)
        return Line(
            f"{counted(int(here.sum()), 'mention')} at {order.starts[row] / length:.0%}", "dim"
        )

    def stepped(self, axis: Axis, row: int, down: int, across: int, pages: bool) -> int:
        """The nearest mention of another entity, or this one's first in another stretch."""
        rows = self._session.annotation.rows
        if down:
            place, length = axis.place.item(row), self._page_length
            if not (pages or 0 <= place - self.top < length):
                place = self.top - down
            place = max(0, min(place + down * (length if pages else 1), len(axis) - 1))
            self.top, members = place - place % length, rows.members(axis.rows.item(place))
            return int(members[np.abs(members - row).argmin()])
        members = rows.members(row)
        stretches, firsts = np.unique(self._stretches(members), return_index=True)
        place = int(stretches.searchsorted(self._stretches(row))) + across * (10 if pages else 1)
        return int(members[firsts[max(0, min(place, len(firsts) - 1))]])

    def lines(self, axis: Axis, row: int, width: int, height: int) -> list[Line]:
        side = max(9, min(26, width // 3))
        self._columns, self._page_length = max(1, width - side), max(1, height - 1)
        place, length = axis.place.item(row), self._page_length
        self.top = self.top if self.top < len(axis) else 0
        inputs = axis, self.top, side, width, height
        if inputs != self._page[0]:
            self._page = inputs, self._draw(axis, side)
        lines, x = list(self._page[1]), side + int(self._stretches(row))
        head = lines[0] = Line().extend(lines[0]).fit(width)
        head.styles[x] = "cursor"
        if 0 <= place - self.top < length:
            line = lines[1 + place - self.top] = Line().extend(lines[1 + place - self.top])
            line.styles[:side] = [f"{style} partner" for style in line.styles[:side]]
            line.styles[x] = "cursor solid" if line.cells[x] != " " else "cursor"
        return lines

    def _stretches(self, rows: NDArray[np.intp] | int) -> NDArray[np.int64]:
        starts = np.asarray(self._session.annotation.order.starts[rows], np.int64)
        return starts * self._columns // len(self._session.document.text)

    def _draw(self, axis: Axis, side: int) -> list[Line]:
        state, columns = self._state, self._columns
        chains = axis.rows[self.top : self.top + self._page_length]
        line_of = axis.place - self.top
        shown = np.flatnonzero((line_of >= 0) & (line_of < len(chains)))
        flat = line_of[shown] * columns + self._stretches(shown)
        counts = np.bincount(flat, minlength=len(chains) * columns).reshape(-1, columns)
        # By the root, a minor figure stays visible beside the main one.
        heights = np.ceil(np.sqrt(counts / counts.max()) * (len(_BARS) - 1)).astype(int)
        parts = 10 if columns >= 80 else 4
        ticks = ((columns * n // parts, Line(f"▏{n / parts:.0%}", "dim")) for n in range(parts))
        lines = [Line("place in the text", "dim").fit(side).extend(scale(ticks, columns))]
        for row, bars in zip(chains.tolist(), heights.tolist(), strict=True):
            line = chain_name(state, row, side - 1).add(" ")
            lines.append(line.add("".join(_BARS[bar] for bar in bars), f"field {state.style(row)}"))
        return lines
