"""The matrix zoomed out: each character sums up a block of links, and any conflict in it shows."""

import numpy as np

from corefmap.core.annotation import cells
from corefmap.core.annotation.cells import RowArray
from corefmap.core.session.links import Link
from corefmap.tui.render.line import Line
from corefmap.tui.state.document import DocumentState

_GLYPHS = [
    (" ", ""),  # below the diagonal
    (" ", "field"),  # mostly open
    ("·", "field different_deduced"),
    ("░", "field same_deduced"),
    ("▒", "field same_deduced"),
    ("▓", "field same"),
    ("■", "field same"),
    ("≠", "conflict"),
]
_SHARES = 0, 0.15, 0.4, 0.8  # of the densest block's same links, above which each shade begins


class MatrixOverview:
    """The zoomed-out matrix, one page of blocks at a time."""

    def __init__(self, state: DocumentState) -> None:
        self._state = state
        self._page: tuple[object, list[Line]] = None, []

    def lines(
        self, shown: RowArray, link: Link, steps: tuple[int, int], width: int, height: int
    ) -> list[Line]:
        state = self._state
        y, x = (int(shown.searchsorted(end)) // step for end, step in zip(link, steps, strict=True))
        top, left = y - y % height, x - x % width
        window = steps, (top, left), (height, width)
        inputs = state.session.annotation.version, state.selected_links, shown.tobytes(), window
        if inputs != self._page[0]:
            self._page = inputs, _page(state, shown, *window)
        lines = list(self._page[1])
        marked = lines[y - top] = Line().extend(lines[y - top])
        in_conflict = marked.styles[x - left] == "conflict"
        marked.styles[x - left] = "partner conflict" if in_conflict else "cursor"
        return lines


def _page(
    state: DocumentState,
    shown: RowArray,
    steps: tuple[int, int],
    corner: tuple[int, int],
    size: tuple[int, int],
) -> list[Line]:
    blocks = []
    for step, first, count in zip(steps, corner, size, strict=True):
        block = np.full(len(state.session), -1)
        block[shown] = np.arange(len(shown)) // step - first
        blocks.append(np.where((block >= 0) & (block < count), block, -1))
    counts = cells.overview(state.session.annotation, *blocks)
    first_row = (np.arange(counts.links.shape[0])[:, None] + corner[0]) * steps[0]
    last_column = (np.arange(counts.links.shape[1])[None, :] + corner[1] + 1) * steps[1] - 1
    above = (first_row < last_column) & (counts.links > 0)
    share = np.where(above, counts.same / np.maximum(counts.links, 1), 0)
    shade = np.searchsorted(_SHARES, share / max(share.max(), 1e-9))
    codes = np.where(shade > 0, 2 + shade, 1 + (2 * counts.different >= counts.links)) * above
    codes[counts.conflict] = len(_GLYPHS) - 1
    blue = np.zeros(codes.shape, np.bool_)
    if state.selected_links:
        down, across = (
            blocks[0][state.selected_links.earlier],
            blocks[1][state.selected_links.later],
        )
        inside = (down >= 0) & (across >= 0)
        blue[down[inside], across[inside]] = True
    lines = []
    for row_codes, row_blue in zip(codes.tolist(), (blue & ~counts.conflict).tolist(), strict=True):
        lines.append(line := Line())
        line.cells = [_GLYPHS[code][0] for code in row_codes]
        line.styles = [
            _GLYPHS[code][1] + " selected" * on
            for code, on in zip(row_codes, row_blue, strict=True)
        ]
    return lines
