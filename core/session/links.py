"""A set of links that is small beside all n² of them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from corefmap.core.annotation.cells import RowArray
from corefmap.core.annotation.rows import MentionOrder

Link = tuple[int, int]
"""A cell: the rows of an earlier and a later mention."""


def _keys(earlier: RowArray, later: RowArray) -> NDArray[np.int64]:
    return earlier.astype(np.int64) << 32 | later


@dataclass(frozen=True, eq=False)
class LinkSet:
    """Some links, as the rows of their earlier and later mentions."""

    order: MentionOrder  # whose rows these are
    earlier: RowArray
    later: RowArray
    confidence: NDArray[np.float32]  # that each is coreferent; 0 where there are no suggestions
    pronominal: NDArray[np.bool_]  # whether an end is a pronoun

    def __len__(self) -> int:
        return len(self.earlier)

    def at(self, places: NDArray[np.intp]) -> "LinkSet":
        ends = self.earlier[places], self.later[places]
        return LinkSet(self.order, *ends, self.confidence[places], self.pronominal[places])

    @cached_property
    def _sorted(self) -> NDArray[np.int64]:
        return np.sort(_keys(self.earlier, self.later))

    def holds(self, earlier: RowArray, later: RowArray) -> NDArray[np.bool_]:
        """For rows that broadcast together. The set must not be empty."""
        keys = _keys(earlier, later)
        return self._sorted.take(self._sorted.searchsorted(keys), mode="clip") == keys

    def after(self, link: Link) -> Link:
        """The next one in reading order, wrapping around."""
        index = self._sorted.searchsorted(link[0] << 32 | link[1], "right") % len(self)
        return divmod(int(self._sorted[index]), 1 << 32)
