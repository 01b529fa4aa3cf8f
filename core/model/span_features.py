"""What a learned layer sees of a span. The scale of a feature says how far its weight may move."""

from collections.abc import Sequence

import numpy as np

from corefmap.core.document.vectors import WORD_WIDTH
from corefmap.core.model.layer import Vector, word_signs
from corefmap.core.model.spans import Indices

_SHORT = 128  # the width to which each vector is folded
_EDGE, _END, _HEAD, _BESIDE, _AFTER_HEAD, _WORDS = 0.15, 1.5, 1.7, 2.0, 2.0, 0.35 / _SHORT**0.5
_TYPE = 3.0  # large, since projects so often take or leave whole types


def span_features(
    first: Indices,
    last: Indices,
    heads: Indices,
    types: Vector,
    scores: Vector,
    edges: Vector,
    vectors: Vector,
    words: Sequence[str],
) -> Vector:
    """`scores` is [first, last]. What is before it has a row a span, the rest a row a word."""
    own = scores[first, last]
    starts, ends = (_folded(half) * _EDGE for half in np.hsplit(edges, 2))
    short = np.pad(_folded(vectors) / WORD_WIDTH**0.5, ((0, 1), (0, 0)))  # the last row is no word
    sums = short.cumsum(0)
    signs = word_signs([*words, ""], 4 * _SHORT).reshape(-1, 4, _SHORT)
    around = signs[first, 0] + signs[last, 1] + signs[first - 1, 2] + signs[last + 1, 3]
    shape = [
        np.ones(len(own)),
        own.clip(-10, 10) / 5,
        own.clip(0, 10) / 5,
        first == last,
        heads == last,
        np.log1p(last - first) / 2,
    ]
    columns = [
        starts[first] + short[first] * _END,
        ends[last] + short[last] * _END,
        short[heads] * _HEAD,
        short[first - 1] * _BESIDE,
        short[last + 1] * _BESIDE,
        (sums[last] - sums[heads]) * (_AFTER_HEAD / np.sqrt((last - heads).clip(1)))[:, None],
        around * _WORDS,
        types * _TYPE,
        np.array(shape).T / 2,
        np.array(_rivals(first, last, scores)).T,
    ]
    return np.hstack(columns, dtype=np.float32)


def _folded(vectors: Vector) -> Vector:
    """Shorter, with about the same products. Each step of learning costs the width squared."""
    return vectors.reshape(len(vectors), -1, _SHORT).sum(1)


def _rivals(first: Indices, last: Indices, scores: Vector) -> list[Vector]:
    """How much the model likes the spans that share an edge with each, enclose it or touch it."""
    liking = np.pad((1 + np.tanh(scores / 4)) / 2, (0, 1))  # the last row and column are no word
    most = np.maximum.accumulate
    ending_later = most(liking[:, ::-1], 1)[:, ::-1]
    starts, ends, inside = liking.max(1), liking.max(0), first > 0
    return [
        most(liking, 1)[first, last - 1] * (last > 0),
        ending_later[first, last + 1],
        most(liking, 0)[first - 1, last] * inside,
        most(liking[::-1], 0)[::-1][first + 1, last],
        most(ending_later, 0)[first - 1, last + 1] * inside,
        *(starts.take(token, mode="clip") for token in (first, last + 1, last + 2)),
        starts[first - 1],
        *(2 * liking[first + step, last] for step in (-1, 1)),
        *(2 * liking[first, last + step] for step in (-1, 1)),
        *(ends[token] for token in (last, first - 1, last + 1)),
    ]
