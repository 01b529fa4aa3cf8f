"""Writing CoNLL-2012: twelve columns, or the columns of the source with a new last one."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import count, product
from pathlib import Path
from string import ascii_lowercase

from msgspec import structs

from corefmap.core.annotation.snapshot import Snapshot
from corefmap.core.document import Document
from corefmap.core.formats.conll.columns import NO_MENTION, WordTable, split
from corefmap.core.formats.conll.names import BEGIN, name_and_part
from corefmap.core.formats.conll.reader import (
    END,
    MACHINE_MADE,
    MARK,
    ConllDocument,
    cell_brackets,
    parse,
    type_and_name,
)
from corefmap.core.formats.losses import Losses
from corefmap.core.formats.token_grid import TokenGrid, brackets
from corefmap.core.formats.write_back import (
    distinct_names,
    encode_as_source,
    fresh_ids,
    inherited_ids,
    model_name,
    unedited,
)

_SQUARE = str.maketrans("()", "[]")


def write(snapshots: Sequence[Snapshot], losses: Losses) -> dict[str, bytes]:
    parts = []
    for snapshot, (name, part) in zip(snapshots, _distinct_names(snapshots), strict=True):
        grid, original = TokenGrid(snapshot, losses, zeros=False), _original(snapshot.document)
        labelled_parts = bool(original and any(found.label for found in original.found))
        if not labelled_parts:
            grid.keep_continuous(losses)
        if not (original and unedited(snapshot, original.snapshot)):
            grid.keep_nested(losses, labelled_parts)
        ids = _entity_ids(grid.snapshot, original)
        unspelled = [
            structs.replace(entity, type="", name="")
            if type_and_name(id) == (entity.type, entity.name)
            else entity
            for entity, id in zip(grid.snapshot.entities, ids, strict=True)
        ]
        losses.drop_extras(replace(snapshot, entities=unspelled))
        cells = _cells(grid, ids, original)
        if original:
            body = _rewritten(grid, cells, original)
        else:
            body = _rows(grid, cells, name, part, losses)
        parts.append(_framed(body, name, part, snapshot, alone=len(snapshots) == 1))
    return {".conll": encode_as_source("".join(parts), snapshots, "conll")}


def _distinct_names(snapshots: Sequence[Snapshot]) -> list[tuple[str, int]]:
    """The parts of one text share a name."""
    given = [name_and_part(each.document) for each in snapshots]
    keys = distinct_names([f"{part or 0} {name}" for name, part in given])
    return [(name, int(part)) for part, _, name in (key.partition(" ") for key in keys)]


def _original(document: Document) -> ConllDocument | None:
    """None also for a journal whose words an earlier version took from another column."""
    if document.format != "conll":
        return None
    original = parse(document.source["content"], Path())
    return original if original.snapshot.document.text == document.text else None


def _entity_ids(snapshot: Snapshot, original: ConllDocument | None) -> list[str]:
    found = original.found if original else []
    kept, fresh = inherited_ids(snapshot, found), fresh_ids("", {str(f.chain) for f in found}, 0)
    return [kept.get(index) or next(fresh) for index in range(len(snapshot.entities))]


def _cells(grid: TokenGrid, ids: list[str], original: ConllDocument | None) -> dict[int, list[str]]:
    """The brackets of each token. The parts of a discontinuous mention share a label, as 7a."""
    given = {found.id: found for found in (original.found if original else []) if found.label}
    taken = {found.label for found in given.values()}
    runs = []
    for entity, id in zip(grid.snapshot.entities, ids, strict=True):
        for mention in entity.mentions:
            label = id
            if mention in given and given[mention].chain == id:
                label = given[mention].label
            elif len(grid.runs[mention]) > 1:
                label = next(id + letters for letters in _letters() if id + letters not in taken)
                taken.add(label)
            runs += [(run, label, label) for run in grid.runs[mention]]
    return brackets(runs)


def _letters() -> Iterator[str]:
    return ("".join(each) for size in count(1) for each in product(ascii_lowercase, repeat=size))


def _one_word(text: str) -> str:
    return "_".join(text.split()) or "-"


def _rows(
    grid: TokenGrid, cells: dict[int, list[str]], name: str, part: int, losses: Losses
) -> str:
    given = grid.words()
    words = [_one_word(word) for word in given]
    spaced = sum(a != b for a, b in zip(given, words, strict=True))
    losses.note(spaced, "word", "wrote _ for the white space in {}")
    document = grid.document
    for speaker in dict.fromkeys(filter(None, document.speakers)):
        losses.respell("speaker", speaker, _one_word(speaker))
    tags = dict(zip(document.tokens.starts.tolist(), document.trees.tags, strict=False))
    starts, label, lines = grid.tokens.starts.tolist(), _one_word(name.replace("#", "")), []
    for tokens, speaker in grid.sentences():
        middle = f"-\t-\t-\t{_one_word(speaker)}\t*"
        for number, token in enumerate(tokens):
            word, cell = words[token], "|".join(cells.get(token, "-"))
            tag = _tag(word, tags.get(starts[token], ""))
            tree = "(TOP" * (token == tokens[0]) + "*" + ")" * (token == tokens[-1])
            lines.append(f"{label}\t{part}\t{number}\t{word}\t{tag}\t{tree}\t{middle}\t{cell}\n")
        lines.append("\n")
    return f"{_header(name, part)}\n{''.join(lines)}#end document\n"


def _tag(word: str, tag: str) -> str:
    """AllenNLP puts the word and its tag into the bracketed tree, unless the tag is XX."""
    if len(word) > 1 and ("(" in word or ")" in word):
        return "XX"
    return _one_word(tag).translate(_SQUARE)


def _header(name: str, part: int) -> str:
    return f"#begin document ({name}); part {part:03}"


def _rewritten(grid: TokenGrid, cells: dict[int, list[str]], original: ConllDocument) -> str:
    table, words = original.table, grid.words()
    lines: list[str] = grid.document.source["content"].split("\n")
    empty = Counter(cell for cell in table.cells if cell in NO_MENTION).most_common(1)
    blank = empty[0][0] if empty else "-"
    before = _cells(
        TokenGrid(original.snapshot, Losses("")), _entity_ids(original.snapshot, original), original
    )
    rows = [lines[table.lines[given]] for given in grid.origins.tolist()]
    cut = set(grid.cut)
    for token, given in enumerate(grid.origins.tolist()):
        cell, wanted = table.cells[given], cells.get(token, [])
        written = [] if cell in NO_MENTION else list(map("".join, cell_brackets(cell)))
        if given in cut or wanted != before.get(given, []) or sorted(written) != sorted(wanted):
            rows[token] = _with_last(rows[token], cell, "|".join(wanted) or blank)
    for given in grid.cut:
        _spell_pieces(rows, grid.pieces(given), words, table)
    if table.counter is not None and cut:
        _renumber(rows, grid, table.counter)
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


def _framed(body: str, name: str, part: int, snapshot: Snapshot, alone: bool) -> str:
    """Among other documents, each needs its begin and end lines and a name of its own."""
    begin = BEGIN.search(body)
    if alone and not snapshot.machine_made and MACHINE_MADE not in body:
        return body
    newline = "\r\n" if "\r\n" in body else "\n"
    if not begin:
        body = _header(name, part) + newline + body
    elif not alone and (not begin[1].strip() or name != name_and_part(snapshot.document)[0]):
        body = body[: begin.start()] + _header(name, part) + newline + body[begin.end() + 1 :]
    body += "" if body.endswith("\n") else newline
    body += "" if END.search(body) else f"#end document{newline}"
    model = model_name(snapshot)
    mark = MACHINE_MADE * snapshot.machine_made + f" by {model}" * bool(model) + newline[:-1]
    return END.sub(lambda end: MARK.sub("", end[0]).rstrip("\r") + mark, body, count=1)
