"""The cast as one open document has it: which chain is which member, kept in step both ways."""

import os
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache, partial

from corefmap.core.annotation import linking
from corefmap.core.annotation.annotation import stamp_now
from corefmap.core.annotation.attributes import Attribute, value_of
from corefmap.core.annotation.edits import Action, Event, Flag, Judge, Note, Place, Redo, Undo
from corefmap.core.cast.cast import Cast, batch_id, member_id
from corefmap.core.cast.cast_file import (
    Amendment,
    Appearance,
    Appearances,
    CastAction,
    CastLine,
    Member,
    Reversal,
)
from corefmap.core.document.messages import quote
from corefmap.core.errors import CorefmapError
from corefmap.core.language.names import SAME_NAME, first_name_in, likeness, name_in, words_of
from corefmap.core.session.letters import COLOURS, Letter, free_letter
from corefmap.core.session.session import Session

_OTHERS, _LONGEST_OTHER = 8, 40  # wordings of a member that are recorded, and their code points
_UNSEEN = 0.1  # documents that count against a member's usual value


class DocumentCast:
    """Listens to a session. A settled chain with a name enters the cast in the same undo step.

    The journal holds a member's id, name and type, so all that the cast's file lacks is written
    again from there.
    """

    def __init__(
        self, cast: Cast, session: Session, key: str, like: os.stat_result, adds: bool = True
    ) -> None:
        """`key` names the document in the project, and `like` describes its source.

        Unless it `adds`, nobody enters by name, and the cast does not learn who appears here.
        """
        self.cast, self.key, self._like, self._adds = cast, key, like, adds
        self._session, self._annotation = session, session.annotation
        self._notice = ""
        self.chains: dict[str, int] = {}  # a mention of each member's chain, by the member's id
        self.version = 0  # grows whenever `chains` changes
        self._stored: dict[str, int] = {}  # the same by the ids that the journal holds
        self._amendments: list[Amendment] = []
        self._nameless: set[str] = set()  # ids from a file, which are no members
        self._closed = False
        self.usage = lru_cache(4096)(partial(cast.usage, without=key))  # in the other documents
        self._find_members()
        self._record(counts=True)
        session.listeners.append(self)

    @classmethod
    def of(cls, session: Session) -> "DocumentCast | None":
        return next((each for each in session.listeners if isinstance(each, cls)), None)

    def letters(self) -> dict[int, Letter]:
        members = ((self.cast.members.get(id), mention) for id, mention in self.chains.items())
        return {mention: Letter(each.letter, each.colour) for each, mention in members if each}

    def take_notice(self) -> str:
        """What the person should be told about the latest action, once."""
        notice, self._notice = self._notice, ""
        return notice

    def kept_apart(self) -> list[str]:
        """A notice for each entity that somebody has merged with another one of this document."""
        merged = ((self.cast.member(self.cast.current_id(id)), id) for id in self.chains)
        return [
            f"the cast has merged {quote(self.name_of(self.chains[id]))} into {quote(into.name)}: "
            "& joins them here too"
            for into, id in merged
            if into and into.id != id
        ]

    def member_of(self, id: int) -> Member | None:
        """Of a mention's chain."""
        return self.cast.member(self._annotation.entity_note(id, "cast"))

    def usual_value(self, id: int, attribute: Attribute) -> tuple[str, float] | None:
        """What the person has said of a chain's member in other documents, with a confidence.

        A teammate's values are left out, or the two would agree for no reason.
        """
        if attribute.on != "entity" or not (member := self.member_of(id)):
            return None
        given = self.cast.values(member.id, attribute.name, self._annotation.annotator, self.key)
        allowed = (each for each in given.most_common() if attribute.allows(each[0]))
        return next(((value, count / (given.total() + _UNSEEN)) for value, count in allowed), None)

    def refresh(self) -> bool:
        """Take in what others have written. False if that changes no member."""
        before = self.cast.version
        self.cast.refresh()
        if self.cast.version != before:
            self.usage.cache_clear()
            self._find_members()
            self._annotation.version += 1
        return self.cast.version != before

    def give(self, id: int, member: Member) -> None:
        """Inside an action: a mention refers to a member, as when an entity is picked for it."""
        annotation = self._annotation
        if (chain := self._chain_of(member.id)) is not None:
            linking.pick(annotation, id, chain)
            return
        if linking.moves_alone(annotation, id):
            linking.detach(annotation, id)
        self.join(id, member)

    def join(self, id: int, member: Member) -> None:
        """Inside an action: the whole chain of a mention is a member, and is settled."""
        annotation = self._annotation
        chain = self._chain_of(member.id)
        linking.settle(annotation, id)
        if chain is not None and annotation.chains.of[chain] != annotation.chains.of[id]:
            linking.judge(annotation, chain, id, True)
        self._note(id, member)

    def enter(self, id: int, name: str) -> None:
        """Inside an action: the chain of a mention is a new member."""
        new, own = self._new_id(id, name), self._annotation.entity_note(id, "cast")
        while own and self.cast.has_entered(new):
            new = member_id(new)
        linking.settle(self._annotation, id)
        self._note(id, Member(new, name, self._annotation.entity_note(id, "type")))

    def enter_by_name(self, id: int) -> None:
        """Inside an action: a chain is the one absent member that has its name, or a new one."""
        name = self.name_of(id)
        absent = self._absent_namesakes(name)
        if len(absent) == 1:
            self._note(id, absent[0])
        else:
            self.enter(id, name)

    def name_of(self, id: int) -> str:
        """The name that a chain was given, or else the first one in its early mentions."""
        annotation, document = self._annotation, self._session.document
        rows = annotation.rows.members(annotation.order.row_of[id])
        chain = (annotation.order.mentions[row] for row in rows)
        return annotation.entity_note(id, "name") or first_name_in(document, chain)

    def namesakes(self, name: str) -> list[Member]:
        """The members that are called just so, in the cast or in another document."""
        blind, found = self._session.options.blind, []
        for member in self.cast.sharing_a_word(words_of(name)[-1:]):
            used = () if blind else self.usage(member.id).names
            if any(likeness(name, each) == SAME_NAME for each in (member.name, *used)):
                found.append(member)
        return found

    def complete(self, action: Action) -> None:
        self._notice, self._amendments = "", []
        annotation, edits = self._annotation, list(action.edits)
        if all(isinstance(each, Note) and each.name in ("name", "type") for each in edits):
            self._amend([each for each in edits if isinstance(each, Note)])
        touched: dict[int, list[int]] = {}
        for id in dict.fromkeys(_mentions_in(action)):
            if id in annotation.facts.mentions and annotation.chains.settled(id):
                touched.setdefault(annotation.chains.of[id], []).append(id)
        carriers: dict[int, set[str]] = {}
        for id, stored in annotation.facts.notes["cast"].items():
            carriers.setdefault(annotation.chains.of[id], set()).add(stored)
        for chain, ids in touched.items():
            if chain not in carriers and self._adds:
                self._enter_if_named(annotation.in_text_order(ids))
            elif len(carriers.get(chain, ())) > 1:
                self._keep_one(ids[0], carriers[chain])

    def follow(self, event: Event) -> None:
        if not isinstance(event, Action | Undo | Redo):
            return
        history, lines = self._annotation.history, list[CastLine]()
        if isinstance(event, Action):
            if self._amendments:
                batch = batch_id(max(self.cast.actions, default=""))
                about = event.what, event.stamp, self._amendments, self._origin(event)
                lines.append(CastAction(batch, *about))
        else:
            undone = isinstance(event, Undo)
            origin = self._origin(history.undone[-1] if undone else history.done[-1].action)
            actions = (each for each in self.cast.actions.values() if each.origin == origin)
            lines += [Reversal(each.batch, event.stamp, undone) for each in actions]
        self._amendments = []
        self._find_members()
        self._record(lines)

    def close(self) -> None:
        if not self._closed:
            self._record(counts=True)
        self._closed = True

    def _chain_of(self, member: str) -> int | None:
        """A mention of a member's chain. It holds in the middle of an action too."""
        annotation = self._annotation
        for id, stored in annotation.facts.notes["cast"].items():
            current = annotation.cast_notes.get(stored, {}).get("cast", stored)
            if current == member and annotation.entity_note(id, "cast") == member:
                return id
        return None

    def _absent_namesakes(self, name: str) -> list[Member]:
        return [each for each in self.namesakes(name) if self._chain_of(each.id) is None]

    def _note(self, id: int, member: Member) -> None:
        for note, value in (("cast", member.id), ("name", member.name), ("type", member.type)):
            if value:
                linking.set_entity_note(self._annotation, id, note, value)

    def _new_id(self, id: int, name: str) -> str:
        new = member_id(self.key, self._annotation.facts.mentions[id].end, words_of(name))
        held = set(self._annotation.facts.notes["cast"].values())
        while new in held or new in self.chains or self.cast.current_id(new) != new:
            new = member_id(new)
        return new

    def _amend(self, notes: Sequence[Note]) -> None:
        """To name or type a member's chain is to do so for the member."""
        for note in notes:
            member = self.member_of(note.id)
            value = next(
                (each.value for each in notes if each.name == note.name and each.value), ""
            )
            if member and (value or note.name == "type") and getattr(member, note.name) != value:
                change = Amendment(member.id, "name" if note.name == "name" else "type", value)
                self._amendments += [change] * (change not in self._amendments)

    def _enter_if_named(self, ids: Sequence[int]) -> None:
        annotation, document = self._annotation, self._session.document
        given = annotation.entity_note(ids[0], "name")
        names = ((id, given or name_in(document, annotation.facts.mentions[id])) for id in ids)
        id, name = next((each for each in names if each[1]), (ids[0], self.name_of(ids[0])))
        if not name or self.cast.refuses(name):
            return
        absent = self._absent_namesakes(name)
        # Whoever calls a lone name a new entity has had its namesakes among the choices.
        if len(absent) == 1 and (given or len(annotation.chains.chain(id)) > 1):
            self._note(id, absent[0])
            self._notice = f"this is the cast's {quote(absent[0].name)}"
            return
        self.enter(id, name)
        if absent and annotation.entity_note(id, "cast") not in (each.id for each in absent):
            self._notice = f"new in the cast, which has another {quote(name)}"

    def _keep_one(self, id: int, stored: Iterable[str]) -> None:
        """A chain that was two members is the one that more other documents know."""
        cast = self.cast
        members = filter(None, (cast.member(cast.current_id(each)) for each in sorted(stored)))
        own = self._annotation.entity_note(id, "cast")

        def merit(member: Member) -> tuple[int, bool]:
            return len(self.usage(member.id).documents), member.id == own

        if kept := max(members, key=merit, default=None):
            self._note(id, kept)

    def _origin(self, action: Action) -> str:
        return f"{self.key} {action.stamp.by} {action.stamp.at} {action.number}"

    def _find_members(self) -> None:
        annotation = self._annotation
        notes, self._stored = annotation.facts.notes["cast"], {}
        seen = set()
        for id in annotation.in_text_order(notes):
            if annotation.chains.of[id] not in seen:
                seen.add(annotation.chains.of[id])
                self._stored.setdefault(notes[id], id)
        ids = self.cast.current_ids(self._stored)
        shared = {current: self.cast.notes(current) for current in ids.values()}
        annotation.cast_notes = {id: shared[ids.get(id, id)] for id in {*shared, *ids} if id}
        chains = {ids[id]: mention for id, mention in self._stored.items() if ids[id]}
        self.version += chains != self.chains
        self.chains = chains

    def _record(self, lines: Sequence[CastLine] = (), counts: bool = False) -> None:
        """Write who has come or gone. Only with `counts`, how the others' mentions have changed."""
        session, cast, annotator = self._session, self.cast, self._annotation.annotator
        if session.locked or not (session.journal and session.journal.wanted):
            return
        now = stamp_now(annotator, "typed").at
        entering = self._entering(now)
        known = {each.id for each in entering}
        present = {i: m for i, m in self._stored.items() if i in known or cast.has_entered(i)}
        recorded = cast.documents.get(self.key, {}).get(annotator, {})
        changes: dict[str, Appearance | None] = dict.fromkeys(recorded.keys() - present.keys())
        for id, mention in present.items() if self._adds else ():
            due = counts or id not in recorded
            if due and (appearance := self._appearance(mention)) != recorded.get(id):
                changes[id] = appearance
        lines = [*entering, *lines, *[Appearances(self.key, changes, now)] * bool(changes)]
        if lines:
            try:
                cast.write(annotator, lines, self._like)
            except OSError as error:
                self._notice = f"the cast is not saved, but the document is: {error.strerror}"
            except CorefmapError as error:
                self._notice = f"the cast is not saved, but the document is: {error}"
            self._find_members()

    def _entering(self, now: str) -> list[Member]:
        """The members that only the journal has yet. Each keeps its letter if it can."""
        annotation, entering = self._annotation, list[Member]()
        new = [id for id in self._stored if not (self.cast.has_entered(id) or id in self._nameless)]
        if not new:
            return []
        own, taken = annotation.facts.letters, set(self.cast.by_letter)
        colours = Counter(dict.fromkeys(range(COLOURS), 0))
        colours.update(each.colour for each in self.letters().values())
        for id in new:
            mention = self._stored[id]
            if not (name := self.name_of(mention)):
                self._nameless.add(id)
                continue
            chain = annotation.chains.chain(mention)
            kept = [(text, c) for text, (m, c) in own.items() if m in chain and text not in taken]
            rarest = min(colours, key=lambda c: (colours[c], (c - len(taken)) % COLOURS))
            letter, colour = kept[-1] if kept else (free_letter(name, taken | own.keys()), rarest)
            taken.add(letter)
            colours[colour] += 1
            kind = annotation.entity_note(mention, "type")
            entering.append(Member(id, name, kind, letter, colour, now))
        return entering

    def _appearance(self, id: int) -> Appearance:
        annotation, document = self._annotation, self._session.document
        rows = annotation.rows.members(annotation.order.row_of[id]).tolist()
        mentions = [annotation.order.mentions[row] for row in rows]
        wordings = [document.text[each.start : each.end] for each in mentions]
        example = dict(zip(wordings, mentions, strict=True))
        names, others = Counter[str](), Counter[str]()
        for wording, count in Counter(wordings).items():
            if name := name_in(document, example[wording]):
                names[name] += count
            elif len(wording) <= _LONGEST_OTHER:
                others[" ".join(wording.lower().split())] += count
        declared = (a for a in self._session.options.project.attributes if a.on == "entity")
        values = {a.name: value for a in declared if (value := value_of(annotation, id, a))}
        return Appearance(len(rows), dict(names), dict(others.most_common(_OTHERS)), values)


def _mentions_in(action: Action) -> Iterable[int]:
    for edit in list(action.edits):
        if isinstance(edit, Judge):
            yield from (edit.a, edit.b) if edit.same else ()
        elif isinstance(edit, Place):
            yield edit.mention.id
        elif isinstance(edit, Flag):
            yield from [edit.id] * (edit.on and edit.name == "mark")
        elif isinstance(edit, Note) and edit.name == "name" and edit.value:
            yield edit.id
