"""The mention head at work: a vector for each mention, and its likely types."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from corefmap.core.document import IntArray
from corefmap.core.document.vectors import WordVectors
from corefmap.core.language.features.table import MentionTable
from corefmap.core.model.graphs import Model

MENTION_WIDTH, SEARCH_WIDTH = 320, 64  # of its vectors, and of its queries and keys


class EncodedMentions(NamedTuple):
    """One row a mention."""

    vectors: NDArray[np.float32]
    queries: NDArray[np.float32]  # a query times an earlier mention's key helps to find candidates
    keys: NDArray[np.float32]
    types: NDArray[np.float32]  # log odds of `TYPES`


def vector_tokens(table: MentionTable, rows: IntArray) -> IntArray:
    """[row, 3]: the first, last and head token, whose vectors stand for a mention."""
    return np.array([table.first[rows], table.stop[rows] - 1, table.head[rows]]).T


def encoded_mentions(
    model: Model, table: MentionTable, rows: IntArray, conventions: NDArray[np.float32]
) -> EncodedMentions:
    """Any span will do, also one that was marked long after the encoder ran."""
    vectors = table.document.vectors or WordVectors(model.folder)
    ends = vector_tokens(table, rows)
    return EncodedMentions(*model.mentions(vectors.of(ends).reshape(len(rows), -1), conventions))


def type_shares(log_odds: NDArray[np.float32]) -> NDArray[np.float32]:
    """The confidences of `TYPES`, one row a mention."""
    odds = np.exp(log_odds - log_odds.max(1, keepdims=True))
    return odds / odds.sum(1, keepdims=True)
