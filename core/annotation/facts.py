"""What is stored about a document: mentions, judgements, marks and notes. Nothing is derived."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import pairwise
from typing import get_args

from corefmap.core.annotation.edits import (
    Dismiss,
    Edit,
    Finish,
    Flag,
    FlagName,
    Judge,
    Letters,
    Note,
    NoteName,
    Place,
    Relate,
    Remove,
    Stamp,
    Voice,
)
from corefmap.core.annotation.snapshot import (
    ENTITY_FIELDS,
    OF_ENTITY,
    OF_MENTION,
    Relation,
    Snapshot,
    SpeechRole,
)
from corefmap.core.document import Mention, Span

Neighbours = dict[int, dict[int, Stamp]]
"""For each mention, the others that it shares a judgement with. Both directions are kept."""

_FIXED_NOTES = ("unsure", *ENTITY_FIELDS)


class Facts:
    """All that is stored about a document's annotation. Everything else is derived from it."""

    def __init__(self) -> None:
        self.mentions: dict[int, Mention] = {}
        self.same: Neighbours = {}
        self.different: Neighbours = {}
        self.flags: dict[FlagName, set[int]] = {name: set() for name in get_args(FlagName)}
        # An attribute has a table only while some mention carries it.
        self.notes: dict[NoteName, dict[int, str]] = {name: {} for name in _FIXED_NOTES}
        self.relations: dict[Relation, None] = {}
        # These two may name mentions that have been deleted.
        self.voices: dict[tuple[int, SpeechRole], int] = {}  # by the offset of a quotation
        self.letters: dict[str, tuple[int, int]] = {}  # a mention's id and a colour's number
        # The mentions of a machine's unsettled entities, and whether each came alone.
        self.machine_mentions: dict[int, bool] = {}
        self.dismissed: set[tuple[str, Span]] = set()  # doubts, by their kind and their place
        self.finished = False
        self.guidelines = ""  # the digest of those under which it was finished
        self.next_id = 0  # ids are never reused, even after an undo
        self.ever_marked: set[tuple[Span, ...]] = set()
        self._related: Counter[int] = Counter()
        self._edited: set[int] = set()  # ids that an edit has named, even an undone one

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
            elif snapshot.machine_made:
                alone = len(entity.mentions) == 1
                facts.machine_mentions.update(dict.fromkeys(entity.mentions, alone))
            for name, value in entity.notes().items():
                facts._note(first, name, value)
        for a, b in snapshot.different:
            facts._judge(a, b, False, stamp)
        facts.flags["non_referring"].update(snapshot.non_referring)
        facts.notes["unsure"].update(snapshot.unsure)
        for relation in dict.fromkeys(snapshot.relations):
            facts._relate(relation, True)
        tables: dict[str, dict[int, str]] = defaultdict(dict)
        for id in facts.mentions.keys() & snapshot.attributes.keys():
            for name, value in snapshot.attributes[id].items():
                tables[name][id] = value
        facts.notes |= {OF_MENTION + name: table for name, table in tables.items()}
        for (offset, role), id in snapshot.voices.items():
            facts._voice(offset, role, id)
        facts.letters.update(snapshot.letters)
        return facts

    def entity_notes(self) -> list[NoteName]:
        """The names of the notes that belong to a whole chain."""
        return [*ENTITY_FIELDS, *(name for name in self.notes if name.startswith(OF_ENTITY))]

    def mention_notes(self) -> list[NoteName]:
        """The names of the notes that belong to one mention."""
        return ["unsure", *(name for name in self.notes if name.startswith(OF_MENTION))]

    def note(self, id: int, name: NoteName) -> str | None:
        """What this very mention carries."""
        return self.notes[name].get(id) if name in self.notes else None

    def judgement(self, a: int, b: int) -> tuple[bool, Stamp] | tuple[None, None]:
        if b in self.same[a]:
            return True, self.same[a][b]
        if b in self.different[a]:
            return False, self.different[a][b]
        return None, None

    def untouched(self, id: int) -> bool:
        """Whether the app proposed a mention and nobody has said anything about it."""
        return self.mentions[id].proposed and not self._in_use(id)

    def untouched_among(self, ids: Sequence[int]) -> list[int]:
        """Fast for many, since a proposal comes into use only by an edit."""
        proposed = [id for id in ids if self.mentions[id].proposed]
        return [id for id in proposed if id not in self._edited or not self._in_use(id)]

    def withdrawable(self, id: int) -> bool:
        """Whether a proposal can go without an action: no undo or redo will ever need it."""
        return id in self.mentions and id not in self._edited and self.untouched(id)

    def withdrawal(self, id: int) -> Remove:
        """The edit that ends a proposal. Unlike a deleted mention, it may be proposed again."""
        self.ever_marked.discard(self.mentions[id].spans)
        return Remove(id)

    def give_letters(self, letters: Letters) -> None:
        """The table stays in the order of the latest entries."""
        for letter, id, colour in letters.given:
            self.letters.pop(letter, None)
            self.letters[letter] = id, colour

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
                self._edited.update((edit.a, edit.b))
                return Judge(edit.a, edit.b, *before)
            case Flag():
                ids, id = self.flags[edit.name], self.mentions[edit.id].id
                was_on = id in ids
                (ids.add if edit.on else ids.discard)(id)
                self._edited.add(id)
                return Flag(id, edit.name, was_on)
            case Place():
                old = self.mentions.get(edit.mention.id)
                self.place(edit.mention)
                if old or not edit.mention.proposed:
                    self._edited.add(edit.mention.id)
                return Remove(edit.mention.id) if old is None else Place(old)
            case Remove():
                if self._in_use(edit.id):
                    raise KeyError(edit.id)
                del self.same[edit.id], self.different[edit.id]
                self._edited.add(edit.id)
                return Place(self.mentions.pop(edit.id))
            case Note():
                old_value = self.note(edit.id, edit.name)
                self._note(edit.id, edit.name, edit.value)
                return Note(edit.id, edit.name, old_value)
            case Relate():
                was_on = edit.relation in self.relations
                if edit.on != was_on:
                    self._relate(edit.relation, edit.on)
                return Relate(edit.relation, was_on)
            case Voice():
                old_id = self.voices.get((edit.offset, edit.role))
                self._voice(edit.offset, edit.role, edit.id)
                return Voice(edit.offset, edit.role, old_id)
            case Dismiss():
                was_on = (edit.kind, edit.span) in self.dismissed
                (self.dismissed.add if edit.on else self.dismissed.discard)((edit.kind, edit.span))
                return Dismiss(edit.kind, edit.span, was_on)
            case Finish():
                reverse = Finish(self.finished, self.guidelines)
                self.finished, self.guidelines = edit.finished, edit.guidelines
                return reverse

    def _in_use(self, id: int) -> bool:
        tables = (*self.flags.values(), *self.notes.values())
        judged = bool(self.same[id] or self.different[id])
        return judged or self._related[id] > 0 or any(id in ids for ids in tables)

    def _note(self, id: int, name: NoteName, value: str | None) -> None:
        fixed = name in _FIXED_NOTES
        if id not in self.mentions or not (fixed or name.startswith((OF_MENTION, OF_ENTITY))):
            raise KeyError(id, name)
        self._edited.add(id)
        notes = self.notes.setdefault(name, {})
        notes.pop(id, None)
        if value is not None:
            notes[id] = value
        if not notes and not fixed:
            del self.notes[name]

    def _voice(self, offset: int, role: SpeechRole, id: int | None) -> None:
        self.voices.pop((offset, role), None)
        if id is not None:
            self.voices[offset, role] = id
            self._edited.add(id)

    def _relate(self, relation: Relation, on: bool) -> None:
        ends = [self.mentions[id].id for id in (relation.anaphor, relation.antecedent)]
        self._edited.update(ends)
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
