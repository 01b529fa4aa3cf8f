"""A document's words in a form that compares across languages: by meaning and by spelling."""

import unicodedata
from dataclasses import dataclass
from zlib import crc32

import numpy as np
from scipy import sparse

from corefmap.core.document import Document, IntArray
from corefmap.core.language.lexicon.word_vectors import Vectors, embed, key, unit

_VECTOR_LANGUAGES = ("en", "de", "nl")
_SPELLING_DIMENSIONS = 256
# Letters that languages use for one sound in the words that they share: Vaino, Waino.
_SAME_SOUND = str.maketrans("czwyj", "kkvii")


def _spelling(words: list[str]) -> Vectors:
    """Hashed letter trigrams, which bring out names, numbers, cognates and punctuation."""
    vectors = np.zeros((len(words), _SPELLING_DIMENSIONS), np.float32)
    for row, word in enumerate(words):
        letters = "".join(filter(str.isalnum, unicodedata.normalize("NFKD", word)))
        padded = f"<{letters.translate(_SAME_SOUND) or word}>"
        for start in range(len(padded) - 2):
            code = crc32(padded[start : start + 3].encode(errors="replace"))
            vectors[row, code % _SPELLING_DIMENSIONS] += 1 if code >> 31 else -1
    return unit(vectors)


@dataclass(frozen=True, eq=False)
class Vocabulary:
    """The distinct words of a document, with vectors of their meaning and spelling."""

    document: Document
    entries: IntArray  # each token's row in the arrays below
    meaning: Vectors
    spelling: Vectors

    @classmethod
    def of(cls, document: Document) -> "Vocabulary":
        rows: dict[str, int] = {}
        entries = [rows.setdefault(key(word), len(rows)) for word in document.words]
        words = list(rows)
        meaning = embed(words) * (document.lang in _VECTOR_LANGUAGES)
        return cls(document, np.array(entries, np.int32), meaning, _spelling(words))

    @property
    def understood(self) -> bool:
        """Whether the vectors know its language."""
        return self.document.lang in _VECTOR_LANGUAGES

    def occurrences(self, stretches: list[range]) -> sparse.csr_array:
        """One row a stretch of tokens, holding 1 for each entry that occurs in it."""
        columns = [np.unique(self.entries[each.start : each.stop]) for each in stretches]
        bounds = np.cumsum([0, *map(len, columns)])
        return sparse.csr_array(
            (np.ones(bounds[-1], np.float32), np.concatenate(columns), bounds),
            shape=(len(stretches), len(self.meaning)),
        )
