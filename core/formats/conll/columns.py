"""Which lines of a CoNLL document are words, and which columns hold what."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import islice, pairwise

NO_MENTION = ("-", "_", "")
_SAMPLE = 60
_SPEAKER = 9
_HASH_WORD = re.compile(r"#\S*(\t|[\t ]+([-_]|\([^\s*]+|[^\s*]+\)))\s*")  # and not a comment
_NUMBERED = re.compile(r"(?=[^*]*$)(?=.*\d).*[()]")  # a bracket and a digit, as no name has
_BRACKETS = re.compile(r"(?=.*[()])(?=.*\d)[\d()|]+")
_NO_WORD_NUMBER = re.compile(r"\d+[-.]\d+")  # of a multiword token or an empty node


def split(line: str) -> list[str]:
    """Tabs part the columns where there are any, so that a word may hold a space."""
    return line.rstrip(" \r").split("\t") if "\t" in line.strip() else line.split()


@dataclass
class WordTable:
    """The rows of a document, by column. Lines count from 0."""

    word_column: int
    counter: int | None  # the column that numbers the words
    unread: list[int]  # the columns that hold brackets too, besides the last
    words: list[str] = field(default_factory=list)
    lines: list[int] = field(default_factory=list)
    cells: list[str] = field(default_factory=list)  # the coreference column
    sentences: list[int] = field(default_factory=list)  # first words
    speakers: list[str] = field(default_factory=list)  # one a sentence
    stray: list[int] = field(default_factory=list)  # lines


def tabulate(lines: Sequence[str]) -> WordTable:
    sample = list(islice((split(x) for x in lines if x.strip() and x[0] != "#"), _SAMPLE))
    table = _empty_table([row for row in sample if len(row) > 1])
    column, counter = table.word_column, table.counter
    needed = max(column, counter or 0)  # the last column that every row must have
    rows: list[list[str]] = []
    for number, line in enumerate(lines):
        row = line.split("\t")
        # Nearly every line is a plain row, and needs no closer look.
        numbered = counter is not None and len(row) > needed + 1 and row[counter].isdecimal()
        if numbered and line[0] != "#":
            if line[-1] in " \r":
                row[-1] = row[-1].rstrip(" \r")
            rows.append(row)
            table.lines.append(number)
            continue
        row = split(line)
        if not row or (line[0] == "#" and not (column == 0 and _HASH_WORD.fullmatch(line))):
            if not row and rows:
                _add_sentence(table, rows)
                rows = []
        elif not any(row[needed:]):
            table.stray.append(number)
        elif counter is not None and not row[counter].strip().isdecimal():
            if not (_NO_WORD_NUMBER.fullmatch(row[counter]) and not _NUMBERED.match(row[-1])):
                table.stray.append(number)
        else:
            rows.append(row)
            table.lines.append(number)
    if rows:
        _add_sentence(table, rows)
    return table


def _empty_table(sample: list[list[str]]) -> WordTable:
    width = sorted(map(len, sample))[len(sample) // 2] if sample else 2
    rows = [row for row in sample if len(row) >= width - 1]
    counter = _counter(rows, width)
    columns = [[row[number].strip() for row in rows] for number in range(width - 1)]
    word = _word_column(columns, counter)
    before_last = columns if any(row[-1] for row in rows) else columns[:-1]  # a tab ends each row
    filled = ([cell for cell in cells if cell not in NO_MENTION] for cells in before_last)
    bracketed = (
        n for n, cells in enumerate(filled) if cells and all(map(_BRACKETS.fullmatch, cells))
    )
    return WordTable(word, counter, [number for number in bracketed if number > word])


def _counter(rows: list[list[str]], width: int) -> int | None:
    """The column that counts up."""

    def steps(column: int) -> float:
        cells = [row[column].strip() for row in rows]
        numbers = [int(cell) for cell in cells if cell.isdecimal() and len(cell) < 10]
        if len(numbers) <= len(cells) / 2:
            return -1
        return sum(b == a + 1 for a, b in pairwise(numbers))

    usual = min(width - 3, 2)
    counter = max(range(min(width - 2, 8)), key=lambda c: (steps(c), c == usual), default=None)
    if counter is not None and steps(counter) > 0:
        return counter
    if (
        len(rows) > 2
        and width > 2
        and steps(width - 2) > len(rows) / 2
        and len({r[0] for r in rows}) > 1
    ):
        return width - 2  # it follows the word
    return counter if counter is not None and steps(counter) == 0 else None


def _word_column(columns: list[list[str]], counter: int | None) -> int:
    """Usually the word follows its number, or else the columns that never change."""
    if counter is None:
        varied = (number for number, cells in enumerate(columns) if len(set(cells)) > 1)
        return next(varied, min(len(columns) - 1, 3))
    for number, cells in enumerate(columns[:counter]):
        # The name of a document changes seldom, and the id of a sentence or token has a digit.
        changes = sum(a != b for a, b in pairwise(cells))
        if changes > len(cells) / 2 and not all(re.search(r"\d", cell) for cell in cells):
            return number
    later = range(counter + 1, len(columns))
    worded = (number for number in later if not all(map(str.isdecimal, columns[number])))
    return (
        next(worded, counter + 1 if later else 0)
        if len(columns[0]) > 2
        else min(counter + 1, len(columns) - 1)
    )


def _add_sentence(table: WordTable, rows: list[list[str]]) -> None:
    column = table.word_column
    table.sentences.append(len(table.words))
    table.words += [row[column].strip() or "_" for row in rows]
    speaker = rows[0][_SPEAKER].strip() if column == 3 and len(rows[0]) > _SPEAKER + 1 else ""
    table.speakers.append("" if speaker in (*NO_MENTION, "*") else speaker)
    width = max(map(len, rows))
    table.cells += [
        row[-1]
        if len(row) == width > column + 1 and (row[-1] or row[-2] in NO_MENTION)
        else _ragged_cell(row, column)
        for row in rows
    ]


def _ragged_cell(row: list[str], column: int) -> str:
    """An empty or missing last column means no mention, unless a stray tab follows brackets."""
    cell = row[-1] or row[-2]
    if cell in NO_MENTION:
        return ""
    return cell if any(row[column + 1 :]) and _NUMBERED.match(cell) else ""
