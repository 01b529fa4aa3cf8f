"""The rows of a CSV or TSV file, as spreadsheets and programs write it. Every cell stays text."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import compress, islice
from statistics import mean
from typing import NamedTuple

from corefmap.core.errors import CorefmapError
from corefmap.core.formats.input_files import DecodedFile
from corefmap.core.formats.raw.columns import Row, is_usual_name
from corefmap.core.formats.raw.prose import reporting_damage
from corefmap.core.formats.write_back import distinct_names

_SEPARATORS = "\t,;|"
_NO_SEPARATOR = "\x1f"  # for a single column, in which nobody quotes a comma
_SAMPLE_CHARACTERS, _SAMPLE_ROWS, _TITLE_ROWS = 100_000, 100, 12
_UNNAMED = "column_"
_LONGEST_NAME = 25  # words
_NUMBER = re.compile(r"[-+]?\d[\d.,/:-]*")
_SENTENCE_END = re.compile(r"[.!…][\"'”’]?\Z")
_QUOTED = r'"(?:[^"]++|"")*+"'


class _TableLayout(NamedTuple):
    """How a file sets out its table."""

    separator: str
    quoted: bool  # if not, a quotation mark is a letter like any other
    names: list[str]
    skipped: int  # lines before the first row
    sample: list[list[str]]  # the first rows


def first_rows(file: DecodedFile) -> list[Row]:
    """Enough to choose a column by, with no need for polars."""
    layout = _layout(file)
    return [dict(zip(layout.names, row, strict=False)) for row in layout.sample]


def rows(file: DecodedFile, most: int) -> Iterator[tuple[int, Row]]:
    """Each after the line on which it begins."""
    import polars as pl

    layout = _layout(file)
    body = "".join(file.text.split("\n", layout.skipped)[layout.skipped :])
    if layout.quoted:
        body = _well_quoted(body, layout, file)
    width, line = len(layout.names), layout.skipped + 1
    with reporting_damage(file.path, "a table", pl.exceptions.PolarsError):
        frame = pl.read_csv(
            # A first row of the full width, since polars counts the columns there.
            (f"{layout.separator * width}.\n{body}").encode(errors="replace"),
            has_header=False,
            separator=layout.separator,
            quote_char='"' if layout.quoted else None,
            infer_schema=False,
            truncate_ragged_lines=True,
            n_rows=most + 1,
        )
    frame = frame[1:].fill_null("")
    # A separator at the end of each line makes a column with no name and no content.
    kept = [
        not name.startswith(_UNNAMED) or any(frame[:, n]) for n, name in enumerate(layout.names)
    ]
    names = list(compress(layout.names, kept))
    for *cells, beyond in frame.iter_rows():
        if beyond.strip():
            cause = f"this row has more cells than the {width} columns of the table"
            remedy = f"put quotation marks around a text that has {layout.separator!r} in it"
            raise CorefmapError(cause, remedy, file.path, line)
        yield (
            line,
            dict(zip(names, (cell.strip(" ") for cell in compress(cells, kept)), strict=True)),
        )
        line += 1 + "".join(cells).count("\n")


def _well_quoted(body: str, layout: _TableLayout, file: DecodedFile) -> str:
    """Polars takes any quotation mark for the edge of a cell, and would join rows at a stray one.

    So one in the middle of a bare cell is escaped, and one that is never closed is refused.
    """
    separator = re.escape(layout.separator)
    cell = re.compile(
        rf" *+(?P<quoted>{_QUOTED}) *+(?=[{separator}\n]|\Z)|(?P<bare>[^{separator}\n]++)"
    )
    if '"' not in body:
        return body

    def mended(found: re.Match[str]) -> str:
        if not (bare := found["bare"]):
            return found["quoted"]
        if bare[0] == '"' and bare.count('"') % 2 and layout.separator != "\t":
            line = layout.skipped + 1 + body.count("\n", 0, found.start())
            cause = "a quotation mark opens this cell, and none closes it"
            remedy = "close it, and write each one inside the cell twice"
            raise CorefmapError(cause, remedy, file.path, line)
        return '"{}"'.format(bare.replace('"', '""')) if '"' in bare else bare

    return cell.sub(mended, body)


def _layout(file: DecodedFile) -> _TableLayout:
    """That of the separator which gives a header with a usual name, or else the evenest rows."""
    sample = file.text[:_SAMPLE_CHARACTERS]
    layouts = [each for separator in _SEPARATORS if (each := _layout_with(separator, sample))]
    if not layouts:
        raise CorefmapError("this table has no rows", "check the export that made it", file.path)

    best = max(layouts, key=_merit)
    has_usual_name, is_even, *_ = _merit(best)
    if len(best.names) > 1 and (has_usual_name or is_even):
        return best
    return _layout_with(_NO_SEPARATOR, sample) or best


def _merit(layout: _TableLayout) -> tuple[bool, bool, bool, float]:
    """Whether it has a usual name, mostly full rows, a header; then the share of full rows."""
    width = len(layout.names)
    full = mean([len(row) == width > 1 for row in layout.sample] or [width > 1])
    return any(map(is_usual_name, layout.names)), full > 0.5, layout.skipped > 0, full


def _layout_with(separator: str, sample: str) -> _TableLayout | None:
    # Programs write tabs with no quoting, so that a text may begin with a quotation mark.
    quoted = separator != "\t" or not _has_stray_quote(sample)
    reader = csv.reader(
        io.StringIO(sample, newline="\n"),
        delimiter=separator,
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
        skipinitialspace=True,
    )
    found: list[tuple[int, list[str]]] = []  # each row after the number of its last line
    with suppress(csv.Error):
        filled = (row for row in reader if "".join(row).strip())
        for row in islice(filled, _SAMPLE_ROWS):
            found.append((reader.line_num, row))
    if not found:
        return None
    table = [row for _, row in found]
    first = _header_row(table)
    if first is None:
        width = max(map(len, table))
        return _TableLayout(separator, quoted, _names([""] * width), 0, table)
    return _TableLayout(
        separator, quoted, _names(table[first]), found[first][0], table[first + 1 :]
    )


def _has_stray_quote(sample: str) -> bool:
    """The sample may end inside a quoted cell."""
    cut = r'|"(?:[^"]++|"")*+\Z' * (len(sample) == _SAMPLE_CHARACTERS)
    bare = re.sub(rf"(?<![^\t\n])(?:{_QUOTED}(?![^\t\n]){cut})", "", sample)
    return re.search(r'(?<![^\t\n])"', bare) is not None


def _header_row(table: Sequence[list[str]]) -> int | None:
    """A title or a note may stand above it, with fewer cells than the rows have."""
    counts = [sum(bool(cell.strip()) for cell in row) for row in table]
    usual = max(Counter(counts).items(), key=lambda each: (each[1], each[0]))[0]
    for number, row in enumerate(table[:_TITLE_ROWS]):
        is_title = counts[number] == 1 < usual and bool(row[0]) and (len(row) > 1 or number > 0)
        if any(map(is_usual_name, row)) and not is_title:
            return number
        if counts[number] >= usual > 1 or (usual == 2 == len(row) and not row[0]):
            return None if any(map(_is_value, row)) else number
    return None if any(map(_is_value, table[0])) else 0


def _is_value(cell: str) -> bool:
    """A number or a sentence, which is no name of a column. A survey's question may be one."""
    words = cell.split()
    is_sentence = len(words) > 1 and (_SENTENCE_END.search(words[-1]) or len(words) > _LONGEST_NAME)
    return bool(is_sentence or _NUMBER.fullmatch(cell.strip()))


def _names(header: Sequence[str]) -> list[str]:
    return distinct_names([name.strip() or f"{_UNNAMED}{n}" for n, name in enumerate(header, 1)])
