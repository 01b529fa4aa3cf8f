"""The matrix zoomed out: a character is a block of links, in the colour of its main chain."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from corefmap.core.annotation import cells
from corefmap.core.annotation.cells import RowArray
from corefmap.tui.panes.matrix_axis import Axis, Places
from corefmap.tui.panes.matrix_edges import chain_name, scale
from corefmap.tui.render.line import Line
from corefmap.tui.state.document import DocumentState

_GLYPHS = [
    (" ", ""),  # below the diagonal
    (" ", "field"),  # mostly open
    ("·", "field faint"),
    ("!", "error solid"),
    ("≠", "conflict"),
]
_OPEN, _DIFFERENT, _FLAGGED, _CONFLICT, _CHAIN = range(1, 6)  # then one for each main chain
_TOLD_APART = 8  # of the largest chains in view
_STRAYS = 12  # the clearest; more would hide the blocks
_DENSE = 0.25  # of a chain's densest block, from which a block is filled

_MainChains = tuple[NDArray[np.intp], NDArray[np.intp], NDArray[np.bool_]]
"""Some chains; which has most links in each block for its size, or -1; and whether those are many."""


class _Page(NamedTuple):
    """The drawn blocks of one screenful, with what its edges and legend need."""

    lines: list[Line]
    main: NDArray[np.intp]  # the first mention of each block's main chain, or -1
    legend: list[Line]


def side_for(axis: Axis, width: int) -> int:
    """Columns for the labels of the rows."""
    return min(26, width * 3 // 10) if axis.view == "by chain" else max(len(f"{len(axis):,} "), 8)


class MatrixOverview:
    """The zoomed-out matrix, one page of blocks at a time."""

    def __init__(self, state: DocumentState) -> None:
        self._state = state
        self._inputs: object = None
        self._page = _Page([], np.empty((0, 0), np.intp), [])
        self.main_chain: int | None = None  # of the block under the cursor, as last drawn

    def legend(self) -> list[Line]:
        return self._page.legend

    def lines(
        self, axis: Axis, cursor: Places, steps: Places, width: int, height: int
    ) -> list[Line]:
        """The first line and the first columns hold the scales."""
        side = side_for(axis, width)
        size = max(1, height - 1), max(1, width - side)
        y, x = cursor[0] // steps[0], cursor[1] // steps[1]
        corner = top, left = y - y % size[0], x - x % size[1]
        inputs = axis, self._state.selected_links, steps, corner, size
        if inputs != self._inputs:
            self._inputs, self._page = inputs, self._draw(axis, steps, corner, size, side)
        lines, y, x = list(self._page.lines), y - top, x - left
        main = self._page.main.item(y, x)
        self.main_chain = None if main < 0 else main
        marked = lines[1 + y] = Line().extend(lines[1 + y])
        in_conflict = marked.styles[side + x] == "conflict"
        marked.styles[side + x] = "partner conflict" if in_conflict else "cursor"
        if marked.cells[side + x] in " ·•":  # its colour alone may be that of a chain
            marked.cells[side + x] = "+"
        return lines

    def _draw(self, axis: Axis, steps: Places, corner: Places, size: Places, side: int) -> _Page:
        state, annotation = self._state, self._state.session.annotation
        blocks = []
        for step, first, count in zip(steps, corner, size, strict=True):
            block = axis.place // step - first
            blocks.append(np.where((axis.place >= 0) & (block >= 0) & (block < count), block, -1))
        shape = int(blocks[0].max()) + 1, int(blocks[1].max()) + 1
        down = (np.arange(shape[0]) + corner[0]) * steps[0]  # the first place of each block
        across = (np.arange(shape[1]) + corner[1]) * steps[1]
        middles = axis.rows[np.minimum(down + steps[0] // 2, len(axis) - 1)]
        if axis.view == "text":
            chains, best, dense = self._main_chains(blocks, shape)
            counts = cells.overview(annotation, *blocks)
            codes = np.where(2 * counts.different >= counts.links, _DIFFERENT, _OPEN)
            codes = np.where(best >= 0, _CHAIN + best, codes)
            codes *= down[:, None] < across + steps[1] - 1
            conflict = counts.conflict
        else:
            across = np.minimum(across + steps[1] // 2, len(axis) - 1)
            chains, best, dense = self._squares(middles, axis.rows[across])
            codes = np.where(best >= 0, _CHAIN + best, _OPEN)
            short = 3 * annotation.rows.size[middles] < steps[0]  # several chains share the line
            on_diagonal = across // steps[0] == down[:, None] // steps[0]
            codes[short] = np.where(on_diagonal, _DIFFERENT, _OPEN)[short]
            middles = np.where(short, -1, middles)
            ends = np.array(cells.conflicts(annotation), np.intp).reshape(-1, 2).T
            conflict = _holding(axis, *ends, blocks, shape)
        if (flagged := axis.flagged) and (axis.view != "text" or state.key_chains is not None):
            most = _STRAYS if state.key_chains is None else None
            ends = np.array([flagged.earlier[:most], flagged.later[:most]])
            codes[_holding(axis, ends[0], ends[1], blocks, shape)] = _FLAGGED
        codes[conflict] = _CONFLICT
        blue = np.zeros(shape, np.bool_)
        if selected := state.selected_links:
            blue = _holding(axis, selected.earlier, selected.later, blocks, shape) & ~conflict
        lines = [self._head(axis, across, side)]
        filled = np.where(dense, codes, 0)
        for y in range(shape[0]):
            line = self._blocks(codes[y], dense[y], filled[y - 1].tolist() if y else [], chains)
            for x in np.flatnonzero(blue[y]).tolist():
                line.styles[x] = line.styles[x].replace("solid", "") + " selected"
            lines.append(self._label(axis, down.item(y), middles, y, side).extend(line))
        main = np.where(codes >= _CHAIN, np.hstack([chains, -1])[best], -1)
        return _Page(lines, main, self._legend(codes, main, axis.view == "text"))

    def _squares(self, down: RowArray, across: RowArray) -> _MainChains:
        """By chain, each line and column stands for the chain of its middle mention."""
        rows = self._state.session.annotation.rows
        same = (rows.number[down][:, None] == rows.number[across]) & (rows.size[across] > 1)
        chains, place = np.unique(rows.chain[down], return_inverse=True)
        return chains, np.where(same, place[:, None], -1), same

    def _main_chains(self, blocks: list[RowArray], shape: tuple[int, ...]) -> _MainChains:
        rows = self._state.session.annotation.rows
        linked = rows.size > 1
        sizes = np.bincount(rows.chain[linked & (blocks[0] >= 0)], minlength=1)
        largest = np.flatnonzero(sizes)
        chains = largest[np.argsort(-sizes[largest], kind="stable")[:_TOLD_APART]]
        if not len(chains):
            return chains, np.full(shape, -1), np.zeros(shape, np.bool_)
        numbers = rows.number[chains]
        down, across = (cells.spread(rows.number, blocks[n], numbers, shape[n]) for n in (0, 1))
        links = down[:, :, None] * across[:, None, :]
        # By their links alone, the main figure of a novel would hide all the others.
        best = (links / rows.size[chains][:, None, None].astype(np.float32)).argmax(axis=0)
        most = np.take_along_axis(links, best[None], 0)[0]
        dense = most >= _DENSE * links.max(axis=(1, 2))[best]
        return chains, np.where(most > 0, best, -1), dense

    def _blocks(
        self,
        codes: NDArray[np.intp],
        dense: NDArray[np.bool_],
        above: list[int],
        chains: NDArray[np.intp],
    ) -> Line:
        """A run of one chain begins with its letter, unless the line `above` has it there."""
        line = Line()
        starts = np.flatnonzero(np.diff(2 * codes + dense, prepend=-1)).tolist()
        for start, stop in pairwise([*starts, len(codes)]):
            code, filled, length = codes.item(start), dense.item(start), stop - start
            if code < _CHAIN:
                line.add(_GLYPHS[code][0] * length, _GLYPHS[code][1])
                continue
            row = chains.item(code - _CHAIN)
            style, letter = self._state.style(row), self._state.letters.of(row)
            if filled:
                named = len(letter) <= length and code not in above[start:stop]
                line.add((letter * named).ljust(length), f"{style} solid")
            else:
                line.add("•" * length, f"field {style}")
        return line

    def _head(self, axis: Axis, across: NDArray[np.intp], side: int) -> Line:
        if axis.view == "text":
            starts = axis.rows[across[::10]].tolist()
            ticks = ((10 * n, Line(f"▏{row + 1:,}", "dim")) for n, row in enumerate(starts))
            return Line("mention", "dim").fit(side).extend(scale(ticks, len(across) + 4))
        state, firsts = self._state, self._state.session.annotation.rows.chain[axis.rows[across]]
        begins = np.flatnonzero(np.diff(firsts, prepend=-2))
        wide = begins[np.diff(begins, append=len(firsts)) > 1].tolist()
        rows = ((x, axis.rows.item(across[x])) for x in wide)
        letters = ((x, Line(state.letters.of(row), state.style(row))) for x, row in rows)
        return Line(" " * side).extend(scale(letters, len(across)))

    def _label(self, axis: Axis, place: int, middles: RowArray, y: int, side: int) -> Line:
        if axis.view == "text":
            return Line(f"{axis.rows.item(place) + 1:>{side - 1},} " * (y % 2 == 0), "dim").fit(
                side
            )
        rows, row = self._state.session.annotation.rows, middles.item(y)
        if row < 0:
            return Line("   shorter chains" * (not y or middles.item(y - 1) >= 0), "dim").fit(side)
        if rows.size[row] == 1 or (y and rows.number[middles[y - 1]] == rows.number[row]):
            return Line(" " * side)
        return chain_name(self._state, row, side - 1).add(" ")

    def _legend(self, codes: NDArray[np.intp], main: NDArray[np.intp], named: bool) -> list[Line]:
        """With `named` it names the chains, since the rows do not."""
        words = {
            _FLAGGED: "a mention of one chain fits the other"
            if self._state.key_chains is None
            else "differs from the key",
            _CONFLICT: "conflict",
        }
        parts = [
            Line(*_GLYPHS[code]).add(f" {words[code]}", "dim")
            for code in words
            if (codes == code).any()
        ]
        if not named:
            return [Line("  ", "alone solid").add(" one chain", "dim"), *parts]
        chains, blocks = np.unique(main[main >= 0], return_counts=True)
        for row in chains[np.argsort(-blocks, kind="stable")][:_TOLD_APART].tolist():
            name = " ".join(str(chain_name(self._state, row, 16, counted=False)).split())
            parts.append(Line(name, self._state.style(row)))
        return parts


def _holding(
    axis: Axis, earlier: RowArray, later: RowArray, blocks: list[RowArray], shape: tuple[int, ...]
) -> NDArray[np.bool_]:
    """Which blocks of the upper triangle hold one of some links."""
    turned = axis.place[earlier] > axis.place[later]
    down = blocks[0][np.where(turned, later, earlier)]
    across = blocks[1][np.where(turned, earlier, later)]
    inside, found = (down >= 0) & (across >= 0), np.zeros(shape, np.bool_)
    found[down[inside], across[inside]] = True
    return found
