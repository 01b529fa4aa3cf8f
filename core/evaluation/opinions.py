"""What several annotators say about each mention of one document."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from corefmap.core.annotation.snapshot import Snapshot
from corefmap.core.document.alignment import Spans
from corefmap.core.document.same_text import line_up_loosely
from corefmap.core.evaluation.version import Version

ABSENT, NON_REFERRING = -1, -2


class Opinion(NamedTuple):
    spans: Spans = ()
    chain: int = ABSENT  # the position of the entity in the annotator's snapshot
    id: int = -1  # of the mention there


@dataclass(eq=False)
class Item:
    """One mention for all annotators, even if they differ on where it starts or ends."""

    opinions: list[Opinion]  # one an annotator

    @property
    def chains(self) -> tuple[int, ...]:
        return tuple([opinion.chain for opinion in self.opinions])

    @property
    def marked_by(self) -> list[int]:
        return [who for who, opinion in enumerate(self.opinions) if opinion.spans]

    @property
    def spans(self) -> Spans:
        """The commonest, or among equals the first annotator's."""
        marked = [opinion.spans for opinion in self.opinions if opinion.spans]
        return max(marked, key=marked.count)

    @property
    def unanimous(self) -> bool:
        """Whether everybody marks these very words, whatever they link them to."""
        return all(opinion.spans == self.opinions[0].spans for opinion in self.opinions)


class Opinions:
    """Offsets are those of the first annotator's copy of the text."""

    def __init__(self, snapshots: Mapping[str, Snapshot], common_part: bool = False) -> None:
        """With `common_part`, only as far into the text as everybody has read."""
        self.annotators = list(snapshots)
        first = self.annotators[0]
        text, format = snapshots[first].document.text, snapshots[first].document.format
        copies = (s.document for s in snapshots.values())
        self.document = max(
            (copy for copy in copies if (copy.text, copy.format) == (text, format)),
            key=lambda copy: copy.analysed,
        )
        self.versions = [
            Version(snapshot, line_up_loosely(self.document, snapshot.document, (first, name)))
            for name, snapshot in snapshots.items()
        ]
        self.reaches = [version.reach for version in self.versions]
        if common_part:
            self.versions = [version.before(min(self.reaches)) for version in self.versions]
        self.at: dict[Spans, Item] = {}
        for who, version in enumerate(self.versions):
            self._hear(who, version)
        self._join_variants()
        self.items = sorted(dict.fromkeys(self.at.values()), key=_text_order)

    def unfinished(self) -> dict[str, float]:
        """The annotators who stopped before the end, with the share of the text that they read."""
        length = len(self.document.text)
        reaches = zip(self.annotators, self.reaches, strict=True)
        return {name: reach / length for name, reach in reaches if reach < length}

    def voters(self, item: Item) -> int:
        """How many annotators have read as far as an item."""
        start = item.spans[0][0]
        return sum(
            bool(o.spans) or start < r for o, r in zip(item.opinions, self.reaches, strict=True)
        )

    def _hear(self, who: int, version: Version) -> None:
        entities = enumerate(version.snapshot.entities)
        chain_of = {id: chain for chain, entity in entities for id in entity.mentions}
        for id, spans in version.spans.items():
            if spans:
                item = self.at.setdefault(spans, Item([Opinion()] * len(self.versions)))
                if not item.opinions[who].spans:
                    item.opinions[who] = Opinion(spans, chain_of.get(id, NON_REFERRING), id)

    def _join_variants(self) -> None:
        """[the tall guard] and [tall guard] are one item, unless somebody marks both."""
        by_head: dict[int | None, list[Item]] = defaultdict(list)
        for item in self.at.values():
            if not item.unanimous:
                who = item.marked_by[0]
                by_head[self.versions[who].heads[item.opinions[who].id]].append(item)
        by_head.pop(None, None)
        for variants in by_head.values():
            kept: list[Item] = []
            for item in sorted(variants, key=_text_order):
                marked_by = set(item.marked_by)
                host = next((k for k in kept if marked_by.isdisjoint(k.marked_by)), None)
                if host is None:
                    kept.append(item)
                    continue
                for who in marked_by:
                    host.opinions[who] = item.opinions[who]
                self.at[item.spans] = host


def _text_order(item: Item) -> tuple[int, int]:
    spans = item.spans
    return spans[0][0], -spans[-1][1]


def groups(items: Sequence[Item]) -> list[list[Item]]:
    """Items that each annotator keeps together, largest group first.

    Two groups are one chain for somebody, or for nobody: no annotator cuts through a group.
    """
    grouped: dict[tuple[int, ...], list[Item]] = defaultdict(list)
    for item in items:
        grouped[item.chains].append(item)
    return sorted(grouped.values(), key=len, reverse=True)
