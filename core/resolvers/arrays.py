"""Array helpers of the learned resolvers."""

from collections.abc import Callable
from threading import Lock
from weakref import WeakMethod

import numpy as np
from numpy.typing import NDArray

from corefmap.core.document import IntArray

Floats = NDArray[np.float32]


class LazyRows:
    """A matrix of which only the rows in use are worked out and stored. Threads may share it."""

    def __init__(
        self, shape: tuple[int, int], compute: Callable[[IntArray], Floats], page: int = 1
    ) -> None:
        """Rows are worked out a `page` at a time, where a row costs much less than a call."""
        self._slots = np.full(shape[0], -1, np.int32)
        self._values, self._used = np.empty((0, shape[1]), np.float32), 0
        # `compute` is a method of the owner: a strong reference would keep old tables in memory.
        self._compute, self._page, self._lock = WeakMethod(compute), page, Lock()

    def __getitem__(self, rows: np.ndarray) -> Floats:
        slots = self._slots[rows]
        if slots.min(initial=0) < 0:
            self._fill(rows[slots < 0])
            slots = self._slots[rows]
        return self._values.take(slots, axis=0)

    def _fill(self, missing: np.ndarray) -> None:
        firsts = np.unique(missing // self._page) * self._page
        rows = np.add.outer(firsts, np.arange(self._page), dtype=np.int32).ravel()
        compute = self._compute()
        assert compute, "the owner is gone"
        values = compute(rows := rows[rows < len(self._slots)])
        with self._lock:
            start, stop = self._used, self._used + len(rows)
            if stop > len(self._values):
                grown = np.empty((2 * stop, self._values.shape[1]), np.float32)
                grown[:start] = self._values[:start]
                self._values = grown
            self._values[start:stop] = values
            self._slots[rows], self._used = np.arange(start, stop), stop


def scaled(counts: np.ndarray, most: int) -> Floats:
    """From 0 to 1, on a logarithmic scale."""
    logs = np.log1p(counts.clip(0, most).astype(np.float32))
    return np.divide(logs, np.log1p(most), dtype=np.float32)


def sigmoid(logits: Floats) -> Floats:
    return ((1 + np.tanh(logits / 2)) / 2).astype(np.float32)


def row_dots(a: Floats, b: Floats) -> Floats:
    return np.einsum("ij,ij->i", a, b)
