"""Writing brat. A line of the source stays for as long as what it says is true."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from corefmap.core.annotation.snapshot import Entity, Relation, Snapshot
from corefmap.core.document import Mention
from corefmap.core.formats.brat.reader import BratDocument, chain_name, parse
from corefmap.core.formats.brat.records import (
    CAST_REFERENCE,
    CHAIN_TYPE,
    MACHINE_MADE,
    NON_REFERRING,
    NOTES,
    UNSURE,
    UNTYPED,
    BratRecord,
)
from corefmap.core.formats.links import UnionFind, bridge_label, kind_of, missing_links
from corefmap.core.formats.losses import Losses
from corefmap.core.formats.mention_fields import CAST, changed_fields, mention_fields
from corefmap.core.formats.write_back import (
    fresh_ids,
    inherited_ids,
    model_name,
    retyped_mentions,
    unedited,
)

_LINE = re.compile(r"\S(?:[^\t\n\v\f\r\x1c-\x1e\x85\u2028\u2029]*\S)?")

_WantedLine = tuple[str, str, tuple[int, ...], str]
"""A line to write: the letter of its id, its type, the mentions that it names, and its tail."""


def write(snapshots: Sequence[Snapshot], losses: Losses) -> dict[str, bytes]:
    (snapshot,) = snapshots
    document = snapshot.document
    source = document.source if document.format == "brat" else {"content": "", "shift": 0}
    original = parse(document.text, source, Path())
    losses.note(len(document.zeros), "zero", "wrote {} into the text as ∅")
    losses.drop_speakers(snapshot)
    content = str(source["content"])
    if source["shift"] or not unedited(snapshot, original.snapshot):
        _count_respelled(snapshot, original.snapshot, losses)
        newline = "\r\n" if "\r\n" in content else "\n"
        lines = _StandoffWriter(
            snapshot, original, content.replace("\r\n", "\n").split("\n")
        ).lines()
        content = "".join(line + newline for line in lines)
    return {".ann": content.encode(), ".txt": document.text.encode()}


def _identifier(name: str) -> str:
    return re.sub(r"[^\w-]+", "_", name)


def _span_type(type: str) -> str:
    """One that ends in a hyphen and a number would be read as the name of a chain."""
    return re.sub(r"-(?=\d+$)", "_", _identifier(type)) or UNTYPED


def _count_respelled(snapshot: Snapshot, original: Snapshot, losses: Losses) -> None:
    own = {entity.type for entity in original.entities}
    for type in (entity.type for entity in snapshot.entities if entity.type):
        if type == UNTYPED:
            losses.note(1, "entity type", f"dropped {{}} '{UNTYPED}', which stands for no type")
        elif type not in own:
            losses.respell("entity type", type, _span_type(type))
    for name in {name for fields in mention_fields(snapshot).values() for name in fields}:
        losses.respell("attribute name", name, _identifier(name))
    for relation in set(snapshot.relations).difference(original.relations):
        losses.respell("bridging label", relation.label, _identifier(relation.label))


def _wanted_lines(snapshot: Snapshot) -> Iterator[_WantedLine]:
    """All but the spans and the chains."""
    yield from (("R", "Different", (max(pair), min(pair)), "") for pair in snapshot.different)
    for relation in snapshot.relations:
        yield "R", _relation_type(relation), (relation.anaphor, relation.antecedent), ""
    yield from (("A", NON_REFERRING, (id,), "") for id in snapshot.non_referring)
    for id, note in snapshot.unsure.items():
        yield "A", UNSURE, (id,), ""
        if note.strip():
            yield "#", NOTES, (id,), " ".join(note.split())
    if snapshot.machine_made and snapshot.mentions:
        yield "A", MACHINE_MADE, (snapshot.mentions[0].id,), ""
        if model := model_name(snapshot):
            yield "#", MACHINE_MADE, (snapshot.mentions[0].id,), model


def _relation_type(relation: Relation) -> str:
    if relation.kind == "split":
        return "SplitAntecedent"
    return f"Bridge-{_identifier(relation.label)}" if relation.label else "Bridge"


@dataclass
class _StandoffWriter:
    """Makes the lines of an edited document: those of its source that still hold, then new ones."""

    snapshot: Snapshot
    original: BratDocument
    given: list[str]
    written: dict[int, str] = field(default_factory=dict)  # the lines of the source that stay
    added: list[str] = field(default_factory=list)
    span_ids: dict[int, str] = field(default_factory=dict)  # by mention

    def __post_init__(self) -> None:
        taken = {record.id for record in self.original.records}
        self._fresh = {letter: fresh_ids(letter, taken) for letter in "TRAN#"}
        self._entity = {id: e for e in self.snapshot.entities for id in e.mentions}
        self._was = {id: e for e in self.original.snapshot.entities for id in e.mentions}
        given = {found.id: found.fields or {} for found in self.original.in_order}
        wanted = mention_fields(self.snapshot, {name for each in given.values() for name in each})
        self._changes = {
            mention.id: changed_fields(wanted.get(mention.id, {}), given.get(mention.id, {}))
            for mention in self.snapshot.mentions
        }

    def lines(self) -> list[str]:
        self._spans()
        facts = dict.fromkeys(_wanted_lines(self.snapshot))
        linked, named = UnionFind(), set[int]()
        for record in self.original.records:
            if not record.spans and (line := self._kept(record, facts, linked, named)):
                self.written[record.line] = line
        self._drop_dangling()
        if not self.original.by_type:
            for pair in missing_links(self.snapshot.entities, linked):
                self._add(("R", "Coreference", pair, ""))
        for entity in self.snapshot.entities:
            spelled = chain_name(self._chain_types.get(entity.mentions[0], "")) == entity.name
            wanted = entity.cast or (entity.name and not spelled)
            if wanted and entity.mentions[0] not in named:
                name = " ".join(entity.name.split())
                self._add(("N", "Reference", entity.mentions[:1], name), entity.cast)
        for fact in facts:
            self._add(fact)
        for id, changes in self._changes.items():
            for name, value in changes.items():
                if name != CAST and (words := value.split()):
                    letter = "A" if len(words) == 1 else "#"
                    self._add((letter, _identifier(name), (id,), " ".join(words)))
        return [self.written[number] for number in sorted(self.written)] + self.added

    def _add(self, fact: _WantedLine, cast: str = "") -> None:
        letter, type, mentions, tail = fact
        id, ends = next(self._fresh[letter]), [self.span_ids[mention] for mention in mentions]
        named = f"Arg1:{ends[0]} Arg2:{ends[1]}" if letter == "R" else ends[0]
        if letter == "N":
            named += f" {CAST_REFERENCE}{'_'.join(cast.split())}" if cast else f" Entity:{id[1:]}"
        if tail or letter == "N":  # brat wants the tab of a normalisation even before no name
            named += (" " if letter == "A" else "\t") + tail
        self.added.append(f"{id}\t{type} {named}")

    def _spans(self) -> None:
        self._chain_types = self._types_of_chains() if self.original.by_type else {}
        changed = retyped_mentions(self.snapshot, self.original.snapshot, self.original.in_order)
        own_types = {entity.type for entity in self.original.snapshot.entities if entity.type}
        own: dict[int, list[BratRecord]] = {}
        for record in self.original.records:
            found = self.original.found.get(record.id)
            if record.spans and found:
                own.setdefault(found.id, []).append(record)
        for mention in self.snapshot.mentions:
            entity = self._entity.get(mention.id, Entity(()))
            type = entity.type if entity.type in own_types else _span_type(entity.type)
            chain = self._chain_types.get(mention.id, "")
            needed = [chain] * bool(chain) + [type] * (not chain or type != UNTYPED)
            for record in own.get(mention.id, []):
                if self.original.by_type and CHAIN_TYPE.fullmatch(record.type):
                    wanted, needed = chain or UNTYPED, [each for each in needed if each != chain]
                    needed *= mention.id in changed and bool(chain)
                else:
                    wanted = type if mention.id in changed else record.type
                    needed = [each for each in needed if each != type]
                self.written[record.line] = self._span(record.id, wanted, mention)
            self.added += [self._span(next(self._fresh["T"]), each, mention) for each in needed]

    def _types_of_chains(self) -> dict[int, str]:
        """By mention. A singleton that had no such type needs none."""
        found = self.original.in_order
        kept, types = inherited_ids(self.snapshot, found), dict[int, str]()
        numbers = fresh_ids("", {str(each.chain).rpartition("-")[2] for each in found})
        for index, entity in enumerate(self.snapshot.entities):
            if index in kept or len(entity.mentions) > 1:
                type = kept.get(index) or f"{_identifier(entity.name) or UNTYPED}-{next(numbers)}"
                types |= dict.fromkeys(entity.mentions, type)
        return types

    def _span(self, id: str, type: str, mention: Mention) -> str:
        """A fragment may not hold a line break or a tab."""
        self.span_ids.setdefault(mention.id, id)
        text = self.snapshot.document.text
        parts = [part for span in mention.spans for part in _LINE.finditer(text, *span)]
        offsets = ";".join(f"{part.start()} {part.end()}" for part in parts)
        return f"{id}\t{type} {offsets}\t{' '.join(part[0] for part in parts)}"

    def _kept(
        self, record: BratRecord, facts: dict[_WantedLine, None], linked: UnionFind, named: set[int]
    ) -> str | None:
        """The line, if it is still true. It is ticked off, so that it is not written twice."""
        line, found = self.given[record.line], self.original.found
        ids = tuple(found[id].id for id in record.arguments if id in found)
        kind = kind_of(record.type) if record.kind == "R" else None
        if record.kind == "*" or kind == "same":
            entity = next((self._entity[id] for id in ids if id in self._entity), None)
            ends = [
                a
                for a in record.arguments
                if a in found and self._entity.get(found[a].id) is entity
            ]
            if entity is None or len(ends) < 2:
                return None
            for end in ends:
                linked.join(found[ends[0]].id, found[end].id)
            return line if ends == record.arguments else f"*\t{record.type} {' '.join(ends)}"
        if record.kind == "N" and ids:
            entity, was = self._entity.get(ids[0]), self._was.get(ids[0])
            if entity and was and entity.name != was.name:
                return None
            if entity and record.cast and record.cast != entity.cast:
                return None
            named.update(entity.mentions[:1] if entity and record.cast == entity.cast else ())
            return line
        if record.attribute and ids:
            return None if record.type in self._changes.get(ids[0], ()) else line
        if kind == "different":
            fact: _WantedLine = ("R", "Different", tuple(sorted(ids, reverse=True)), "")
        elif kind in ("split", "bridge"):
            fact = ("R", _relation_type(Relation(kind, 0, 0, bridge_label(record.type))), ids, "")
        elif record.kind in "AM" and record.type in (NON_REFERRING, UNSURE, MACHINE_MADE):
            fact = ("A", record.type, ids, "")
        elif record.kind == "#" and record.type == MACHINE_MADE:
            fact = ("#", MACHINE_MADE, ids, record.tail)
        elif record.kind == "#" and ids and ids[0] in self.original.snapshot.unsure:
            fact = ("#", NOTES, ids, record.tail)
        else:
            return line
        if fact not in facts:
            return None
        del facts[fact]
        return line

    def _drop_dangling(self) -> None:
        """A note on a relation goes when the relation does, and that when one of its spans does."""
        kept = [record for record in self.original.records if record.line in self.written]
        while True:
            ids = {record.id for record in kept}
            whole = [r for r in kept if r.kind == "*" or ids.issuperset(r.arguments)]
            if len(whole) == len(kept):
                break
            kept = whole
        self.written = {record.line: self.written[record.line] for record in kept}
