"""What a journal says of itself, found without replaying it."""

import io
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from pathlib import Path

import msgspec

from corefmap.core.annotation.snapshot import Snapshot
from corefmap.core.document import Document
from corefmap.core.errors import CorefmapError
from corefmap.core.formats.input_files import read_bytes
from corefmap.core.formats.journal import naming, replay
from corefmap.core.formats.journal.branches import Branch, branches_of, history_of
from corefmap.core.formats.journal.fingerprint import Fingerprint, Signature, signature
from corefmap.core.formats.journal.lines import (
    VERSION,
    Header,
    ImportLine,
    is_adjudication,
    parse_header,
)
from corefmap.core.formats.raw import CONTAINER
from corefmap.core.formats.registry import FORMATS, stem

_SHORTEST_DOCUMENT = 12  # bytes; less is only a byte order mark and line ends
_UNREADABLE = Header(VERSION, "", "")


@dataclass(frozen=True, eq=False)
class JournalVersion:
    """One person's annotation of one document: a journal, or one branch of a forked journal."""

    path: Path
    header: Header
    annotator: str  # "" without --as
    branch: int | None = None  # from 0; None unless the journal forked
    edited: bool = False  # it has an action, even an undone one
    has_work: bool = False  # it is more than a starting point
    adjudicated: bool = False
    account: str = ""  # who made the last edit
    readable: bool = True  # if not, `load` raises the reason, and `annotator` is only a guess
    last_edit: str = ""  # its time, as in a stamp
    steps: int = 0  # how many are recorded, whether or not they can be replayed

    def load(self) -> replay.LoadedJournal:
        return replay.load(self.path, branch=self.branch)

    @property
    def source_name(self) -> str:
        return self.header.source_name

    def beginning(self) -> Snapshot:
        """The document as it was before the first edit."""
        loaded = self.load()
        carried = self.header.carried and self.header.source  # then it begins with somebody's work
        if carried or not (loaded.imported or loaded.document.fully_analysed):
            return Snapshot(self.document())
        while loaded.annotation.undo():
            pass
        return replace(loaded.snapshot(), adjudicated=False, lines={})

    def document(self) -> Document:
        """The text as it was when the journal began, without its analysis."""
        with self.path.open("rb") as file:
            lines = (line for line in file if not line.startswith(b"<<<<<<<"))
            next(lines, None)
            return replay.document_of(self.header, next(lines, b""), self.path)

    @cached_property
    def fingerprint(self) -> Fingerprint:
        return Fingerprint.of(self.document())

    @cached_property
    def container(self) -> str:
        """The format of the file from which a raw text was taken."""
        return str(self.document().source.get(CONTAINER, "text"))

    def fills(self, size: int) -> bool:
        """Whether its document leaves no room for another in a source of that many bytes."""
        if self.path.parent.suffix == naming.PARTS_SUFFIX:  # the source may be packed, or a table
            return False
        if (format := FORMATS.get(self.header.format)) and not format.many:
            return not format.raw or self.container != "table"
        source = self.document().source
        content = source.get("content", "").encode(source.get("encoding", "utf_8"), "replace")
        return size - len(content) < _SHORTEST_DOCUMENT

    @cached_property
    def history(self) -> tuple[list[bytes], bool]:
        """A key for each step that can be replayed, and whether there are damaged lines."""
        loaded = self.load()
        lines = io.BytesIO(loaded.readable).readlines()
        return history_of(branches_of(lines)[0], lines), bool(loaded.damage)


def versions_in(path: Path, data: bytes | None = None) -> tuple[JournalVersion, ...]:
    """One, unless the journal forked. Each state of a file is read once, and nothing is raised."""
    try:
        return _of_file(path, signature(path)) if data is None else _of_data(path, data)
    except (OSError, CorefmapError):
        guess = naming.split_name(path)[1]
        guess = "" if path.with_name(stem(path)).is_file() else guess  # story.txt.coref.jsonl
        return (JournalVersion(path, _UNREADABLE, guess, None, True, True, readable=False),)


@lru_cache(maxsize=1 << 14)
def _of_file(path: Path, _: Signature) -> tuple[JournalVersion, ...]:
    return _of_data(path, read_bytes(path))


def _of_data(path: Path, data: bytes) -> tuple[JournalVersion, ...]:
    lines = io.BytesIO(data).readlines()
    branches = branches_of(lines)
    numbers = range(len(branches)) if len(branches) > 1 else [None]
    return tuple(_version(path, lines, *each) for each in zip(branches, numbers, strict=True))


def _version(path: Path, lines: list[bytes], branch: Branch, number: int | None) -> JournalVersion:
    def import_line() -> ImportLine | None:
        with suppress(msgspec.DecodeError, UnicodeDecodeError, IndexError):
            return msgspec.json.decode(lines[branch.steps[0].line], type=ImportLine)
        return None

    header = parse_header(lines[branch.lines[0]] if branch.lines else b"", path)
    edits = (step.outline for step in branch.steps if step.outline.kind != "import")
    stamps = [edit.stamp for edit in edits if edit.stamp]
    account = stamps[-1].by if stamps else ""
    annotator, (document, ending) = header.annotator, naming.split_name(path)
    # A file's name counts in two cases only: somebody went on in a copy under their own name, or
    # had a command write the journal, which then names nobody, as `story.ana.coref.jsonl`.
    by_command = not header.source and not annotator and document == header.name
    if ending and (by_command or (ending == account and stem(path) not in _names(header))):
        annotator = ending
    adjudicated = branch.compares or is_adjudication(
        header, stamps, lambda: None if annotator else import_line()
    )
    begins_with_work = adjudicated or header.carried or bool(annotator and not header.source)
    has_work = bool(branch.done) or begins_with_work
    # Where a line is too damaged to tell its kind, it may have been an action.
    edited = bool(stamps) or branch.damaged
    about = edited, has_work, adjudicated, account
    time, steps = stamps[-1].at if stamps else "", len(branch.steps)
    return JournalVersion(path, header, annotator, number, *about, last_edit=time, steps=steps)


def _names(header: Header) -> tuple[str, ...]:
    """Those that an unnamed journal has by its document alone."""
    return header.name, header.source, Path(header.source).stem
