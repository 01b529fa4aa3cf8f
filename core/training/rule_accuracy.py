"""Measure how often each rule is right, on documents whose chains are known."""

from collections import Counter
from collections.abc import Iterable

import numpy as np

from corefmap.core.document import IntArray
from corefmap.core.language.features.table import MentionTable
from corefmap.core.resolvers.interface import ResolverSettings
from corefmap.core.resolvers.rules import names, nearest, salience, sieve
from corefmap.core.resolvers.rules.resolver import RuleResolver
from corefmap.core.resolvers.rules.rule import RuleAccuracy

_RESOLVERS = {"nearest": nearest, "names": names, "salience": salience, "sieve": sieve}


class RuleCounts:
    """How often each rule was tried, and how often it was right."""

    def __init__(self) -> None:
        self.tried: Counter[str] = Counter()
        self.right: Counter[str] = Counter()

    def add(self, reason: str, right: int, tried: int = 1) -> None:
        self.right[reason] += right
        self.tried[reason] += tried

    def shares(self) -> dict[str, float]:
        """One success and one failure are added, so that a rare rule is never certain."""
        tried = self.tried.most_common()
        return {reason: round((self.right[reason] + 1) / (n + 2), 3) for reason, n in tried if n}


def count(
    resolver: RuleResolver,
    table: MentionTable,
    chains: IntArray,
    choices: RuleCounts,
    links: RuleCounts,
) -> None:
    """Each mention is judged as in the reading pass, with all before it annotated rightly."""
    ranking = resolver.prepare(table)
    seen: set[int] = set()
    for row, chain in enumerate(chains.tolist()):
        case = ranking.links(range(row, row + 1))
        verdict = ranking.verdict(row, case, chains, ())
        right = chains[verdict.members[0]] == chain if verdict.members else chain not in seen
        choices.add(verdict.reason, int(right))
        if chain >= 0:
            seen.add(chain)
        first, same = ranking.first_rules(case), (chains[case.earlier] == chain) & (chain >= 0)
        for index in set(first.tolist()) - {len(resolver.rules)}:
            ruled = first == index
            links.add(resolver.rules[index].reason, int(np.sum(same & ruled)), int(ruled.sum()))


def measure(
    documents: Iterable[tuple[MentionTable, IntArray]], scheme: str
) -> dict[str, RuleAccuracy]:
    """`documents` hold each table with its rows' chains."""
    work = {
        name: (module.load(ResolverSettings(name, scheme=scheme)), RuleCounts(), RuleCounts())
        for name, module in _RESOLVERS.items()
    }
    for table, chains in documents:
        for resolver, choices, links in work.values():
            count(resolver, table, chains, choices, links)
    return {
        name: RuleAccuracy(choices.shares(), links.shares())
        for name, (_, choices, links) in work.items()
    }
