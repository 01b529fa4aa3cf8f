"""An annotated document at one moment, as plain values: what files hold and scorers compare."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from msgspec import Struct, structs

from corefmap.core.document import Document, Mention, Span
from corefmap.core.errors import Problem

Pair = tuple[int, int]
"""Two mention ids."""
SpeechRole = Literal["speaker", "addressee"]

# The names of the notes that hold a project's own attributes begin with one of these.
OF_MENTION, OF_ENTITY = "mention.", "entity."
ENTITY_FIELDS = ("name", "type", "cast")


class Entity(Struct, frozen=True, omit_defaults=True, gc=False):
    """The mentions that refer to one thing, with its name and type."""

    mentions: tuple[int, ...]  # ids in text order; at least one
    settled: bool = True  # False in a machine-made file
    name: str = ""
    type: str = ""
    cast: str = ""  # the id of the project's entity that it belongs to
    attributes: tuple[tuple[str, str], ...] = ()  # names and values, sorted by name

    @classmethod
    def with_notes(
        cls, mentions: tuple[int, ...], settled: bool, notes: Mapping[str, str]
    ) -> "Entity":
        """The reverse of `notes`."""
        if not notes:
            return cls(mentions, settled)
        name, type, cast = (notes.get(field, "") for field in ENTITY_FIELDS)
        own = sorted(note for note in notes if note.startswith(OF_ENTITY))
        attributes = tuple((note.removeprefix(OF_ENTITY), notes[note]) for note in own)
        return cls(mentions, settled, name, type, cast, attributes)

    def notes(self) -> dict[str, str]:
        """All that is said about it, by the names of the notes that store it."""
        notes = {field: value for field in ENTITY_FIELDS if (value := getattr(self, field))}
        return notes | {OF_ENTITY + name: value for name, value in self.attributes}


class Relation(Struct, frozen=True, omit_defaults=True, gc=False):
    """Ties the entities of two mentions without merging them.

    "They" has one `split` relation to each of Ada and Bo; "the mast" a `bridge` to "a boat".
    """

    kind: Literal["split", "bridge"]
    anaphor: int
    antecedent: int
    label: str = ""


@dataclass(frozen=True)
class Snapshot:
    """A document with its annotation at one moment.

    Each mention is in exactly one entity, or else non-referring.

    Only a faulty source gives two mentions the same spans.
    """

    document: Document
    mentions: Sequence[Mention] = ()  # in text order
    entities: Sequence[Entity] = ()  # in the order of their first mentions
    different: Sequence[Pair] = ()  # judgements; one inside an entity is a conflict
    non_referring: Sequence[int] = ()
    relations: Sequence[Relation] = ()
    unsure: Mapping[int, str] = field(default_factory=dict)  # mention id to note
    machine_made: bool = False
    lines: Mapping[int, int] = field(default_factory=dict)  # mention id to its line in the file
    problems: Sequence[Problem] = ()  # what the reader repaired or could not use
    scheme: str = ""  # under which its mentions were found, where that is known
    adjudicated: bool = False  # it decides between several annotators' versions
    made_with: str = ""  # the name and version of the model, if it is machine-made
    outdated: str = ""  # why an adjudication is behind the annotators' work, and what to do
    guidelines: str = ""  # the digest of the project's guidelines when it was marked finished
    # The project's own attributes of mentions: for a mention's id, values by name.
    attributes: Mapping[int, Mapping[str, str]] = field(default_factory=dict)
    # Where a person has said it: a mention's id, by the start of a quotation and its role there.
    voices: Mapping[tuple[int, SpeechRole], int] = field(default_factory=dict)
    # The letters that the app gave: for each, a mention of its entity and a colour's number.
    letters: Mapping[str, tuple[int, int]] = field(default_factory=dict)
    # Doubts that a person has looked at and found wrong, by their kind and their place.
    dismissed: frozenset[tuple[str, Span]] = frozenset()

    def in_text_order(self) -> "Snapshot":
        """For one that was put together in any order."""
        mentions = sorted(self.mentions, key=lambda mention: mention.order)
        row = {mention.id: number for number, mention in enumerate(mentions)}.__getitem__
        entities = [
            structs.replace(each, mentions=tuple(sorted(each.mentions, key=row)))
            for each in self.entities
        ]
        return replace(
            self,
            mentions=mentions,
            entities=sorted(entities, key=lambda entity: row(entity.mentions[0])),
            non_referring=sorted(self.non_referring, key=row),
        )

    def as_machine_made(self) -> "Snapshot":
        """With nothing settled, for another system's output that does not say what it is."""
        entities = [structs.replace(entity, settled=False) for entity in self.entities]
        return replace(self, entities=entities, machine_made=True)
