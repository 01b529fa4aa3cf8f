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


def split(line: str) -> list[str]:
    """Tabs part the columns where there are any, so that a word may hold a space."""
    return line.rstrip(" \r").split("\t") if "\t" in line.strip() else line.split()


@dataclass
class WordTable:
    """One entry a word, except in `sentences`, `speakers` and `stray`. Lines count from 0."""

    word_column: int
    counted: bool  # the column before the word numbers it
    words: list[str] = field(default_factory=list)
    lines: list[int] = field(default_factory=list)
    cells: list[str] = field(default_factory=list)  # the coreference column
    sentences: list[int] = field(default_factory=list)
    speakers: list[str] = field(default_factory=list)
    stray: list[int] = field(default_factory=list)


def tabulate(lines: Sequence[str]) -> WordTable:
    sample = list(islice((split(x) for x in lines if x.strip() and x[0] != "#"), _SAMPLE))
    table = WordTable(*_word_column([row for row in sample if len(row) > 1]))
    column, counted = table.word_column, table.counted
    rows: list[list[str]] = []
    for number, line in enumerate(lines):
        row = line.split("\t")
        # Nearly every line is a plain row, and needs no closer look.
        if counted and len(row) > column + 1 and row[column - 1].isdecimal() and line[0] != "#":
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
        elif not any(row[column:]) or (counted and not row[column - 1].strip().isdecimal()):
            table.stray.append(number)
        else:
            rows.append(row)
            table.lines.append(number)
    if rows:
        _add_sentence(table, rows)
    return table


def _word_column(rows: list[list[str]]) -> tuple[int, bool]:
    """The word follows the column that counts up, or else the columns that never change."""
    width = sorted(map(len, rows))[len(rows) // 2] if rows else 2
    rows = [row for row in rows if len(row) >= width - 1]

    def steps(column: int) -> float:
        cells = [row[column].strip() for row in rows]
        numbers = [int(cell) for cell in cells if cell.isdecimal() and len(cell) < 10]
        if len(numbers) <= len(cells) / 2:
            return -1
        return sum(b == a + 1 for a, b in pairwise(numbers))

    usual = min(width - 3, 2)
    counter = max(range(min(width - 2, 8)), key=lambda c: (steps(c), c == usual), default=None)
    if counter is not None and steps(counter) >= 0:
        return counter + 1, True
    varied = (c for c in range(width - 1) if len({row[c] for row in rows}) > 1)
    return next(varied, max(usual + 1, 0)), False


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
