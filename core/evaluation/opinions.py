"""What several annotators say about each mention of one document."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

from corefmap.core.annotation.snapshot import Entity, Snapshot, SpeechRole
from corefmap.core.document import Document
from corefmap.core.document.alignment import Spans
from corefmap.core.document.same_text import line_up_loosely
from corefmap.core.evaluation.aligned_annotation import AlignedAnnotation, moved_voices
from corefmap.core.evaluation.label_values import (
    Labels,
    as_labels,
    has_rivals,
    rival_values,
)
from corefmap.core.evaluation.unread import UnreadText
from corefmap.core.formats.losses import without_mentions

ABSENT, NON_REFERRING, UNREAD = -1, -2, -3
"""In place of a chain. Somebody who has not read a mention has no vote on it."""


class Opinion(NamedTuple):
    """What one annotator says about one mention."""

    spans: Spans = ()
    chain: int = ABSENT  # the position of the entity in the annotator's snapshot
    id: int = -1  # of the mention there
    head: int | None = None  # its offset, if the annotator names one
    attributes: Labels = ()


@dataclass(eq=False)
class TeamMention:
    """One mention for all annotators, even if they differ on where it starts or ends."""

    opinions: list[Opinion]  # one an annotator

    @property
    def chains(self) -> tuple[int, ...]:
        return tuple([opinion.chain for opinion in self.opinions])

    @property
    def votes(self) -> list[int]:
        """The chains of those who have read it."""
        return [opinion.chain for opinion in self.opinions if opinion.chain != UNREAD]

    @property
    def marked_by(self) -> list[int]:
        return [who for who, opinion in enumerate(self.opinions) if opinion.spans]

    @property
    def variants(self) -> list[Spans]:
        """The words that each marks who marks it."""
        return [opinion.spans for opinion in self.opinions if opinion.spans]

    @property
    def spans(self) -> Spans:
        """The commonest, or among equals the first annotator's."""
        variants = self.variants
        return max(variants, key=variants.count)

    @property
    def heads(self) -> list[int]:
        return [opinion.head for opinion in self.opinions if opinion.head is not None]

    @property
    def attributes(self) -> dict[str, list[str]]:
        """The different values that each attribute is given."""
        return rival_values(opinion.attributes for opinion in self.opinions)

    @property
    def unanimous(self) -> bool:
        """Whether all who have read it give it the same words, head and attributes.

        They may still link it differently.
        """
        marked = {opinion.spans for opinion in self.opinions if opinion.chain != UNREAD}
        return len(marked) == 1 and len(set(self.heads)) < 2 and not has_rivals(self.attributes)


class TeamRelation(NamedTuple):
    """One annotator's bridge or split antecedent, between mentions of the team."""

    kind: Literal["split", "bridge"]
    anaphor: TeamMention
    antecedent: TeamMention
    label: str


class Opinions:
    """Several annotations of one document, lined up mention by mention.

    Annotators are numbered in the order given, and `who` is such a number. Offsets are those of
    `document`: the copy of the text that is given as `base`, or else the first annotator's.
    """

    def __init__(
        self,
        snapshots: Mapping[str, Snapshot],
        unread: Mapping[str, UnreadText] | None = None,
        base: Document | None = None,
        describe_member: Callable[[str], str] = str,
    ) -> None:
        """Without `unread`, a snapshot's untouched proposals show what has not been read.

        `describe_member` puts a cast id into words.
        """
        self.describe_member = describe_member
        self.annotators = list(snapshots)
        self._snapshots = snapshots
        self._own_unread = unread or {name: UnreadText.of(each) for name, each in snapshots.items()}
        self.document = _best_copy([each.document for each in snapshots.values()], base)
        first = "the adjudication" if base else self.annotators[0]
        self.versions = [
            AlignedAnnotation(
                snapshot, line_up_loosely(self.document, snapshot.document, (first, name))
            )
            for name, snapshot in snapshots.items()
        ]
        self.unread = [
            self._own_unread[name].aligned(version.alignment)
            for name, version in zip(self.annotators, self.versions, strict=True)
        ]

    @cached_property
    def at(self) -> dict[Spans, TeamMention]:
        """Each mention, under all the spans that somebody gives it."""
        at: dict[Spans, TeamMention] = {}
        for who in range(len(self.versions)):
            for opinion in self._opinions_of(who):
                mention = at.setdefault(
                    opinion.spans, TeamMention([Opinion()] * len(self.versions))
                )
                if not mention.opinions[who].spans:
                    mention.opinions[who] = opinion
        self._join_variants(at)
        for who, unread in enumerate(self.unread):
            for mention in at.values() if unread.stretches else ():
                if not mention.opinions[who].spans and mention.spans[0][0] in unread:
                    mention.opinions[who] = Opinion(chain=UNREAD)
        return at

    @cached_property
    def mentions(self) -> list[TeamMention]:
        """In text order."""
        return sorted(dict.fromkeys(self.at.values()), key=_text_order)

    @cached_property
    def relations(self) -> list[list[TeamRelation]]:
        """For each annotator."""
        return [
            [
                TeamRelation(each.kind, anaphor, antecedent, each.label)
                for each in version.snapshot.relations
                if (anaphor := self.at.get(version.spans.get(each.anaphor, ())))
                and (antecedent := self.at.get(version.spans.get(each.antecedent, ())))
            ]
            for version in self.versions
        ]

    @cached_property
    def notes(self) -> dict[TeamMention, dict[str, str]]:
        """The mentions that somebody is unsure of, with the notes by annotator."""
        notes: dict[TeamMention, dict[str, str]] = defaultdict(dict)
        for name, version in zip(self.annotators, self.versions, strict=True):
            for id, note in version.snapshot.unsure.items():
                if mention := self.at.get(version.spans.get(id, ())):
                    notes[mention][name] = note
        return dict(sorted(notes.items(), key=lambda each: _text_order(each[0])))

    @cached_property
    def voices(self) -> dict[tuple[int, SpeechRole], dict[int, TeamMention]]:
        """For the speaker or addressee of a quotation: a mention of it, by annotator."""
        voices: dict[tuple[int, SpeechRole], dict[int, TeamMention]] = defaultdict(dict)
        for who, version in enumerate(self.versions):
            for key, id in moved_voices(version.snapshot, version.alignment).items():
                if mention := self.at.get(version.spans.get(id, ())):
                    voices[key][who] = mention
        return dict(voices)

    def entity(self, who: int, chain: int) -> Entity:
        return self.versions[who].snapshot.entities[chain]

    def pair(self, one: int, other: int) -> tuple[AlignedAnnotation, AlignedAnnotation]:
        """What both of two annotators have read, as if there were nobody else."""
        names = self.annotators[one], self.annotators[other]
        snapshots = {name: self._snapshots[name] for name in names}
        own = _best_copy([snapshot.document for snapshot in snapshots.values()])
        if _likeness(own) != _likeness(self.document):
            return Opinions(snapshots, self._own_unread).pair(0, 1)
        return self._read_by(one, other), self._read_by(other, one)

    def _read_by(self, who: int, reader: int) -> AlignedAnnotation:
        version, unread = self.versions[who], self.unread[reader]
        if not unread.stretches:
            return version
        marked = set(self.versions[reader].spans.values())
        unseen = [
            id
            for id, spans in version.spans.items()
            if spans and spans[0][0] in unread and spans not in marked
        ]
        return AlignedAnnotation(without_mentions(version.snapshot, unseen), version.alignment)

    def _opinions_of(self, who: int) -> Iterable[Opinion]:
        version = self.versions[who]
        entities = enumerate(version.snapshot.entities)
        chain_of = {id: chain for chain, entity in entities for id in entity.mentions}
        for id, spans in version.spans.items():
            if spans:
                chain, head = chain_of.get(id, NON_REFERRING), version.named_head(id)
                given = version.snapshot.attributes.get(id)
                yield Opinion(spans, chain, id, head, as_labels(given) if given else ())

    def _join_variants(self, at: dict[Spans, TeamMention]) -> None:
        """[the tall guard] and [tall guard] are one mention, unless somebody marks both."""
        by_head: dict[int | None, list[TeamMention]] = defaultdict(list)
        for mention in at.values():
            if len(marked_by := mention.marked_by) < len(self.versions):
                who = marked_by[0]
                by_head[self.versions[who].heads[mention.opinions[who].id]].append(mention)
        by_head.pop(None, None)
        for variants in by_head.values():
            kept: list[TeamMention] = []
            for mention in sorted(variants, key=_text_order):
                markers = set(mention.marked_by)
                host = next((k for k in kept if markers.isdisjoint(k.marked_by)), None)
                if host is None:
                    kept.append(mention)
                    continue
                for who in markers:
                    host.opinions[who] = mention.opinions[who]
                at[mention.spans] = host


def _best_copy(copies: list[Document], base: Document | None = None) -> Document:
    """The most analysed copy with the text and the format of `base`, or else of the first."""
    like = base or copies[0]
    same = (copy for copy in copies if (copy.text, copy.format) == (like.text, like.format))
    return max(same, key=lambda copy: copy.analysed, default=like)


def _likeness(document: Document) -> tuple[str, str, int, int]:
    return document.text, document.format, document.analysed, len(document.trees)


def _text_order(mention: TeamMention) -> tuple[int, int]:
    spans = mention.spans
    return spans[0][0], -spans[-1][1]


def groups(mentions: Iterable[TeamMention]) -> list[list[TeamMention]]:
    """Mentions that each annotator keeps together, largest group first.

    Two groups are one chain for somebody, or for nobody: no annotator cuts through a group.
    """
    grouped: dict[tuple[int, ...], list[TeamMention]] = defaultdict(list)
    for mention in mentions:
        grouped[mention.chains].append(mention)
    return sorted(grouped.values(), key=len, reverse=True)
