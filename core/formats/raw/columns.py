"""A table's columns: which has the texts, which names them, and how the others are exported."""

import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import msgspec

from corefmap.core.document import Document
from corefmap.core.errors import CorefmapError

COLUMNS, TEXT_COLUMN = "columns", "text_column"  # in a document's `source`
HOLD_COLUMNS = ("conllu", "jsonlines", "json")  # formats, besides the journal
Row = Mapping[str, Any]

_TEXT = re.compile(
    r"(?:.* )?(?:text|tekst|body|content|sentence|document|article|review|story|passage|paragraph"
    r"|transcript|utterance|message|comment|tweet)"
)
_ID = re.compile(r"(?:doc|document) ?(?:id|key|name)|id")
_OTHER_ID = re.compile(r".* (?:id|key)|(?:file ?)?name|file|key|uu?id")
_READ_FROM_JSON = re.compile(
    r"text|sentences|tokens|speakers|lang|model|machine_made|doc_key|offsets|includes|entities"
    r"|entity_(?:ids|names|types|attributes)|mention_attributes|.*(?:cluster|coref|chain).*"
)
_LEAST_WORDS = 3  # in the average cell of a column of prose
_LISTED = 8


def _plain(name: str) -> str:
    """`review text` for `reviewText` and `Review_Text`."""
    return " ".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name))).lower()


def is_usual_name(name: str) -> bool:
    """Whether a cell is what people call a column of texts or ids, and so part of a header."""
    plain = _plain(name)
    is_label = len(plain.split()) < _LEAST_WORDS and name.rstrip()[-1:] not in ".!?"
    return is_label and bool(_TEXT.fullmatch(plain) or _ID.fullmatch(plain))


def text_column(rows: Sequence[Row], asked: str, path: Path, only_by_name: bool = False) -> str:
    """The column that is `asked` for, else `text`, else the only one that could be meant."""
    names = list(dict.fromkeys(name for row in rows for name in row))
    if {"earlier_text", "later_text"} <= set(names) and not asked:
        raise CorefmapError("this is a table of training pairs", "name its source instead", path)
    for same in (str.strip, _plain):
        found = [name for name in names if same(name) == same(asked or "text")]
        if len(found) == 1:
            return found[0]
    lengths = {name: _mean_words([row.get(name) for row in rows]) for name in names}
    phrases = [name for name in names if lengths[name] > 1]
    prose = [name for name in names if lengths[name] >= _LEAST_WORDS] or phrases
    usual = [name for name in phrases if _TEXT.fullmatch(_plain(name))]
    candidates = usual if usual or only_by_name else prose
    if len(candidates) == 1 and not asked:
        return candidates[0]
    if asked:
        cause = f"this table has no column {asked!r}, only {_listed(names)}"
    elif len(usual or prose) > 1:
        cause = f"the texts of this table could be in the columns {_listed(usual or prose)}"
    else:
        cause = f"no column of this table is called text: it has {_listed(prose or names)}"
    remedy = 'name the right one with --from table:COLUMN, or text_column = "…" in corefmap.toml'
    raise CorefmapError(cause, remedy, path)


def _listed(names: Sequence[str]) -> str:
    return ", ".join(repr(name[:40]) for name in names[:_LISTED]) + ", …" * (len(names) > _LISTED)


def _mean_words(cells: Sequence[object]) -> float:
    texts = [cell[:200] for cell in cells if isinstance(cell, str) and cell.strip()]
    # Chinese and Japanese have no spaces.
    words = sum(len(re.findall(r"[\u3040-\u9fff]|[^\W\d_]\S*", text)) for text in texts)
    return words / max(len(texts), 1)


def id_column(rows: Sequence[Row], names: Sequence[str]) -> str | None:
    """One that is called an id, and has a value of its own for each row."""
    for pattern in (_ID, _OTHER_ID):
        for name in (name for name in names if pattern.fullmatch(_plain(name))):
            cells = (row.get(name) for row in rows)
            ids = {str(cell).strip() for cell in cells if type(cell) in (str, int)}
            if len(ids - {""}) == len(rows):
                return name
    return None


def columns_of(document: Document) -> Row:
    """The other cells of its row, by the names of their columns."""
    return document.source.get(COLUMNS, {})


def count_cells(document: Document) -> int:
    """Those that a format with no place for them loses. The id lives on as the name."""
    cells = columns_of(document).values()
    return sum(cell is not None and str(cell) not in (document.name, "") for cell in cells)


def add_columns(record: dict[str, Any], document: Document) -> None:
    """To an exported JSON object. A name that readers would act on gets `column_` before it."""
    columns = columns_of(document)
    for name, cell in columns.items():
        if name in record and str(record[name]) == str(cell):
            continue
        if name in record or _READ_FROM_JSON.fullmatch(name):
            while (name := f"column_{name}") in columns:
                pass
        record[name] = cell


def as_comments(document: Document) -> Iterator[tuple[str, str]]:
    """The filled cells for CoNLL-U, each on one line, under a name that is one word."""
    for name, cell in columns_of(document).items():
        text = cell if isinstance(cell, str) else msgspec.json.encode(cell).decode()
        if cell is not None and text.strip():
            key = re.sub(r"[\s=]+", "_", name)
            yield "column_" * (key in ("lang", "language")) + key, " ".join(text.split())
