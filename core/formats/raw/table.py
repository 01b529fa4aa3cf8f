"""A table with a text a row: CSV, TSV, JSON or Parquet. Each row is a document."""

import re
import subprocess
import sys
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

import msgspec

from corefmap.core.annotation.snapshot import Snapshot
from corefmap.core.document import Document
from corefmap.core.document.messages import counted
from corefmap.core.errors import CorefmapError, Problem
from corefmap.core.formats.draft import refuse_oversize, with_problems
from corefmap.core.formats.input_files import DecodedFile, decode, read_content
from corefmap.core.formats.json.objects import objects
from corefmap.core.formats.limits import MAX_BYTES
from corefmap.core.formats.raw import CONTAINER, delimited, parquet_process
from corefmap.core.formats.raw.columns import COLUMNS, TEXT_COLUMN, Row, id_column, text_column
from corefmap.core.formats.raw.prose import ProseBuilder, reporting_damage
from corefmap.core.formats.registry import stem

MAX_ROWS = 1_000_000
_SAMPLE_ROWS = 100
_RAISED = re.compile(r"(?m)^[\w.]+(?:Error|Exception): (.*)")  # at the end of a traceback
_PARQUET = b"PAR1"
_JSON = re.compile(r'\s*(?:\[\s*)?\{\s*"|\s*\[\s*"')
_HTML = re.compile(r"<br ?/?>|</(?:p|a|b|i|em|strong|span|div|li)>", re.IGNORECASE)
_Numbered = Iterator[tuple[int, Row]]  # each row after its line, or its number if it has none


def read(path: Path, column: str = "") -> list[Snapshot]:
    """`column` names the one with the texts."""
    data = read_content(path)
    file = None if data.startswith(_PARQUET) else _decoded(path, data)
    numbered = list(islice(_rows(path, data, file, MAX_ROWS + 1), MAX_ROWS + 1))
    if len(numbered) > MAX_ROWS:
        raise CorefmapError(f"this table has more than {MAX_ROWS:,} rows", "split it", path)
    numbered = [(line, row) for line, row in numbered if not all(map(_is_empty, row.values()))]
    if not numbered:
        raise CorefmapError("this table has no rows", "check the export that made it", path)
    column = text_column([row for _, row in numbered[:_SAMPLE_ROWS]], column, path)
    texts = [_text(row.get(column), path, line) for line, row in numbered]
    places = [place for place, text in enumerate(texts) if text]
    if not places:
        remedy = "name another with --from table:COLUMN"
        raise CorefmapError(f"the column {column!r} holds no text", remedy, path)
    rows = [numbered[place][1] for place in places]
    ids = id_column(rows, [name for name in rows[0] if name != column])
    snapshots, base = [], stem(path)
    for place, row in zip(places, rows, strict=True):
        name = str(row[ids]).strip() if ids else f"{base}-{place + 1}" if len(texts) > 1 else base
        others = {key: cell for key, cell in row.items() if key != column}
        source = {CONTAINER: "table", TEXT_COLUMN: column, COLUMNS: others}
        lines = [(0, numbered[place][0])]
        snapshots.append(Snapshot(Document(name, texts[place], source=source, file_lines=lines)))
    problems = list(file.problems if file else ())
    if empty := [line for (line, _), text in zip(numbered, texts, strict=True) if not text]:
        message = f"left out {counted(len(empty), 'row')} with nothing in the column {column!r}"
        problems.append(Problem(message, path, empty[0]))
    return with_problems(snapshots, problems)


def require_texts(path: Path, column: str = "") -> None:
    """For a table in a folder, which may only describe the other files. A name must show texts."""
    data = read_content(path)
    file = None if data.startswith(_PARQUET) else _decoded(path, data)
    if file and not _JSON.match(file.text):
        rows = delimited.first_rows(file)
    else:
        rows = [row for _, row in islice(_rows(path, data, file, _SAMPLE_ROWS), _SAMPLE_ROWS)]
    text_column(rows, column, path, only_by_name=True)


def _decoded(path: Path, data: bytes) -> DecodedFile:
    file = decode(path, data)
    return file._replace(text=file.text.replace("\r\n", "\n").replace("\r", "\n"))


def _rows(path: Path, data: bytes, file: DecodedFile | None, most: int) -> _Numbered:
    if file is None:
        return enumerate(_parquet_rows(data, path, most), 1)
    return _json_rows(file) if _JSON.match(file.text) else delimited.rows(file, most)


def _is_empty(cell: object) -> bool:
    return cell is None or (isinstance(cell, str) and not cell.strip())


def _text(cell: Any, path: Path, line: int) -> str:
    """A list of texts has a paragraph in each. Texts from the web often keep a few tags."""
    if isinstance(cell, list) and all(isinstance(each, str) for each in cell):
        cell = ("\n\n" if any(" " in each for each in cell) else " ").join(cell)
    elif isinstance(cell, list | dict):
        remedy = "give each row a string, or name another column with --from table:COLUMN"
        raise CorefmapError("the text of this row is a list or an object", remedy, path, line)
    text = "" if _is_empty(cell) else str(cell)
    refuse_oversize(text, path)
    if "<" not in text or not _HTML.search(text):
        return text
    from corefmap.core.formats.raw import markup

    markup.add_words(markup.parse(text, path), builder := ProseBuilder(path), keep_breaks=True)
    return builder.prose().text.rstrip()


def _json_rows(file: DecodedFile) -> _Numbered:
    """An object a line, or a list of them. Polars would give all rows the same keys and types."""
    for each in objects(file.text, file.path):
        try:
            row = msgspec.json.decode(each.content, type=dict[str, Any] | str)
        except (msgspec.DecodeError, RecursionError) as error:
            remedy = 'each row must be an object, such as {"id": 1, "text": "…"}'
            raise each.error(f"this is not a row: {error}", remedy) from error
        yield each.line, {"text": row} if isinstance(row, str) else row


def _parquet_rows(data: bytes, path: Path, most: int) -> list[Row]:
    """With the values of JSON, which a journal can hold."""
    command = [sys.executable, "-P", parquet_process.__file__, str(most), str(MAX_BYTES)]
    done = subprocess.run(command, input=data, capture_output=True)
    if done.returncode == parquet_process.TOO_LARGE:
        raise CorefmapError("this unpacks to more than 1 GB", "split it", path)
    with reporting_damage(path, "a Parquet table", ValueError, msgspec.DecodeError):
        if done.returncode:
            raised = _RAISED.findall(done.stderr.decode(errors="replace"))
            raise ValueError(raised[-1] if raised else "polars stopped while reading it")
        return [row for line in done.stdout.splitlines() for row in msgspec.json.decode(line)]
