"""A document and its versions in the compact form that a search of a folder goes through."""

import os
import re
from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from enum import IntEnum
from itertools import chain
from pathlib import Path

from msgspec import Raw, Struct, msgpack

from corefmap.core.annotation.snapshot import Snapshot
from corefmap.core.document import Document, Span
from corefmap.core.document.heads import head_word
from corefmap.core.formats.journal.fingerprint import Signature
from corefmap.core.language.names import first_name_in

Attributes = dict[str, tuple[list[str], memoryview]]
"""For each name its values, of which the first is "", and each mention's place among them."""
NO_ROW = -1
# A line of a format with one token a line. It is no comment, and no range or part of tokens.
_TOKEN_LINE = {
    "conll": re.compile(r"\s*[^#\s]"),
    "conllu": re.compile(r"\d+(\.\d+)?\t"),
    "webanno": re.compile(r"\d+-\d+\t"),
}


class MentionColumn(IntEnum):
    """What is kept of each mention."""

    START = 0
    END = 1
    HEAD = 2  # the offset of its head word
    ID = 3
    AROUND = 4  # the row of the smallest earlier mention that ends no sooner, or `NO_ROW`
    CHAIN = 5  # the row of its entity's first mention; `NO_ROW` if it is non-referring
    ENTITY = 6  # a place in `SearchableVersion.entities`


class EntityFacts(Struct, frozen=True, array_like=True, gc=False):
    """What is said of an entity. Entities of which the same is said share one."""

    name: str = ""  # as it was given, or else as a mention has it
    type: str = ""
    cast: str = ""
    settled: bool = False


class SearchableVersion(Struct, frozen=True, array_like=True, gc=False):
    """The annotation in one journal, or in the source."""

    label: str  # whose work it is, as for --as; empty if it is nobody's
    file: bytes  # from the folder
    signature: Signature
    text: int  # a place in `SearchableDocument.texts`
    columns: memoryview  # 32-bit numbers, one `MentionColumn` after another, each in text order
    # A search looks at few versions' tables, so they are decoded only then.
    entity_table: Raw
    attribute_table: Raw

    @classmethod
    def of(
        cls, snapshot: Snapshot, label: str, file: bytes, signature: Signature, text: int
    ) -> "SearchableVersion":
        document, mentions = snapshot.document, snapshot.mentions
        rows = {mention.id: row for row, mention in enumerate(mentions)}
        chains, described = [NO_ROW] * len(mentions), [0] * len(mentions)
        entities = {EntityFacts(): 0}
        for entity in snapshot.entities:
            own = (mentions[rows[id]] for id in entity.mentions)
            name = entity.name or first_name_in(document, own)
            facts = EntityFacts(name, entity.type, entity.cast, entity.settled)
            for id in entity.mentions:
                chains[rows[id]] = rows[entity.mentions[0]]
                described[rows[id]] = entities.setdefault(facts, len(entities))
        ends = [mention.end for mention in mentions]
        columns = array("i", [mention.start for mention in mentions])
        columns.extend(ends)
        columns.extend(head_word(document, mention)[0] for mention in mentions)
        for column in (rows, _around(ends), chains, described):
            columns.extend(column)
        tables = map(Raw, map(msgpack.encode, (list(entities), _attributes(snapshot, rows))))
        return cls(label, file, signature, text, memoryview(columns.tobytes()), *tables)

    def entities(self) -> list[EntityFacts]:
        return msgpack.decode(self.entity_table, type=list[EntityFacts])

    def attributes(self) -> Attributes:
        return msgpack.decode(self.attribute_table, type=Attributes)

    def column(self, column: MentionColumn) -> memoryview:
        numbers = self.columns.cast("i")
        count = len(numbers) // len(MentionColumn)
        return numbers[column * count : (column + 1) * count]

    def span(self, row: int) -> Span:
        return self.column(MentionColumn.START)[row], self.column(MentionColumn.END)[row]


class Refusal(Struct, frozen=True, array_like=True, gc=False):
    """Why a file cannot be read, or why no version stands for a document."""

    cause: str
    remedy: str
    file: bytes  # from the folder
    line: int | None = None


class LinedText(Struct, frozen=True, array_like=True, gc=False):
    """A text, with the line of its file on which each of its words stands."""

    text: str
    starts: bytes  # 32-bit offsets, at each of which a line begins
    numbers: bytes  # the numbers of those lines

    @classmethod
    def of(cls, document: Document, first: int, whole: bool = False) -> "LinedText":
        """It begins on the line `first`. A journal has it there as a `whole`."""
        starts, numbers = [0], [first]
        if document.file_lines:
            starts, numbers = map(list, zip(*document.file_lines, strict=True))
        elif document.raw and not whole:
            starts += (each.end() for each in re.finditer("\n", document.text))
            numbers = list(range(1, len(starts) + 1))
        elif not whole and (token_line := _TOKEN_LINE.get(document.format)):
            lines = enumerate(document.source["content"].split("\n"), first)
            found = [number for number, line in lines if token_line.match(line)]
            if found and len(found) == len(document.tokens):
                starts, numbers = document.tokens.starts.tolist(), found
        return cls(document.text, array("i", starts).tobytes(), array("i", numbers).tobytes())

    def respaced(self, text: str) -> "LinedText":
        """For the same words with other white space between them."""
        old, new = ([word.start() for word in re.finditer(r"\S+", t)] for t in (self.text, text))
        words = (bisect_left(old, start) for start in memoryview(self.starts).cast("i"))
        starts = array("i", (new[word] if word < len(new) else len(text) for word in words))
        return LinedText(text, starts.tobytes(), self.numbers)

    def lines_of(self, offsets: Iterable[int]) -> list[int]:
        starts, numbers = memoryview(self.starts).cast("i"), memoryview(self.numbers).cast("i")
        return [numbers[max(0, bisect_right(starts, offset) - 1)] for offset in offsets]


class SearchableDocument(Struct, frozen=True, array_like=True, gc=False):
    """A text with everybody's versions of it."""

    file: bytes  # its source, from the folder
    part: str  # which one, in a file of many
    name: str
    lines_in: bytes  # the file that has its words, from the folder
    texts: list[LinedText]  # the source's, and any that a journal has with other spacing
    versions: list[SearchableVersion]  # the source is the first
    # Places in `versions`. What a command reads, by the name after --as; "" is for none.
    chosen: dict[str, int | Refusal]
    opens: int | None  # what the app opens without --as; None among several versions
    works: list[int]  # everybody's present work


def _attributes(snapshot: Snapshot, rows: dict[int, int]) -> Attributes:
    """A mention has its entity's too."""
    found: dict[str, tuple[dict[str, int], array[int]]] = {}
    shared = ((id, e.attributes) for e in snapshot.entities if e.attributes for id in e.mentions)
    for id, pairs in chain(shared, ((id, own.items()) for id, own in snapshot.attributes.items())):
        for name, value in pairs:
            if name not in found:
                found[name] = {"": 0}, array("i", [0]) * len(rows)
            values, places = found[name]
            places[rows[id]] = values.setdefault(value, len(values))
    return {name: (list(v), memoryview(p.tobytes())) for name, (v, p) in sorted(found.items())}


def _around(ends: Sequence[int]) -> Iterable[int]:
    open_rows: list[int] = []
    for row, end in enumerate(ends):
        while open_rows and ends[open_rows[-1]] < end:
            open_rows.pop()
        yield open_rows[-1] if open_rows else NO_ROW
        open_rows.append(row)


def relative(path: Path, folder: Path) -> bytes:
    inside = str(path).removeprefix(f"{folder}{os.sep}")  # ten times as fast as the general way
    return os.fsencode(os.path.relpath(path, folder) if inside == str(path) else inside)
