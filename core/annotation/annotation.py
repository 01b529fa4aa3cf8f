"""One document's annotation, changed only in actions that can be undone."""

import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

from msgspec.structs import replace

from corefmap.core.annotation.chains import Chains
from corefmap.core.annotation.edits import (
    Action,
    Edit,
    Event,
    How,
    NoteName,
    Place,
    Proposals,
    Redo,
    Remove,
    Stamp,
    Undo,
)
from corefmap.core.annotation.facts import Facts
from corefmap.core.annotation.history import History, UndoStep, take_back
from corefmap.core.annotation.rows import ChainRows, MentionOrder
from corefmap.core.annotation.snapshot import Entity, Snapshot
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
        self._step: UndoStep | None = None
        self._order: MentionOrder | None = None
        self._rows: ChainRows | None = None

    @classmethod
    def imported(cls, snapshot: Snapshot) -> "Annotation":
        return cls(Facts.imported(snapshot, stamp_now("", "import")))

    @property
    def order(self) -> MentionOrder:
        if self._order is None:
            self._order = MentionOrder.of(self.facts.mentions, self.chains.columns())
        return self._order

    @property
    def rows(self) -> ChainRows:
        if self._rows is None:
            self._rows = ChainRows.of(self.order, self.chains.columns())
        return self._rows

    def in_text_order(self, ids: Iterable[int]) -> list[int]:
        return sorted(ids, key=lambda id: self.facts.mentions[id].order)

    def entity_note(self, id: int, name: NoteName) -> str:
        """A chain's name or type. After a merge, that of the earlier part holds."""
        notes = self.facts.notes[name]
        chain = self.chains.chain(id)
        few, many = (notes, chain) if len(notes) < len(chain) else (chain, notes)
        carriers = self.in_text_order(other for other in few if other in many)
        return notes[carriers[0]] if carriers else ""

    @contextmanager
    def action(self, what: str, how: How = "typed", mention: int | None = None) -> Iterator[None]:
        """Group the edits made inside into one undo step. An error takes them all back."""
        with self._collecting(what, how, mention) as step:
            yield
            if step.reverse:
                self.record(step.action)
                self.history.add(step)

    @contextmanager
    def trial(self) -> Iterator[None]:
        """Make edits only to see what they would do."""
        with self._collecting("", "typed", None) as step:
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
        entities = [
            Entity(
                tuple(ids),
                chains.settled(ids[0]),
                self.entity_note(ids[0], "name"),
                self.entity_note(ids[0], "type"),
            )
            for ids in grouped.values()
        ]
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
        )

    @contextmanager
    def _collecting(self, what: str, how: How, mention: int | None) -> Iterator[UndoStep]:
        assert self._step is None, "actions do not nest"
        stamp = stamp_now(self.annotator, how)
        self._step = step = UndoStep(
            Action(self.history.last_number + 1, what, stamp, [], mention), []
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
            self._order = None
        return self.chains.apply(edit, stamp)
