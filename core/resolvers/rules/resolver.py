"""Applying rules: the first that holds chooses an entity, unless that entity's chain disagrees."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from corefmap.core.document import IntArray
from corefmap.core.language.features.categories import Definiteness, Kind
from corefmap.core.language.features.table import MentionTable
from corefmap.core.language.schemes import scheme_named
from corefmap.core.resolvers.antecedents import Antecedents
from corefmap.core.resolvers.entity_ranking import allowed_antecedents, with_first_choice
from corefmap.core.resolvers.interface import ResolverSettings, Suggestion
from corefmap.core.resolvers.rules import fallback
from corefmap.core.resolvers.rules.chain_checks import ChainChecker, ChainTraits
from corefmap.core.resolvers.rules.name_index import NameIndex, Spellings
from corefmap.core.resolvers.rules.name_lists import name_lists
from corefmap.core.resolvers.rules.pleonastic import is_pleonastic
from corefmap.core.resolvers.rules.rule import Rule, RuleAccuracy, RuleLinks, confidences

_UNMEASURED = 0.5


@dataclass(frozen=True)
class RuleChoice:
    """The entity that the rules choose for a mention, and why."""

    members: Sequence[int]  # the earlier rows of the chosen chain; none for "new entity"
    reason: str


class RuleResolver:
    """A resolver that applies a list of rules in order."""

    def __init__(
        self,
        settings: ResolverSettings,
        rules: Sequence[Rule],
        evidence: fallback.Evidence = fallback.evidence,
    ) -> None:
        """`evidence` orders the entities that no rule chooses."""
        self.name, self.scheme = settings.name, scheme_named(settings.scheme)
        self.rules, self.evidence = rules, evidence
        self._lists = name_lists(settings.name_lists)
        self._spellings: Spellings | None = None

    def prepare(self, table: MentionTable) -> "RuleRanking":
        if self._spellings is None or self._spellings.codes is not table.discourse.codes:
            self._spellings = Spellings(table, self._lists)
        return RuleRanking(self, table, NameIndex(table, self._spellings))


class RuleRanking:
    """A rule resolver's suggestions for the mentions of one table."""

    def __init__(self, resolver: RuleResolver, table: MentionTable, names: NameIndex) -> None:
        self._resolver, self._rules = resolver, resolver.rules
        self._table, self._names = table, names
        self._antecedents, self._checker = Antecedents(table), ChainChecker(table, names)

    def rank(self, row: int, chains: IntArray, barred: Collection[int] = ()) -> list[Suggestion]:
        links = self.links(range(row, row + 1))
        verdict = self.verdict(row, links, chains, barred)
        sure = self._measured().choices.get(verdict.reason, _UNMEASURED)
        chosen = int(verdict.members[-1]) if len(verdict.members) else None
        ranked = fallback.ranked(row, chains, barred, links, self._resolver.evidence)
        return with_first_choice(Suggestion(chosen, sure, verdict.reason), ranked)

    def link_confidence(self, earlier: IntArray, later: IntArray) -> NDArray[np.float32]:
        links, measured = self._links(earlier, later), self._measured().links
        by_rule = np.array([measured.get(rule.reason, _UNMEASURED) for rule in self._rules] + [0])
        first = self.first_rules(links)
        unruled = fallback.likelihood(self._resolver.evidence(links)[0])
        return np.where(first < len(self._rules), by_rule[first], unruled).astype(np.float32)

    def resolve(self) -> IntArray:
        """Each rule in turn goes through the whole text, and sees what those before it found."""
        size = len(self._table)
        blocks = [self._proposals(self.links(rows)) for rows in self._antecedents.row_blocks()]
        proposals = np.concatenate(blocks) if blocks else np.empty((0, 3), np.int32)
        chains, placed = list(range(size)), set()
        members = [[row] for row in chains]
        traits = self._checker.of_each_row()
        by_rule = proposals[np.argsort(proposals[:, 0], kind="stable")]
        for index, antecedent, row in zip(*by_rule.T.tolist(), strict=True):
            rule = self._rules[index]
            anaphor = antecedent if rule.forward else row
            if anaphor in placed:
                continue
            ours, theirs = traits[chains[row]], traits[chains[antecedent]]
            if self._allows(rule, row, ours, antecedent, theirs):
                placed.add(anaphor)
                _merge(chains, members, row, antecedent)
                traits[chains[row]] = ours.joined(theirs)
        return np.array(chains, np.int32)

    def links(self, rows: range) -> RuleLinks:
        """The links that lead to some rows."""
        both = self._antecedents.links(rows), self._names.links(rows)
        return self._links(*map(np.concatenate, zip(*both, strict=True)))

    def first_rules(self, links: RuleLinks) -> NDArray[np.intp]:
        """For each link, the index of the first rule that holds; past the last if none does."""
        always = np.ones(len(links.later), np.bool_)
        return np.array([*(rule.holds(links) for rule in self._rules), always]).argmax(axis=0)

    def verdict(
        self, row: int, links: RuleLinks, chains: IntArray, barred: Collection[int]
    ) -> RuleChoice:
        proposals = self._proposals(links)
        ours = self._checker.of_rows(np.array([row]))
        for index, antecedent, _ in proposals[
            allowed_antecedents(proposals[:, 1], chains, barred)
        ].tolist():
            members = np.flatnonzero(chains[:row] == chains[antecedent])
            rule = self._rules[index]
            if self._allows(rule, row, ours, antecedent, self._checker.of_rows(members)):
                return RuleChoice(members.tolist(), rule.reason)
        return RuleChoice((), _why_new(self._table, row))

    def _links(self, earlier: IntArray, later: IntArray) -> RuleLinks:
        return RuleLinks(self._table, self._resolver.scheme, self._names, earlier, later)

    def _proposals(self, links: RuleLinks) -> IntArray:
        """Rows of (rule, earlier, later), by the later and then in the order of preference."""
        first = self.first_rules(links)
        ruled = np.flatnonzero(first < len(self._rules))
        preference = links.earlier.astype(np.float64)
        for index in set(first[ruled].tolist()):
            if prefers := self._rules[index].preference:
                preference = np.where(first == index, prefers(links), preference)
        ruled = ruled[np.lexsort((-preference[ruled], first[ruled], links.later[ruled]))]
        return np.array([first[ruled], links.earlier[ruled], links.later[ruled]], np.int32).T

    def _allows(
        self, rule: Rule, row: int, ours: ChainTraits, antecedent: int, theirs: ChainTraits
    ) -> bool:
        if rule.checked and self._checker.disagree(ours, theirs):
            return False
        return self._checker.admit(row, antecedent, theirs)

    def _measured(self) -> RuleAccuracy:
        resolver = self._resolver
        return confidences(self._table.discourse.lang, resolver.scheme.name)[resolver.name]


def _merge(chains: list[int], members: list[list[int]], a: int, b: int) -> None:
    small, large = sorted((chains[a], chains[b]), key=lambda chain: len(members[chain]))
    if small != large:
        for row in members[small]:
            chains[row] = large
        members[large] += members[small]


def _why_new(table: MentionTable, row: int) -> str:
    if table.kind[row] == Kind.PRONOUN:
        return 'pleonastic "it"' if is_pleonastic(table, row) else "no antecedent found"
    if table.kind[row] == Kind.NAME:
        return "no name matches"
    definite = table.definiteness[row] in (Definiteness.DEFINITE, Definiteness.DEMONSTRATIVE)
    return "definite, but no match" if definite else "no match"
