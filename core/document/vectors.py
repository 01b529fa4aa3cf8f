"""The encoder's vector for each word of a document. They are kept in memory, and never saved."""

from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

WORD_WIDTH = 384
_STEPS = 24  # of the 8-bit values, to one standard deviation

Quantised = NDArray[np.int8]


def quantised(words: NDArray[np.float32]) -> Quantised:
    return np.rint(words * _STEPS).clip(-127, 127).astype(np.int8)


def dequantised(words: Quantised) -> NDArray[np.float32]:
    return words * np.float32(1 / _STEPS)


@dataclass(frozen=True, eq=False)
class WordVectors:
    """A word that the encoder has yet to read has zeros."""

    model: Path  # the folder of the model that made them
    # [token, WORD_WIDTH]. The last row stays zero, and stands for all later tokens.
    values: Quantised = field(default_factory=lambda: np.zeros((1, WORD_WIDTH), np.int8))

    @classmethod
    def with_room(cls, model: Path, tokens: int) -> "WordVectors":
        """Unused room takes no memory, and spares `with_words` a copy of all that it has."""
        return cls(model, np.zeros((tokens + 1, WORD_WIDTH), np.int8))

    def of(self, tokens: np.ndarray) -> NDArray[np.float32]:
        return dequantised(self.values.take(tokens, 0, mode="clip"))

    def with_words(self, first: int, words: Quantised) -> "WordVectors":
        """Shares its memory with the earlier state, which may thus see the new words too."""
        values, stop = self.values, first + len(words)
        if stop >= len(values):
            values = self.with_room(self.model, 2 * stop).values
            values[: len(self.values)] = self.values
        values[first:stop] = words
        return WordVectors(self.model, values)
