"""Word vectors in one space for English, German and Dutch."""

import unicodedata
from collections.abc import Sequence
from functools import cache, lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

DIMENSIONS = 96
BUNDLED = Path(__file__).parents[1] / "models" / "vectors"
WORDS_FILE, ROWS_FILE = "words.txt", "rows.npy"

_SHORTEST_PART, _LONGEST_PART = 3, 24
_LONGEST_WORD = 64  # of a longer string only the end counts, where a compound has its head
_REMEMBERED_WORDS = 1 << 16

Vectors = NDArray[np.float32]


def key(word: str) -> str:
    """The spelling under which the table lists a word."""
    return unicodedata.normalize("NFC", word).casefold().replace("’", "'")


def unit(vectors: Vectors) -> Vectors:
    """Scale along the last axis to length one; zeros stay zeros."""
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9)


class VectorTable:
    """Rows of small integers, of which only the direction counts."""

    def __init__(self, words: Sequence[str], rows: NDArray[np.int8]) -> None:
        self._index = dict(zip(words, range(len(words)), strict=True))
        self._rows = rows
        self._composed = lru_cache(_REMEMBERED_WORDS)(self._compose)

    @classmethod
    def read(cls, folder: Path) -> "VectorTable":
        words = (folder / WORDS_FILE).read_text(encoding="utf-8").split()
        return cls(words, np.asarray(np.load(folder / ROWS_FILE, mmap_mode="r")))

    def embed(self, words: Sequence[str]) -> Vectors:
        distinct: dict[str, int] = {}
        places = [distinct.setdefault(word, len(distinct)) for word in words]
        keys = [key(word) for word in distinct]
        rows = np.array([self._index.get(each, -1) for each in keys], np.intp)
        vectors = self._rows[rows].astype(np.float32)
        for place in np.flatnonzero(rows < 0):
            vectors[place] = self._composed(keys[place][-_LONGEST_WORD:])
        return unit(vectors)[places]

    def parts(self, word: str) -> list[str]:
        """The known words that best cover a key: few and long, as in mühlen + besitzer."""
        best: list[tuple[int, tuple[str, ...]]] = [(0, ())]
        for end in range(1, len(word) + 1):
            top = best[-1]
            for start in range(max(0, end - _LONGEST_PART), end - _SHORTEST_PART + 1):
                if word[start:end] in self._index:
                    score = best[start][0] + (end - start) ** 2
                    if score > top[0]:
                        top = score, (*best[start][1], word[start:end])
            best.append(top)
        return list(best[-1][1])

    def _compose(self, word: str) -> Vectors:
        parts = self.parts(word)
        rows = self._rows[[self._index[part] for part in parts]].astype(np.float32)
        return np.array([len(part) for part in parts], np.float32) @ unit(rows)


@cache
def _bundled() -> VectorTable:
    return VectorTable.read(BUNDLED)


def embed(words: Sequence[str]) -> Vectors:
    """One row of length one a word, whatever its case; zeros where no part of it is known."""
    return _bundled().embed(words)
