"""Mentions' named cues as a sparse matrix."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain

import numpy as np
from scipy.sparse import csr_array

_LEAST_TEXTS = 4


def vocabulary(texts: Iterable[Iterable[Iterable[str]]]) -> list[str]:
    """The cues that occur in several texts, and so may occur in the next."""
    counts = Counter(cue for mentions in texts for cue in set(chain.from_iterable(mentions)))
    return sorted(cue for cue, count in counts.items() if count >= _LEAST_TEXTS)


def bag(mentions: Sequence[Sequence[str]], known: Sequence[str]) -> csr_array:
    """[mention, known cue]"""
    index = {cue: column for column, cue in enumerate(known)}
    rows = [[index[cue] for cue in cues if cue in index] for cues in mentions]
    columns = np.fromiter(chain.from_iterable(rows), np.int32)
    edges = np.cumsum([0, *map(len, rows)])
    ones = np.ones(len(columns), np.float32)
    return csr_array((ones, columns, edges), shape=(len(rows), len(known)))
