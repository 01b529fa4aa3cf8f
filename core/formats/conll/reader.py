"""Reading CoNLL-2012."""

import re
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote

from corefmap.core.annotation.marking import normalise_spans
from corefmap.core.annotation.snapshot import Snapshot
from corefmap.core.document import Document, Tokens
from corefmap.core.errors import CorefmapError
from corefmap.core.formats.conll.columns import NO_MENTION, WordTable, tabulate
from corefmap.core.formats.conll.names import BEGIN, document_name
from corefmap.core.formats.draft import Draft, DraftMention, lay_out, refuse_too_many, with_problems
from corefmap.core.formats.input_files import decode_lines
from corefmap.core.formats.registry import stem

END = re.compile(r"(?mi)^#[ \t]*end document.*")
MACHINE_MADE = "; machine-made"  # after "#end document", where other readers look no further
MARK = re.compile(rf"{MACHINE_MADE}(?: by ([^\r\n]*))?")
_JOINER = re.compile(r"(?<=\))[_,;+]|[_,;+](?=\()")  # in place of a bar
_PART = re.compile(r"(\d+)([a-z]*)")  # as in CRAFT: each 7a is a part of one mention of entity 7
_BRACKET = re.compile(r"(\(?)([^()|]+)(\)?)")
_TYPED = re.compile(r"([a-z]+)-\d+(?:-(.+))?")  # as in GUM: person-3-Lord_Byron


@dataclass
class ConllDocument:
    """A document as it was read, with what is needed to write it back."""

    snapshot: Snapshot
    found: list[DraftMention]  # by mention id
    table: WordTable


def read(path: Path) -> list[Snapshot]:
    file = decode_lines(path)
    content = file.text
    starts = [match.start() for match in BEGIN.finditer(content)]
    if not starts or tabulate(content[: starts[0]].split("\n")).counter is None:
        starts = starts[1:]
    snapshots, line = [], 1
    for start, end in zip([0, *starts], [*starts, len(content)], strict=True):
        snapshots.append(parse(content[start:end], path, line, file.encoding).snapshot)
        line += content.count("\n", start, end)
    return with_problems(snapshots, file.problems)


def parse(content: str, path: Path, first_line: int = 1, encoding: str = "utf_8") -> ConllDocument:
    """One document. Only what lies between its begin and end lines counts, if it has them."""
    begin, end = BEGIN.search(content), END.search(content)
    refuse_too_many(content.count("\n") - content.count("\n\n"), path, first_line)
    lines = content.split("\n")
    top = content.count("\n", 0, begin.start()) if begin else 0
    bottom = content.count("\n", 0, end.start()) if end else len(lines)
    table = tabulate([""] * top + lines[top:bottom])
    if not begin and table.counter is None and {"-", "_"}.isdisjoint(table.cells):
        cause = "this is not CoNLL-2012: it has no '#begin document' and no column of mentions"
        raise CorefmapError(cause, "name its format with --from, or change its extension", path)
    mark = MARK.search(end[0]) if end else None
    draft = Draft(path, machine_made=bool(mark), made_with=(mark and mark[1]) or "")
    for column in table.unread if table.lines else ():
        message = f"column {column + 1} holds brackets too, but only the last column is read"
        draft.report(message, first_line + table.lines[0])
    outside = (n for n in (*range(top), *range(bottom, len(lines))) if lines[n].strip())
    for number in (*table.stray, *(n for n in outside if lines[n][0] != "#")):
        draft.report(f"stray line left out: {lines[number].strip()[:60]}", first_line + number)
    if begin and not end:
        draft.report("no '#end document': the file may be cut short", first_line + len(lines) - 1)
    text, tokens = lay_out(table.words, table.sentences)
    _find_mentions(table, tokens, draft, first_line)
    _join_parts(draft, text)
    document = Document(
        (document_name(begin[1]) if begin else "") or stem(path),
        text,
        tokens,
        speakers=table.speakers if any(table.speakers) else (),
        format="conll",
        source={"content": content, "encoding": encoding},
    )
    return ConllDocument(draft.finish(document), draft.found, table)


def cell_brackets(cell: str) -> list[tuple[str, str, str]]:
    """Each as its opening bracket, its entity's id and its closing bracket. Either may be empty."""
    return _BRACKET.findall(_JOINER.sub("|", cell.replace(" ", "")))


def type_and_name(chain: str) -> tuple[str, str]:
    """The type and the name that an entity's id spells, if any."""
    typed = _TYPED.fullmatch(chain)
    return (typed[1], unquote((typed[2] or "").replace("_", " "))) if typed else ("", "")


def _find_mentions(table: WordTable, tokens: Tokens, draft: Draft, first_line: int) -> None:
    starts, ends = tokens.starts.tolist(), tokens.ends.tolist()
    opened: dict[str, list[DraftMention]] = {}
    for token, cell in enumerate(table.cells):
        if cell in NO_MENTION:
            continue
        line = first_line + table.lines[token]
        brackets = cell_brackets(cell)
        if not brackets:
            draft.report(f"'{cell}' in the last column names no entity; left out", line)
        for opens, chain, closes in brackets:
            if opens:
                found = DraftMention(
                    ((starts[token], -1),), chain, line, None, *type_and_name(chain)
                )
                opened.setdefault(chain, []).append(found)
                draft.found.append(found)
            if not opened.get(chain):
                if chain not in NO_MENTION:
                    draft.report(f"'{chain}{closes}' is in no open mention; left out", line)
            elif closes:
                found = opened[chain].pop()
                found.spans = ((found.spans[0][0], ends[token]),)
    for chain, unclosed in opened.items():
        for found in unclosed:
            draft.report(f"'({chain}' is never closed; left out", found.line)
    draft.found = [found for found in draft.found if found.spans[0][1] >= 0]


def _join_parts(draft: Draft, text: str) -> None:
    """Letters mark discontinuous mentions only in a file whose ids are otherwise numbers."""
    ids = {found.chain: _PART.fullmatch(str(found.chain)) for found in draft.found}
    labelled = {chain: id for chain, id in ids.items() if id and id[2]}
    if not labelled or not all(ids.values()):
        return
    parts: dict[object, list[DraftMention]] = {}
    for found in draft.found:
        if found.chain in labelled:
            parts.setdefault(found.chain, []).append(found)
    draft.found = [found for found in draft.found if found.chain not in labelled]
    for chain, id in labelled.items():
        spans = normalise_spans(text, [part.spans[0] for part in parts[chain]])
        draft.found.append(DraftMention(spans, id[1], parts[chain][0].line, label=id[0]))
