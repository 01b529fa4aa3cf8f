"""Reading CoNLL-U."""

import re
import zlib
from collections.abc import Collection
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from corefmap.core.annotation.snapshot import Snapshot
from corefmap.core.document import Document
from corefmap.core.errors import CorefmapError
from corefmap.core.formats.conllu.clusters import read_clusters
from corefmap.core.formats.conllu.entities import EntityFields, EntityReader
from corefmap.core.formats.conllu.nodes import DEPS, ID, MISC, NodeTable, scan, trees
from corefmap.core.formats.draft import Draft, DraftMention, lay_out, refuse_too_many, with_problems
from corefmap.core.formats.input_files import decode_lines
from corefmap.core.formats.mention_fields import WITH_ATTRIBUTES
from corefmap.core.formats.registry import stem

NEWDOC = re.compile(r"(?m)^#[ \t]*newdoc\b(?:[ \t]+id[ \t]*=(.*))?.*")
DECLARATION = re.compile(r"(?m)^#[ \t]*global\.Entity[ \t]*=[ \t]*(\S+)")
MACHINE_MADE = "# coreference = machine-made"
MARK = re.compile(rf"{MACHINE_MADE}(?: by ([^\r\n]*))?.*\n?")
_OTHER_COREFERENCE = re.compile(
    r"(?i)(?:^|\|)(\w*(?:coref|cluster|mention|anteced|anaph|chain)\w*=)|^(\(\d+|\d+\))"
)
_WORD = re.compile(r"(?m)^\d")
_LANGUAGE = re.compile(r"(?m)^#[ \t]*(?:meta::)?lang(?:uage)?[ \t]*=[ \t]*([a-z]{2,3})\s")
_TREEBANK = re.compile(r"([a-z]{2,3})_\w+-(?:coref)?ud-")


@dataclass
class ConlluDocument:
    """A document as it was read, with what is needed to write it back."""

    draft: Draft
    document: Document  # without trees
    nodes: NodeTable
    found: list[DraftMention]  # by mention id, once the draft is finished


def preamble(content: str) -> str:
    """The comments before the first word."""
    word = _WORD.search(content)
    return content[: word.start()] if word else content


def read(path: Path) -> list[Snapshot]:
    file = decode_lines(path)
    content = file.text
    # Entity ids are unique in a file, so the writer must know which documents shared one.
    shared = {
        "encoding": file.encoding,
        "file": zlib.crc32(content.encode()),
        WITH_ATTRIBUTES: True,
    }
    treebank = _TREEBANK.match(path.name)
    snapshots, line, fields = [], 1, ""
    for part in documents_in(content):
        top = preamble(part)
        if declared := DECLARATION.search(top) or ("Entity" in part and DECLARATION.search(part)):
            fields = declared[1]
            if {"eid", "GRP"}.isdisjoint(fields.split("-")):
                cause, remedy = "global.Entity has no field for the id", "name one eid or GRP"
                raise CorefmapError(
                    cause, remedy, path, line + part.count("\n", 0, declared.start())
                )
        parsed = parse({"content": part, "fields": fields, **shared}, path, line)
        given = trees(parsed.nodes, parsed.draft, line)
        newdoc, language = NEWDOC.search(top), _LANGUAGE.search(top) or treebank
        document = replace(
            parsed.document,
            name=(newdoc and (newdoc[1] or "").strip()) or stem(path),
            trees=given,
            analysed=len(parsed.document.text) if len(given) and parsed.found else 0,
            lang=language[1] if language else None,
        )
        snapshots.append(parsed.draft.finish(document))
        line += part.count("\n")
    return with_problems(snapshots, file.problems)


def documents_in(content: str) -> list[str]:
    """A document starts with the block of comments that holds `# newdoc`."""
    starts = [0]
    for newdoc in re.finditer(r"\n#[ \t]*newdoc\b", content):
        start = newdoc.start() + 1
        while start > starts[-1] and content[above := content.rfind("\n", 0, start - 1) + 1] == "#":
            start = above
        before = content[starts[-1] : start]
        if _WORD.search(before) or NEWDOC.search(before):
            starts.append(start)
    return [content[a:b] for a, b in zip(starts, [*starts[1:], len(content)], strict=True)]


def parse(
    source: dict[str, Any],
    path: Path | None = None,
    first_line: int = 1,
    heading: Collection[int] = (),
) -> ConlluDocument:
    content = source["content"]
    lines = content.split("\n")
    refuse_too_many(len(lines) - content.count("\n#") - content.count("\n\n"), path, first_line)
    nodes = scan(lines, heading)
    if len(nodes.stray) > len(nodes.rows) + len(nodes.hidden):
        cause = "this is not CoNLL-U, in which a word has a number and 9 more columns"
        remedy = "name its format with --from, or change its extension"
        raise CorefmapError(cause, remedy, path, first_line + nodes.stray[0])
    mark = MARK.search(preamble(content))
    draft = Draft(path, machine_made=bool(mark), made_with=(mark and mark[1]) or "")
    for number in nodes.stray:
        message = f"not a word with 10 columns, so left out: {lines[number].strip()[:60]}"
        draft.report(message, first_line + number)
    words = nodes.words()
    text, tokens = lay_out(words, nodes.sentences, nodes.gaps(words))
    entities = EntityReader(nodes, tokens, EntityFields(source["fields"]), draft, first_line)
    entities.read()
    if entities.hidden_heads and not heading:
        return parse(source, path, first_line, entities.hidden_heads)
    draft.with_attributes = WITH_ATTRIBUTES in source
    if "ClusterId" in content:
        read_clusters(nodes, text, tokens, draft, first_line)
    elif not draft.found:
        _report_other_coreference(nodes, draft, first_line)
    speakers = nodes.speakers if any(nodes.speakers) else ()
    document = Document(
        "", text, tokens, speakers=speakers, zeros=nodes.zeros, format="conllu", source=source
    )
    return ConlluDocument(draft, document, nodes, draft.found)


def _report_other_coreference(nodes: NodeTable, draft: Draft, first_line: int) -> None:
    for row, number in zip(nodes.rows, nodes.lines, strict=True):
        if row[MISC] != "_" and (other := _OTHER_COREFERENCE.search(row[MISC])):
            remedy = "only CorefUD's Entity= is" if other[1] else "--from conll reads such brackets"
            draft.report(f"'{other[1] or other[2]}' is not read; {remedy}", first_line + number)
            return


def zero_dependencies(document: Document) -> dict[int, set[tuple[int, str]]]:
    """For each zero, its enhanced dependencies as (parent token, relation). The root is -1."""
    if not document.zeros:
        return {}
    rows = parse(document.source).nodes.rows
    result = {}
    for zero in document.zeros:
        sentence = document.tokens.sentence_around(zero)
        position = {"0": -1} | {rows[token][ID]: token for token in sentence}
        edges = (edge.partition(":") for edge in rows[zero][DEPS].split("|"))
        result[zero] = {(position[head], dep) for head, _, dep in edges if head in position}
    return result
