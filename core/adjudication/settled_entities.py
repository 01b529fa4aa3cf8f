"""Running counts for deciding many disputes in a row, without a pass over all mentions for each."""

import heapq
from bisect import bisect, insort
from collections import Counter, defaultdict
from collections.abc import Iterable

import numpy as np

from corefmap.core.adjudication.disputes import Disputes, Group

_Vote = tuple[int, int]
"""An annotator, and one of their chains."""


class SettledEntities:
    """The settled entities, with what each annotator says about their mentions.

    It holds while entities only grow and the rows stay the same. Its callers name an entity by
    the row of its first mention. Inside, an entity keeps the row by which it was first added.
    """

    def __init__(self, disputes: Disputes) -> None:
        self._chains: list[tuple[int, ...]] = list(zip(*disputes.chains.tolist(), strict=True))
        self._rows: dict[int, list[int]] = defaultdict(list)
        self._entity_of: dict[int, int] = {}
        self._marked: Counter[tuple[int, int]] = Counter()  # by annotator and entity
        self._held: dict[tuple[_Vote, int], set[tuple[int, ...]]] = defaultdict(set)
        self._counts: Counter[tuple[_Vote, int]] = Counter()
        self._votes: dict[int, set[_Vote]] = defaultdict(set)
        # For each vote, a heap of `_rank`s. Those that are out of date are dropped when met.
        self._ranked: dict[_Vote, list[tuple[int, int, int]]] = defaultdict(list)
        rows, members = disputes.annotation.rows, defaultdict(list)
        settled = np.flatnonzero(rows.settled & (rows.chain >= 0))
        for row, first in zip(settled.tolist(), rows.chain[settled].tolist(), strict=True):
            members[first].append(row)
        for first, own in members.items():
            self.add(own, first)

    def add(self, rows: Iterable[int], to: int) -> None:
        """`to` is a row of an entity, or one of `rows` to begin a new one."""
        entity, changed = self._entity_of.get(to, to), set()
        members = self._rows[entity]
        first = members[:1]
        for row in rows:
            insort(members, row)
            self._entity_of[row] = entity
            for vote in enumerate(self._chains[row]):
                if vote[1] >= 0:
                    self._marked[vote[0], entity] += 1
                    self._held[vote, entity].add(self._chains[row])
                    self._counts[vote, entity] += 1
                    changed.add(vote)
        self._votes[entity] |= changed
        for vote in changed if first == members[:1] else self._votes[entity]:
            heapq.heappush(self._ranked[vote], self._rank(vote, entity))

    def holding(self, row: int, who: int) -> int | None:
        """An annotator's entity for an unsettled mention, by the rule of `Disputes.choices`."""
        own = self._chains[row]
        vote, passed, found = (who, own[who]), [], None
        heap = self._ranked[vote]
        while heap and found is None:
            entry = negative_count, first, entity = heapq.heappop(heap)
            if entry == self._rank(vote, entity):
                passed.append(entry)
                unlike = self._held[vote, entity] != {own}
                if unlike or -2 * negative_count > self._marked[who, entity]:
                    found = first
        for entry in passed:
            heapq.heappush(heap, entry)
        return found

    def nearest(self, group: Group, entity: int) -> int:
        """The entity's last row before a group, or else its first."""
        members = self._rows[self._entity_of[entity]]
        return members[max(bisect(members, int(group[0])) - 1, 0)]

    def _rank(self, vote: _Vote, entity: int) -> tuple[int, int, int]:
        return -self._counts[vote, entity], self._rows[entity][0], entity
