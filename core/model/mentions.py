"""The mention head at work: a vector for each mention, and the type of each entity."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from corefmap.core.document import IntArray
from corefmap.core.document.vectors import WordVectors
from corefmap.core.language.features.table import MentionTable
from corefmap.core.model.conventions import TYPES, conventions_for
from corefmap.core.model.graphs import Model, load_model

MENTION_WIDTH, SEARCH_WIDTH = 320, 64  # of its vectors, and of its queries and keys
_SURE = 0.6  # a likelier type than this is named; otherwise the type is unknown
_BLOCK = 2048  # mentions at a time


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


def type_confidences(table: MentionTable, rows: IntArray) -> NDArray[np.float32]:
    """A row for each of `rows`, and a column for each of `TYPES`."""
    assert table.document.vectors
    model = load_model(table.document.vectors.model)
    conventions = conventions_for("gum", "en")  # GUM is the corpus that has types
    blocks = np.split(rows, range(_BLOCK, len(rows), _BLOCK))
    scores = np.vstack([encoded_mentions(model, table, each, conventions).types for each in blocks])
    odds = np.exp(scores - scores.max(1, keepdims=True))
    return odds / odds.sum(1, keepdims=True)


def entity_types(table: MentionTable, chains: IntArray) -> dict[int, str]:
    """The type of each chain where the model is sure enough. Its surest mentions count most."""
    if not table.document.vectors:
        return {}
    confidences = type_confidences(table, np.arange(len(table), dtype=np.int32))
    numbers, members = np.unique(chains, return_inverse=True)
    totals = np.zeros((len(numbers), len(TYPES)))
    np.add.at(totals, members, confidences * confidences.max(1, keepdims=True) ** 4)
    sure = totals.max(1) > _SURE * totals.sum(1)
    names = np.take(TYPES, totals.argmax(1))
    return dict(zip(numbers[sure].tolist(), names[sure].tolist(), strict=True))
