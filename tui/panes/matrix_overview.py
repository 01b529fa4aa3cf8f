"""The matrix zoomed out: a character is a block of links, in the colour of its main chain."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from corefmap.core.annotation import cells
from corefmap.core.annotation.cells import RowArray
from corefmap.tui.panes.matrix_axis import Axis, Places
from corefmap.tui.panes.matrix_blocks import Blocks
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
_DENSE = 0.15  # of a chain's densest block, from which a block is filled

_MainChains = tuple[NDArray[np.intp], NDArray[np.intp], NDArray[np.bool_]]
"""Some chains; which of them stands out in each block, or -1; and whether it has many links."""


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
        self, axis: Axis, cursor: Places, division: Blocks, width: int, height: int
    ) -> list[Line]:
        """The first line and the first columns hold the scales."""
        side = side_for(axis, width)
        size = max(1, height - 1), max(1, width - side)
        y, x = division.holding(cursor)
        corner = top, left = y - y % size[0], x - x % size[1]
        inputs = axis, self._state.selected_links, division, corner, size
        if inputs != self._inputs:
            self._inputs, self._page = inputs, self._draw(axis, division, corner, size, side)
        lines, y, x = list(self._page.lines), y - top, x - left
        main = self._page.main.item(y, x)
        self.main_chain = None if main < 0 else main
        marked = lines[1 + y] = Line().extend(lines[1 + y])
        in_conflict = marked.styles[side + x] == "conflict"
        marked.styles[side + x] = "partner conflict" if in_conflict else "cursor"
        if marked.cells[side + x] in " ·•":  # its colour alone may be that of a chain
            marked.cells[side + x] = "+"
        return lines

    def _draw(self, axis: Axis, division: Blocks, corner: Places, size: Places, side: int) -> _Page:
        state, annotation = self._state, self._state.session.annotation
        blocks, firsts, lasts = [], [], []
        for starts, first, count in zip(division.starts, corner, size, strict=True):
            stops = np.hstack([starts[1:], len(axis)])
            firsts.append(starts[first : first + count])
            lasts.append(stops[first : first + count] - 1)
            of_place = np.full(len(axis) + 1, -1)  # the last is for a mention without a place
            of_place[firsts[-1][0] : lasts[-1][-1] + 1] = np.repeat(
                np.arange(len(firsts[-1])), lasts[-1] + 1 - firsts[-1]
            )
            blocks.append(of_place[axis.place])
        down, across = firsts
        shape = len(down), len(across)
        if axis.view == "text":
            chains, best, dense = self._main_chains(blocks, shape)
            counts = cells.overview(annotation, *blocks)
            codes = np.where(2 * counts.different >= counts.links, _DIFFERENT, _OPEN)
            codes = np.where(best >= 0, _CHAIN + best, codes)
            codes *= down[:, None] < lasts[1]
            conflict = counts.conflict
        else:
            chains, best, dense = self._squares(axis.rows[down], axis.rows[across])
            codes = np.where(best >= 0, _CHAIN + best, _OPEN)
            shared = down >= division.named if division.named else np.zeros(len(down), np.bool_)
            codes[shared] = np.where(across >= division.named, _DIFFERENT, _OPEN)
            ends = np.array(cells.conflicts(annotation), np.intp).reshape(-1, 2).T
            conflict = _holding(axis, ends[0], ends[1], blocks, shape)
        if (flagged := axis.flagged) and (axis.view != "text" or state.key_chains is not None):
            most = _STRAYS if state.key_chains is None else None
            ends = np.array([flagged.earlier[:most], flagged.later[:most]])
            codes[_holding(axis, ends[0], ends[1], blocks, shape)] = _FLAGGED
        codes[conflict] = _CONFLICT
        blue = np.zeros(shape, np.bool_)
        if selected := state.selected_links:
            blue = _holding(axis, selected.earlier, selected.later, blocks, shape) & ~conflict
        lines = [self._head(axis, across, division.named, side)]
        filled = np.where(dense, codes, 0)
        for y in range(shape[0]):
            line = self._blocks(codes[y], dense[y], filled[y - 1].tolist() if y else [], chains)
            for x in np.flatnonzero(blue[y]).tolist():
                line.styles[x] = line.styles[x].replace("solid", "") + " selected"
            lines.append(self._label(axis, down, y, division.named, side).extend(line))
        main = np.where(codes >= _CHAIN, np.hstack([chains, -1])[best], -1)
        return _Page(lines, main, self._legend(codes, main, axis.view == "text"))

    def _squares(self, down: RowArray, across: RowArray) -> _MainChains:
        """By chain, each line and column stands for the chain of its first mention."""
        rows = self._state.session.annotation.rows
        same = (rows.number[down][:, None] == rows.number[across]) & (rows.size[across] > 1)
        chains, place = np.unique(rows.chain[down], return_inverse=True)
        return chains.astype(np.intp), np.where(same, place[:, None], -1), same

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

    def _head(self, axis: Axis, across: NDArray[np.intp], named: int, side: int) -> Line:
        if axis.view == "text":
            starts = axis.rows[across[::10]].tolist()
            ticks = ((10 * n, Line(f"▏{row + 1:,}", "dim")) for n, row in enumerate(starts))
            return Line("mention", "dim").fit(side).extend(scale(ticks, len(across) + 4))
        state, rows = self._state, axis.rows[across[across < (named or len(axis))]]
        begins = np.flatnonzero(np.diff(state.session.annotation.rows.number[rows], prepend=-1))
        heads = [
            (x, Line(state.letters.of(row := rows.item(x)), state.style(row)))
            for x in begins.tolist()
        ]
        heads += [(len(rows), Line("others", "dim"))] * (len(rows) < len(across))
        line = Line()
        for x, head in heads:  # letters may touch, since their colours part them
            if x >= len(line):
                line.fit(x).extend(head)
        return Line(" " * side).extend(line)

    def _label(self, axis: Axis, down: NDArray[np.intp], y: int, named: int, side: int) -> Line:
        rows, row = self._state.session.annotation.rows, axis.rows.item(down[y])
        if axis.view == "text":
            return Line(f"{row + 1:>{side - 1},} " * (y % 2 == 0), "dim").fit(side)
        if 0 < named <= down[y]:
            return Line("   others" * int(down[y] == named), "dim").fit(side)
        if rows.size[row] == 1 or (y and rows.number[axis.rows[down[y - 1]]] == rows.number[row]):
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
            cursor = Line("+", "cursor").add(" cursor", "dim")
            return [Line("  ", "alone solid").add(" one chain", "dim"), *parts, cursor]
        many = Line(" ", "alone solid").add(" many, ", "dim").add("•").add(" few links of", "dim")
        parts.append(many)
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
