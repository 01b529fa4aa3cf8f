"""The link matrix as a picture. Past `_CELLS` mentions, a cell stands for a block of links."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np
from numpy.typing import NDArray

from corefmap.core.document import IntArray

_CELLS = 96  # on each side
_SHADES = 4

LinkCounts = NDArray[np.float64]
"""How many links each cell holds."""


@dataclass(frozen=True)
class MatrixPicture:
    """The upper triangle, in units of one cell."""

    size: int
    mentions: int
    paths: list[tuple[str, float, str]]  # a CSS class, an opacity and SVG path data


def blocks_of(count: int) -> IntArray:
    """For each of so many mentions, the row and the column of the picture that hold it."""
    return (np.arange(count) * min(count, _CELLS) // max(count, 1)).astype(np.int32)


def matrix_of(chains: IntArray, colours: Sequence[int]) -> MatrixPicture:
    """`chains` has a number for each mention, and `colours` one for each of those numbers."""
    own = np.array(colours)[chains]
    counts = {f"c{c}": _links(np.where(own == c, chains, -1)) for c in np.unique(own).tolist()}
    return _picture(counts, len(chains))


def matrix_of_diff(key: IntArray, response: IntArray) -> MatrixPicture:
    """A mention's number is -1 on a side where it is in no chain."""
    pieces = key.astype(np.int64) << 32 | response
    both = _links(np.where((key < 0) | (response < 0), -1, pieces))
    counts = {"missed": _links(key) - both, "wrong": _links(response) - both, "agreed": both}
    return _picture(counts, len(key))


def _links(chains: NDArray[np.int32 | np.int64]) -> LinkCounts:
    blocks, linked = blocks_of(len(chains)), chains >= 0
    numbers, column = np.unique(chains[linked], return_inverse=True)
    members = np.zeros((blocks[-1] + 1, len(numbers)))
    np.add.at(members, (blocks[linked], column), 1)
    pairs = np.triu(members @ members.T)
    np.fill_diagonal(pairs, (pairs.diagonal() - members.sum(axis=1)) / 2)
    return pairs


def _picture(counts: Mapping[str, LinkCounts], mentions: int) -> MatrixPicture:
    """Each cell gets the class with the most links there, and is paler if it has few in all."""
    layers, names = np.array(list(counts.values())), list(counts)
    share = layers.sum(axis=0) / np.maximum(_links(np.zeros(mentions, np.int32)), 1)
    shades = np.ceil(_SHADES * np.sqrt(share / max(share.max(), 1e-9))).astype(int)
    looks = np.where(shades > 0, layers.argmax(axis=0) * _SHADES + shades - 1, -1)
    paths: defaultdict[int, list[str]] = defaultdict(list)
    for y, row in enumerate(looks.tolist()):
        x = 0
        for look, cells in groupby(row):
            width = len(list(cells))
            if look >= 0:
                paths[look].append(f"M{x} {y}.5h{width}")
            x += width
    return MatrixPicture(
        len(looks),
        mentions,
        [
            (names[look // _SHADES], (look % _SHADES + 1) / _SHADES, "".join(strokes))
            for look, strokes in sorted(paths.items())
        ],
    )
