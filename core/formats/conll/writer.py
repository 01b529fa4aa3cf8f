"""Writing CoNLL-2012: twelve columns, or the columns of the source with a new last one."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from corefmap.core.annotation.snapshot import Snapshot
from corefmap.core.formats.conll.columns import NO_MENTION, WordTable, split
from corefmap.core.formats.conll.reader import (
    BEGIN,
    END,
    MACHINE_MADE,
    ConllDocument,
    described,
    parse,
)
from corefmap.core.formats.losses import Losses
from corefmap.core.formats.token_grid import TokenGrid, brackets
from corefmap.core.formats.write_back import distinct, encoded, fresh_ids, inherited

_BRACKET = re.compile(r"\(?[^()|]+\)?")


def write(snapshots: Sequence[Snapshot], losses: Losses) -> dict[str, bytes]:
    names = distinct([" ".join(each.document.name.split()) for each in snapshots])
    parts = []
    for snapshot, name in zip(snapshots, names, strict=True):
        grid = TokenGrid(snapshot, losses, zeros=False)
        grid.keep_continuous(losses)
        grid.keep_nested(losses)
        source = snapshot.document.source
        original = parse(source["content"], Path()) if snapshot.document.format == "conll" else None
        ids = _entity_ids(grid.snapshot, original)
        unspelled = [
            entity
            for entity, id in zip(grid.snapshot.entities, ids, strict=True)
            if described(id) != (entity.type, entity.name)
        ]
        losses.drop_extras(replace(snapshot, entities=unspelled))
        cells = _cells(grid, ids)
        body = _rewritten(grid, cells, original) if original else _rows(grid, cells, name, losses)
        parts.append(_framed(body, name, snapshot, alone=len(snapshots) == 1))
    return {".conll": encoded("".join(parts), snapshots, "conll")}


def _entity_ids(snapshot: Snapshot, original: ConllDocument | None) -> list[str]:
    found = original.found if original else []
    kept, fresh = inherited(snapshot, found), fresh_ids("", {str(f.chain) for f in found}, 0)
    return [kept.get(index) or next(fresh) for index in range(len(snapshot.entities))]


def _cells(grid: TokenGrid, ids: list[str]) -> dict[int, list[str]]:
    entities = zip(grid.snapshot.entities, ids, strict=True)
    return brackets([(grid.runs[m][0], id, id) for entity, id in entities for m in entity.mentions])


def _one_word(text: str) -> str:
    return "_".join(text.split()) or "-"


def _rows(grid: TokenGrid, cells: dict[int, list[str]], name: str, losses: Losses) -> str:
    given = grid.words()
    words = [_one_word(word) for word in given]
    spaced = sum(a != b for a, b in zip(given, words, strict=True))
    losses.note(spaced, "word", "wrote _ for the white space in {}")
    document = grid.document
    tags = dict(zip(document.tokens.starts.tolist(), document.trees.tags, strict=False))
    starts, label, lines = grid.tokens.starts.tolist(), _one_word(name.replace("#", "")), []
    for tokens, speaker in grid.sentences():
        middle = f"-\t-\t-\t-\t{_one_word(speaker)}\t*"
        for number, token in enumerate(tokens):
            tag, cell = _one_word(tags.get(starts[token], "")), "|".join(cells.get(token, "-"))
            lines.append(f"{label}\t0\t{number}\t{words[token]}\t{tag}\t{middle}\t{cell}\n")
        lines.append("\n")
    return f"{_header(name)}\n{''.join(lines)}#end document\n"


def _header(name: str) -> str:
    return f"#begin document ({name}); part 000"


def _rewritten(grid: TokenGrid, cells: dict[int, list[str]], original: ConllDocument) -> str:
    table, words = original.table, grid.words()
    lines: list[str] = grid.document.source["content"].split("\n")
    empty = Counter(cell for cell in table.cells if cell in NO_MENTION).most_common(1)
    blank = empty[0][0] if empty else "-"
    before = _cells(
        TokenGrid(original.snapshot, Losses("")), _entity_ids(original.snapshot, original)
    )
    rows = [lines[table.lines[given]] for given in grid.origins.tolist()]
    cut = set(grid.cut)
    for token, given in enumerate(grid.origins.tolist()):
        cell, wanted = table.cells[given], cells.get(token, [])
        written = [] if cell in NO_MENTION else _BRACKET.findall(cell)
        if given in cut or wanted != before.get(given, []) or sorted(written) != sorted(wanted):
            rows[token] = _with_last(rows[token], cell, "|".join(wanted) or blank)
    for given in grid.cut:
        _spell_pieces(rows, grid.pieces(given), words, table)
    if table.counted and cut:
        _renumber(rows, grid, table.word_column - 1)
    replaced: dict[int, list[str]] = {number: [] for number in table.stray}
    for row, given in zip(rows, grid.origins.tolist(), strict=True):
        replaced.setdefault(table.lines[given], []).append(row)
    return "\n".join(row for n, line in enumerate(lines) for row in replaced.get(n, (line,)))


def _with_last(line: str, old: str, new: str) -> str:
    if old:
        left, _, right = line.rpartition(old)
        return left + (new or ("" if left.endswith("\t") else "-")) + right
    body = line.rstrip(" \r")
    gap = "" if body.endswith("\t") else "\t" if "\t" in body else " "
    return body + gap + new + line[len(body) :]


def _joined(row: list[str], like: str) -> str:
    return ("\t" if "\t" in like.strip() else " ").join(row) + "\r" * like.endswith("\r")


def _spell_pieces(rows: list[str], pieces: range, words: list[str], table: WordTable) -> None:
    """Parse and name brackets open on the first piece of a token, and close on its last."""
    column = table.word_column
    for token in pieces:
        row = split(rows[token])
        row[column] = words[token]
        for index in range(column + 1, len(row) - 1):
            opens, star, closes = row[index].partition("*")
            if star:
                row[index] = opens * (token == pieces[0]) + star + closes * (token == pieces[-1])
        rows[token] = _joined(row, rows[token])


def _renumber(rows: list[str], grid: TokenGrid, column: int) -> None:
    """Numbers move up after a new piece, until the count starts again."""
    shift, previous, origins = 0, -1, grid.origins.tolist()
    for token, line in enumerate(rows):
        row = split(line)
        number = int(row[column].strip()[:9])
        if token and origins[token] == origins[token - 1]:
            shift += 1
        elif number <= previous:
            shift = 0
        previous = number
        if shift:
            row[column] = str(number + shift)
            rows[token] = _joined(row, line)


def _framed(body: str, name: str, snapshot: Snapshot, alone: bool) -> str:
    """Among other documents, each needs its begin and end lines and a name of its own."""
    begin = BEGIN.search(body)
    if alone and not snapshot.machine_made and MACHINE_MADE not in body:
        return body
    newline = "\r\n" if "\r\n" in body else "\n"
    if not begin:
        body = _header(name) + newline + body
    elif not alone and (not begin[1].strip() or name != snapshot.document.name):
        body = body[: begin.start()] + _header(name) + newline + body[begin.end() + 1 :]
    body += "" if body.endswith("\n") else newline
    body += "" if END.search(body) else f"#end document{newline}"
    mark = MACHINE_MADE * snapshot.machine_made + newline[:-1]
    return END.sub(lambda end: end[0].replace(MACHINE_MADE, "").rstrip("\r") + mark, body, count=1)
