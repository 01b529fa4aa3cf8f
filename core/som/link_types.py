"""The types of link after which the regions of a map are named. Each link has exactly one."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from corefmap.core.document import IntArray
from corefmap.core.language.features.categories import (
    PERSONAL_PRONOUNS,
    Animacy,
    Gender,
    Kind,
    Number,
    Pronoun,
)
from corefmap.core.language.features.links import Links, Values

if TYPE_CHECKING:
    from corefmap.core.language.features.table import MentionTable

Mask = NDArray[np.bool_]


class _LinkEnds(Links):
    """What sort of word stands at each end of some links: at the earlier, and at the later."""

    @cached_property
    def names(self) -> Mask:
        return (self.kinds[0] == Kind.NAME) & (self.kinds[1] == Kind.NAME)

    @cached_property
    def pronouns(self) -> Mask:
        return np.array(self.kinds) == Kind.PRONOUN

    @cached_property
    def voices(self) -> Mask:
        """In the first or second person."""
        return self.pronouns & (np.array(self.ends(self.table.person)) < 3)

    @cached_property
    def he_or_she(self) -> Mask:
        table, rows = self.table, np.array([self.earlier, self.later])
        gendered = table.gender[rows] & (Gender.MASCULINE | Gender.FEMININE) > 0
        singular = table.number[rows] & Number.SINGULAR > 0
        personal = np.isin(table.pronoun[rows], PERSONAL_PRONOUNS)
        return personal & ~self.voices & gendered & singular

    def same_voice(self) -> Values:
        table = self.table
        return self.voices.all(axis=0) & self.same(table.person) & self.same(table.speaker)

    def to_a_person(self) -> Values:
        living = self.table.animacy[self.earlier] & Animacy.ANIMATE > 0
        return self.he_or_she[1] & ~self.pronouns[0] & living

    def equated(self) -> Values:
        table = self.table
        tied = self.either_names(table.apposition) | self.either_names(table.subject)
        return tied & ~self.pronouns[1]


@dataclass(frozen=True)
class LinkType:
    """A type of link. In its names, an arrow leads from the later mention to the earlier one."""

    names: tuple[str, str, str]  # in full, for two nodes, and for one
    band: str
    test: Callable[[_LinkEnds], Values]
    by_distance: bool = False  # whether distance says much about such links
    mixed: bool = False  # it holds what is left over, which is less often right than it seems

    @property
    def name(self) -> str:
        return self.names[0]


BANDS = _NAMES, _NOUNS, _SPEECH, _PRONOUNS = "names", "nouns", "I, you, who", "he, she, it"
"""The rows of regions on a map, from the top."""

PRONOUN_BANDS = _SPEECH, _PRONOUNS

# A link has the first type that fits. This is also their order on the map.
LINK_TYPES = (
    LinkType(
        ("same name", "same name", "name"), _NAMES, lambda x: x.names & x.same(x.table.string)
    ),
    LinkType(
        ("similar name", "name part", "~name"), _NAMES, lambda x: x.names & (x.word_counts[0] > 0)
    ),
    LinkType(("X is Y", "X is Y", "X=Y"), _NAMES, _LinkEnds.equated),
    LinkType(
        ("same words", "same words", "words"), _NOUNS, lambda x: x.nominal & x.same(x.table.string)
    ),
    LinkType(
        ("same head", "same head", "head"), _NOUNS, lambda x: x.nominal & x.same(x.table.lemma)
    ),
    LinkType(("other words", "other words", "other"), _NOUNS, lambda x: x.nominal),
    LinkType(("noun → pronoun", "noun → he", "N→he"), _NOUNS, lambda x: ~x.pronouns[1], mixed=True),
    LinkType(("I → I, you → you", "I → I", "I→I"), _SPEECH, _LinkEnds.same_voice),
    LinkType(("I/you → someone", "I/you → ?", "I→?"), _SPEECH, lambda x: x.voices[1], mixed=True),
    LinkType(
        ("who/which → noun", "who → noun", "who"),
        _SPEECH,
        lambda x: x.table.pronoun[x.later] == Pronoun.RELATIVE,
    ),
    LinkType(
        ("he/she → he/she", "he → he", "he→he"),
        _PRONOUNS,
        lambda x: x.he_or_she[0] & x.he_or_she[1],
        True,
    ),
    LinkType(("he/she → person", "he → person", "he→N"), _PRONOUNS, _LinkEnds.to_a_person, True),
    LinkType(("it/they → noun", "it → noun", "it→N"), _PRONOUNS, lambda x: ~x.pronouns[0], True),
    LinkType(
        ("other pronouns", "pronouns", "pron."),
        _PRONOUNS,
        lambda x: x.pronouns[1],
        True,
        mixed=True,
    ),
)


def link_types(table: "MentionTable", earlier: IntArray, later: IntArray) -> NDArray[np.intp]:
    """Each link's place in `LINK_TYPES`."""
    ends = _LinkEnds(table, earlier, later)
    return np.array([each.test(ends) for each in LINK_TYPES], np.bool_).argmax(axis=0)
