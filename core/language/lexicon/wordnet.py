"""A compact table of WordNet's nouns: the commonest senses of each word, in one tree of senses."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from corefmap.core.document import IntArray
from corefmap.core.language.languages import MODELS

TABLE = MODELS / "en" / "wordnet.npz"
NO_SENSE = 0
LEVELS = 20  # no sense lies deeper


@dataclass(frozen=True, eq=False)
class WordNet:
    """The senses of English nouns, as one tree.

    Senses are numbered in pre-order from 1, so that those under a sense follow it in a run.
    """

    senses: dict[str, int]  # of lemmas in lower case; names keep their capital
    parents: IntArray  # the root, and NO_SENSE, name themselves
    depths: NDArray[np.int8]
    classes: NDArray[np.int8]  # Semantic
    sexes: NDArray[np.int8]  # Gender

    def distance(self, a: IntArray, b: IntArray) -> IntArray:
        """Steps from each sense up to the common ancestor and down to the other."""
        low, high = np.minimum(a, b), np.maximum(a, b)
        apart = np.flatnonzero((low != high) & (low != NO_SENSE))
        ancestors = high.copy()
        # In pre-order, the later sense's first ancestor that is not after the earlier is common.
        while len(apart):
            ancestors[apart] = self.parents[ancestors[apart]]
            apart = apart[ancestors[apart] > low[apart]]
        steps = self.depths[a].astype(np.int32) + self.depths[b] - 2 * self.depths[ancestors]
        return np.where(low == NO_SENSE, 2 * LEVELS, steps)


@cache
def wordnet(path: Path = TABLE) -> WordNet:
    with np.load(path) as table:
        lemmas = table["lemmas"].tobytes().decode().split("\n")
        return WordNet(
            dict(zip(lemmas, table["senses"].tolist(), strict=True)),
            table["parents"],
            table["depths"],
            table["classes"],
            table["sexes"],
        )
