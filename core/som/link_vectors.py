"""What a map knows of a link: its features, the confidence that it is coreferent, and its type."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from corefmap.core.document import IntArray
from corefmap.core.language.features.links import FEATURES, link_features
from corefmap.core.som.link_types import LINK_TYPES, link_types
from corefmap.core.som.som import Vectors

if TYPE_CHECKING:
    from corefmap.core.language.features.table import MentionTable

CONFIDENCE, TYPE = "likelihood of same", "type of link"
NAMES = (*(feature.name for feature in FEATURES), CONFIDENCE, TYPE)
TYPE_COLUMNS = slice(NAMES.index(TYPE), None)  # one for each type
WIDTH = NAMES.index(TYPE) + len(LINK_TYPES)

_SUREST = 6.5  # log odds
# What it counts in a distance, beside 1 for a feature. Sure links must lie apart from likely ones.
_CONFIDENCE_WEIGHT = 2


def link_vectors(
    table: "MentionTable", earlier: IntArray, later: IntArray, confidence: Vectors
) -> Vectors:
    vectors = np.zeros((len(later), WIDTH), np.float32)
    vectors[:, : len(FEATURES)] = link_features(table, earlier, later)
    # Steps of a half in the log odds keep the distinct vectors few, and 1024ths keep sums exact.
    odds = np.exp(np.round(2 * _log_odds(confidence)) / 2)
    vectors[:, NAMES.index(CONFIDENCE)] = (
        np.round(1024 * odds / (1 + odds)) / 1024 * (confidence > 0)
    )
    vectors[np.arange(len(later)), TYPE_COLUMNS.start + link_types(table, earlier, later)] = 1
    return vectors


def column(vectors: np.ndarray, name: str) -> np.ndarray:
    return vectors[..., NAMES.index(name)]


def pronominal(vectors: Vectors) -> NDArray[np.bool_]:
    """Whether an end is a pronoun."""
    return column(vectors, "earlier is a pronoun") + column(vectors, "later is a pronoun") > 0


def weighted(vectors: Vectors, names: Sequence[str]) -> Vectors:
    """Some columns, as a map is trained on them. The type is not among them."""
    parts: list[np.ndarray] = [
        vectors.take([n for n, each in enumerate(FEATURES) if each.name in names], axis=1)
    ]
    if CONFIDENCE in names:
        # Below even odds, it matters little how unlikely a link is.
        odds = _log_odds(column(vectors, CONFIDENCE))
        parts.append(np.round(4 * _CONFIDENCE_WEIGHT * np.maximum(odds, odds / 2))[:, None] / 4)
    return np.hstack(parts, dtype=np.float32)


def types_of(vectors: Vectors) -> NDArray[np.intp]:
    return vectors[:, TYPE_COLUMNS].argmax(axis=1)


def _log_odds(confidence: Vectors) -> Vectors:
    inside = confidence.clip(1e-4, 1 - 1e-4)
    return np.log(inside / (1 - inside)).clip(-_SUREST, _SUREST)
