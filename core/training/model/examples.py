"""One annotation of a text in one of the forms in which the model will meet texts."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from corefmap.core.document import Document, IntArray, Trees
from corefmap.core.language.features.categories import Kind
from corefmap.core.language.features.phrases import NONE
from corefmap.core.language.features.table import MentionTable, describe
from corefmap.core.resolvers.neural.candidates import Shortlists
from corefmap.core.resolvers.neural.comparisons import Comparisons
from corefmap.core.resolvers.neural.mention_features import MentionFeatures
from corefmap.core.resolvers.neural.profiles import EntityProfiles
from corefmap.core.training.model.texts import (
    ASKED,
    CHAIN,
    DISTRACTOR,
    MARKED,
    STATUS,
    UNKNOWN,
    Labels,
    mentions_of,
)

_UNKNOWN_LANGUAGE = "und"
# The shares of examples in which the mentions are as a detector would give them.
_DETECTED = {"complete": 0.45, "chains": 0.65, "examples": 1, "questions": 0.8, "teacher": 0.65}
_WITHOUT_SINGLETONS = 0.06  # of the examples with given mentions
_MISSED, _DISTRACTORS = 0.05, 0.35  # the shares that a detector is made to miss, and to propose
_SLIPS, _SLIP_REACH = 0.25, 12  # most of those drawn are implausible, or right after all


@dataclass(frozen=True)
class TrainingExample:
    """Some labels with the mention table that the model sees."""

    labels: Labels
    rows: IntArray  # those of the labels that are in the table
    table: MentionTable
    history: IntArray  # the chains as later mentions see them: with no annotator, some links err

    @cached_property
    def comparisons(self) -> Comparisons:
        return Comparisons(self.table)

    @cached_property
    def shortlists(self) -> Shortlists:
        return Shortlists(self.table)

    @cached_property
    def features(self) -> MentionFeatures:
        return MentionFeatures(self.table)

    @cached_property
    def profiles(self) -> EntityProfiles:
        return EntityProfiles(self.table)

    @cached_property
    def asked(self) -> NDArray[np.bool_]:
        """The rows whose entity is trained on."""
        status, chains = self.rows[:, STATUS], self.rows[:, CHAIN]
        if self.labels.kind != "questions":
            return np.ones(len(status), np.bool_)
        asked = status == ASKED
        for row in np.flatnonzero(asked):
            same = np.flatnonzero(chains == chains[row])
            if same[0] == row and len(same) > 1:  # the name comes after the pronoun
                asked[same[:2]] = False, True
        return asked


def foreign(document: Document, trees: bool) -> Document:
    """As if in a language with no word lists, and perhaps no parser."""
    return replace(document, lang=_UNKNOWN_LANGUAGE, trees=document.trees if trees else Trees())


def given_example(document: Document, labels: Labels) -> TrainingExample:
    whole = labels.kind in ("questions", "examples")
    rows = labels.rows if whole else labels.rows[labels.rows[:, STATUS] == MARKED]
    return _example(document, labels, rows, proposed=whole)


def random_example(
    document: Document, labels: Labels, random: np.random.Generator
) -> TrainingExample:
    """With given mentions, or with such mistakes as detection and earlier choices bring."""
    rows = labels.rows
    if random.random() >= _DETECTED[labels.kind]:
        if labels.kind == "complete" and random.random() < _WITHOUT_SINGLETONS:
            rows = rows[np.bincount(rows[:, CHAIN])[rows[:, CHAIN]] > 1]
        return replace(given_example(document, replace(labels, rows=rows)), labels=labels)
    if labels.kind in ("complete", "chains"):
        kept = np.where(rows[:, STATUS] == DISTRACTOR, _DISTRACTORS, 1 - _MISSED)
        rows = rows[random.random(len(rows)) < kept]
    example = _example(document, labels, rows, proposed=True)
    if labels.kind in ("questions", "teacher") or not len(rows):
        return example
    table, chains = example.table, example.history
    others = np.maximum(np.arange(len(rows)) - random.integers(1, _SLIP_REACH, len(rows)), 0)
    agreeing = (table.number, table.gender, table.animacy)
    plausible = np.all([column[others] & column for column in agreeing], 0)
    slipped = (table.kind == Kind.PRONOUN) & plausible & (random.random(len(rows)) < _SLIPS)
    return replace(example, history=np.where(slipped, chains[others], chains))


def _example(document: Document, labels: Labels, rows: IntArray, proposed: bool) -> TrainingExample:
    table = describe(document, mentions_of(document, rows, proposed))
    history = np.where(rows[:, STATUS] == UNKNOWN, NONE, rows[:, CHAIN]).astype(np.int32)
    return TrainingExample(labels, rows, table, history)
