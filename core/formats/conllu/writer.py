"""Writing CoNLL-U. A document that came from it changes only on the lines that edits reach."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from corefmap.core.annotation.snapshot import Snapshot
from corefmap.core.formats.conllu.attributes import AttributeWriter, with_attributes
from corefmap.core.formats.conllu.entities import DEFAULT_FIELDS, EntityFields
from corefmap.core.formats.conllu.nodes import scan
from corefmap.core.formats.conllu.reader import (
    DECLARATION,
    MACHINE_MADE,
    MARK,
    NEWDOC,
    ConlluDocument,
    as_read,
    parse,
    preamble,
)
from corefmap.core.formats.conllu.sentences import one_line, plain_lines, reshaped
from corefmap.core.formats.losses import FIELDS, Losses
from corefmap.core.formats.mention_fields import mention_fields
from corefmap.core.formats.token_grid import TokenGrid
from corefmap.core.formats.write_back import (
    distinct_names,
    encode_as_source,
    fresh_ids,
    inherited_ids,
    model_name,
    unedited,
)

_SENTENCE_ID = re.compile(r"(?m)^(#[ \t]*sent_id[ \t]*=[ \t]*)(\S+)")
_MARKED = re.compile("Entity=|Bridge=|Split(?:Ante)?=|ClusterId")
_PLAIN_ID = re.compile(r"[^-()\s]+")


@dataclass
class _OutputDocument:
    """A snapshot beside the CoNLL-U lines into which it is written."""

    snapshot: Snapshot
    name: str
    parsed: ConlluDocument

    @classmethod
    def of(cls, snapshot: Snapshot, name: str) -> "_OutputDocument":
        document = snapshot.document
        parsed = as_read(document) if document.format == "conllu" else None
        # An earlier version showed fewer empty nodes of CorefUD 0.x, and its journals keep that.
        if parsed is None or parsed.snapshot.document.text != document.text:
            content = "\n".join(plain_lines(document, name))
            parsed = parse({"content": content, "fields": "", "file": None})
        return cls(snapshot, name, parsed)

    @property
    def original(self) -> Snapshot:
        return self.parsed.snapshot

    @property
    def fields(self) -> str:
        """As declared for the document in its source; empty if they were not.

        They are empty too where a resolver has replaced every bracket that they described.
        """
        given = len(self.parsed.found)
        replaced = self.snapshot.machine_made and all(m.id >= given for m in self.snapshot.mentions)
        return "" if replaced and self.snapshot.mentions else self.parsed.source["fields"]

    @property
    def file(self) -> int | None:
        return self.parsed.source["file"]

    @cached_property
    def chains(self) -> set[str]:
        return {str(found.chain) for found in self.parsed.found}


def write(snapshots: Sequence[Snapshot], losses: Losses) -> dict[str, bytes]:
    names = distinct_names([one_line(each.document.name) for each in snapshots])
    outputs = [
        _OutputDocument.of(snapshot, name) for snapshot, name in zip(snapshots, names, strict=True)
    ]
    outputs = [each for each in outputs if each.parsed.nodes or each.file is not None]
    losses.drop(len(snapshots) - len(outputs), "empty document")
    if not outputs:
        return {}
    one_source = outputs[0].file is not None and len({output.file for output in outputs}) == 1
    common = _common_fields(outputs)
    fresh = fresh_ids("e", {id for output in outputs for id in output.chains})
    owners: dict[str, int | None] = {}
    parts, in_force, sentence_ids = [], "", set[str]()
    for output in outputs:
        content = output.parsed.source["content"]
        fields = output.fields if one_source else common
        by_document = "GRP" in fields.split("-")
        clashing = {
            c
            for c in output.chains
            if not by_document and owners.setdefault(c, output.file) != output.file
        }
        if clashing or fields != output.fields or not unedited(output.snapshot, output.original):
            fields = _with_room(fields or common, output)
            ids = fresh_ids("", output.chains) if by_document else fresh
            content = _edited(output, EntityFields(fields), clashing, ids, losses)
        declared = DECLARATION.search(content)
        declare = fields if fields != (declared[1] if declared else in_force) else ""
        content = _with_comments(
            content, output, declare, opened=len(outputs) > 1 and not one_source
        )
        if output.file is None:
            content = _composed(content, losses)
        if not one_source:
            content = _with_new_sentence_ids(content, sentence_ids)
        parts.append(content if output is outputs[-1] else _closed(content))
        in_force = fields
    return {".conllu": encode_as_source("".join(parts), snapshots, "conllu")}


def _common_fields(outputs: list[_OutputDocument]) -> str:
    """Other readers take one declaration for a whole file."""
    declared = list(dict.fromkeys(output.fields for output in outputs if output.fields))
    if len(declared) == 1:
        return declared[0]
    names = [name for fields in (DEFAULT_FIELDS, *declared) for name in EntityFields(fields).names]
    for output in outputs:  # an attribute that outlives its brackets keeps its field
        if not output.fields and (source_fields := output.parsed.source["fields"]):
            used = {name for fields in output.snapshot.attributes.values() for name in fields}
            names += [name for name in EntityFields(source_fields).attributes if name in used]
    return "-".join(dict.fromkeys(names))


def _composed(content: str, losses: Losses) -> str:
    """CoNLL-U must be in Unicode's composed form, NFC."""
    composed = unicodedata.normalize("NFC", content)
    losses.note(composed != content, "document", "joined letters with their accents (NFC) in {}")
    return composed


def _with_new_sentence_ids(content: str, taken: set[str]) -> str:
    """Each source may count its sentences from 1, but an id must be unique in the file."""

    def renamed(comment: re.Match[str]) -> str:
        id = comment[2] if comment[2] not in taken else f"{comment[2]}-{len(taken) + 1}"
        taken.add(id)
        return comment[1] + id

    return _SENTENCE_ID.sub(renamed, content)


def _needs_heads(output: _OutputDocument) -> bool:
    """Udapi cannot load a discontinuous mention without its head."""
    given = {mention.spans for mention in output.original.mentions}
    return any(len(m.spans) > 1 and m.spans not in given for m in output.snapshot.mentions)


def _with_room(fields: str, output: _OutputDocument) -> str:
    """Fields are added at the end, where the brackets that lack them stay valid."""
    names, snapshot = EntityFields(fields).names, output.snapshot
    if "etype" not in names and any(entity.type for entity in snapshot.entities):
        fields += "-etype"
    declared = EntityFields(fields).attributes
    used = set[str]().union(*mention_fields(snapshot, declared).values())
    named = "identity" not in names and any(entity.name for entity in snapshot.entities)
    if "other" not in names and (named or not used.issubset(declared)):
        fields += "-other"
    if "head" not in names and _needs_heads(output):
        fields += "-head"
    return fields


def _edited(
    output: _OutputDocument,
    fields: EntityFields,
    clashing: set[str],
    fresh: Iterator[str],
    losses: Losses,
) -> str:
    held = ("bridging link", "split antecedent", "entity name", "entity type", *FIELDS)
    losses.drop_extras(output.snapshot, held)
    grid = TokenGrid(output.snapshot, losses)
    if output.file is None:
        grid.keep_distinct(losses)
    grid.keep_nested(losses)
    old_style = [found for found in output.parsed.found if not found.label]
    losses.note(bool(old_style), "document", "rewrote {} of CorefUD 0.x with Entity brackets")
    clashing = clashing | {id for id in output.chains if not _PLAIN_ID.fullmatch(id)}
    lines, nodes = output.parsed.source["content"].split("\n"), output.parsed.nodes
    joins = _crossed_breaks(grid, output.original)
    losses.note(len(joins), "sentence break", "removed {} inside a mention")
    if joins or grid.cut:
        lines = reshaped(lines, nodes, grid, joins)
        nodes = scan("\n".join(lines), nodes.heading)
    kept = inherited_ids(grid.snapshot, output.parsed.found)
    ids = [
        kept[index] if index in kept and kept[index] not in clashing else next(fresh)
        for index in range(len(grid.snapshot.entities))
    ]
    writer = AttributeWriter(grid, nodes, fields, output.original, output.parsed.found)
    original, relations = output.original, grid.snapshot.relations
    same_fields = fields.names == EntityFields(output.parsed.source["fields"]).names
    marked = (token for token, number in enumerate(nodes.lines) if _MARKED.search(lines[number]))
    if same_fields and not (joins or grid.cut or old_style or original.problems):
        unchanged, stale = writer.changes(ids)
        ends = (id for each in relations for id in (each.anaphor, each.antecedent))
        stay = set(relations) == set(original.relations) and unchanged.issuperset(ends)
        linked = (token for token, number in enumerate(nodes.lines) if "<" in lines[number])
        links = {} if stay else writer.links(ids, linked, losses)
    else:
        unchanged, stale, links = set(), set(), writer.links(ids, marked, losses)
    for token, wanted in writer.attributes(ids, unchanged, stale, links).items():
        lines[nodes.lines[token]] = with_attributes(lines[nodes.lines[token]], wanted, fields)
    return "\n".join(lines)


def _crossed_breaks(grid: TokenGrid, original: Snapshot) -> set[int]:
    """Sentences that start inside a new mention. CorefUD keeps each mention in one sentence."""
    given = {mention.spans for mention in original.mentions}
    runs = [grid.runs[m.id] for m in grid.snapshot.mentions if m.spans not in given]
    firsts = grid.tokens.sentences.searchsorted([each[0][0] for each in runs], "right").tolist()
    lasts = grid.tokens.sentences.searchsorted([each[-1][1] for each in runs], "right").tolist()
    return {n for first, last in zip(firsts, lasts, strict=True) for n in range(first, last)}


def _with_comments(content: str, output: _OutputDocument, fields: str, opened: bool) -> str:
    """Declare `fields`, if any, and say whether a machine made the chains, under `# newdoc`."""
    newline = "\r\n" if "\r\n" in content[:2000] else "\n"
    added = []
    if fields and DECLARATION.search(content):
        content = DECLARATION.sub(lambda _: f"# global.Entity = {fields}", content)
    elif fields:
        added.append(f"# global.Entity = {fields}")
    model = model_name(output.snapshot)
    if (output.snapshot.machine_made, model) != (
        output.original.machine_made,
        output.original.made_with,
    ):
        content = MARK.sub("", content, count=1) if output.original.machine_made else content
        added += [MACHINE_MADE + f" by {model}" * bool(model)] * output.snapshot.machine_made
    newdoc = NEWDOC.search(preamble(content))
    if not newdoc and (added or opened):
        added.insert(0, f"# newdoc id = {output.name}")
    place = newdoc.end() + 1 if newdoc else len(content) - len(content.lstrip("\r\n"))
    return content[:place] + "".join(line + newline for line in added) + content[place:]


def _closed(content: str) -> str:
    """Ending in a blank line, so that another document can follow."""
    tail = content[len(content.rstrip()) :]
    return content + "\n" * max(0, 2 - tail.count("\n"))
