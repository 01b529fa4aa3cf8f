"""Chains, and what is known between them, kept in step with the facts.

Joining or splitting two chains costs time in proportion to the smaller one.
"""

from collections.abc import Collection, Iterable, Iterator
from itertools import count, pairwise, repeat

import numpy as np
from numpy.typing import NDArray

from corefmap.core.annotation.edits import Edit, Flag, Judge, Place, Remove, Stamp
from corefmap.core.annotation.facts import Facts
from corefmap.core.annotation.snapshot import Pair

NON_REFERRING, LINK_SEEN = 2, 3  # standings in `Chains.columns`


def ordered(a: int, b: int) -> Pair:
    return (a, b) if a < b else (b, a)


class Chains:
    """The chains that the *same* judgements form, and the *different* judgements between them.

    A chain's number means nothing beyond the next edit. Mentions are named by id.
    """

    def __init__(self, facts: Facts) -> None:
        self._facts = facts
        self._numbers = count()
        self.of: dict[int, int] = {}
        self.members: dict[int, set[int]] = {}
        self.marks: dict[int, int] = {}  # how many each chain holds
        self.apart: dict[Pair, int] = {}  # *different* judgements between two chains
        self.conflicts: set[Pair] = set()
        self._paths: dict[Pair, list[int]] = {}
        self._touched: set[int] = set()
        self._columns = np.zeros((4, 0), np.int32)
        for id in facts.mentions:
            if id not in self.of:
                self._new_chain(set(self._reach(id)) if facts.same[id] else {id})
        for a, others in facts.different.items():
            for b in others:
                if a < b:
                    self._count_different(a, b, 1)
        self._placed, self._stale = set(facts.mentions), set(facts.mentions)  # in `_columns`

    def chain(self, id: int) -> set[int]:
        return self.members[self.of[id]]

    def settled(self, id: int) -> bool:
        return self.marks[self.of[id]] > 0 or id in self._facts.flags["non_referring"]

    def verdict(self, a: int, b: int) -> bool | None:
        """Same, different or open (None), whether judged or deduced. A conflict counts as same."""
        one, other = self.of[a], self.of[b]
        if one == other:
            return True
        non_referring = self._facts.flags["non_referring"]
        both_settled = self.marks[one] and self.marks[other]
        if (
            both_settled
            or a in non_referring
            or b in non_referring
            or ordered(one, other) in self.apart
        ):
            return False
        return None

    def path(self, a: int, b: int) -> list[int]:
        """The mentions on a shortest path of *same* judgements, ends included."""
        towards_b: dict[int, int] = {b: b}
        queue = [b]
        for id in queue:
            if a in towards_b:
                break
            for other in self._facts.same[id]:
                if other not in towards_b:
                    towards_b[other] = id
                    queue.append(other)
        path = [a]
        while path[-1] != b:
            path.append(towards_b[path[-1]])
        return path

    def conflict_links(self) -> Iterator[Pair]:
        """Every conflict, and the *same* judgements on a shortest path between its ends."""
        for pair in self.conflicts:
            if pair not in self._paths:
                self._paths[pair] = self.path(*pair)
            yield pair
            yield from pairwise(self._paths[pair])

    def take_touched(self) -> set[int]:
        """Each link whose verdict changed since the last call has an end among these ids."""
        touched, self._touched = self._touched, set()
        return set(filter(self.of.__contains__, touched))

    def columns(self) -> NDArray[np.int32]:
        """Start, end, chain and standing, by id. The chain of an id that is not in use is -1.

        The standing is 1 in a chain with a mark and 0 in one without, but `NON_REFERRING` for such
        a mention, `LINK_SEEN` where a link has been seen in a chain without a mark, and -1 where a
        machine's link has not been seen in a chain with one.
        """
        if (missing := self._facts.next_id - self._columns.shape[1]) > 0:
            self._columns = np.pad(self._columns, ((0, 0), (0, missing)), constant_values=-1)
        starts, ends, chains, standings = self._columns
        if placed := [self._facts.mentions[id] for id in self._placed if id in self.of]:
            ids = [mention.id for mention in placed]
            starts[ids] = [mention.spans[0][0] for mention in placed]
            ends[ids] = [mention.spans[-1][1] for mention in placed]
        if self._stale:
            stale = np.fromiter(self._stale, np.intp)
            numbers = list(map(self.of.get, self._stale, repeat(-1)))
            chains[stale] = numbers
            standings[stale] = np.fromiter(map(self.marks.get, numbers, repeat(0)), np.bool_)
            flags = self._facts.flags
            seen = list(self._stale & flags["seen"])
            standings[seen] = np.where(standings[seen], 1, LINK_SEEN)
            if machine := self._facts.machine_mentions:
                standings[[id for id in self._stale - flags["seen"] if id in machine]] *= -1
            standings[list(self._stale & flags["non_referring"])] = NON_REFERRING
        self._placed, self._stale = set(), set()
        return self._columns

    def apply(self, edit: Edit, stamp: Stamp) -> Edit:
        """Make an edit to the facts, follow it, and return the edit that takes it back."""
        reverse = self._facts.apply(edit, stamp)
        match edit, reverse:
            case Judge(), Judge() if edit.same is not reverse.same:
                if reverse.same is False:
                    self._count_different(edit.a, edit.b, -1)
                if edit.same is False:
                    self._count_different(edit.a, edit.b, 1)
                if reverse.same:
                    self._cut(edit.a, edit.b)
                if edit.same:
                    self._join(edit.a, edit.b)
            case Flag(name="mark"), Flag():
                self._count_marks(self.of[edit.id], edit.on - reverse.on)
            case Flag(), _:
                self._touch([edit.id])
            case Place(), _:
                if isinstance(reverse, Remove):
                    self._new_chain({edit.mention.id})
                self._placed.add(edit.mention.id)
                self._touch([edit.mention.id])
            case Remove(), _:
                chain = self.of.pop(edit.id)
                del self.members[chain], self.marks[chain]
                self._touch([edit.id])
        return reverse

    def _touch(self, ids: Collection[int]) -> None:
        self._touched.update(ids)
        self._stale.update(ids)

    def _reach(self, start: int) -> Iterator[int]:
        seen, queue = {start}, [start]
        for id in queue:
            yield id
            for other in self._facts.same[id]:
                if other not in seen:
                    seen.add(other)
                    queue.append(other)

    def _new_chain(self, ids: set[int]) -> int:
        chain = next(self._numbers)
        self.members[chain] = ids
        self.marks[chain] = len(ids & self._facts.flags["mark"])
        self.of.update(dict.fromkeys(ids, chain))
        return chain

    def _count_marks(self, chain: int, change: int) -> None:
        before = self.marks[chain]
        self.marks[chain] += change
        if bool(before) != bool(before + change):
            self._touch(self.members[chain])

    def _count_different(self, a: int, b: int, change: int) -> None:
        one, other = self.of[a], self.of[b]
        if one == other:
            (self.conflicts.add if change > 0 else self.conflicts.discard)(ordered(a, b))
            self._paths.pop(ordered(a, b), None)
            return
        key = ordered(one, other)
        before = self.apart.pop(key, 0)
        if before + change:
            self.apart[key] = before + change
        if not before or not before + change:
            smaller = min(self.members[one], self.members[other], key=len)
            self._touched.update(smaller)

    def _moving(self, ids: set[int]) -> list[Pair]:
        """Uncount the *different* judgements that leave a group; count them again once it moved."""
        different = self._facts.different
        leaving = [(a, b) for a in ids for b in different[a] if b not in ids]
        self._count_all(leaving, -1)
        self._touch(ids)
        return leaving

    def _count_all(self, pairs: Iterable[Pair], change: int) -> None:
        for a, b in pairs:
            self._count_different(a, b, change)

    def _join(self, a: int, b: int) -> None:
        small, large = self.of[a], self.of[b]
        if small == large:
            self._paths.clear()  # only a judgement on a cycle can change a shortest path
            return
        if len(self.members[small]) > len(self.members[large]):
            small, large = large, small
        leaving = self._moving(self.members[small])
        ids = self.members.pop(small)
        self._count_marks(large, self.marks.pop(small))
        self.members[large] |= ids
        self.of.update(dict.fromkeys(ids, large))
        self._count_all(leaving, 1)

    def _cut(self, a: int, b: int) -> None:
        ids = self._smaller_side(a, b)
        if ids is None:
            self._paths.clear()
            return
        old = self.of[a]
        leaving = self._moving(ids)
        self.members[old] -= ids
        self._count_marks(old, -self.marks[self._new_chain(ids)])
        self._count_all(leaving, 1)

    def _smaller_side(self, a: int, b: int) -> set[int] | None:
        """Search from both ends in step, until one side runs out or they meet."""
        same = self._facts.same
        if len(same[a]) > len(same[b]):
            a, b = b, a
        seen, other_seen = {a}, {b}
        stack, other_stack = [a], [b]
        while stack:
            for id in same[stack.pop()]:
                if id not in seen:
                    if id in other_seen:
                        return None
                    seen.add(id)
                    stack.append(id)
            if len(seen) > len(other_seen) and stack:
                seen, other_seen, stack, other_stack = other_seen, seen, other_stack, stack
        return seen
