"""The documents of a folder, kept ready for searching in the user's cache folder."""

import os
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from functools import partial
from pathlib import Path

import msgspec
from msgspec import Struct

from corefmap.core.annotation.snapshot import Snapshot
from corefmap.core.errors import CorefmapError
from corefmap.core.formats.input_files import binary_kind, companions, decode, read_content
from corefmap.core.formats.journal import moves, naming
from corefmap.core.formats.journal.fingerprint import Signature, signature
from corefmap.core.formats.journal.lines import valid_text
from corefmap.core.formats.journal.naming import UNNAMED
from corefmap.core.formats.journal.versions import JournalVersion
from corefmap.core.parallel import spread
from corefmap.core.progress import ProgressReporter, silently
from corefmap.core.project.files import read_error
from corefmap.core.project.index.exports import AN_EXPORT, ExportFinder
from corefmap.core.project.index.index import FolderIndex
from corefmap.core.project.index.indexed_document import IndexedDocument
from corefmap.core.project.index.listing import folder_state
from corefmap.core.project.index.result_cache import cache_file
from corefmap.core.project.index.source_cache import SourceCache
from corefmap.core.project.search.searchable import (
    LinedText,
    Refusal,
    SearchableDocument,
    SearchableVersion,
    relative,
)
from corefmap.core.project.settings.project_file import project_of

_VERSION = 4
_WHOLE = b""  # the key of the row about the whole folder
_ROWS_AT_A_TIME = 100
_JOURNAL_TEXT = 2  # the line of a journal that holds its text
_WORTH_WORKERS = 20  # files to read
FileStates = dict[bytes, Signature]


class SearchableFile(Struct, frozen=True, array_like=True, gc=False):
    """The documents of one source, as of some state of it and of its journals."""

    inputs: FileStates  # the source is the first
    documents: list[SearchableDocument] = []
    refusal: Refusal | None = None
    exports: int = 0  # documents that are left out, since they were made from work in the folder


_decode_file = msgspec.msgpack.Decoder(SearchableFile).decode


class _FolderRow(Struct, frozen=True):
    """While all the files are in this state, the folder need not be sorted out again."""

    states: FileStates = {}
    sources: list[bytes] = []
    notices: list[str] = []


class SearchIndex:
    """Reads a source again only if it or one of its journals has changed."""

    def __init__(self, path: Path, format: str | None = None, stored: bool = True) -> None:
        """Unless it is `stored`, nothing is written."""
        self.path = path = naming.source_of_parts(path) or path
        self.root = path if path.is_dir() else path.parent
        self.files: list[SearchableFile] = []  # in order, as of the last `update`
        self.notices: list[str] = []  # about the files that were passed over
        self._format, self._stored = format, stored
        self._known: dict[bytes, SearchableFile] = {}
        self._folder: _FolderRow | None = None
        self._store = cache_file(
            "search", _VERSION, path.resolve(), format, project_of(path).text_column
        )

    @property
    def documents(self) -> list[SearchableDocument]:
        return [document for file in self.files for document in file.documents]

    def update(
        self, jobs: int = 1, progress: ProgressReporter = silently
    ) -> Iterator[tuple[int, int]]:
        """Yields how many of the files that changed have been read, and how many there are."""
        folder = self._folder or self._load()
        states = folder_state(self.root) if self.path.is_dir() else {}
        if states:
            elsewhere = (relative(each, self.root) for each in moves.moved_journals())
            states |= {name: self._state(name) for name in elsewhere}
        if not states or states != folder.states or not self._known.keys() >= set(folder.sources):
            index = FolderIndex(self.path, self._format, SourceCache(self._format))
            inputs = {relative(f, self.root): self._inputs(index, f, states) for f in index.files}
            due = [
                (each, msgspec.msgpack.encode(self._known.get(source)))
                for source, each in inputs.items()
                if source not in self._known
                or self._known[source].inputs != each
                or self._known[source].exports
            ]
            jobs = jobs if len(due) >= _WORTH_WORKERS else 1
            read = spread(partial(_read_file, index, ExportFinder(index), self.root), due, jobs)
            unsaved: dict[bytes, bytes] = {}
            for done, row in enumerate(progress(read, "Indexing", len(due)) if due else (), 1):
                file = _decode_file(row)
                source = next(iter(file.inputs))
                self._known[source], unsaved[source] = file, row
                if len(unsaved) == _ROWS_AT_A_TIME:
                    self._save(unsaved)
                    unsaved = {}
                yield done, len(due)
            for source in (each for each in inputs if self._known[each].exports):
                index.pass_over(self.root / os.fsdecode(source), AN_EXPORT)
            folder = _FolderRow(states, list(inputs), [each.message for each in index.passed_over])
            self._save(
                unsaved | {_WHOLE: msgspec.msgpack.encode(folder)},
                self._known.keys() - inputs.keys(),
            )
        self._known = {source: self._known[source] for source in folder.sources}
        self._folder, self.notices = folder, folder.notices
        self.files = list(self._known.values())

    def error(self, refusal: Refusal) -> CorefmapError:
        path = self.root / os.fsdecode(refusal.file)
        return CorefmapError(refusal.cause, refusal.remedy, path, refusal.line)

    def _state(self, name: bytes) -> Signature:
        with suppress(OSError):
            return signature(self.root / os.fsdecode(name))
        return -1, 0, 0

    def _inputs(self, index: FolderIndex, file: Path, states: FileStates) -> FileStates:
        beside = companions(file)
        names = (relative(each, self.root) for each in (file, *beside, *index.journals_of(file)))
        inputs = {name: states.get(name) or self._state(name) for name in names}
        if file.suffix == ".mmax":  # its words and mentions are in other files, somewhere nearby
            inputs[b""] = (
                0,
                0,
                max((s[2] for n, s in states.items() if n.endswith(b".xml")), default=0),
            )
        return inputs

    def _load(self) -> _FolderRow:
        folder = _FolderRow()
        if self._store.exists():
            with self._database() as database:
                for key, row in database.execute("SELECT key, row FROM rows"):
                    if key == _WHOLE:
                        folder = msgspec.msgpack.decode(row, type=_FolderRow)
                    else:
                        self._known[key] = _decode_file(row)
        return folder

    def _save(self, rows: dict[bytes, bytes], gone: Iterable[bytes] = ()) -> None:
        """It holds the texts, so only its owner can read it, and it goes when its folder has."""
        if not self._stored:
            return
        with suppress(OSError, UnicodeError):  # no index only costs time
            if not self._store.exists():
                self._store.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                _remove_orphans(self._store.parent)
                self._store.touch(0o600)
                with suppress(FileExistsError):
                    self._store.with_suffix(".of").symlink_to(self.path.resolve())
            with self._database() as database:
                database.execute("CREATE TABLE IF NOT EXISTS rows (key BLOB PRIMARY KEY, row BLOB)")
                database.executemany("REPLACE INTO rows VALUES (?, ?)", rows.items())
                database.executemany("DELETE FROM rows WHERE key = ?", ((key,) for key in gone))

    @contextmanager
    def _database(self) -> Iterator[sqlite3.Connection]:
        """One transaction. A busy index is done without, and a damaged one is made anew."""
        try:
            with closing(sqlite3.connect(self._store, timeout=1)) as database, database:
                database.execute("PRAGMA secure_delete = ON")
                yield database
        except sqlite3.OperationalError:
            pass
        except (sqlite3.DatabaseError, msgspec.DecodeError):
            self._store.unlink(missing_ok=True)


def _remove_orphans(folder: Path) -> None:
    for link in folder.glob("*.of"):
        if not link.exists():
            link.with_suffix("").unlink(missing_ok=True)
            link.unlink(missing_ok=True)


def _read_file(
    index: FolderIndex, finder: ExportFinder, root: Path, due: tuple[FileStates, bytes]
) -> bytes:
    """A source's state and its earlier row come in, and its new row goes out, from any process."""
    inputs, earlier = due[0], msgspec.msgpack.decode(due[1], type=SearchableFile | None)
    name = next(iter(inputs))
    path, documents = root / os.fsdecode(name), []
    unchanged = earlier.documents if earlier and earlier.inputs[name] == inputs[name] else []
    known = {document.part: document.versions for document in unchanged}
    try:
        found = index.documents_of(path)
        sources = [document.source_snapshot() for document in found]
        firsts = _first_lines(path, sources)
        exports = set(finder.among(found))
        for document, source, first in zip(found, sources, firsts, strict=True):
            if document in exports:
                continue
            reader = _VersionReader(
                document, source, first, root, inputs, known.get(document.part, ())
            )
            documents.append(reader.searchable())
    except (OSError, CorefmapError) as error:
        return msgspec.msgpack.encode(SearchableFile(inputs, [], _refusal(error, path, root)))
    return msgspec.msgpack.encode(SearchableFile(inputs, documents, None, len(exports)))


def _first_lines(path: Path, sources: Sequence[Snapshot]) -> Iterator[int]:
    """The line of a file on which each of its documents begins."""
    contents = [each.document.source.get("content", "") for each in sources]
    is_text = not naming.is_journal(path) and not binary_kind(read_content(path, 8))
    text = decode(path).text if any(contents) and is_text else ""
    line, at = 1, 0
    for content in contents:
        if (start := text.find(content, at)) >= 0:
            line, at = line + text.count("\n", at, start), start
            yield line
            line, at = line + content.count("\n"), start + len(content)
        else:
            yield line


def _refusal(error: OSError | CorefmapError, path: Path, root: Path) -> Refusal:
    error = read_error(path, error)
    return Refusal(error.cause, error.remedy, relative(error.path or path, root), error.line)


class _VersionReader:
    """Reads each journal of one document that somebody could ask for, once."""

    def __init__(
        self,
        document: IndexedDocument,
        source: Snapshot,
        first_line: int,
        root: Path,
        states: FileStates,
        earlier: Iterable[SearchableVersion],
    ) -> None:
        self._document, self._root, self._states = document, root, states
        # Two branches of a fork, or a journal and its own beginning, are in one file.
        self._earlier = {
            (v.label, v.file, v.signature): v for v in earlier if v.label and not v.text
        }
        self._labels = {v: name for name, v in (document.versions | document.adjudications).items()}
        self._versions: list[SearchableVersion] = []
        self._source, whole = source, not document.has_source
        self._texts = [LinedText.of(source.document, _JOURNAL_TEXT if whole else first_line, whole)]
        self._places: dict[JournalVersion | None, int] = {}

    def searchable(self) -> SearchableDocument:
        document, source = self._document, self._source
        self._place(None)
        names = {"", *self._labels.values(), *(v.annotator or UNNAMED for v in document.latest)}
        chosen = {name: self._chosen(name) for name in sorted(names)}
        opens = None
        with suppress(OSError, CorefmapError):
            opens = self._place(document.to_open(None))
        brat = document.source.suffix == ".ann"
        return SearchableDocument(
            relative(document.source, self._root),
            document.part,
            valid_text(source.document.name),
            relative(document.source.with_suffix(".txt") if brat else document.source, self._root),
            self._texts,
            self._versions,
            chosen,
            opens,
            [place for name in self._labels.values() if isinstance(place := chosen[name], int)],
        )

    def _chosen(self, annotator: str) -> int | Refusal:
        document = self._document
        try:
            version = document.choose(annotator or None)
            if not (version or annotator or document.has_source):
                version = document.journal_as_source
            return self._place(version)
        except (OSError, CorefmapError) as error:
            return _refusal(error, document.source, self._root)

    def _place(self, version: JournalVersion | None) -> int:
        if version not in self._places:
            file = relative(version.path if version else self._document.source, self._root)
            key = self._labels.get(version, "") if version else "", file, self._states[file]
            if (known := self._earlier.get(key)) is None:
                snapshot = version.load().snapshot() if version else self._source
                text = snapshot.document.text
                respaced = text != self._texts[0].text
                known = SearchableVersion.of(snapshot, *key, len(self._texts) * respaced)
                self._texts += [self._texts[0].respaced(text)] if respaced else []
            self._places[version] = len(self._versions)
            self._versions.append(known)
        return self._places[version]
