"""Exports that lie in the folder of the work that they were made from. They are no documents."""

import io
import re
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from corefmap.core.annotation.snapshot import Snapshot
from corefmap.core.document import Document
from corefmap.core.document.alignment import letters
from corefmap.core.errors import CorefmapError
from corefmap.core.formats.input_files import read_bytes
from corefmap.core.formats.journal import replay, versions_in
from corefmap.core.formats.journal.fingerprint import Fingerprint
from corefmap.core.formats.journal.versions import JournalVersion
from corefmap.core.formats.raw import CONTAINER
from corefmap.core.project.index.index import FolderIndex
from corefmap.core.project.index.indexed_document import IndexedDocument

AN_EXPORT = "an export of work in this folder"  # why a file is passed over
_TIME = re.compile(rb'"at": ?"([^"]{19})')
_STEPS_A_SECOND = 8
_KEPT = 0.9  # of the linked mentions; a format may have no place for the others


class ExportFinder:
    """An export has the text of a document that somebody works on, and nobody works on it.

    In the format of that document's source, it must also have chains that the journal had.
    Otherwise it may be another person's annotation.
    """

    def __init__(self, index: FolderIndex) -> None:
        self._index = index
        self._journals = index.journals_by_name() if index.path.is_dir() else {}

    def among(self, documents: Sequence[IndexedDocument]) -> list[IndexedDocument]:
        """Of the documents of one file. With work, it may hold copies that nobody had begun."""
        if not (self._journals and (found := set(filter(self._is_of_work, documents)))):
            return []
        is_source = any(map(_has_work, documents))
        return [d for d in documents if d in found or (not is_source and self._has_original(d))]

    def _is_of_work(self, document: IndexedDocument) -> bool:
        if _has_work(document):
            return False
        with suppress(OSError, CorefmapError):  # reading it reports that
            name, own = document.name, {each.path for each in document.journals}
            # A file of one document names it, and an export may be called `mill.final.tsv`.
            names = [name, *(name[: cut.start()] for cut in re.finditer(r"[-_. ]", name))]
            journals = (path for each in names for path in self._journals.get(each, ()))
            versions = (v for path in journals if path not in own for v in versions_in(path))
            return any(each.has_work and _is_made_from(document, each) for each in versions)
        return False

    @cached_property
    def _originals(self) -> dict[str, list[IndexedDocument]]:
        """By name: the documents of the files that hold no export."""
        found = defaultdict(list)
        for file in self._index.files:
            with suppress(OSError, CorefmapError):
                documents = self._index.documents_of(file)
                for each in () if any(map(self._is_of_work, documents)) else documents:
                    found[each.name].append(each)
        return found

    def _has_original(self, document: IndexedDocument) -> bool:
        own = letters(document.source_snapshot().document)
        others = self._originals.get(document.name, ())
        return any(letters(each.source_snapshot().document) == own for each in others)


def _has_work(document: IndexedDocument) -> bool:
    return any(each.has_work for each in document.journals)


def _kind(document: Document) -> tuple[str, str | None]:
    return document.format, document.source.get(CONTAINER)


def _is_made_from(document: IndexedDocument, work: JournalVersion) -> bool:
    export, begun = document.source_snapshot(), work.document()
    if letters(begun) != letters(export.document):
        return False
    if _kind(begun) != _kind(export.document):
        return True
    if not export.mentions or Fingerprint.of(export.document).same_content(work.fingerprint):
        return False  # a copy of the source, as for a second annotator
    return any(_has_chains_of(export, state) for state in _states(work, document.source))


def _states(work: JournalVersion, export: Path) -> Iterator[Snapshot]:
    """The work as it is, and as it was in the second in which the export was written."""
    yield work.load().snapshot()
    written = time.strftime("%Y-%m-%dT%H:%M:%S", time.gmtime(export.stat().st_mtime)).encode()
    lines = io.BytesIO(read_bytes(work.path)).readlines()
    stamps = [(n, at[1]) for n, line in enumerate(lines) if n > 2 and (at := _TIME.search(line))]
    cuts = [n for n, at in stamps if at == written][-_STEPS_A_SECOND:]
    for cut in (*cuts, *[n for n, at in stamps if at > written][:1]):
        yield replay.load(work.path, b"".join(lines[:cut])).snapshot()


def _has_chains_of(export: Snapshot, work: Snapshot) -> bool:
    def chains(snapshot: Snapshot) -> list[frozenset[object]]:
        spans = {mention.id: mention.spans for mention in snapshot.mentions}
        return [frozenset(map(spans.get, entity.mentions)) for entity in snapshot.entities]

    own, theirs = set(chains(export)), chains(work)
    mentions = frozenset[object]().union(*own)
    linked = frozenset[object]().union(*(chain for chain in theirs if len(chain) > 1))
    same = own == {chain & mentions for chain in theirs} - {frozenset()}
    return same and len(linked & mentions) >= _KEPT * len(linked)
