"""How likely a mention is to be in the right entity, given the rest of the annotation.

A resolver looks only backwards. But a mention that was moved also leaves a gap before the next
mention of its old entity, and stands in the way of the next one of its new entity. So each other
choice is weighed together with what it would do to those two.
"""

import math
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from cachetools import LRUCache

from corefmap.core.document import IntArray
from corefmap.core.resolvers.interface import Ranking, Suggestion

# Log odds of each kind of slip, against a link to the entity that was mentioned last. A link past
# n other entities is n + 1 times less likely to be a slip.
_LEFT_UNLINKED = -2.0
_SHOULD_BE_NEW = -1.0
_WITH_LATER_MENTIONS = -2.0
# From those to the log odds of an error. Fitted on errors planted in LitBank and OpenBoek.
_SLOPE, _INTERCEPT = 0.6, -3.0

_UNDOUBTED = -0.5  # log probability above which later mentions are not asked
_RIVALS, _LEAST_RIVAL = 2, 0.03
_LEAST_LATER = -6.0  # log probability: one later mention that fits nothing must not decide alone
_FURTHEST = 300  # rows in which the entities in between are counted
_TINY = 1e-4


class OtherEntity(NamedTuple):
    """The best choice for a mention besides the one that it has."""

    odds: float  # log odds that the annotation is wrong
    suggestion: Suggestion
    with_later: bool  # the later mentions of its chain go along


class LinkDoubts:
    """Weighs the links of one state of an annotation. It is for one thread at a time."""

    def __init__(
        self, ranking: Ranking, chains: IntArray, different: Iterable[tuple[int, int]] = ()
    ) -> None:
        """`chains` is -1 for rows that do not count. `different` has rows that were judged so."""
        self._ranking, self._chains = ranking, chains.copy()
        self._members: dict[int, list[int]] = defaultdict(list)
        for row, chain in enumerate(chains.tolist()):
            self._members[chain].append(row)
        self._apart: dict[int, set[int]] = defaultdict(set)
        for a, b in different:
            self._apart[chains.item(a)].add(chains.item(b))
            self._apart[chains.item(b)].add(chains.item(a))
        self._ranked: LRUCache[int, list[Suggestion]] = LRUCache(512)

    def other_entity(self, row: int) -> OtherEntity | None:
        """None for a mention that has no other choice."""
        chain, ranked = self._chains.item(row), self._as_annotated(row)
        members = self._members[chain]
        place = bisect_left(members, row)
        own = self._log_probability(row, ranked)
        slip = _LEFT_UNLINKED if place == 0 else -math.log1p(self._between(members[place - 1], row))
        rivals = [
            each
            for each in ranked
            if not self._is_own(row, each) and self._target(each) not in self._apart.get(chain, ())
        ]
        options = []
        for rival in rivals[:_RIVALS]:
            odds = math.log(rival.confidence + 1e-12) - own + slip
            odds += _SHOULD_BE_NEW * (rival.antecedent is None)
            if own > _UNDOUBTED or rival.confidence < _LEAST_RIVAL:
                options.append(OtherEntity(odds, rival, place == 0 and len(members) > 1))
                continue
            later = members[place + 1 :]
            for with_later, gain in self._gains(row, later, self._target(rival)):
                if with_later:  # a chain seldom changes to another known entity for good
                    changes = place > 0 and rival.antecedent is not None
                    gain += _WITH_LATER_MENTIONS - changes * math.log(len(later))
                options.append(OtherEntity(odds + gain, rival, with_later))
        best = max(options, key=lambda option: option.odds, default=None)
        return best and best._replace(odds=_SLOPE * best.odds + _INTERCEPT)

    def _gains(self, row: int, later: list[int], target: int) -> Iterator[tuple[bool, float]]:
        """What the next mention of each entity gains if a row moves, alone and with `later`."""
        theirs, chains = self._members.get(target, []), self._chains
        following = later[:1] + theirs[(place := bisect_left(theirs, row)) : place + 1]
        before = sum(self._fit(each, self._as_annotated(each)) for each in following)
        reach = bisect_left(later, max(following, default=row) + 1)
        for moving in ([row], [row, *later[:reach]]) if later else ([row],):
            chain, chains[moving] = chains.item(row), target
            after = sum(self._fit(each, self._ranking.rank(each, chains)) for each in following)
            chains[moving] = chain
            yield len(moving) > 1, after - before

    def _as_annotated(self, row: int) -> list[Suggestion]:
        if row not in self._ranked:
            self._ranked[row] = self._ranking.rank(row, self._chains)
        return self._ranked[row]

    def _target(self, suggestion: Suggestion) -> int:
        """A new entity gets a number that no chain has."""
        antecedent = suggestion.antecedent
        return len(self._chains) if antecedent is None else self._chains.item(antecedent)

    def _is_own(self, row: int, suggestion: Suggestion) -> bool:
        chains = self._chains
        if suggestion.antecedent is None:
            return not (chains[:row] == chains[row]).any()
        return self._target(suggestion) == chains.item(row)

    def _log_probability(self, row: int, ranked: list[Suggestion]) -> float:
        """An entity that is not listed is at most as likely as the last that is."""
        own = next((each.confidence for each in ranked if self._is_own(row, each)), None)
        if own is None:
            own = min((e.confidence for e in ranked if e.antecedent is not None), default=_TINY)
        return math.log(own + _TINY)

    def _fit(self, row: int, ranked: list[Suggestion]) -> float:
        return max(self._log_probability(row, ranked), _LEAST_LATER)

    def _between(self, earlier: int, later: int) -> int:
        """How many entities are mentioned between two rows."""
        return len(set(self._chains[max(earlier + 1, later - _FURTHEST) : later].tolist()))
