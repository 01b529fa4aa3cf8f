"""Array helpers of the learned resolvers."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from core.document import IntArray

Floats = NDArray[np.float32]


class LazyRows:
    """A matrix of which only the rows in use are ever worked out.

    Safe to share between threads: a row is marked as known only once it is stored.
    """

    def __init__(self, shape: tuple[int, int], compute: Callable[[IntArray], Floats]) -> None:
        self._values = np.empty(shape, np.float32)
        self._known = np.zeros(shape[0], np.bool_)
        self._compute = compute

    def __getitem__(self, rows: IntArray) -> Floats:
        known = self._known[rows]
        if not known.all():
            missing = np.unique(rows[~known])
            self._values[missing] = self._compute(missing)
            self._known[missing] = True
        return self._values.take(rows, axis=0)


def scaled(counts: np.ndarray, most: int) -> Floats:
    """From 0 to 1, on a logarithmic scale."""
    return np.log1p(counts.clip(0, most).astype(np.float32)) / np.float32(np.log1p(most))


def chance(logits: Floats) -> Floats:
    return (1 + np.tanh(logits / 2)) / 2


def row_dots(a: Floats, b: Floats) -> Floats:
    return np.einsum("ij,ij->i", a, b)
