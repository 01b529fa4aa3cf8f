"""Reading CoNLL-2012."""

import re
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote

from corefmap.core.annotation.snapshot import Snapshot
from corefmap.core.document import Document, Tokens
from corefmap.core.errors import CorefmapError
from corefmap.core.formats.conll.columns import NO_MENTION, WordTable, tabulate
from corefmap.core.formats.draft import Draft, DraftMention, lay_out, refuse_too_many
from corefmap.core.formats.input_files import read_encoded

BEGIN = re.compile(r"(?mi)^#[ \t]*begin document(.*)")
END = re.compile(r"(?mi)^#[ \t]*end document.*")
MACHINE_MADE = "; machine-made"  # after "#end document", where other readers look no further
_PART = re.compile(r";\s*part\s+(\d{1,9})$")
_BRACKET = re.compile(r"(\(?)([^()|]+)(\)?)")
_TYPED = re.compile(r"([a-z]+)-\d+(?:-(.+))?")  # as in GUM: person-3-Lord_Byron


@dataclass
class ConllDocument:
    snapshot: Snapshot
    found: list[DraftMention]  # by mention id
    table: WordTable


def read(path: Path) -> list[Snapshot]:
    content, encoding = read_encoded(path)
    starts = [match.start() for match in BEGIN.finditer(content)]
    if not starts or not tabulate(content[: starts[0]].split("\n")).counted:
        starts = starts[1:]
    snapshots, line = [], 1
    for start, end in zip([0, *starts], [*starts, len(content)], strict=True):
        snapshots.append(parse(content[start:end], path, line, encoding).snapshot)
        line += content.count("\n", start, end)
    return snapshots


def parse(content: str, path: Path, first_line: int = 1, encoding: str = "utf_8") -> ConllDocument:
    """One document. Only what lies between its begin and end lines counts, if it has them."""
    begin, end = BEGIN.search(content), END.search(content)
    refuse_too_many(content.count("\n") - content.count("\n\n"), path, first_line)
    lines = content.split("\n")
    top = content.count("\n", 0, begin.start()) if begin else 0
    bottom = content.count("\n", 0, end.start()) if end else len(lines)
    table = tabulate([""] * top + lines[top:bottom])
    if not begin and not (table.counted or any(cell in NO_MENTION[:2] for cell in table.cells)):
        cause = "this is not CoNLL-2012: it has no '#begin document' and no column of mentions"
        raise CorefmapError(cause, "name its format with --from, or change its extension", path)
    draft = Draft(path, machine_made=bool(end and MACHINE_MADE in end[0]))
    outside = (n for n in (*range(top), *range(bottom, len(lines))) if lines[n].strip())
    for number in (*table.stray, *(n for n in outside if lines[n][0] != "#")):
        draft.report(f"stray line left out: {lines[number].strip()[:60]}", first_line + number)
    if begin and not end:
        draft.report("no '#end document': the file may be cut short", first_line + len(lines) - 1)
    text, tokens = lay_out(table.words, table.sentences)
    _find_mentions(table, tokens, draft, first_line)
    document = Document(
        (_name(begin[1]) if begin else "") or path.stem,
        text,
        tokens,
        speakers=table.speakers if any(table.speakers) else (),
        format="conll",
        source={"content": content, "encoding": encoding},
    )
    return ConllDocument(draft.finish(document), draft.found, table)


def _name(header: str) -> str:
    """Later parts of a text are `name_1`, `name_2`, as in jsonlines."""
    name = header.strip()
    part = _PART.search(name)
    name = name[: part.start() if part else None].rstrip("; \t")
    if name.startswith("(") and name.endswith(")"):
        name = name[1:-1]
    return f"{name}_{int(part[1])}" if part and int(part[1]) else name


def described(chain: str) -> tuple[str, str]:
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
        brackets = _BRACKET.findall(cell.replace(" ", ""))
        if not brackets:
            draft.report(f"'{cell}' in the last column names no entity; left out", line)
        for opens, chain, closes in brackets:
            if opens:
                found = DraftMention(((starts[token], -1),), chain, line, None, *described(chain))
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
