"""The matrix pane: a window on the upper triangle, from single cells out to the whole document."""

import math

import numpy as np

from corefmap.core.annotation import cells
from corefmap.core.annotation.cells import Cell, RowArray
from corefmap.core.session.links import Link
from corefmap.tui.panes.matrix_cells import CellGrid
from corefmap.tui.panes.matrix_overview import MatrixOverview
from corefmap.tui.render.box import MARGIN, boxed
from corefmap.tui.render.line import Line, paragraph
from corefmap.tui.state.document import DocumentState

_STATES = {
    Cell.OPEN: ("open", "dim"),
    Cell.SAME: ("same, deduced", "same_deduced"),
    Cell.DIFFERENT: ("different, deduced", "different_deduced"),
    Cell.JUDGED_SAME: ("same", "same"),
    Cell.JUDGED_DIFFERENT: ("different", "different"),
    Cell.CONFLICT: ("different, in conflict", "conflict"),
    Cell.CONFLICT_PATH: ("same, in conflict", "conflict"),
}
ZOOMS = ("cells", "small cells", "blocks", "whole")


class MatrixPane:
    """The link matrix around the cursor, at one zoom level."""

    def __init__(self, state: DocumentState) -> None:
        self._state, self._session = state, state.session
        self.zoom = "cells"
        self._size = 40, 8  # inside the frame
        self.grid, self._overview = CellGrid(state), MatrixOverview(state)

    @property
    def close_up(self) -> bool:
        """Whether each cell is one link."""
        return self.zoom in ZOOMS[:2]

    def shown(self) -> RowArray:
        """The mentions that have a row and a column: all, or those of the chosen chains."""
        chosen, link = self._state.in_chosen_chains(), self._state.cursor.link
        if chosen is None or link is None:
            return np.arange(len(self._session))
        chosen[list(link)] = True
        return np.flatnonzero(chosen)

    def zoom_by(self, step: int) -> None:
        """The levels form a circle. One that would show no more than its neighbour is skipped."""
        whole = self._steps("whole")[0]
        levels = [zoom for zoom in ZOOMS if zoom != "blocks" or whole >= 16]
        now = levels.index(self.zoom) if self.zoom in levels else 0
        self.zoom = levels[(now + step) % len(levels)]

    def stepped(self, link: Link, down: int, across: int, pages: bool = False) -> Link:
        """The cell so many steps away, where a step is what one character shows."""
        shown, steps = self.shown(), self._steps(self.zoom)
        if pages:
            steps = steps[0] * max(1, self._size[1] - 3), steps[1] * max(1, self._size[0] // 5)
        row, column = (int(shown.searchsorted(end)) for end in link)
        row = max(0, min(row + down * steps[0], len(shown) - 2))
        column = max(1, min(column + across * steps[1], len(shown) - 1))
        row, column = (row, max(column, row + 1)) if down else (min(row, column - 1), column)
        return int(shown[row]), int(shown[column])

    def paint(self, width: int, height: int) -> list[Line]:
        state, session = self._state, self._session
        self._size = inner, room = width - MARGIN, height - 2
        focused, link = state.focus == "matrix", state.cursor.link
        if link is None:
            lines = paragraph("Links appear with the second mention.", inner, "dim")
            return boxed(lines, width, height, "Matrix", focused=focused)
        shown = self.shown()
        cell = cells.cell(session.annotation, *link)
        note = Line(*_STATES[cell])
        if self.close_up:
            lines = self.grid.lines(shown, link, 3 if self.zoom == "cells" else 1, inner, room)
            for confidence in self.grid.confidences.of([link] if cell == Cell.OPEN else []):
                note.add(f", {min(confidence, 0.99):.0%} likely", "dim")
        else:
            steps = self._steps(self.zoom)
            lines = self._overview.lines(shown, link, steps, inner, room)
            note = Line(f"{steps[0]:,}×{steps[1]:,} links a cell · ", "dim").extend(note)
        ends = (str(Line(session.wording(end)).clip(max(4, (inner - 14) // 2))) for end in link)
        return boxed(lines, width, height, "Matrix", " × ".join(ends), focused, note)

    def _steps(self, zoom: str) -> tuple[int, int]:
        """Mentions to a character, down and across."""
        if zoom in ZOOMS[:2]:
            return 1, 1
        count = len(self.shown())
        down, across = (math.ceil(count / max(1, cells)) for cells in reversed(self._size))
        if zoom == "blocks":
            down = math.isqrt(down)
            return down, max(1, down // 2)
        return down, max(across, down // 3)
