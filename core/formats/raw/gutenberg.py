"""A book from Project Gutenberg, without the header, the licence and the transcribers' marks."""

import re
from collections.abc import Iterator
from itertools import count
from pathlib import Path

from corefmap.core.annotation.snapshot import Snapshot
from corefmap.core.document import Span
from corefmap.core.document.paragraphs import BLANK_LINE
from corefmap.core.formats.draft import refuse_oversize
from corefmap.core.formats.input_files import decode
from corefmap.core.formats.raw.prose import Prose

_MARK = r"\*{3} ?%s OF TH(?:E|IS) (?:COPYRIGHTED )?PROJECT GUTENBERG"
_REST = r"(?:[^*]{0,300}\*{3}|[^\r\n]*)"  # a long title takes a second line
_START = rf"{_MARK % 'START'}{_REST}|\*END\*? ?THE SMALL PRINT[^\r\n]*"
_END = rf"{_MARK % 'END'}|End of (?:the |this )?Project Gutenberg"
_BOUNDARY = re.compile(rf"(?<![^\r\n])[ \t]*(?:(?P<start>{_START})|{_END})", re.IGNORECASE)
_CREDITS = re.compile(
    r"\s*(?:(?:This )?(?:e-?text|e-?book|file) (?:was )?)?"
    r"(?:produced|prepared|transcribed|scanned)(?: and \w+)? (?:by|from)\b",
    re.IGNORECASE,
)
_MOST_CREDITS = 600  # code points
_SPACE = re.compile(r"\s*")
_NOTE = re.compile(
    r"\[(?:(?:Illustration|Transcriber['’]s [Nn]ote)(?:[^\[\]]|\[[^\[\]]{0,500}\]){0,2000}"
    r"|Pg\.? ?\w{1,8})\]"
)
_ITALICS = re.compile(r"(?<!_)_(?=[^\s_])[^_]{1,2000}_(?!_)")


def read(path: Path) -> list[Snapshot]:
    file = decode(path)
    refuse_oversize(text := file.text, path)
    starts = [0, *(each.end() for each in re.finditer(r"\r\n?|\n", text))]
    cuts = [*_wrapping(text), *_notes(text)]
    for each in _ITALICS.finditer(text):
        if not BLANK_LINE.search(each[0]):
            cuts += (each.start(), each.start() + 1), (each.end() - 1, each.end())
    book = Prose(text, list(zip(starts, count(1)))).without(cuts)
    return _trimmed(book).snapshots(path, "gutenberg", file.problems)


def unwrapped(prose: Prose) -> Prose:
    """For a text from another container, which may be such a book."""
    if not re.search(_MARK % "(?:START|END)", prose.text):
        return prose
    return _trimmed(prose.without([*_wrapping(prose.text), *_notes(prose.text)]))


def _wrapping(text: str) -> Iterator[Span]:
    """All that is outside the books, of which a file may have several in a row."""
    outside: int | None = 0  # where the wrapping began; None inside a book
    for number, found in enumerate(_BOUNDARY.finditer(text)):
        if found["start"]:
            yield found.start() if outside is None else outside, _after_credits(text, found.end())
            outside = None
        elif outside is None or number == 0:
            outside = found.start()
    if outside:
        yield outside, len(text)


def _after_credits(text: str, offset: int) -> int:
    credits = _CREDITS.match(text, offset)
    end = credits and BLANK_LINE.search(text, credits.end(), credits.end() + _MOST_CREDITS)
    return end.start() if end else offset


def _notes(text: str) -> Iterator[Span]:
    """One that begins a line takes the white space after it along."""
    for note in _NOTE.finditer(text):
        start, end = note.span()
        before = text[max(0, start - 80) : start].rstrip(" \t")
        space = _SPACE.match(text, end) if before.endswith(("\n", "\r")) else None
        yield start, space.end() if space else end


def _trimmed(prose: Prose) -> Prose:
    text = prose.text
    first, last = len(text) - len(text.lstrip()), len(text.rstrip())
    kept = prose.without([(0, first), (last, len(text))])
    return kept._replace(text=kept.text + "\n" * bool(kept.text))
