"""What raw text says about words (Bouma 2009), as features of links.

A knowledge file is one Parquet table of facts, each of one language and one relation:

    relation   word        other       value
    subject    a noun      a verb      their pointwise mutual information
    object     a noun      a verb      the same
    similar    a noun      a noun      the Dice similarity of the verbs that they go with
    is a       a name      a noun      how often they stand in apposition
"""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl
from numpy.typing import NDArray

from corefmap.core.document import IntArray
from corefmap.core.errors import CorefmapError
from corefmap.core.language.features.categories import Definiteness, Kind, Role
from corefmap.core.language.features.table import MentionTable

RELATIONS = SUBJECT, OBJECT, SIMILAR, IS_A = "subject", "object", "similar", "is a"
SCHEMA = pl.Schema(
    dict.fromkeys(("lang", "relation", "word", "other"), pl.String()) | {"value": pl.Float32()}
)
CLUSTER = 15  # similar words for each noun
FEATURES = (
    "a likely subject of this verb",
    "a likely object of this verb",
    "like the subjects of this verb",
    "like the objects of this verb",
    "known to be one",
)
_HIGH_PMI = 8.0  # counts as 1
_UNKNOWN = 0


def argument_slots(table: MentionTable) -> dict[str, NDArray[np.bool_]]:
    """Which mentions are subjects and which objects. The subject of a passive is an object."""
    passive = table.label == table.discourse.codes["nsubj:pass"]
    return {
        SUBJECT: (table.role == Role.SUBJECT) & ~passive,
        OBJECT: (table.role == Role.OBJECT) | passive,
    }


class _Pairs:
    """Values for pairs of word numbers; zero for a pair that is not listed."""

    def __init__(self, facts: pl.DataFrame) -> None:
        keys = self._keys(facts["word"].to_numpy(), facts["other"].to_numpy())
        order = keys.argsort()
        self._sorted = np.hstack([keys[order], np.iinfo(np.int64).max])
        self._values = np.hstack([facts["value"].to_numpy()[order], np.float32(0)])

    @staticmethod
    def _keys(words: IntArray, others: IntArray) -> NDArray[np.int64]:
        return words.astype(np.int64) << 32 | others

    def values(self, words: IntArray, others: IntArray) -> NDArray[np.float32]:
        keys = self._keys(words, others)
        places = self._sorted.searchsorted(keys)
        return self._values[places] * (self._sorted[places] == keys)


class Knowledge:
    """The facts of one language."""

    def __init__(self, facts: pl.DataFrame) -> None:
        words = pl.concat([facts["word"], facts["other"]]).unique().to_list()
        self.numbers = {word: number for number, word in enumerate(words, _UNKNOWN + 1)}
        facts = facts.with_columns(
            pl.col("word", "other").replace_strict(self.numbers, return_dtype=pl.Int32)
        )
        self.pairs = {name: _Pairs(facts.filter(relation=name)) for name in (SUBJECT, OBJECT, IS_A)}
        similar = facts.filter(relation=SIMILAR).with_columns(
            place=pl.col("value").rank("ordinal", descending=True).over("word")
        )
        similar = similar.filter(pl.col("place") <= CLUSTER)
        self.clusters = np.zeros((len(words) + 1, CLUSTER + 1), np.int32)  # the noun itself first
        self.clusters[:, 0] = np.arange(len(words) + 1)
        self.clusters[similar["word"], similar["place"]] = similar["other"].to_numpy()

    def about(self, table: MentionTable) -> "KnownMentions":
        slots = argument_slots(table)
        numbers = np.array([self.numbers.get(word, _UNKNOWN) for word in table.strings], np.int32)
        pronoun = (table.kind == Kind.PRONOUN) & (table.person == 3)
        pointing = np.isin(table.definiteness, (Definiteness.DEFINITE, Definiteness.DEMONSTRATIVE))
        return KnownMentions(
            self,
            heads=np.where(table.kind == Kind.PRONOUN, _UNKNOWN, numbers[table.lemma]),
            verbs=numbers[table.governor_lemma],
            pronouns={name: filled & pronoun for name, filled in slots.items()},
            descriptions=(table.kind == Kind.NOUN) & pointing,
        )


@dataclass(frozen=True, eq=False)
class KnownMentions:
    """The rows of one mention table, in the knowledge's word numbers."""

    knowledge: Knowledge
    heads: IntArray
    verbs: IntArray
    pronouns: dict[str, NDArray[np.bool_]]  # by the slot that they fill
    descriptions: NDArray[np.bool_]  # such as "the Belgian"

    def features(self, earlier: IntArray, later: IntArray) -> NDArray[np.float32]:
        """A column from 0 to 1 for each of `FEATURES`; 0 where nothing is known."""
        values = np.zeros((len(earlier), len(FEATURES)), np.float32)
        pairs, known = self.knowledge.pairs, self.heads[earlier] != _UNKNOWN
        for column, slot in enumerate((SUBJECT, OBJECT)):
            links = np.flatnonzero(self.pronouns[slot][later] & known)
            clusters = self.knowledge.clusters[self.heads[earlier[links]]]
            association = pairs[slot].values(clusters, self.verbs[later[links], None]) / _HIGH_PMI
            values[links, column] = association[:, 0]
            values[links, column + 2] = association.max(1)
        links = np.flatnonzero(self.descriptions[later] & known)
        values[links, -1] = pairs[IS_A].values(self.heads[earlier[links]], self.heads[later[links]])
        return values.clip(0, 1)


def read(path: Path, lang: str | None) -> Knowledge:
    remedy = "make one with `corefmap train knowledge`"
    try:
        facts = pl.read_parquet(path, glob=False, schema=SCHEMA).drop_nulls().drop_nans()
    except pl.exceptions.PolarsError as error:
        raise CorefmapError("this is not a knowledge file", remedy, path) from error
    if (facts := facts.filter(pl.col("lang").eq_missing(lang))).is_empty():
        raise CorefmapError(f"this holds no knowledge of the language {lang}", remedy, path)
    return Knowledge(facts)
