"""Reading CoNLL-UA, in which Universal Anaphora adds columns to those of CoNLL-U."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from corefmap.core.annotation.marking import normalise_spans
from corefmap.core.annotation.snapshot import Snapshot
from corefmap.core.document import Document, Span, Tokens, Trees
from corefmap.core.errors import CorefmapError
from corefmap.core.formats.conllu.nodes import ID, MISC, NodeTable, scan, trees
from corefmap.core.formats.conllu.reader import NEWDOC, documents_in, preamble
from corefmap.core.formats.draft import (
    Draft,
    DraftMention,
    lay_out,
    refuse_too_many_rows,
    with_problems,
)
from corefmap.core.formats.input_files import decode_lines
from corefmap.core.formats.registry import stem

_CONLLU = ["ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC"]
_USUAL = [*_CONLLU, "IDENTITY", "BRIDGING", "DISCOURSE_DEIXIS", "REFERENCE", "NOM_SEM"]
_DECLARATION = re.compile(r"(?m)^#[ \t]*global\.columns[ \t]*=(.*)")
_BRACKET = re.compile(r"\(([^()]*)(\)?)|(?<![^()])([^()]*+)\)")
_NON_REFERRING = re.compile(r"(?i).*[-_]pseudo")
_OWN_KEYS = ("entityid", "markableid", "min", "elementof", "entity_type")
_Cells = dict[str, str]


@dataclass
class _Markable:
    """A mention. It is discontinuous if its id opens more than once."""

    values: dict[str, str]  # by keys in lower case
    line: int
    spans: list[Span] = field(default_factory=list)
    found: DraftMention | None = None


def read(path: Path) -> list[Snapshot]:
    file = decode_lines(path)
    declared = _DECLARATION.search(file.text)
    names = declared[1].upper().split() if declared else _USUAL
    if "IDENTITY" not in names:
        raise CorefmapError("global.columns has no IDENTITY", "name its format with --from", path)
    snapshots, line = [], 1
    for content in documents_in(file.text):
        snapshots.append(_document(content, names, path, line))
        line += content.count("\n")
    return with_problems(snapshots, file.problems)


def _cells(line: str, names: list[str]) -> _Cells:
    """Spaces part the columns as tabs do, unless tabs alone give the declared number."""
    by_tabs = line.strip().split("\t")
    return dict(zip(names, by_tabs if len(by_tabs) == len(names) else line.split(), strict=False))


def _as_conllu(line: str, cells: _Cells) -> str:
    if "FORM" not in cells or line.startswith("#"):
        return line
    row = [cells.get(name) or "_" for name in _CONLLU]
    if cells.get("IDENTITY", "_") != "_":
        row[MISC] += "|Entity="  # so that an empty node is shown
    return "\t".join(row)


def _document(content: str, names: list[str], path: Path, first_line: int) -> Snapshot:
    lines = content.split("\n")
    refuse_too_many_rows(content, path, first_line)
    cells = [_cells(line, names) for line in lines]
    nodes = scan("\n".join(map(_as_conllu, lines, cells)))
    if len(nodes.stray) > len(nodes):
        cause = "this is not CoNLL-UA, in which a word has a number and then its columns"
        raise CorefmapError(cause, "name its format with --from", path, first_line + nodes.stray[0])
    draft = Draft(path, first_line=first_line)
    for number in nodes.stray:
        draft.report(f"not a word, so left out: {lines[number].strip()[:60]}", first_line + number)
    words = nodes.words()
    text, tokens = lay_out(words, nodes.sentences, nodes.gaps(words))
    rows = [(first_line + number, cells[number]) for number in nodes.lines]
    markables = _markables(rows, tokens, draft)
    if not markables and (place := content.find("(EntityID=")) >= 0:
        line = first_line + content.count("\n", 0, place)
        cause = "the mentions are not in the column IDENTITY"
        raise CorefmapError(cause, "mend the line global.columns", path, line)
    for _, values in _notes(rows, "NOM_SEM"):
        if markable := markables.get(values.get("markableid", "")):
            markable.values = values | markable.values
    _add_mentions(markables, nodes, text, tokens, draft)
    _relate(markables, rows, draft)
    if line := next((n for n, row in rows if "(" in row.get("DISCOURSE_DEIXIS", "")), 0):
        draft.report("the column DISCOURSE_DEIXIS is not read", line)
    newdoc = NEWDOC.search(preamble(content))
    document = Document(
        (newdoc and (newdoc[1] or "").strip()) or stem(path),
        text,
        tokens,
        _sound_trees(nodes),
        speakers=nodes.speakers if any(nodes.speakers) else (),
        zeros=nodes.zeros,
        format="conllua",
        source={"content": content},
    )
    return draft.finish(document)


def _sound_trees(nodes: NodeTable) -> Trees:
    """Words are numbered through the document, and some files' heads are not."""
    found = trees(nodes, faults := Draft(None), 0)
    return Trees() if faults.problems else found


def _values(label: str) -> dict[str, str]:
    items = (item.partition("=") for item in label.strip("@").split("|"))
    return {key.lower(): value for key, _, value in items if key and value}


def _notes(rows: list[tuple[int, _Cells]], column: str) -> Iterator[tuple[int, dict[str, str]]]:
    """What a column says about markables, with or without brackets."""
    for line, row in rows:
        if "=" in (cell := row.get(column, "")):
            yield from ((line, _values(each)) for each in re.split(r"[()]", cell) if "=" in each)


def _markables(
    rows: list[tuple[int, _Cells]], tokens: Tokens, draft: Draft
) -> dict[str, _Markable]:
    """A bracket closes the last that was opened, or the one whose id stands before it."""
    markables: dict[str, _Markable] = {}
    opened: list[tuple[str, int]] = []
    for token, (line, row) in enumerate(rows):
        for label, closes, named in _BRACKET.findall(row.get("IDENTITY", "")):
            if label:
                values = _values(label)
                id = values.get("markableid") or f"({len(markables)}"
                markables.setdefault(id, _Markable(values, line))
                opened.append((id, token))
                if not closes:
                    continue
            places = (n for n in reversed(range(len(opened))) if named in ("", opened[n][0]))
            if (place := next(places, None)) is None:
                draft.report(f"'{named})' is in no open mention; left out", line)
            else:
                id, first = opened.pop(place)
                markables[id].spans.append(tokens.span(range(first, token + 1)))
    for id, _ in opened:
        draft.report("a bracket is never closed; left out", markables[id].line)
    return markables


def _add_mentions(
    markables: dict[str, _Markable], nodes: NodeTable, text: str, tokens: Tokens, draft: Draft
) -> None:
    """`Min` is the number of the head word, or a range that ends with it."""
    for id, markable in ((id, each) for id, each in markables.items() if each.spans):
        values, spans = markable.values, normalise_spans(text, markable.spans)
        chain = values.get("entityid", (id,))
        found = DraftMention(spans, chain, markable.line, type=values.get("entity_type", ""))
        if _NON_REFERRING.fullmatch(str(chain)):
            found.chain = None
        found.fields = {key: value for key, value in values.items() if key not in _OWN_KEYS}
        head = re.split("[,-]", values.get("min", ""))[-1]
        inside = (token for span in spans for token in tokens.covering(span))
        found.head = next((tokens.word(t)[0] for t in inside if nodes.cell(t, ID) == head), None)
        draft.found.append(found)
        markable.found = found


def _relate(markables: dict[str, _Markable], rows: list[tuple[int, _Cells]], draft: Draft) -> None:
    mentions = {id: m.found for id, m in markables.items() if m.found and m.found.chain is not None}
    firsts = {found.chain: found for found in reversed(mentions.values())}
    for id, member in mentions.items():
        for group in filter(None, markables[id].values.get("elementof", "").split(",")):
            if group in firsts and group != member.chain:
                draft.relations.append(("split", firsts[group], member, ""))
            else:
                draft.report(f"ElementOf={group} names no other entity; left out", member.line)
    for line, values in _notes(rows, "BRIDGING"):
        anaphor = mentions.get(values.get("markableid", ""))
        anchor = mentions.get(values.get("mentionanchor", "")) or firsts.get(
            values.get("entityanchor")
        )
        if anaphor and anchor and anaphor is not anchor:
            draft.relations.append(("bridge", anaphor, anchor, values.get("rel", "")))
        else:
            draft.report("the bridging link joins no two mentions; left out", line)
