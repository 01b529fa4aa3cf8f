"""What stands along the edges of the matrix in each of its views."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from corefmap.core.annotation.cells import RowArray
from corefmap.core.annotation.rows import ChainRows
from corefmap.core.session.links import Link, LinkSet

View = Literal["text", "by chain", "chains", "timeline"]
Places = tuple[int, int]
"""Two places on an axis: that of the row, and that of the column."""


@dataclass(frozen=True, eq=False)
class Axis:
    """The mentions that have a row and a column, in their order, and the links to point out."""

    view: View
    rows: RowArray  # where a place stands for a chain, its first mention
    place: RowArray  # of each mention of the document; -1 if it has none
    likely: LinkSet | None  # by which the views other than "text" are shaded
    flagged: LinkSet | None  # of strays, or against a key; the clearest first
    blamed: RowArray | None  # the stray of each flagged link

    @classmethod
    def of(
        cls,
        view: View,
        chains: ChainRows,
        wanted: NDArray[np.bool_] | None,
        likely: LinkSet | None,
        flagged: LinkSet | None,
        blamed: RowArray | None,
    ) -> "Axis":
        """`wanted` tells which mentions to show; None stands for all."""
        everyone = np.arange(len(chains.chain))
        rows = everyone if wanted is None else np.flatnonzero(wanted)
        if view == "text" and wanted is None:
            return cls(view, rows, rows, likely, flagged, blamed)
        first = np.where(chains.chain < 0, everyone, chains.chain)
        if view == "by chain":  # the largest chain comes first
            rows = rows[
                np.argsort(
                    first[rows] - chains.size[rows].astype(np.int64) * len(first), kind="stable"
                )
            ]
        elif view != "text":
            rows = np.flatnonzero(np.bincount(first[rows]))
            rows = rows[np.argsort(-chains.size[rows], kind="stable")]
        place = np.full(len(everyone), -1)
        place[rows] = np.arange(len(rows))
        place = place if view in ("text", "by chain") else place[first]
        return cls(view, rows, place, likely, flagged, blamed)

    def __len__(self) -> int:
        return len(self.rows)

    def cell_of(self, link: Link) -> Places:
        """In the upper triangle. Two mentions of one collapsed chain lie on the diagonal."""
        row, column = sorted(self.place.item(end) for end in link)
        return row, column

    def link_at(self, cell: Places) -> Link:
        """Between two collapsed chains, their likeliest link if they have one."""
        if self.view == "chains" and self.likely:
            low, high = self._likely_cells
            for found in np.flatnonzero((low == cell[0]) & (high == cell[1]))[:1].tolist():
                return self.likely.earlier.item(found), self.likely.later.item(found)
        earlier, later = sorted(self.rows.item(place) for place in cell)
        return earlier, later

    def confidence(self, down: NDArray[np.intp], across: NDArray[np.intp]) -> NDArray[np.float32]:
        """Of the likely links, for some places by some others, both ascending; 0 for the others."""
        found = np.zeros((len(down), len(across)), np.float32)
        if self.likely:
            for one, other in (self._likely_cells, self._likely_cells[::-1]):
                near = np.flatnonzero((other >= across[0]) & (other <= across[-1]))
                near = near[np.isin(one[near], down) & np.isin(other[near], across)]
                ys, xs = down.searchsorted(one[near]), across.searchsorted(other[near])
                found[ys, xs] = self.likely.confidence[near]
        return found

    @cached_property
    def strays(self) -> NDArray[np.bool_]:
        """For each mention, whether it is one."""
        found = np.zeros(len(self.place), np.bool_)
        if self.blamed is not None and self.view == "by chain":
            found[self.blamed] = True
        return found

    @cached_property
    def _likely_cells(self) -> tuple[RowArray, RowArray]:
        assert self.likely
        one, other = self.place[self.likely.earlier], self.place[self.likely.later]
        return np.minimum(one, other), np.maximum(one, other)
