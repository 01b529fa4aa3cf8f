"""What is stored about a document: mentions, judgements, marks and notes. Nothing is derived."""

from collections import Counter
from itertools import pairwise
from typing import get_args

from corefmap.core.annotation.edits import (
    Edit,
    Finish,
    Flag,
    FlagName,
    Judge,
    Note,
    NoteName,
    Place,
    Relate,
    Remove,
    Stamp,
)
from corefmap.core.annotation.snapshot import Relation, Snapshot
from corefmap.core.document import Mention, Span

Neighbours = dict[int, dict[int, Stamp]]
"""For each mention, the others that it shares a judgement with. Both directions are kept."""


class Facts:
    """All that is stored about a document's annotation. Everything else is derived from it."""

    def __init__(self) -> None:
        self.mentions: dict[int, Mention] = {}
        self.same: Neighbours = {}
        self.different: Neighbours = {}
        self.flags: dict[FlagName, set[int]] = {name: set() for name in get_args(FlagName)}
        self.notes: dict[NoteName, dict[int, str]] = {name: {} for name in get_args(NoteName)}
        self.relations: dict[Relation, None] = {}
        self.finished = False
        self.next_id = 0  # ids are never reused, even after an undo
        self.ever_marked: set[tuple[Span, ...]] = set()
        self._related: Counter[int] = Counter()

    @classmethod
    def imported(cls, snapshot: Snapshot, stamp: Stamp) -> "Facts":
        """Each entity becomes a path of judgements from one mention to the next."""
        facts = cls()
        for mention in snapshot.mentions:
            facts.place(mention)
        for entity in snapshot.entities:
            first = entity.mentions[0]
            for a, b in pairwise(entity.mentions):
                facts._judge(a, b, True, stamp)
            if entity.settled:
                facts.flags["mark"].add(first)
            if entity.name:
                facts.notes["name"][first] = entity.name
            if entity.type:
                facts.notes["type"][first] = entity.type
        for a, b in snapshot.different:
            facts._judge(a, b, False, stamp)
        facts.flags["non_referring"].update(snapshot.non_referring)
        facts.notes["unsure"].update(snapshot.unsure)
        for relation in dict.fromkeys(snapshot.relations):
            facts._relate(relation, True)
        return facts

    def judgement(self, a: int, b: int) -> tuple[bool, Stamp] | tuple[None, None]:
        if b in self.same[a]:
            return True, self.same[a][b]
        if b in self.different[a]:
            return False, self.different[a][b]
        return None, None

    def untouched(self, id: int) -> bool:
        """Whether the app proposed a mention and nobody has said anything about it."""
        return self.mentions[id].proposed and not self._in_use(id)

    def place(self, mention: Mention) -> None:
        if mention.id not in self.mentions:
            self.same[mention.id], self.different[mention.id] = {}, {}
            self.next_id = max(self.next_id, mention.id + 1)
        self.mentions[mention.id] = mention
        self.ever_marked.add(mention.spans)

    def apply(self, edit: Edit, stamp: Stamp) -> Edit:
        """Make an edit and return the one that takes it back. An unknown id is a `KeyError`."""
        match edit:
            case Judge():
                before = self.judgement(edit.a, edit.b)
                self._judge(edit.a, edit.b, edit.same, edit.stamp or stamp)
                return Judge(edit.a, edit.b, *before)
            case Flag():
                ids, id = self.flags[edit.name], self.mentions[edit.id].id
                was_on = id in ids
                (ids.add if edit.on else ids.discard)(id)
                return Flag(id, edit.name, was_on)
            case Place():
                old = self.mentions.get(edit.mention.id)
                self.place(edit.mention)
                return Remove(edit.mention.id) if old is None else Place(old)
            case Remove():
                if self._in_use(edit.id):
                    raise KeyError(edit.id)
                del self.same[edit.id], self.different[edit.id]
                return Place(self.mentions.pop(edit.id))
            case Note():
                notes, id = self.notes[edit.name], self.mentions[edit.id].id
                old_value = notes.pop(id, None)
                if edit.value is not None:
                    notes[id] = edit.value
                return Note(id, edit.name, old_value)
            case Relate():
                was_on = edit.relation in self.relations
                if edit.on != was_on:
                    self._relate(edit.relation, edit.on)
                return Relate(edit.relation, was_on)
            case Finish():
                was_finished, self.finished = self.finished, edit.finished
                return Finish(was_finished)

    def _in_use(self, id: int) -> bool:
        tables = (*self.flags.values(), *self.notes.values())
        judged = bool(self.same[id] or self.different[id])
        return judged or self._related[id] > 0 or any(id in ids for ids in tables)

    def _relate(self, relation: Relation, on: bool) -> None:
        ends = [self.mentions[id].id for id in (relation.anaphor, relation.antecedent)]
        if on:
            self.relations[relation] = None
            self._related.update(ends)
        else:
            del self.relations[relation]
            self._related.subtract(ends)

    def _judge(self, a: int, b: int, same: bool | None, stamp: Stamp) -> None:
        for verdict, table in ((True, self.same), (False, self.different)):
            of_a, of_b = table[a], table[b]
            if same is verdict:
                of_a[b] = of_b[a] = stamp
            elif b in of_a:
                del of_a[b], of_b[a]
