"""What sort of thing a mention names, from a small network over its words and its place.

It reads words through the shared vectors, so one model serves every language that has them.
"""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from corefmap.core.document import IntArray
from corefmap.core.language.features.categories import (
    Animacy,
    Definiteness,
    Gender,
    Kind,
    Number,
    Role,
    Semantic,
)
from corefmap.core.language.features.table import MentionTable
from corefmap.core.language.languages import MODELS
from corefmap.core.language.lexicon.word_vectors import Vectors, embed

TYPES = (
    *("person", "organization", "place", "object", "substance"),
    *("animal", "plant", "time", "event", "abstract"),
)
UNKNOWN = ""
BUNDLED = MODELS / "types.npz"
_SURE = 0.8  # a likelier type than this is named; otherwise the type is unknown


def type_features(table: MentionTable, rows: IntArray) -> Vectors:
    codes = np.column_stack(
        [
            table.word[rows],
            table.governor_lemma[rows],
            table.preposition[rows],
            table.words[rows, 1:3],
        ]
    )
    distinct, places = np.unique(codes.ravel(), return_inverse=True)
    vectors = embed([table.strings[code] for code in distinct.tolist()])
    head, governor, preposition, *modifiers = places.reshape(codes.shape).T
    categories = (
        (table.semantic, Semantic),
        (table.kind, Kind),
        (table.definiteness, Definiteness),
        (table.role, Role),
        (table.number, Number),
        (table.sex, Gender),
        (table.animacy, Animacy),
    )
    return np.hstack(
        [
            # Scaled so that a word weighs about as much as all the categories.
            3 * vectors[head],
            vectors[governor, :48],
            vectors[preposition, :24],
            vectors[modifiers, :48].sum(axis=0),
            *(column[rows, None] == np.array(list(values)) for column, values in categories),
            np.column_stack([table.acronym[rows], table.initials[rows], table.sense[rows]]) > 0,
        ],
        dtype=np.float32,
    )


@dataclass(frozen=True, eq=False)
class Typer:
    """Two layers, each with its biases as the last row."""

    hidden: Vectors
    output: Vectors

    def likelihoods(self, features: Vectors) -> NDArray[np.float32]:
        hidden = np.maximum(features @ self.hidden[:-1] + self.hidden[-1], 0)
        scores = hidden @ self.output[:-1] + self.output[-1]
        odds = np.exp(scores - scores.max(axis=1, keepdims=True))
        return odds / odds.sum(axis=1, keepdims=True)


@cache
def typer(path: Path = BUNDLED) -> Typer:
    with np.load(path) as layers:
        return Typer(layers["hidden"].astype(np.float32), layers["output"].astype(np.float32))


def type_likelihoods(table: MentionTable, rows: IntArray) -> NDArray[np.float32]:
    """A row for each of `rows`, and a column for each of `TYPES`."""
    return typer().likelihoods(type_features(table, rows))


def types_of(table: MentionTable, rows: IntArray, groups: IntArray) -> dict[int, str]:
    """The type of each group of rows, such as a chain; `UNKNOWN` where the evidence is weak.

    Sure mentions count most, so a name that says little takes the type of those that it matches.
    """
    likelihoods = type_likelihoods(table, rows)
    numbers, members = np.unique(groups, return_inverse=True)
    totals = np.zeros((len(numbers), len(TYPES)))
    np.add.at(totals, members, likelihoods * likelihoods.max(axis=1, keepdims=True) ** 4)
    sure = totals.max(axis=1) > _SURE * totals.sum(axis=1)
    names = np.where(sure, np.take(TYPES, totals.argmax(axis=1)), UNKNOWN)
    return dict(zip(numbers.tolist(), names.tolist(), strict=True))
