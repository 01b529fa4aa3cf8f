"""Putting a container's words together as plain text, with the line that each came from."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import accumulate
from pathlib import Path
from typing import Any, NamedTuple

from corefmap.core.annotation.snapshot import Snapshot
from corefmap.core.document import Document, Span
from corefmap.core.errors import CorefmapError, Problem
from corefmap.core.formats.draft import MAX_CHARACTERS, refuse_oversize, refuse_too_many
from corefmap.core.formats.raw import CONTAINER
from corefmap.core.formats.registry import stem

SPACE, LINE, PARAGRAPH = 1, 2, 3
_GAPS = ("", " ", "\n", "\n\n")
_SPACES = re.compile(r"[\t-\r][ \t-\r]*| [ \t-\r]+")
_INVISIBLE = re.compile(r"[\xad\u200b\u2060\ufeff]")  # they only say where a line may break


class Prose(NamedTuple):
    """A text, and where it stands in its file."""

    text: str
    lines: Sequence[tuple[int, int]] = ()  # as `Document.file_lines`

    def without(self, spans: Iterable[Span]) -> "Prose":
        """The spans may overlap, and come in any order."""
        kept, at = [], 0
        for start, end in [*sorted(spans), (len(self.text), len(self.text))]:
            if start > at:
                kept.append((at, start))
            at = max(at, end)
        starts = [start for start, _ in kept]
        places = [0, *accumulate(end - start for start, end in kept)]

        def moved(offset: int) -> int:
            number = bisect_right(starts, offset) - 1
            if number < 0:
                return 0
            return min(places[number] + offset - starts[number], places[number + 1])

        text = "".join(self.text[start:end] for start, end in kept)
        return Prose(text, list({moved(offset): line for offset, line in self.lines}.items()))

    def snapshots(
        self, path: Path, container: str, problems: Sequence[Problem] = (), **source: Any
    ) -> list[Snapshot]:
        """As the one document of a file."""
        refuse_oversize(self.text, path)
        if not self.text:
            problems = [*problems, Problem("no text was found in this file", path)]
        source[CONTAINER] = container
        document = Document(stem(path), self.text, source=source, file_lines=self.lines)
        return [Snapshot(document, problems=list(problems))]


class ProseBuilder:
    """Takes words and the gaps between them. Of several gaps in a row, the widest stays."""

    def __init__(self, path: Path) -> None:
        self.length = 0  # of the text so far, which never ends in a gap
        self._path = path
        self._pieces: list[str] = []
        self._lines: list[tuple[int, int]] = []
        self._gap = 0

    def gap(self, width: int) -> None:
        self._gap = max(self._gap, width)

    def line_break(self) -> None:
        """Two of them end a paragraph."""
        self._gap = PARAGRAPH if self._gap >= LINE else LINE

    def add(self, text: str, line: int = 0) -> int:
        """Any white space in it is one space. Returns the offset of its first word."""
        if not text.isascii():
            text = _INVISIBLE.sub("", text)
        if text[:1].isspace():
            self.gap(SPACE)
        if not (words := text.strip()):
            return self.length
        if "  " in words or not words.isprintable():
            words = _SPACES.sub(" ", words)
        gap = _GAPS[self._gap] if self.length else ""
        start = self.length + len(gap)
        if line and not (self._lines and self._lines[-1][1] == line):
            self._lines.append((start, line))
        self._pieces += gap, words
        self.length, self._gap = start + len(words), SPACE if text[-1].isspace() else 0
        if self.length > MAX_CHARACTERS:
            refuse_too_many(self.length, self._path)
        return start

    def prose(self) -> Prose:
        return Prose("".join(self._pieces) + "\n" * bool(self.length), self._lines)


@contextmanager
def reporting_damage(path: Path, kind: str, *errors: type[BaseException]) -> Iterator[None]:
    """`errors` are what a library raises for a file that it cannot make sense of."""
    try:
        yield
    except errors as error:
        detail = str(error).strip().partition("\n")[0][:120] or type(error).__name__
        cause = f"this cannot be read as {kind} ({detail})"
        raise CorefmapError(cause, "save or export it again", path) from error
