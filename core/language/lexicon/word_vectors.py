"""Word vectors in one space for English, German and Dutch."""

import unicodedata
from collections.abc import Sequence
from functools import cache, lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from corefmap.core.language.languages import MODELS

DIMENSIONS, FORM_DIMENSIONS = 96, 32
_FOLDER = MODELS / "vectors"
WORDS_FILE, ROWS_FILE, FORMS_FILE = "words.txt", "rows.npy", "forms.npy"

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
    """Two rows of small integers for each word, of which only the directions count.

    One stands for its meaning. The other, its form, tells more of its word class and inflection.
    """

    def __init__(self, folder: Path) -> None:
        words = (folder / WORDS_FILE).read_text(encoding="utf-8").split()
        self._index = dict(zip(words, range(len(words)), strict=True))
        self._meanings, self._forms = (
            np.asarray(np.load(folder / name, mmap_mode="r")) for name in (ROWS_FILE, FORMS_FILE)
        )
        self._composed = lru_cache(_REMEMBERED_WORDS)(self._compose)

    def __contains__(self, word: object) -> bool:
        """Whether it lists a word, by its `key`."""
        return word in self._index

    def meanings(self, words: Sequence[str]) -> Vectors:
        return self._look_up(words, self._meanings, 0)

    def forms(self, words: Sequence[str]) -> Vectors:
        return self._look_up(words, self._forms, 1)

    def _look_up(self, words: Sequence[str], table: NDArray[np.int8], which: int) -> Vectors:
        distinct: dict[str, int] = {}
        places = [distinct.setdefault(word, len(distinct)) for word in words]
        keys = [key(word) for word in distinct]
        rows = np.array([self._index.get(each, -1) for each in keys], np.intp)
        vectors = table[rows].astype(np.float32)
        for place in np.flatnonzero(rows < 0):
            vectors[place] = self._composed(keys[place][-_LONGEST_WORD:])[which]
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

    def _compose(self, word: str) -> tuple[Vectors, Vectors]:
        """A compound means what its parts do, and has the form of the last."""
        parts = self.parts(word)
        rows = [self._index[part] for part in parts]
        lengths = np.array([len(part) for part in parts], np.float32)
        meaning = lengths @ unit(self._meanings[rows].astype(np.float32))
        return meaning, self._forms[rows[-1:]].sum(0, np.float32)


@cache
def bundled() -> VectorTable:
    return VectorTable(_FOLDER)


def embed(words: Sequence[str]) -> Vectors:
    """One row of length one a word, whatever its case; zeros where no part of it is known.

    Columns are in falling order of variance, so the first few make a smaller table.
    """
    return bundled().meanings(words)
