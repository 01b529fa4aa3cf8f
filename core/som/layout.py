"""Which nodes each type of link gets: one rectangle, in much the same place on every map."""

from itertools import groupby

import numpy as np
from numpy.typing import NDArray

from corefmap.core.som.link_types import LINK_TYPES
from corefmap.core.som.som import COLUMNS, ROWS

_LEAST_ROWS, _LEAST_COLUMNS = 2, 3  # room for a name on a screen of 80 columns


def types_of_nodes(amounts: NDArray[np.float64]) -> NDArray[np.intp]:
    """`amounts` say how much there is of each type. One that has nothing gets no node."""
    present = np.flatnonzero(amounts).tolist()
    bands = [list(types) for _, types in groupby(present, lambda each: LINK_TYPES[each].band)]
    rows = [np.repeat(band, _shares(amounts[band], COLUMNS, _LEAST_COLUMNS)) for band in bands]
    heights = _shares(np.array([amounts[band].sum() for band in bands]), ROWS, _LEAST_ROWS)
    return np.repeat(rows, heights, axis=0).ravel()


def _shares(amounts: NDArray[np.float64], total: int, least: int) -> NDArray[np.intp]:
    shares = np.full(len(amounts), least)
    while shares.sum() < total:
        shares[(np.sqrt(amounts) / shares).argmax()] += 1
    return shares
