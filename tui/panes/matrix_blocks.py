"""How the zoomed-out matrix divides its rows and columns into blocks."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from corefmap.core.annotation.rows import ChainRows
from corefmap.tui.panes.matrix_axis import Axis, Places

Starts = NDArray[np.intp]
"""The first place on the axis of each block."""


@dataclass(frozen=True, eq=False)
class Blocks:
    """The blocks of a whole axis, down and across. They need not be of one size."""

    starts: tuple[Starts, Starts]
    named: int = 0  # by chain: the places of the chains that have blocks of their own

    @classmethod
    def of_equal_size(cls, axis: Axis, room: Places) -> "Blocks":
        """Halfway between single links and the whole on one page."""
        down = math.isqrt(math.ceil(len(axis) / room[0]))
        return cls((np.arange(0, len(axis), down), np.arange(0, len(axis), max(1, down // 2))))

    @classmethod
    def whole(cls, axis: Axis, room: Places) -> "Blocks":
        return cls((_divided(0, len(axis), room[0]), _divided(0, len(axis), room[1])))

    @classmethod
    def by_chain(cls, axis: Axis, rows: ChainRows, room: Places) -> "Blocks":
        """On one page. The largest chains have lines of their own, and the others share some."""
        firsts = np.flatnonzero(np.diff(rows.number[axis.rows], prepend=-1))
        long = int((rows.size[axis.rows[firsts]] > 1).sum())
        count = min(long, min(room) - 1 if long < min(room) else min(room) * 3 // 4)
        bounds = np.hstack([firsts[: count + 1], len(axis)])
        bounds = bounds[: len(bounds) - (bounds[-2] == bounds[-1])]
        sizes, starts = np.diff(bounds), []
        weights = np.minimum(sizes, sizes[0])  # the shared lines must not take the screen
        for cells in room:
            shares = 1 + (cells - len(sizes)) * weights // weights.sum()
            shares[: cells - shares.sum()] += 1
            parts = zip(bounds.tolist(), sizes.tolist(), shares.tolist(), strict=False)
            starts.append(np.hstack([_divided(*part) for part in parts]))
        return cls((starts[0], starts[1]), bounds.item(count))

    def holding(self, cell: Places) -> Places:
        y, x = (int(self.starts[n].searchsorted(cell[n], "right")) - 1 for n in (0, 1))
        return y, x

    def stepped(self, cell: Places, steps: Places) -> Places:
        """The first places of the block so many steps away. Without a step, a place stays."""
        y, x = (
            starts.item(max(0, min(at + step, len(starts) - 1))) if step else place
            for starts, at, step, place in zip(
                self.starts, self.holding(cell), steps, cell, strict=True
            )
        )
        return y, x


def _divided(first: int, size: int, parts: int) -> Starts:
    parts = min(size, parts)
    return first + np.arange(parts) * size // parts
