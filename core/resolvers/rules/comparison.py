"""The comparisons between mentions that rules are made of, for any number of links at once."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from corefmap.core.document import IntArray
from corefmap.core.language.features.categories import (
    PERSONAL_PRONOUNS,
    Definiteness,
    Gender,
    Kind,
    Number,
    Pronoun,
    Role,
    Semantic,
)
from corefmap.core.language.features.links import Links
from corefmap.core.language.features.table import MentionTable
from corefmap.core.language.schemes import Scheme
from corefmap.core.resolvers.rules.pleonastic import is_pleonastic

Mask = NDArray[np.bool_]

_PROMINENCE = np.full(len(Role), -2.0)
_PROMINENCE[[Role.SUBJECT, Role.POSSESSOR]] = -0.9
_PROMINENCE[[Role.OBJECT, Role.INDIRECT_OBJECT]] = -1.6
_PROMINENCE[[Role.COMPOUND, Role.EXPLETIVE]] = -2.5


def is_one_of(values: IntArray, *members: int) -> Mask:
    """As `np.isin` for small categories, at a tenth of its cost on short arrays."""
    return (sum(1 << member for member in members) >> values & 1).astype(np.bool_)


class LinkComparison(Links):
    """Some links, with the comparisons of their two mentions that rules use."""

    def __init__(
        self, table: MentionTable, scheme: Scheme, earlier: IntArray, later: IntArray
    ) -> None:
        super().__init__(table, earlier, later)
        self.scheme = scheme

    @cached_property
    def sentences_apart(self) -> IntArray:
        return self.distance(self.table.sentence)

    @cached_property
    def apart(self) -> Mask:
        """Neither lies inside the other."""
        return self.table.end[self.earlier] <= self.table.start[self.later]

    @cached_property
    def numbers(self) -> IntArray:
        return np.bitwise_and(*self.ends(self.table.number))

    @cached_property
    def agree(self) -> Mask:
        """In person, number, animacy and, for the singular, gender."""
        table = self.table
        gender = np.bitwise_and(*self.ends(table.gender)) > 0
        fits = (self.numbers >= int(Number.PLURAL)) | (gender & (self.numbers > 0))
        return fits & self.same(table.person) & (np.bitwise_and(*self.ends(table.animacy)) > 0)

    @cached_property
    def pronouns(self) -> IntArray:
        """The type of each later mention as a pronoun."""
        return self.table.pronoun[self.later]

    @cached_property
    def third_person(self) -> Mask:
        """The later is he, she, it or they in some form, and not the "it" of "it rains"."""
        table = self.table
        found = is_one_of(self.pronouns, *PERSONAL_PRONOUNS) & (table.person[self.later] == 3)
        neuter = set(self.later[found & (table.gender[self.later] == int(Gender.NEUTER))].tolist())
        empty = [row for row in neuter if is_pleonastic(table, row)]
        return found & ~np.isin(self.later, empty) if empty else found

    @cached_property
    def persons(self) -> IntArray:
        """13 from a first person to a third, and so on."""
        earlier, later = self.ends(self.table.person)
        return 10 * earlier + later

    @cached_property
    def speaking(self) -> Mask:
        """An "I" or a "you" fits the other by who speaks, and to whom."""
        return self.speech().astype(np.bool_) & (self.numbers > 0)

    @cached_property
    def indefinite(self) -> Mask:
        """The later is "a mill", "mills" or "some mills"."""
        kinds = Definiteness.BARE, Definiteness.INDEFINITE, Definiteness.QUANTIFIED
        return is_one_of(self.table.definiteness[self.later], *kinds)

    @cached_property
    def comparable(self) -> Mask:
        """Two noun phrases that the scheme lets words alone link."""
        found = self.nominal & self.apart
        if not self.scheme.links_indefinites:
            found &= ~self.indefinite | (self.kinds[1] != int(Kind.NOUN))
        return found

    @cached_property
    def same_words(self) -> Mask:
        return self.comparable & self.same(self.table.string)

    @cached_property
    def same_head(self) -> Mask:
        return self.comparable & self.same(self.table.lemma) & (self.numbers > 0)

    @cached_property
    def relative(self) -> Mask:
        attached = self.table.apposition[self.later] == self.earlier
        return attached & (self.pronouns == int(Pronoun.RELATIVE))

    @cached_property
    def apposition(self) -> Mask:
        """Side by side, and not an address or a list such as "Lund, Sweden"."""
        table = self.table
        attached = self.either_names(table.apposition) & self.scheme.links_appositions
        if not attached.any():
            return attached
        beside = table.first[self.later] - table.stop[self.earlier] <= 2
        names = np.equal(self.kinds, int(Kind.NAME)).all(axis=0)
        return attached & ~self.relative & beside & (self.numbers > 0) & ~names

    @cached_property
    def predicate(self) -> Mask:
        return self.either_names(self.table.subject) & self.scheme.links_predicates

    @cached_property
    def salience(self) -> NDArray[np.float64]:
        """How well the earlier would serve the later as a pronoun's antecedent; about 1 at best."""
        table = self.table
        role, own_role = self.ends(table.role)
        in_focus = is_one_of(table.pronoun[self.earlier], *PERSONAL_PRONOUNS)
        score = _PROMINENCE[role] + 1.1 * in_focus + 0.5 * (role == own_role)
        score += 1.0 * (self.same(table.gender) & self.same(table.animacy))
        score += 0.4 * self.same(table.number)
        score -= 1.6 * np.log1p(self.sentences_apart) + 0.8 * np.log(self.later - self.earlier + 1)
        score -= 0.6 * ~self.same(table.speaker) + 0.9 * ~self.same(table.paragraph)
        score -= 1.0 * is_one_of(table.semantic[self.earlier], Semantic.TIME, Semantic.QUANTITY)
        return score + self._binding - 3.0 * ~self.apart

    @property
    def _binding(self) -> NDArray[np.float64]:
        """In "Ada saw her" it is somebody else, in "Ada saw herself" nobody else."""
        table = self.table
        fellows = self.same(table.governor) & ~self.same(table.role)
        subject = (table.role[self.earlier] == int(Role.SUBJECT)) & (self.sentences_apart == 0)
        personal, possessive, reflexive = (self.pronouns == int(each) for each in PERSONAL_PRONOUNS)
        score = reflexive * (2.0 * fellows + 1.5 * subject) - 3.0 * (personal & fellows)
        return score + 0.8 * (possessive & self.same(table.clause))
