"""The reading pass, from the nine choices and the provisional entities that the screen shows."""

from collections.abc import Hashable

from corefmap.core.annotation import linking
from corefmap.core.session import Session, entities
from corefmap.core.session.reading_pass import Choice, ReadingPass
from corefmap.core.simulation.effort import Effort
from corefmap.core.simulation.oracle import Oracle
from corefmap.core.simulation.repair import SpanRepair

_WORTH_ARROWS = 2  # rows down the filtered list; to an entity further down, type on


class SimulatedReader:
    """A perfect annotator in the reading pass."""

    def __init__(self, session: Session, oracle: Oracle, effort: Effort) -> None:
        self._session, self._oracle, self._effort = session, oracle, effort
        self._reading = ReadingPass(session)
        self._repair = SpanRepair(session, oracle, effort)
        self._known: dict[Hashable, int] = {}  # a settled mention's id for each entity met

    def read(self) -> None:
        session, rows = self._session, self._session.annotation.rows
        for row in rows.firsts.tolist():
            if rows.settled[row]:
                self._known[self._oracle.entity(session, row)] = session.id(row)
        while True:
            next_row = self._reading.next_unsettled()
            if self._repair.mend(next_row):
                continue
            if next_row is None:
                return
            session.current_suggestions()
            if not self._accept_sentence(next_row):
                self._decide(next_row)

    def _accept_sentence(self, row: int) -> bool:
        """Press Space if all that it would accept is right."""
        session, entity = self._session, self._oracle.entity
        plan = self._reading.provisional(row)
        if len(plan) < 2 or not self._repair.sound(list(plan)):
            return False
        met: dict[Hashable, int] = {}
        for each, choice in plan.items():
            own = entity(session, each)
            is_new = own not in self._known and own not in met
            if not self._fits(choice, own, is_new):
                return False
            met.setdefault(own, session.id(each))
        for choice in plan.values():
            self._effort.saw(0, choice.confidence)
        self._reading.accept(self._reading.guesses(row))
        self._effort.keys["Space"] += 1
        self._known |= met
        return True

    def _fits(self, choice: Choice, own: Hashable, is_new: bool) -> bool:
        if own is None or (choice.row is None) != is_new:
            return False
        return choice.row is None or self._oracle.entity(self._session, choice.row) == own

    def _decide(self, row: int) -> None:
        session, keys = self._session, self._effort.keys
        own, id = self._oracle.entity(session, row), session.id(row)
        if own is None:
            with session.act("non-referring", row) as annotation:
                linking.set_non_referring(annotation, id, True)
            keys["non-referring"] += 1
            return
        choices, is_new = self._reading.choices(row), own not in self._known
        place = next((n for n, c in enumerate(choices) if self._fits(c, own, is_new)), None)
        self._effort.saw(place, choices[0].confidence)
        if place is None:
            self._filter(row, int(session.annotation.order.row_of[self._known[own]]))
        else:
            self._reading.take_ranked(row, place)
            keys["Enter" if place == 0 else "n" if is_new else "digit"] += 1
        self._known.setdefault(own, id)

    def _filter(self, row: int, entity: int) -> None:
        """`e`, the entity's name until it nears the top of the list, arrows down to it, Enter."""
        session = self._session
        index, chain = entities.EntitySearch(session), session.annotation.rows.chain
        words = entities.title(session, entity).casefold().split()
        name = " ".join(sorted(words, key=len, reverse=True))
        for typed in range(len(name) + 1):
            listed = index.matching(name[:typed], row)
            place = chain[listed].tolist().index(chain[entity])
            if place <= _WORTH_ARROWS:
                break
        self._reading.take(row, Choice(listed[place]))
        self._effort.keys["filter"] += 1 + typed + place + 1
