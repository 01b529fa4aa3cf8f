"""The reading pass: for each mention in turn, pick its entity from a ranked list."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from cachetools import LRUCache

from corefmap.core.annotation import linking
from corefmap.core.annotation.edits import How
from corefmap.core.document import IntArray
from corefmap.core.document.messages import counted
from corefmap.core.session import entities
from corefmap.core.session.session import Session, Suggestions

CHOICES = 9
AS_ANNOTATED = "as annotated"  # the reason for the entity that a mention already has
DOUBTFUL = 0.6  # a provisional entity under this confidence is marked
_AHEAD = 16  # mentions that one key may accept: as many as a small screen can explain
_LINKS_AHEAD = 8
_REMEMBERED = 512


@dataclass(frozen=True)
class Choice:
    """One line of the list of entities."""

    row: int | None  # in the entity, the nearest earlier one if any; None for a new entity
    confidence: float | None = None
    reason: str = ""

    @property
    def doubtful(self) -> bool:
        return self.confidence is not None and self.confidence < DOUBTFUL


class ReadingPass:
    """Ranks the entities for each mention, and takes the one that is chosen."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._suggestions: Suggestions | None = None
        self._ranked: LRUCache[tuple[int, int, frozenset[int]], list[Choice]] = LRUCache(
            _REMEMBERED
        )

    def next_unsettled(self, after: int = -1) -> int | None:
        """The first one after a row. In a text that is all analysed, the search wraps around."""
        unsettled = np.flatnonzero(~self._session.annotation.rows.settled)
        index = int(unsettled.searchsorted(after, "right"))
        if index < len(unsettled):
            return int(unsettled[index])
        return int(unsettled[0]) if len(unsettled) and not self.more_to_come else None

    @property
    def more_to_come(self) -> bool:
        session = self._session
        return (
            session.proposes
            and not session.document.fully_analysed
            and not session.suggestions_failed
        )

    @property
    def by_recency(self) -> bool:
        return self._session.options.blind or self._session.suggestions_failed

    def ready(self, row: int) -> bool:
        """Whether the suggestions at hand hold for a mention and the rest of its sentence."""
        session = self._session
        suggestions, order = session.suggestions, session.annotation.order
        if self.by_recency:
            return True
        if not (suggestions and session.suggestions_usable):
            return False
        if suggestions.document.analysed < order.ends[row]:
            return False
        count = len(suggestions.order)
        return suggestions.order is order or (
            row < count and suggestions.order.mentions == order.mentions[:count]
        )

    def choices(self, row: int) -> list[Choice]:
        """At most nine, with "new entity" among them and the mention's own entity first."""
        rows = self._session.annotation.rows
        ranked = self._rank(row, rows.chain)
        members = rows.members(row)
        earlier = members[members < row]
        if len(earlier) or (rows.settled[row] and rows.chain[row] >= 0):
            chain = rows.chain[row] if len(earlier) else None
            own = next((c for c in ranked if self._chain_of(c) == chain), Choice(None))
            ranked = [choice for choice in ranked if choice is not own]
            nearest = int(earlier[-1]) if len(earlier) else None
            ranked.insert(0, Choice(nearest, own.confidence, AS_ANNOTATED))
        new = next(index for index, choice in enumerate(ranked) if choice.row is None)
        return ranked[:CHOICES] if new < CHOICES else [*ranked[: CHOICES - 1], ranked[new]]

    def take(self, row: int, choice: Choice, how: How = "typed") -> None:
        session = self._session
        if choice.row is None:
            what = f"{session.quoted(row)} is a new entity"
        else:
            what = f"{session.quoted(row)} is {entities.quoted(session, choice.row)}"
        with session.act(what, row, how):
            self._apply(row, choice)

    def take_ranked(self, row: int, index: int) -> bool:
        """Take a choice by its place in the list; False if the list is shorter."""
        choices = self.choices(row)
        if index < len(choices):
            suggested = index == 0 and not self.by_recency
            self.take(row, choices[index], "suggestion" if suggested else "typed")
        return index < len(choices)

    def provisional(self, row: int) -> dict[int, Choice]:
        """The first choice for each unsettled mention from a row to the end of its sentence.

        Each assumes that those before it are accepted.
        """
        return {} if self.by_recency else dict(self._ahead(row, self._chains()))

    def look_ahead(self, row: int) -> set[int]:
        """Rank in advance what a step to either side, or accepting the sentence, will show.

        Returns the rows that those mentions are likeliest to be linked to.
        """
        if self.by_recency or not self._session.suggestions_current or not self.ready(row):
            return set()
        accepted = self._chains()
        plan = dict(self._ahead(row, accepted))
        following = self.next_unsettled(max(plan, default=row))
        if following is not None and self.ready(following):
            plan |= self._ahead(following, accepted)
        firsts = list(plan.values())
        for near in (row + 1, row - 1):
            if 0 <= near < len(self._session) and self.ready(near):
                firsts += self.choices(near)[:1]
                self.provisional(near)
        return {choice.row for choice in firsts if choice.row is not None}

    def accept_sentence(self, row: int) -> int:
        """Take the provisional entities in one action. Returns the last row that was taken."""
        plan = self.provisional(row)
        what = f"accept {counted(len(plan), 'mention')} from {self._session.quoted(row)}"
        with self._session.act(what, row, "suggestion"):
            for each, choice in plan.items():
                self._apply(each, choice)
        return max(plan, default=row)

    def _apply(self, row: int, choice: Choice) -> None:
        session = self._session
        if choice.row is None:
            linking.new_entity(session.annotation, session.id(row))
        else:
            linking.pick(session.annotation, session.id(row), session.id(choice.row))

    def _chain_of(self, choice: Choice) -> int | None:
        return None if choice.row is None else int(self._session.annotation.rows.chain[choice.row])

    def _chains(self) -> IntArray:
        return self._session.annotation.rows.chain.copy()

    def _ahead(self, row: int, chains: IntArray) -> Iterator[tuple[int, Choice]]:
        """Enters each provisional entity in `chains`."""
        annotation, tokens = self._session.annotation, self._session.document.tokens
        order, rows = annotation.order, annotation.rows
        token = min(tokens.covering(order.mentions[row].spans[0]).start, len(tokens) - 1)
        end = order.starting_from(tokens.span(tokens.sentence_around(token))[1])
        links = 0
        decided: set[int] = set()  # fragments, which follow their first mention
        for each in (row + np.flatnonzero(~rows.settled[row:end])[:_AHEAD]).tolist():
            fragment = int(rows.chain[each])
            if fragment in decided:
                continue
            if links == _LINKS_AHEAD:
                return
            decided.add(fragment)
            choice = self.choices(each)[0] if fragment < each else self._rank(each, chains)[0]
            if choice.row is not None:
                links += 1
                chains[rows.members(each) if rows.size[each] > 1 else each] = chains[choice.row]
            yield each, choice

    def _rank(self, row: int, chains: IntArray) -> list[Choice]:
        session = self._session
        barred = self._barred(row, chains)
        if self.by_recency:
            recent = entities.nearest(chains[:row], CHOICES + len(barred))
            return [*(Choice(r) for r in recent if chains[r] not in barred), Choice(None)]
        assert session.suggestions, "see `ready`"
        if self._suggestions is not session.suggestions:
            self._suggestions, self._ranked = session.suggestions, LRUCache(_REMEMBERED)
        key = row, hash(chains[:row].tobytes()), barred
        if key not in self._ranked:
            known = chains[: len(session.suggestions.order)]
            ranked = session.suggestions.ranking.rank(row, known, barred)
            self._ranked[key] = [Choice(s.antecedent, s.confidence, s.reason) for s in ranked]
        return self._ranked[key]

    def _barred(self, row: int, chains: IntArray) -> frozenset[int]:
        """Chains that a judgement keeps from whatever a pick would move."""
        annotation, id = self._session.annotation, self._session.id(row)
        moving = [id] if annotation.chains.settled(id) else annotation.chains.chain(id)
        others = [other for each in moving for other in annotation.facts.different[each]]
        return (
            frozenset(chains[annotation.order.row_of[others]].tolist()) if others else frozenset()
        )
