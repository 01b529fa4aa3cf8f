"""The changes that can be made to all hits of a search, and what each would do."""

import os
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from enum import IntEnum

from corefmap.core.annotation import attributes, linking, marking
from corefmap.core.annotation.attributes import Attribute
from corefmap.core.cast.cast_file import Member
from corefmap.core.cast.document_cast import DocumentCast
from corefmap.core.document import Span
from corefmap.core.document.messages import counted, quote
from corefmap.core.errors import CorefmapError
from corefmap.core.formats.journal.fingerprint import signature
from corefmap.core.project.folder.folder import Folder, FolderEntry
from corefmap.core.project.folder.folder_actions import CHANGED, FolderAction, change_document
from corefmap.core.project.search.concordance import DocumentHits, Hit, ShownVersion
from corefmap.core.project.search.searchable import NO_ROW, MentionColumn
from corefmap.core.session import Session


class HitOutcome(IntEnum):
    """What a change does to one hit."""

    CHANGED = 0
    MARKED = 1  # its words become a mention first
    IN_CAST = 2  # its member changes, and so in all documents
    LEFT_OUT = 3
    ALREADY = 4
    UNFIT = 5  # it is no mention, or not one that the change applies to
    NOT_OWN = 6  # it is in another person's work

    @property
    def changes(self) -> bool:
        return self < HitOutcome.LEFT_OUT


class HitChange:
    """Something that is done to many hits."""

    of_entities = False  # it changes a hit's whole entity, so each entity counts once

    def described(self, hits: str) -> str:
        raise NotImplementedError

    def outcome(self, shown: ShownVersion, row: int) -> HitOutcome:
        raise NotImplementedError

    def apply(self, session: Session, ids: Sequence[int]) -> None:
        """Inside an action, with the mentions of one document in text order."""
        raise NotImplementedError


def _unless(already: bool) -> HitOutcome:
    return HitOutcome.ALREADY if already else HitOutcome.CHANGED


def _has_entity(shown: ShownVersion, row: int) -> bool:
    return row != NO_ROW and shown.chains[row] != NO_ROW


class MentionDeletion(HitChange):
    """The hits are mentions no longer."""

    def described(self, hits: str) -> str:
        return f"delete {hits}"

    def outcome(self, shown: ShownVersion, row: int) -> HitOutcome:
        return HitOutcome.UNFIT if row == NO_ROW else HitOutcome.CHANGED

    def apply(self, session: Session, ids: Sequence[int]) -> None:
        for id in reversed(ids):
            marking.delete(session.annotation, id)


@dataclass
class Retyping(HitChange):
    """The hits' entities get a type."""

    type: str
    of_entities = True

    def described(self, hits: str) -> str:
        return f"make {hits} {quote(self.type)}" if self.type else f"clear the type of {hits}"

    def outcome(self, shown: ShownVersion, row: int) -> HitOutcome:
        if not _has_entity(shown, row):
            return HitOutcome.UNFIT
        entity = shown.entity(row)
        if entity.type != self.type and shown.cast and shown.cast.member(entity.cast):
            return HitOutcome.IN_CAST
        return _unless(entity.type == self.type)

    def apply(self, session: Session, ids: Sequence[int]) -> None:
        for id in ids:
            linking.set_entity_note(session.annotation, id, "type", self.type)


@dataclass
class AttributeSetting(HitChange):
    """The hits, or their entities, get a value of an attribute."""

    attribute: Attribute
    value: str

    def __post_init__(self) -> None:
        self.of_entities = self.attribute.on == "entity"

    def described(self, hits: str) -> str:
        name = self.attribute.name
        return (
            f"set {name} to {quote(self.value)} on {hits}"
            if self.value
            else f"clear {name} on {hits}"
        )

    def outcome(self, shown: ShownVersion, row: int) -> HitOutcome:
        fits = _has_entity(shown, row) if self.of_entities else row != NO_ROW
        if not fits or (self.value and not self.attribute.applies_to(shown.entity(row).type)):
            return HitOutcome.UNFIT
        return _unless(shown.attributes(row).get(self.attribute.name, "") == self.value)

    def apply(self, session: Session, ids: Sequence[int]) -> None:
        for id in ids:
            attributes.set_value(session.annotation, id, self.attribute, self.value)


@dataclass
class Relinking(HitChange):
    """The hits, or their whole entities, are one member. With none, one entity in each document."""

    member: Member | None
    of_entities: bool = False

    def described(self, hits: str) -> str:
        if self.member is None:
            return f"link {hits} within their documents"
        return f"give {hits} to {quote(self.member.name)}"

    def outcome(self, shown: ShownVersion, row: int) -> HitOutcome:
        if self.of_entities and not _has_entity(shown, row):
            return HitOutcome.UNFIT
        if row == NO_ROW:
            return HitOutcome.MARKED
        entity = shown.entity(row)
        return _unless(bool(self.member and entity.settled and entity.cast == self.member.id))

    def apply(self, session: Session, ids: Sequence[int]) -> None:
        cast, annotation = DocumentCast.of(session), session.annotation
        if cast and self.member and self.of_entities:
            for id in ids:
                cast.join(id, self.member)
        elif cast and self.member:
            cast.give(ids[0], self.member)
            linking.pick_all(annotation, ids)
        elif self.of_entities:
            for id in ids[1:]:
                linking.judge(annotation, ids[0], id, True)
            linking.settle(annotation, ids[0])
        else:
            linking.pick_all(annotation, ids)


class CastEntry(HitChange):
    """The hits' entities enter the cast. Those that have the same name are one member."""

    of_entities = True

    def described(self, hits: str) -> str:
        return f"enter {hits} in the cast, by name"

    def outcome(self, shown: ShownVersion, row: int) -> HitOutcome:
        entity = shown.entity(row)
        return _unless(bool(entity.cast)) if entity.name and entity.settled else HitOutcome.UNFIT

    def apply(self, session: Session, ids: Sequence[int]) -> None:
        cast = DocumentCast.of(session)
        assert cast, "only a project offers this"
        # A name that two entities of a document have goes to the larger one.
        for id in sorted(ids, key=lambda id: -len(session.annotation.chains.chain(id))):
            cast.enter_by_name(id)


@dataclass(eq=False)
class DocumentChange:
    """One document's part of a change, without the document."""

    shown: ShownVersion
    hits: list[Hit] = field(default_factory=list)
    outcomes: list[HitOutcome] = field(default_factory=list)
    already: int = 0  # hits that need no change; they would hide the others in a list

    def having(self, *outcomes: HitOutcome) -> list[Hit]:
        return [hit for hit, each in zip(self.hits, self.outcomes, strict=True) if each in outcomes]


class ChangePlan:
    """What a change would do, found from the index alone. Any hit can be left out."""

    def __init__(self, change: HitChange) -> None:
        self.change = change
        self.documents: list[DocumentChange] = []
        self.counts = Counter[HitOutcome]()
        self._members: set[str] = set()  # that are listed already

    def part_for(self, found: DocumentHits) -> DocumentChange:
        """To be asked for each document in turn, and then given to `add`."""
        shown, change, part, chains = found.shown, self.change, DocumentChange(found.shown), set()
        for hit in found.hits:
            outcome = change.outcome(shown, hit.row)
            if change.of_entities and _has_entity(shown, hit.row):
                if shown.chains[hit.row] in chains:
                    continue
                chains.add(shown.chains[hit.row])
            if outcome == HitOutcome.ALREADY:
                part.already += 1
                continue
            if outcome == HitOutcome.IN_CAST:
                if shown.entity(hit.row).cast in self._members:
                    continue
                self._members.add(shown.entity(hit.row).cast)
            elif outcome.changes and not shown.own:
                outcome = HitOutcome.NOT_OWN
            part.hits.append(hit)
            part.outcomes.append(outcome)
        return part

    def add(self, part: DocumentChange) -> None:
        self.documents.append(part)
        self.counts.update(part.outcomes)
        self.counts[HitOutcome.ALREADY] += part.already

    def toggle(self, part: DocumentChange, place: int) -> None:
        """Leave a hit out, or take it in again."""
        old = new = part.outcomes[place]
        if old == HitOutcome.LEFT_OUT:
            new = self.change.outcome(part.shown, part.hits[place].row)
        elif old.changes:
            new = HitOutcome.LEFT_OUT
        part.outcomes[place] = new
        self.counts[old] -= 1
        self.counts[new] += 1

    @property
    def size(self) -> int:
        """How many hits it changes."""
        return sum(count for outcome, count in self.counts.items() if outcome.changes)

    @property
    def description(self) -> str:
        hits = counted(self.size, "entity" if self.change.of_entities else "mention")
        return self.change.described(hits)

    def members(self) -> list[str]:
        """The ids of those that it changes in the cast."""
        return [
            part.shown.entity(hit.row).cast
            for part in self.documents
            for hit in part.having(HitOutcome.IN_CAST)
        ]

    def begun(self) -> int:
        """In how many documents it would be the person's first work."""
        return sum(not each.shown.version.label for each in self.in_journals())

    def in_journals(self) -> list[DocumentChange]:
        written = HitOutcome.CHANGED, HitOutcome.MARKED
        return [part for part in self.documents if any(each in part.outcomes for each in written)]


def chains_to_merge(
    versions: Iterable[ShownVersion], id: str, into: Member
) -> list[DocumentChange]:
    """A member's chains in those of one's own documents that have the other member too."""
    parts = []
    for shown in versions:
        if shown.own and {id, into.id} <= {each.cast for each in shown.entities}:
            rows = (row for row, chain in enumerate(shown.chains) if chain == row)
            hits = [Hit(*shown.version.span(r), r) for r in rows if shown.entity(r).cast == id]
            parts.append(DocumentChange(shown, hits, [HitOutcome.CHANGED] * len(hits)))
    return parts


def apply_change(
    folder: Folder,
    entry: FolderEntry,
    change: HitChange,
    part: DocumentChange,
    action: FolderAction,
) -> None:
    """Only to the very version that was searched."""
    version, hits = part.shown.version, part.having(HitOutcome.CHANGED, HitOutcome.MARKED)
    ids = version.column(MentionColumn.ID)
    if signature(folder.root / os.fsdecode(version.file)) != version.signature:
        raise CorefmapError(*CHANGED)

    def make(session: Session) -> None:
        # Somebody may have begun a journal since the source was searched.
        begun = not version.label and session.annotation.history.done
        if begun or session.document.text != part.shown.text.text:
            raise CorefmapError(*CHANGED)
        with session.act(action.what, how="sweep", batch=action.batch) as annotation:
            words: list[tuple[Span, ...]] = [((h.start, h.end),) for h in hits if h.row == NO_ROW]
            known = dict.fromkeys(ids[hit.row] for hit in hits if hit.row != NO_ROW)
            if not known.keys() <= annotation.facts.mentions.keys():
                raise CorefmapError(*CHANGED)
            marked = marking.add_all(annotation, words)
            change.apply(session, annotation.in_text_order({*known, *marked}))

    change_document(folder, entry, make)
