"""One annotation of a text, carried over to the offsets of the copy that it is compared with."""

from collections.abc import Collection, Sequence
from functools import cached_property

from corefmap.core.annotation.snapshot import Snapshot, SpeechRole
from corefmap.core.document import Document, Mention
from corefmap.core.document.alignment import Alignment, Spans
from corefmap.core.document.heads import head_word
from corefmap.core.formats.losses import without_proposals


class AlignedAnnotation:
    """One annotation of a text, in the offsets of the copy (the base) that it is compared with.

    Mentions keep the snapshot's ids. Untouched proposals and repeated spans are left out.
    A mention has no spans if the base lacks all its words.
    """

    def __init__(self, snapshot: Snapshot, alignment: Alignment | None = None) -> None:
        self.alignment = alignment or Alignment(snapshot.document, snapshot.document)
        self.base = self.alignment.base
        self.snapshot = snapshot = without_proposals(snapshot)
        self.mentions = {mention.id: mention for mention in _without_repeats(snapshot)}
        self.spans: dict[int, Spans] = {
            id: self.alignment.spans(mention.spans) for id, mention in self.mentions.items()
        }

    def named_head(self, id: int) -> int | None:
        """The base's offset for a mention's head, if the annotation names one."""
        head = self.mentions[id].head
        return None if head is None else self.alignment.offset(head)

    def chains(self, singletons: bool = True, without: Collection[int] = ()) -> list[list[int]]:
        counted = self.mentions.keys() - without
        chains = ([id for id in e.mentions if id in counted] for e in self.snapshot.entities)
        return [chain for chain in chains if len(chain) > (0 if singletons else 1)]

    @cached_property
    def heads(self) -> dict[int, int | None]:
        """The base's token for the head of each mention, if the base has that word."""
        own = self.snapshot.document
        given = {id: m.head for id, m in self.mentions.items() if m.head is not None}
        others = [mention for mention in self.mentions.values() if mention.head is None]
        in_base: dict[int, int] = {}
        if len(own.trees) > len(self.base.trees):
            given |= _found_heads(own, others)
        else:
            moved = [Mention(m.id, self.spans[m.id]) for m in others if self.spans[m.id]]
            in_base = _found_heads(self.base, moved)
        offsets = {id: self.alignment.offset(offset) for id, offset in given.items()} | in_base
        known = {id: offset for id, offset in offsets.items() if offset is not None}
        tokens = self.base.tokens.ends.searchsorted(list(known.values()), "right")
        return dict.fromkeys(self.mentions) | dict(zip(known, tokens.tolist(), strict=True))

    @cached_property
    def zeros(self) -> dict[int, int]:
        """The mentions that an empty node heads, with its token in their own document."""
        own = self.snapshot.document
        nodes = {own.tokens.word(zero): zero for zero in own.zeros}
        by_start = {start: zero for (start, _), zero in nodes.items()}
        found = (
            (id, nodes.get((m.start, m.end)) if m.head is None else by_start.get(m.head))
            for id, m in self.mentions.items()
        )
        return {id: zero for id, zero in found if zero is not None} if nodes else {}


def moved_voices(snapshot: Snapshot, alignment: Alignment) -> dict[tuple[int, SpeechRole], int]:
    """At the offsets of the base, if it has those quotations."""
    moved = ((alignment.offset(start), role, id) for (start, role), id in snapshot.voices.items())
    return {(start, role): id for start, role, id in moved if start is not None}


def _without_repeats(snapshot: Snapshot) -> Sequence[Mention]:
    """As in the reference scorer, a repeated span stays in the entity that begins first."""
    spans = {mention.id: mention.spans for mention in snapshot.mentions}
    if len(set(spans.values())) == len(spans):
        return snapshot.mentions
    by_entity = [id for entity in snapshot.entities for id in entity.mentions]
    kept = {spans[id]: id for id in reversed([*by_entity, *snapshot.non_referring])}
    return [mention for mention in snapshot.mentions if kept[mention.spans] == mention.id]


def _found_heads(document: Document, mentions: list[Mention]) -> dict[int, int]:
    """The offset of each head, from the trees or else from the words."""
    return {mention.id: head_word(document, mention)[0] for mention in mentions}
