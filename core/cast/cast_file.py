"""The append-only JSON-lines file with one annotator's part of a cast."""

import os
import re
import stat
import time
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Literal

import msgspec
from msgspec import Struct

from corefmap.core.annotation.edits import Event, Stamp
from corefmap.core.errors import CorefmapError, Problem
from corefmap.core.formats.journal import writer
from corefmap.core.formats.journal.lines import BOM, encode

SUFFIX = ".cast.jsonl"
# Also `ana.cast (1).jsonl`, as a browser or a sync service names a second copy.
CAST_NAME = re.compile(r"(?P<annotator>[^.].*)\.cast(\W[^.]*)?\.jsonl", re.IGNORECASE)
_VERSION = 1
_CLOCK_STEP = 3 * 10**9  # nanoseconds; some file systems keep times in steps of two seconds
_CONFLICT_MARKS = (b"<<<<<<<", b"=======", b">>>>>>>", b"|||||||")


class CastHeader(Event, frozen=True, tag="corefmap cast"):
    """The first line."""

    version: int


class Member(Event, frozen=True, tag="member"):
    """One entity of a project. As a line, it enters the cast."""

    id: str
    name: str
    type: str = ""
    letter: str = ""
    colour: int = 0
    at: str = ""  # when it entered, ISO 8601; of two with one letter the earlier keeps it


class Appearance(Struct, frozen=True, array_like=True, gc=False):
    """How one document refers to a member."""

    mentions: int
    names: dict[str, int] = {}  # with the number of mentions that have each
    others: dict[str, int] = {}  # the commonest pronouns and descriptions, in lower case
    attributes: dict[str, str] = {}  # those of its entity


class Appearances(Event, frozen=True, tag="appearances"):
    """What has changed in the annotator's journal of a document. None says that a member left."""

    document: str  # its path from the project's folder
    members: dict[str, Appearance | None]
    at: str = ""


class Amendment(Struct, frozen=True, array_like=True, gc=False):
    """A new value for one field of a member. `into` merges it; into "" takes it out of the cast."""

    id: str
    field: Literal["name", "type", "letter", "into"]
    value: str


class CastAction(Event, frozen=True, tag="action"):
    """One undo step."""

    batch: str  # later ones sort later
    what: str
    stamp: Stamp
    amendments: list[Amendment]
    origin: str = ""  # the action in a document that it is undone with; else the folder undoes it


class Reversal(Event, frozen=True, tag="undo"):
    """The undoing of an action or, without `undone`, its redoing."""

    batch: str
    stamp: Stamp
    undone: bool = True


CastLine = CastHeader | Member | Appearances | CastAction | Reversal
_decode = msgspec.json.Decoder(CastLine).decode


def cast_files(folder: Path) -> list[Path]:
    with suppress(OSError):
        changed = folder.stat().st_mtime_ns
        at_rest = time.time_ns() - changed > _CLOCK_STEP  # else a new file may not change the time
        return _listed(folder, changed) if at_rest else _listed.__wrapped__(folder, changed)
    return []


@lru_cache(4)
def _listed(folder: Path, changed: int) -> list[Path]:
    """It is asked for once a document, and the folder may have thousands."""
    return sorted(folder / name for name in os.listdir(folder) if CAST_NAME.fullmatch(name))


def read_lines(data: bytes, path: Path, first: int = 1) -> tuple[list[CastLine], list[Problem]]:
    """A damaged line is left out. `first` is the number of the line that `data` begins with."""
    lines, problems = [], []
    for number, text in enumerate(data.removeprefix(BOM).split(b"\n"), first):
        if not text.strip() or text.startswith(_CONFLICT_MARKS):
            continue
        try:
            line = _decode(text)
        except (msgspec.DecodeError, UnicodeDecodeError):
            problems.append(Problem("this line is damaged, and was left out", path, number))
            continue
        if isinstance(line, CastHeader) and line.version > _VERSION:
            cause = f"a newer corefmap wrote this cast (format {line.version}, not {_VERSION})"
            raise CorefmapError(cause, "upgrade corefmap to open it", path, number)
        lines.append(line)
    return lines, problems


def append(path: Path, lines: Iterable[CastLine], like: os.stat_result) -> None:
    """In one write, so that no lock is needed. The names in it come from the file `like`
    describes, and nobody who may not read that may read them."""
    if not path.exists():
        with suppress(writer.JournalInUse):  # another window of the same person was faster
            writer.create(path, encode(CastHeader(_VERSION)), like).close()
    with path.open("a+b", buffering=0) as file:
        found = os.fstat(file.fileno())
        if exposed := found.st_mode & ~like.st_mode & 0o044:
            os.fchmod(file.fileno(), stat.S_IMODE(found.st_mode) & ~exposed)
        torn = found.st_size and os.pread(file.fileno(), 1, found.st_size - 1) != b"\n"
        data = b"\n" * bool(torn) + b"".join(map(encode, lines))
        while data:
            data = data[file.write(data) :]
