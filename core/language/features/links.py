"""Link features in the manner of Ng and Cardie (2002), for any number of links at once.

Each takes a few values between 0 and 1, so that a document has few distinct vectors.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from corefmap.core.document import IntArray
from corefmap.core.language.features.categories import (
    Animacy,
    Definiteness,
    Gender,
    Kind,
    Number,
    Pronoun,
    Role,
)
from corefmap.core.language.lexicon.wordnet import wordnet

if TYPE_CHECKING:
    from corefmap.core.language.features.table import MentionTable

Values = NDArray[np.generic]
_BLOCK = 16_384  # links at a time, so that the columns stay in the processor's cache
_SENTENCE_STEPS = np.array([1, 0.75, 0.5, 0.5, *[0.25] * 7, 0], np.float32)
_MENTION_STEPS = np.array([*[1] * 4, *[0.5] * 17, 0], np.float32)
_WORDNET_STEPS = np.array([1, 1, 1, 0.5, 0.5, 0.5, 0], np.float32)


class Links:
    """Comparisons between the two ends of some links, given as rows of a table."""

    def __init__(self, table: "MentionTable", earlier: IntArray, later: IntArray) -> None:
        self.table = table
        self.earlier, self.later = np.asarray(earlier, np.intp), np.asarray(later, np.intp)

    def ends(self, column: IntArray) -> tuple[IntArray, IntArray]:
        return column[self.earlier], column[self.later]

    def same(self, column: IntArray) -> NDArray[np.bool_]:
        return column[self.earlier] == column[self.later]

    def either_names(self, rows: IntArray) -> NDArray[np.bool_]:
        """Whether a column of rows leads from one end to the other."""
        return (rows[self.later] == self.earlier) | (rows[self.earlier] == self.later)

    def agreement(self, column: IntArray, unknown: int) -> Values:
        """1 where both are known and agree, 0 where they clash, and a half otherwise."""
        a, b = self.ends(column)
        return ((a & b) > 0) * np.where((a == unknown) | (b == unknown), 0.5, 1)

    @cached_property
    def kinds(self) -> tuple[IntArray, IntArray]:
        return self.ends(self.table.kind)

    @cached_property
    def nominal(self) -> NDArray[np.bool_]:
        return (self.kinds[0] != Kind.PRONOUN) & (self.kinds[1] != Kind.PRONOUN)

    @cached_property
    def word_counts(self) -> tuple[IntArray, IntArray, IntArray]:
        """The content words that they share, those of the earlier and those of the later."""
        a, b = (self.table.words.T[:, rows] for rows in (self.earlier, self.later))
        b = np.where(b == 0, -1, b)
        shared = (a[:, None] == b[None]).sum((0, 1), np.int8)
        return shared, (a > 0).sum(0, np.int8), (b > 0).sum(0, np.int8)

    def shared_words(self) -> Values:
        shared, a, b = self.word_counts
        return (shared > 0) * np.where(shared == np.maximum(a, b), 1, 0.5)

    def adds_no_words(self) -> Values:
        shared, _, later = self.word_counts
        return (shared > 0) & (shared == later)

    def alias(self) -> Values:
        """One name lies within the other, or gives its initials."""
        shared, a, b = self.word_counts
        names = (self.kinds[0] == Kind.NAME) & (self.kinds[1] == Kind.NAME)
        found = names & (shared > 0) & (shared == np.minimum(a, b))
        initials, acronyms = self.ends(self.table.initials), self.ends(self.table.acronym)
        for long, short in zip(initials, reversed(acronyms), strict=True):
            found |= (long == short) & (short > 0)
        return found

    def genders(self) -> Values:
        """Gender binds only the singular."""
        a, b = self.ends(self.table.number)
        plural = (a & b & Number.PLURAL) > 0
        return np.maximum(self.agreement(self.table.gender, Gender.ANY), plural * 0.5)

    def classes(self) -> Values:
        a, b = self.ends(self.table.semantic)
        return np.where((a == 0) | (b == 0), 0.5, a == b)

    def meaning(self) -> Values:
        steps = wordnet().distance(*self.ends(self.table.sense))
        return _WORDNET_STEPS.take(steps, mode="clip")

    def speech(self) -> Values:
        """ "I" and its speaker, or "you" and whoever is spoken to."""
        table = self.table
        (a, b), (said_a, said_b) = self.ends(table.person), self.ends(table.speaker)
        to_a, to_b = self.ends(table.addressee)
        found = (a == b) & (a < 3) & (said_a == said_b)
        found |= (a == 1) & (b == 2) & (said_a == to_b) & (to_b > 0)
        found |= (a == 2) & (b == 1) & (said_b == to_a) & (to_a > 0)
        for person, said, own, other in (
            (a, said_a, self.earlier, self.later),
            (b, said_b, self.later, self.earlier),
        ):
            named = (table.speaker_row[own] == other) | (table.string[other] == said)
            found |= (person == 1) & (table.number[own] == Number.SINGULAR) & named
            found |= (person == 2) & (table.addressee_row[own] == other)
        return found

    def distance(self, column: IntArray) -> IntArray:
        return np.abs(column[self.later] - column[self.earlier])

    def definite(self, rows: NDArray[np.intp]) -> Values:
        return _IS_DEFINITE[self.table.definiteness[rows]]


_IS_DEFINITE = np.isin(
    list(Definiteness), (Definiteness.DEFINITE, Definiteness.DEMONSTRATIVE, Definiteness.POSSESSED)
)


@dataclass(frozen=True)
class Feature:
    """A named property of a link, with a value from 0 to 1."""

    name: str
    high: str  # what a value near 1 says of a link, in a few words
    low: str  # and a value near 0; empty where that is not worth saying
    values: Callable[[Links], Values]


FEATURES = (
    Feature("string match", "same words", "", lambda x: x.same(x.table.string)),
    Feature("head match", "same head", "other head", lambda x: x.same(x.table.lemma) & x.nominal),
    Feature("word overlap", "shared words", "", Links.shared_words),
    Feature("no new words", "later adds no words", "", Links.adds_no_words),
    Feature("alias", "short form of a name", "", Links.alias),
    Feature("earlier is a pronoun", "from a pronoun", "", lambda x: x.kinds[0] == Kind.PRONOUN),
    Feature("later is a pronoun", "to a pronoun", "", lambda x: x.kinds[1] == Kind.PRONOUN),
    Feature("earlier is a name", "from a name", "", lambda x: x.kinds[0] == Kind.NAME),
    Feature("later is a name", "to a name", "", lambda x: x.kinds[1] == Kind.NAME),
    Feature("earlier is definite", "earlier definite", "", lambda x: x.definite(x.earlier)),
    Feature(
        "later is definite", "later definite", "later indefinite", lambda x: x.definite(x.later)
    ),
    Feature(
        "number agreement",
        "same number",
        "number clash",
        lambda x: np.bitwise_and(*x.ends(x.table.number)) > 0,
    ),
    Feature("gender agreement", "same gender", "gender clash", Links.genders),
    Feature("person agreement", "same person", "person clash", lambda x: x.same(x.table.person)),
    Feature(
        "animacy agreement",
        "same animacy",
        "animacy clash",
        lambda x: x.agreement(x.table.animacy, Animacy.ANY),
    ),
    Feature("class agreement", "same sort of thing", "other sort of thing", Links.classes),
    Feature("WordNet closeness", "close in meaning", "", Links.meaning),
    Feature(
        "earlier is a subject",
        "from a subject",
        "",
        lambda x: x.table.role[x.earlier] == Role.SUBJECT,
    ),
    Feature(
        "later is a subject", "to a subject", "", lambda x: x.table.role[x.later] == Role.SUBJECT
    ),
    Feature(
        "reflexive",
        "reflexive in its clause",
        "",
        lambda x: (x.table.pronoun[x.later] == Pronoun.REFLEXIVE) & x.same(x.table.clause),
    ),
    Feature("apposition", "apposition", "", lambda x: x.either_names(x.table.apposition)),
    Feature("predicate nominal", "X is Y", "", lambda x: x.either_names(x.table.subject)),
    Feature(
        "nesting",
        "one inside the other",
        "",
        lambda x: x.table.end[x.earlier] >= x.table.end[x.later],
    ),
    Feature("same speaker", "same speaker", "other speaker", lambda x: x.same(x.table.speaker)),
    Feature("speaker match", "I or you fits the speaker", "", Links.speech),
    Feature(
        "sentence closeness",
        "sentences close",
        "sentences far apart",
        lambda x: _SENTENCE_STEPS.take(x.distance(x.table.sentence), mode="clip"),
    ),
    Feature(
        "mention closeness",
        "few mentions between",
        "",
        lambda x: _MENTION_STEPS.take(x.later - x.earlier, mode="clip"),
    ),
)


def link_features(table: "MentionTable", earlier: IntArray, later: IntArray) -> NDArray[np.float32]:
    """One row a link and one column a feature, in the order of `FEATURES`."""
    found = np.empty((len(earlier), len(FEATURES)), np.float32)
    for start in range(0, len(earlier), _BLOCK):
        block = slice(start, start + _BLOCK)
        links = Links(table, earlier[block], later[block])
        found[block] = np.array([feature.values(links) for feature in FEATURES], np.float32).T
    return found
