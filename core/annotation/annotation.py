"""One document's annotation, changed only in actions that can be undone."""

import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager

from msgspec.structs import replace

from corefmap.core.annotation.chains import Chains
from corefmap.core.annotation.edits import (
    Action,
    Edit,
    Event,
    How,
    Letters,
    NoteName,
    Place,
    Proposals,
    Redo,
    Remove,
    Stamp,
    Undo,
    Withdrawal,
)
from corefmap.core.annotation.facts import Facts
from corefmap.core.annotation.history import History, UndoStep, take_back
from corefmap.core.annotation.rows import ChainRows, MentionOrder
from corefmap.core.annotation.snapshot import OF_MENTION, Entity, Snapshot
from corefmap.core.document import Document, Mention, Span


def stamp_now(by: str, how: How) -> Stamp:
    return Stamp(by, time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime()), how)


class Annotation:
    """The mentions and judgements of one document, with its chains and its undo history."""

    def __init__(self, facts: Facts | None = None, history: History | None = None) -> None:
        self.facts = facts or Facts()
        self.history = history or History()
        self.chains = Chains(self.facts)
        self.annotator = ""
        self.record: Callable[[Event], None] = lambda event: None  # told of each finished step
        self.version = 0  # grows with every edit
        # By a chain's own `cast` note: the notes that a project's cast gives in place of its own.
        self.cast_notes: Mapping[str, Mapping[NoteName, str]] = {}
        self._step: UndoStep | None = None
        self._order: MentionOrder | None = None
        self._changed: set[int] = set()  # ids of the mentions that `_order` does not hold rightly
        self._rows: ChainRows | None = None

    @classmethod
    def imported(cls, snapshot: Snapshot) -> "Annotation":
        return cls(Facts.imported(snapshot, stamp_now("", "import")))

    @property
    def order(self) -> MentionOrder:
        if self._order is None or self._changed:
            mentions, columns = self.facts.mentions, self.chains.columns()
            self._order = MentionOrder.of(mentions, columns, self._order, self._changed)
            self._changed = set()
        return self._order

    @property
    def rows(self) -> ChainRows:
        if self._rows is None:
            self._rows = ChainRows.of(self.order, self.chains.columns())
        return self._rows

    @property
    def open_action(self) -> Action:
        """The one that is being made, with its edits so far."""
        assert self._step is not None, "no action is open"
        return self._step.action

    def in_text_order(self, ids: Iterable[int]) -> list[int]:
        return sorted(ids, key=lambda id: self.facts.mentions[id].order)

    def entity_note(self, id: int, name: NoteName) -> str:
        """A chain's note, such as its name. After a merge, that of the earlier part holds."""
        shared = self.cast_notes.get(self._own_note(id, "cast"), {}) if self.cast_notes else {}
        return shared[name] if name in shared else self._own_note(id, name)

    def _own_note(self, id: int, name: NoteName) -> str:
        notes = self.facts.notes.get(name, {})
        chain = self.chains.chain(id)
        few, many = (notes, chain) if len(notes) < len(chain) else (chain, notes)
        carriers = self.in_text_order(other for other in few if other in many)
        return notes[carriers[0]] if carriers else ""

    def notes_by_chain(self, name: NoteName) -> dict[int, str]:
        """`entity_note` of all chains that have it, by chain number."""
        notes = self.own_notes_by_chain(name)
        for chain, id in self.own_notes_by_chain("cast").items() if self.cast_notes else ():
            notes[chain] = self.cast_notes.get(id, {}).get(name, notes.get(chain, ""))
        return {chain: value for chain, value in notes.items() if value}

    def own_notes_by_chain(self, name: NoteName) -> dict[int, str]:
        """As the journal has them, whatever the cast says now."""
        notes = self.facts.notes.get(name, {})
        return {self.chains.of[id]: notes[id] for id in reversed(self.in_text_order(notes))}

    @contextmanager
    def action(
        self, what: str, how: How = "typed", mention: int | None = None, batch: str = ""
    ) -> Iterator[None]:
        """Group the edits made inside into one undo step. An error takes them all back."""
        with self._collecting(what, how, mention, batch) as step:
            yield
            if step.reverse:
                self.record(step.action)
                self.history.add(step)

    @contextmanager
    def trial(self) -> Iterator[None]:
        """Make edits only to see what they would do."""
        with self._collecting("", "typed", None, "") as step:
            yield
        take_back(step, self._apply)

    def edit(self, edit: Edit) -> None:
        assert self._step is not None, "edits belong inside an action"
        self._step.reverse.append(self._apply(edit, self._step.action.stamp))
        self._step.action.edits.append(edit)

    def undo(self) -> Action | None:
        if not self.history.done:
            return None
        action = self.history.undo(self._apply)
        self.record(Undo(action.number, stamp_now(self.annotator, "typed")))
        return action

    def redo(self) -> Action | None:
        if not self.history.undone:
            return None
        action = self.history.redo(self._apply)
        self.record(Redo(action.number, stamp_now(self.annotator, "typed")))
        return action

    def propose(self, spans: Iterable[Span]) -> None:
        """Add the app's own mentions, but none where one ever stood: a deleted one stays away."""
        fresh = [span for span in dict.fromkeys(spans) if (span,) not in self.facts.ever_marked]
        if fresh:
            proposals, stamp = Proposals(self.facts.next_id, fresh), stamp_now("", "import")
            for mention in proposals.mentions():
                self._apply(Place(mention), stamp)
            self.record(proposals)

    def withdraw(self, ids: Iterable[int]) -> list[int]:
        """Take back those of these proposals that no action has ever named, and return them."""
        gone = [id for id in dict.fromkeys(ids) if self.facts.withdrawable(id)]
        if gone:
            stamp = stamp_now("", "import")
            for id in gone:
                self._apply(self.facts.withdrawal(id), stamp)
            self.record(Withdrawal(gone))
        return gone

    def give_letters(self, given: Iterable[tuple[str, int, int]]) -> None:
        """Each is a letter, a mention of its entity and a colour's number."""
        if (letters := Letters(list(given))).given:
            self.facts.give_letters(letters)
            self.record(letters)

    def snapshot(self, document: Document, machine_made: bool = False) -> Snapshot:
        """In it, a mention counts as `proposed` only while nobody has touched it."""
        facts, chains = self.facts, self.chains
        non_referring = facts.flags["non_referring"]
        mentions: list[Mention] = []
        grouped: dict[int, list[int]] = {}
        for mention in self.order.mentions:
            id = mention.id
            touched = mention.proposed and not facts.untouched(id)
            mentions.append(replace(mention, proposed=False) if touched else mention)
            if id not in non_referring:
                grouped.setdefault(chains.of[id], []).append(id)
        notes: dict[int, dict[NoteName, str]] = {}
        for name in facts.entity_notes():
            for chain, value in self.notes_by_chain(name).items():
                notes.setdefault(chain, {})[name] = value
        unsettled = set(self.rows.number[~self.rows.settled].tolist())
        entities = [
            Entity.with_notes(tuple(ids), chain not in unsettled, notes.get(chain, {}))
            for chain, ids in grouped.items()
        ]
        attributes: dict[int, dict[str, str]] = {}
        for name in sorted(name for name in facts.notes if name.startswith(OF_MENTION)):
            for id, value in facts.notes[name].items():
                attributes.setdefault(id, {})[name.removeprefix(OF_MENTION)] = value
        return Snapshot(
            document,
            mentions,
            entities,
            different=sorted(
                (a, b) for a, others in facts.different.items() for b in others if a < b
            ),
            non_referring=self.in_text_order(non_referring),
            relations=[
                r for r in facts.relations if chains.of[r.anaphor] != chains.of[r.antecedent]
            ],
            unsure=dict(facts.notes["unsure"]),
            machine_made=machine_made and not all(entity.settled for entity in entities),
            guidelines=facts.guidelines if facts.finished else "",
            attributes=attributes,
            voices={key: id for key, id in facts.voices.items() if id in facts.mentions},
            letters={k: v for k, v in facts.letters.items() if v[0] in facts.mentions},
            dismissed=frozenset(facts.dismissed),
        )

    @contextmanager
    def _collecting(
        self, what: str, how: How, mention: int | None, batch: str
    ) -> Iterator[UndoStep]:
        assert self._step is None, "actions do not nest"
        stamp = stamp_now(self.annotator, how)
        self._step = step = UndoStep(
            Action(self.history.last_number + 1, what, stamp, [], mention, batch), []
        )
        try:
            yield step
        except BaseException:
            take_back(step, self._apply)
            raise
        finally:
            self._step = None

    def _apply(self, edit: Edit, stamp: Stamp) -> Edit:
        self.version += 1
        self._rows = None
        if isinstance(edit, Place | Remove):
            self._changed.add(edit.mention.id if isinstance(edit, Place) else edit.id)
        return self.chains.apply(edit, stamp)
