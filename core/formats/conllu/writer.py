"""Writing CoNLL-U. A document that came from it changes only on the lines that edits reach."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from corefmap.core.annotation.snapshot import Snapshot
from corefmap.core.formats.conllu.attributes import Speller, with_attributes
from corefmap.core.formats.conllu.entities import ATTRIBUTE, DEFAULT_FIELDS, Fields
from corefmap.core.formats.conllu.nodes import MISC, scan
from corefmap.core.formats.conllu.reader import (
    DECLARATION,
    MACHINE_MADE,
    NEWDOC,
    Parsed,
    parse,
    preamble,
)
from corefmap.core.formats.conllu.sentences import one_line, plain_lines, reshaped
from corefmap.core.formats.grid import Grid
from corefmap.core.formats.losses import Losses
from corefmap.core.formats.origin import distinct, encoded, fresh_ids, inherited, unedited

_HEADLESS_FIELDS = "eid-etype-other"


@dataclass
class _Job:
    snapshot: Snapshot
    name: str
    parsed: Parsed
    original: Snapshot

    @classmethod
    def of(cls, snapshot: Snapshot, name: str) -> "_Job":
        document, source = snapshot.document, snapshot.document.source
        if document.format != "conllu":
            source = {"content": "\n".join(plain_lines(document, name)), "fields": "", "file": None}
        parsed = parse(source)
        return cls(snapshot, name, parsed, parsed.draft.finish(parsed.document))

    @property
    def fields(self) -> str:
        """As declared for the document in its source; empty if they were not."""
        return self.parsed.document.source["fields"]

    @property
    def file(self) -> int | None:
        return self.parsed.document.source["file"]

    @property
    def chains(self) -> set[str]:
        return {str(found.chain) for found in self.parsed.found}


def write(snapshots: Sequence[Snapshot], losses: Losses) -> dict[str, bytes]:
    names = distinct([one_line(each.document.name) for each in snapshots])
    jobs = [_Job.of(snapshot, name) for snapshot, name in zip(snapshots, names, strict=True)]
    one_source = jobs[0].file is not None and len({job.file for job in jobs}) == 1
    common = _common_fields(jobs)
    fresh = fresh_ids("e", {chain for job in jobs for chain in job.chains})
    owners: dict[str, int | None] = {}
    parts, in_force = [], ""
    for job in jobs:
        content = job.parsed.document.source["content"]
        fields = job.fields if one_source else common
        by_document = "GRP" in fields.split("-")
        clashing = {
            c for c in job.chains if not by_document and owners.setdefault(c, job.file) != job.file
        }
        if clashing or fields != job.fields or not unedited(job.snapshot, job.original):
            fields = _with_room(fields or common, job)
            ids = fresh_ids("", job.chains) if by_document else fresh
            content = _edited(job, Fields(fields), clashing, ids, losses)
        declared = DECLARATION.search(content)
        declare = fields if fields != (declared[1] if declared else in_force) else ""
        content = _with_comments(content, job, declare, opened=len(jobs) > 1 and not one_source)
        parts.append(content if job is jobs[-1] else _closed(content))
        in_force = fields
    return {".conllu": encoded("".join(parts), snapshots, "conllu")}


def _common_fields(jobs: list[_Job]) -> str:
    """Other readers take one declaration for a whole file."""
    declared = list(dict.fromkeys(job.fields for job in jobs if job.fields))
    if len(declared) == 1:
        return declared[0]
    if not declared and not any(_has_heads(job) for job in jobs):
        return _HEADLESS_FIELDS
    names = [name for fields in (DEFAULT_FIELDS, *declared) for name in Fields(fields).names]
    return "-".join(dict.fromkeys(names))


def _has_heads(job: _Job) -> bool:
    snapshot = job.snapshot
    named = any(mention.head is not None for mention in snapshot.mentions)
    return named or len(snapshot.document.trees) > 0 or _needs_heads(job)


def _needs_heads(job: _Job) -> bool:
    """Udapi cannot load a discontinuous mention without its head."""
    given = {mention.spans for mention in job.original.mentions}
    return any(len(m.spans) > 1 and m.spans not in given for m in job.snapshot.mentions)


def _with_room(fields: str, job: _Job) -> str:
    """Fields are added at the end, where the brackets that lack them stay valid."""
    names, snapshot = Fields(fields).names, job.snapshot
    if "etype" not in names and any(entity.type for entity in snapshot.entities):
        fields += "-etype"
    if not {"identity", "other"} & set(names) and any(entity.name for entity in snapshot.entities):
        fields += "-other"
    if "head" not in names and _needs_heads(job):
        fields += "-head"
    return fields


def _edited(
    job: _Job, fields: Fields, clashing: set[str], fresh: Iterator[str], losses: Losses
) -> str:
    held = ("bridging link", "split antecedent", "entity name", "entity type")
    losses.drop_extras(job.snapshot, held)
    grid = Grid(job.snapshot, losses)
    grid.keep_nested(losses)
    lines, nodes = job.parsed.document.source["content"].split("\n"), job.parsed.nodes
    joins = _crossed_breaks(grid, job.original)
    losses.note(len(joins), "sentence break", "removed {} inside a mention")
    if joins or grid.cut:
        lines = reshaped(lines, nodes, grid, joins)
        nodes = scan(lines, nodes.heading)
    kept = inherited(grid.snapshot, job.parsed.found)
    ids = [
        kept[index] if index in kept and kept[index] not in clashing else next(fresh)
        for index in range(len(grid.snapshot.entities))
    ]
    wanted = Speller(grid, nodes, fields, job.original, job.parsed.found).attributes(ids, losses)
    for token, (row, number) in enumerate(zip(nodes.rows, nodes.lines, strict=True)):
        if token in wanted or ATTRIBUTE.search(row[MISC]):
            lines[number] = with_attributes(lines[number], wanted.get(token, {}), fields)
    return "\n".join(lines)


def _crossed_breaks(grid: Grid, original: Snapshot) -> set[int]:
    """Sentences that start inside a new mention. CorefUD keeps each mention in one sentence."""
    given = {mention.spans for mention in original.mentions}
    runs = [grid.runs[m.id] for m in grid.snapshot.mentions if m.spans not in given]
    firsts = grid.tokens.sentences.searchsorted([each[0][0] for each in runs], "right").tolist()
    lasts = grid.tokens.sentences.searchsorted([each[-1][1] for each in runs], "right").tolist()
    return {n for first, last in zip(firsts, lasts, strict=True) for n in range(first, last)}


def _with_comments(content: str, job: _Job, fields: str, opened: bool) -> str:
    """Declare `fields`, if any, and say whether a machine made the chains, under `# newdoc`."""
    newline = "\r\n" if "\r\n" in content[:2000] else "\n"
    added = []
    if fields and DECLARATION.search(content):
        content = DECLARATION.sub(lambda _: f"# global.Entity = {fields}", content)
    elif fields:
        added.append(f"# global.Entity = {fields}")
    if job.snapshot.machine_made > job.original.machine_made:
        added.append(MACHINE_MADE)
    elif job.snapshot.machine_made < job.original.machine_made:
        content = re.sub(rf"{MACHINE_MADE}.*\n?", "", content, count=1)
    newdoc = NEWDOC.search(preamble(content))
    if not newdoc and (added or opened):
        added.insert(0, f"# newdoc id = {job.name}")
    place = newdoc.end() + 1 if newdoc else len(content) - len(content.lstrip("\r\n"))
    return content[:place] + "".join(line + newline for line in added) + content[place:]


def _closed(content: str) -> str:
    """Ending in a blank line, so that another document can follow."""
    tail = content[len(content.rstrip()) :]
    return content + "\n" * max(0, 2 - tail.count("\n"))
