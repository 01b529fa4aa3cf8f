"""Array helpers of the learned resolvers."""

from collections.abc import Callable
from threading import Lock
from weakref import WeakKeyDictionary, WeakMethod

import numpy as np
from numpy.typing import NDArray

from corefmap.core.document import IntArray
from corefmap.core.language.features.table import MentionTable, Serials

Floats = NDArray[np.float32]
_MOST_STORED = 1 << 22  # values in one store


class RowStore:
    """Rows of values under whole numbers. Threads may share it."""

    def __init__(self, width: int) -> None:
        self._slots = np.full(1, -1, np.int32)  # the last stands for all later keys
        self._values, self._used = np.empty((0, width), np.float32), 0
        self._lock = Lock()

    def get(self, keys: np.ndarray) -> Floats | None:
        """None if any is missing."""
        with self._lock:
            slots = self._slots.take(keys, mode="clip")
            if slots.min(initial=0) >= 0:
                return self._values.take(slots, axis=0)
        return None

    def lacks(self, keys: np.ndarray) -> NDArray[np.bool_]:
        return self._slots.take(keys, mode="clip") < 0

    def make_room(self) -> None:
        """Forget all if there is too much, so that a novel takes no more memory than a chapter."""
        with self._lock:
            if self._used * self._values.shape[1] > _MOST_STORED:
                self._slots, self._used = np.full(1, -1, np.int32), 0

    def add(self, keys: np.ndarray, values: Floats) -> None:
        with self._lock:
            start, stop = self._used, self._used + len(keys)
            if stop > len(self._values):
                grown = np.empty((2 * stop, self._values.shape[1]), np.float32)
                grown[:start] = self._values[:start]
                self._values = grown
            if (size := int(keys.max(initial=0)) + 2) > len(self._slots):
                self._slots = np.pad(self._slots, (0, size), constant_values=-1)
            self._values[start:stop] = values
            self._slots[keys], self._used = np.arange(start, stop), stop


_STORES: WeakKeyDictionary[Serials, dict[str, RowStore]] = WeakKeyDictionary()


def shared_store(table: MentionTable, name: str, width: int) -> RowStore:
    """One for all the tables that differ from this one only by added or removed mentions."""
    return _STORES.setdefault(table.numbering, {}).setdefault(name, RowStore(width))


class LazyRows:
    """A matrix of which only the rows in use are worked out and stored. Threads may share it."""

    def __init__(
        self,
        shape: tuple[int, int],
        compute: Callable[[IntArray], Floats],
        page: int = 1,
        store: RowStore | None = None,
        keys: IntArray | None = None,
    ) -> None:
        """Rows are worked out a `page` at a time, where a row costs much less than a call."""
        self._store = store or RowStore(shape[1])
        self._keys = np.arange(shape[0], dtype=np.int32) if keys is None else keys
        # `compute` is a method of the owner: a strong reference would keep old tables in memory.
        self._compute, self._page = WeakMethod(compute), page

    @classmethod
    def by_mention(
        cls,
        table: MentionTable,
        name: str,
        width: int,
        compute: Callable[[IntArray], Floats],
        page: int = 1,
    ) -> "LazyRows":
        """For values that rest on no other mention, and so outlast adding or removing one."""
        store = shared_store(table, name, width)
        return cls((len(table), width), compute, page, store, table.serials)

    def __getitem__(self, rows: np.ndarray) -> Floats:
        store, keys = self._store, self._keys[rows]
        while (values := store.get(keys)) is None:
            store.make_room()
            firsts = np.unique(rows[store.lacks(keys)] % len(self._keys) // self._page) * self._page
            missing = np.add.outer(firsts, np.arange(self._page), dtype=np.int32).ravel()
            missing = missing[missing < len(self._keys)]
            compute = self._compute()
            assert compute, "the owner is gone"
            if len(missing):  # another thread may just have added them
                store.add(self._keys[missing], compute(missing))
        return values


def scaled(counts: np.ndarray, most: int) -> Floats:
    """From 0 to 1, on a logarithmic scale."""
    logs = np.log1p(counts.clip(0, most).astype(np.float32))
    return np.divide(logs, np.log1p(most), dtype=np.float32)


def sigmoid(logits: Floats) -> Floats:
    return ((1 + np.tanh(logits / 2)) / 2).astype(np.float32)


def row_dots(a: Floats, b: Floats) -> Floats:
    return np.einsum("ij,ij->i", a, b)
