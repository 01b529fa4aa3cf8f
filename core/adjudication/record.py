"""The annotators' work as an adjudication last took it in. Its journal keeps this as JSON."""

from collections.abc import Sequence
from dataclasses import replace

from msgspec import Struct, structs

from corefmap.core.annotation.snapshot import Entity, Relation, Snapshot, SpeechRole
from corefmap.core.document import Document, Mention, Span
from corefmap.core.evaluation.aligned_annotation import AlignedAnnotation, moved_voices
from corefmap.core.evaluation.opinions import Opinions
from corefmap.core.evaluation.unread import UnreadText
from corefmap.core.formats.losses import without_mentions


class RecordedAnnotation(Struct, frozen=True, omit_defaults=True):
    """A snapshot without its document, in the offsets of the adjudication's text."""

    mentions: list[Mention]
    entities: list[Entity]
    non_referring: list[int] = []
    relations: list[Relation] = []
    unsure: dict[int, str] = {}
    unread: list[Span] = []
    attributes: dict[int, dict[str, str]] = {}
    voices: list[tuple[int, SpeechRole, int]] = []

    @classmethod
    def of(cls, snapshot: Snapshot, unread: Sequence[Span] = ()) -> "RecordedAnnotation":
        return cls(
            list(snapshot.mentions),
            list(snapshot.entities),
            list(snapshot.non_referring),
            list(snapshot.relations),
            dict(snapshot.unsure),
            list(unread),
            {id: dict(values) for id, values in snapshot.attributes.items()},
            sorted((*key, id) for key, id in snapshot.voices.items()),
        )

    def snapshot(self, document: Document) -> Snapshot:
        return Snapshot(
            document,
            self.mentions,
            self.entities,
            non_referring=self.non_referring,
            relations=self.relations,
            unsure=self.unsure,
            attributes=self.attributes,
            voices={(start, role): id for start, role, id in self.voices},
        )


class WorkLocation(Struct, frozen=True, omit_defaults=True):
    """Where one annotator's work lay. Paths start at the folder of the adjudication's journal."""

    file: str
    document: str  # its name there
    digest: str  # SHA-256 of the file
    folder: str = ""  # or source, in which the file was found; empty if the file itself was named
    annotator: str = ""  # as for --as there


class RecordOrigin(Struct, frozen=True, omit_defaults=True):
    """Where the recorded work came from, so that an export can see whether it has changed."""

    locations: dict[str, WorkLocation] = {}
    voted: bool = False  # the journal begins with the result of --majority
    left_out: list[str] = []  # annotators who had work there too, but were not asked for

    def same_files(self, other: "RecordOrigin") -> bool:
        own, theirs = (
            {name: structs.replace(each, digest="") for name, each in origin.locations.items()}
            for origin in (self, other)
        )
        return own == theirs and self.left_out == other.left_out


class AdjudicationRecord(Struct, frozen=True):
    """What the adjudicator's decisions were about: each annotator's work, and the common ground."""

    ground: RecordedAnnotation
    annotators: dict[str, RecordedAnnotation] = {}  # empty where the journal does not say
    origin: RecordOrigin = RecordOrigin()

    def opinions(self, document: Document) -> Opinions | None:
        if not self.annotators:
            return None
        return Opinions(
            {name: each.snapshot(document) for name, each in self.annotators.items()},
            {name: UnreadText(tuple(each.unread)) for name, each in self.annotators.items()},
        )


def recorded_annotations(opinions: Opinions) -> dict[str, RecordedAnnotation]:
    """By annotator."""
    each = zip(opinions.annotators, opinions.versions, opinions.unread, strict=True)
    return {
        name: RecordedAnnotation.of(_in_base(own), unread.stretches) for name, own, unread in each
    }


def _in_base(version: AlignedAnnotation) -> Snapshot:
    unplaced = [m.id for m in version.snapshot.mentions if not version.spans.get(m.id)]
    kept = without_mentions(version.snapshot, unplaced)
    moved = [Mention(m.id, version.spans[m.id], version.named_head(m.id)) for m in kept.mentions]
    return replace(kept, mentions=moved, voices=moved_voices(kept, version.alignment))
