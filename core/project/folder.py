"""The documents of a folder, or of a file that holds many, with everybody's progress on them."""

import hashlib
import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

import msgspec
from msgspec import Struct
from msgspec.structs import replace
from platformdirs import user_cache_path

from corefmap.core import formats
from corefmap.core.annotation import Annotation
from corefmap.core.document import Document
from corefmap.core.errors import CorefmapError
from corefmap.core.formats import journal
from corefmap.core.formats.journal import naming
from corefmap.core.formats.output_files import atomic
from corefmap.core.formats.registry import stem
from corefmap.core.project import files, parts
from corefmap.core.project.opening import Part, open_session
from corefmap.core.project.parts import Signature
from corefmap.core.project.progress import Progress
from corefmap.core.session import Session, SessionOptions

DocumentKey = tuple[bytes, str]
"""Of a document: its file and its part."""
_UNSEEN: Signature = (-1, 0, 0)
_CACHE_VERSION = 1


class FileStatus(Struct, frozen=True, omit_defaults=True, gc=False):
    """What one file says of a document: its source, or somebody's journal."""

    signature: Signature = _UNSEEN
    progress: Progress = Progress()
    error: str = ""  # never cached, since a message may quote the text


class FolderEntry(Struct, frozen=True, omit_defaults=True):
    """One document."""

    file: bytes  # from the folder; bytes, since a name need not be valid text
    part: str = ""  # which one, in a file of many
    source: FileStatus = FileStatus()
    journals: dict[str, FileStatus] = {}  # by the name given with --as

    @property
    def key(self) -> DocumentKey:
        return self.file, self.part

    @property
    def seen(self) -> bool:
        return self.source != FileStatus()


class Folder:
    def __init__(self, path: Path, options: SessionOptions) -> None:
        path = naming.source_of_parts(path) or path
        self.path, self.options = path, options
        self.root = path if path.is_dir() else path.parent
        self.parts = parts.Parts()
        self._own = options.annotator or ""
        naming.check_annotator(options.annotator)
        key = os.fsencode(f"{_CACHE_VERSION}\n{path.resolve()}\n{self._own}")
        self._cache = user_cache_path("corefmap") / "folders" / hashlib.sha256(key).hexdigest()

    def source(self, entry: FolderEntry) -> Path:
        return self.root / os.fsdecode(entry.file)

    def title(self, entry: FolderEntry) -> str:
        if entry.part and self.root != self.path:
            return entry.part
        return os.fsdecode(entry.file) + (f" › {entry.part}" if entry.part else "")

    def own(self, entry: FolderEntry) -> FileStatus:
        """What opening the document shows."""
        return entry.journals.get(self._own, entry.source)

    def remembered(self) -> list[FolderEntry]:
        """The entries as they were last time. No other file is looked at."""
        try:
            return msgspec.msgpack.decode(self._cache.read_bytes(), type=list[FolderEntry])
        except (OSError, msgspec.DecodeError):
            return []

    def remember(self, entries: Sequence[FolderEntry]) -> None:
        """In the user's own cache folder, which no other account can read."""
        kept = [
            replace(
                entry,
                source=FileStatus() if entry.source.error else entry.source,
                journals={name: work for name, work in entry.journals.items() if not work.error},
            )
            for entry in entries
        ]
        with suppress(OSError, CorefmapError):  # no cache only costs time
            self._cache.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            with atomic(self._cache, overwrite=True) as draft:
                draft.touch(0o600)
                draft.write_bytes(msgspec.msgpack.encode(kept))

    def files(self) -> list[bytes]:
        found = files.sources(self.path, lenient=True) if self.path.is_dir() else [self.path]
        return [os.fsencode(path.relative_to(self.root)) for path in found if self._visible(path)]

    def survey(
        self, known: dict[bytes, list[FolderEntry]]
    ) -> Iterator[tuple[bytes, list[FolderEntry]]]:
        """The entries of each file, afresh. A source or journal is read only if it has changed."""
        annotators = _Annotators(self._own)
        for file, old in known.items():
            path = self.root / os.fsdecode(file)
            entries = self._read(file, path, old)
            yield file, [self._with_journals(entry, path, annotators) for entry in entries]

    def load(self, entry: FolderEntry) -> tuple[Document, Annotation]:
        """Only to look at: nothing is locked or written."""
        path = self.source(entry)
        if own := files.journal_of(path, self.options.annotator, entry.part or None):
            loaded = journal.load(own)
            return loaded.document, loaded.annotation
        snapshot = part.snapshot if (part := self._part(entry)) else formats.read(path)[0]
        return snapshot.document, Annotation.imported(snapshot)

    def open(self, entry: FolderEntry, as_it_is: bool = False) -> Session:
        """Unless `as_it_is`, a document with no edit may be analysed afresh under our options."""
        options = self.options
        if as_it_is:
            options = SessionOptions(options.annotator, options.read_only, options.blind)
        return open_session(self.source(entry), options, self._part(entry))

    def unchanged(self, entry: FolderEntry) -> bool:
        """Whether what `own` says of a document still holds."""
        path = self.source(entry)
        own = files.journal_of(path, self.options.annotator, entry.part or None)
        return parts.signature(own or path) == self.own(entry).signature

    def _visible(self, path: Path) -> bool:
        """A journal whose source is gone is listed itself, though not to another annotator."""
        if self._own and path.name.endswith(journal.SUFFIX):
            with suppress(OSError, CorefmapError):
                return journal.read_header(path).annotator in ("", self._own)
        return True

    def _part(self, entry: FolderEntry) -> Part | None:
        if not entry.part:
            return None
        path = self.source(entry)
        if (snapshot := self.parts.of(path).get(entry.part)) is None:
            raise CorefmapError(f"{entry.part} is no longer in this file", "list it again", path)
        return Part(entry.part, snapshot)

    def _read(self, file: bytes, path: Path, old: list[FolderEntry]) -> list[FolderEntry]:
        journals = {entry.part: entry.journals for entry in old}
        try:
            signature = parts.signature(path)
            if old and old[0].source.signature == signature:
                return old
            if path.is_dir():
                raise CorefmapError("this folder cannot be read", "check its permissions")
            if journal.journal_path(path, self._own) == path:  # read as a journal below
                return [FolderEntry(file, "", FileStatus(signature), journals.get("", {}))]
            works = {
                part: FileStatus(signature, Progress.of_source(snapshot))
                for part, snapshot in self.parts.of(path).items()
            }
        except (OSError, CorefmapError) as error:
            works = {"": _failed(error)}
        return [
            FolderEntry(file, part, work, journals.get(part, {})) for part, work in works.items()
        ]

    def _with_journals(
        self, entry: FolderEntry, path: Path, annotators: "_Annotators"
    ) -> FolderEntry:
        journals = {}
        for name in annotators.of(path, entry.part):
            try:
                if found := files.journal_of(path, name or None, entry.part or None):
                    signature, old = parts.signature(found), entry.journals.get(name, FileStatus())
                    fresh = old.signature != signature
                    journals[name] = (
                        FileStatus(signature, Progress.of_journal(found)) if fresh else old
                    )
            except (OSError, CorefmapError) as error:
                journals[name] = _failed(error)
        return entry if journals == entry.journals else replace(entry, journals=journals)


class _Annotators:
    """Who may have a journal for a document, going by names: each folder is listed once."""

    def __init__(self, own: str) -> None:
        self._own = own
        self._names: dict[Path, dict[str, set[str]]] = {}

    def of(self, source: Path, part: str) -> list[str]:
        if self._own and source.name.endswith(journal.SUFFIX):
            return [self._own]
        folder = naming.parts_folder(source) if part else source.parent
        if folder not in self._names:
            names = self._names[folder] = defaultdict(set)
            for path in folder.glob(f"*{journal.SUFFIX}"):
                base = path.name.removesuffix(journal.SUFFIX)
                names[base].add("")
                document, _, name = base.rpartition(".")
                names[document].add(name)
        bases = (part,) if part else (stem(source), source.name)
        found = {name for base in bases for name in self._names[folder].get(base, ())}
        found.discard("recovered")
        return sorted(found & {self._own} if self._own else found)


def _failed(error: OSError | CorefmapError) -> FileStatus:
    if isinstance(error, OSError):
        return FileStatus(error=f"it cannot be read: {(error.strerror or '').lower()}")
    line = f"line {error.line}: " if error.line else ""
    return FileStatus(error=f"{line}{error.cause}; {error.remedy}")
