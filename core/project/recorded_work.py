"""An adjudication's record of the annotators' work, and whether that work has changed since."""

import os
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import msgspec

from corefmap.core.adjudication.ground import common_ground
from corefmap.core.adjudication.record import (
    AdjudicationRecord,
    RecordedAnnotation,
    RecordOrigin,
    WorkLocation,
    recorded_annotations,
)
from corefmap.core.adjudication.update import update
from corefmap.core.annotation.snapshot import Snapshot
from corefmap.core.document.alignment import letters
from corefmap.core.errors import CorefmapError
from corefmap.core.evaluation.opinions import Opinions
from corefmap.core.formats.journal import naming, versions_in
from corefmap.core.formats.journal.fingerprint import file_digest
from corefmap.core.formats.journal.lines import Compared, valid_text
from corefmap.core.formats.journal.replay import LoadedJournal, load
from corefmap.core.formats.losses import without_mentions
from corefmap.core.project.index import FolderIndex
from corefmap.core.project.indexed_document import IndexedDocument
from corefmap.core.project.source_cache import SourceCache
from corefmap.core.project.team import AnnotatorWork, SharedDocument, opinions_on


def record_line(
    action: int,
    ground: Snapshot,
    annotators: dict[str, RecordedAnnotation],
    origin: RecordOrigin,
) -> Compared:
    record = AdjudicationRecord(RecordedAnnotation.of(ground), annotators, origin)
    return Compared(action, msgspec.Raw(msgspec.json.encode(record)))


def origin_of(works: SharedDocument, journal: Path, voted: bool = False) -> RecordOrigin:
    """Paths start at the journal's folder, so that a project can be moved as a whole."""

    def relative(path: Path) -> str:
        return valid_text(os.path.relpath(path.resolve(), journal.resolve().parent))

    locations = {
        name: WorkLocation(
            relative(work.file),
            valid_text(work.snapshot.document.name),
            work.digest or file_digest(work.file),
            relative(work.found_in) if work.found_in else "",
            work.found_as,
        )
        for name, work in works.items()
        if work.file.is_file()
    }
    return RecordOrigin(locations, voted)


def last_record(loaded: LoadedJournal, opinions: Opinions) -> tuple[int, AdjudicationRecord]:
    """The last that has not been undone, with its action. Without one, the best guess at it."""
    for line in _standing(loaded):
        with suppress(msgspec.ValidationError):
            return line.action, msgspec.json.decode(line.work, type=AdjudicationRecord)
    if loaded.header.adjudicated:
        # A copy begins with decisions: all that differs from the present ground.
        ground, seen = common_ground(opinions), loaded.annotation.facts.ever_marked
        new = [m.id for m in ground.mentions if seen.isdisjoint(opinions.at[m.spans].variants)]
        ground = without_mentions(ground, new)
    else:  # in journals from before there were records, it began with the common ground
        ground = versions_in(loaded.path)[0].beginning()
    return 0, AdjudicationRecord(RecordedAnnotation.of(ground))


class _OriginOnly(msgspec.Struct):
    """The small part of a record."""

    origin: RecordOrigin = RecordOrigin()


def _standing(loaded: LoadedJournal) -> Iterator[Compared]:
    """The records that have not been undone, the last one first."""
    actions = {0, *(step.action.number for step in loaded.annotation.history.done)}
    return (line for line in reversed(loaded.compared) if line.action in actions)


def _last_origin(loaded: LoadedJournal) -> RecordOrigin:
    for line in _standing(loaded):
        with suppress(msgspec.ValidationError):
            return msgspec.json.decode(line.work, type=_OriginOnly).origin
    return RecordOrigin()


class ChangeFinder:
    """Finds the annotators' changes that adjudications lack. Each folder is indexed once."""

    def __init__(self) -> None:
        self._sources = SourceCache()
        self._indexed: dict[Path, dict[str, list[IndexedDocument]]] = {}

    def outdated(self, loaded: LoadedJournal, document: IndexedDocument | None) -> str:
        """Cause and remedy; empty if the adjudication is up to date or the work cannot be found.

        For a journal that does not say where the work lies, `document` gives the annotators.
        """
        origin = _last_origin(loaded)
        voted = origin.voted and not loaded.stamps
        if origin.locations:
            names = self._changed(loaded, origin, voted)
        else:
            names = _changed_beside(loaded, document) if document else []
        if not names:
            return ""
        again = "corefmap adjudicate" + " --majority --force" * voted
        who = " and ".join(names)
        return f"{who} changed their work after it was adjudicated; run {again} again"

    def _changed(self, loaded: LoadedJournal, origin: RecordOrigin, voted: bool) -> list[str]:
        home, found, suspects = loaded.path.resolve().parent, {}, []
        for name, location in origin.locations.items():
            try:
                file, _ = found[name] = self._find(home, location)
                suspects += [name] * (file_digest(file) != location.digest)
            except OSError:
                found.pop(name, None)
            except CorefmapError:  # it has forked, or its source has changed
                return [name]
        if not suspects:
            return []
        try:
            works = {name: self._load(*found[name], origin.locations[name]) for name in found}
            opinions = _opinions_on_same_text(loaded, works)
        except OSError:
            return []
        except CorefmapError:
            return suspects
        record, present = last_record(loaded, opinions)[1], recorded_annotations(opinions)
        changed = [name for name in suspects if present[name] != record.annotators.get(name)]
        is_certain = voted or present.keys() != record.annotators.keys()
        return changed if changed and (is_certain or _would_change(loaded, opinions)) else []

    def _find(self, home: Path, location: WorkLocation) -> tuple[Path, int | None]:
        """The file that has the work now, and its branch if it is a forked journal."""
        file = Path(os.path.normpath(home / location.file))
        if location.folder:
            named = self._documents(Path(os.path.normpath(home / location.folder)))
            namesakes = named.get(location.document, [])
            own = [d for d in namesakes if file in (d.source, *(j.path for j in d.journals))]
            if len(own := own or namesakes * (not file.exists())) == 1:
                version = own[0].own(location.annotator or naming.UNNAMED)
                if version and version.has_work:
                    return version.path, version.branch
        number = location.annotator.partition("~")[2]
        forked = number.isdigit() and len(versions_in(file)) >= int(number)
        return file, int(number) - 1 if forked else None

    def _documents(self, folder: Path) -> dict[str, list[IndexedDocument]]:
        """Those that have journals, by the names that the journals give them."""
        if folder not in self._indexed:
            named = self._indexed.setdefault(folder, defaultdict(list))
            index = FolderIndex(folder, cache=self._sources)
            for file in filter(index.journals_of, index.files):
                with suppress(OSError, CorefmapError):
                    for document in index.documents_of(file):
                        for name in {each.header.name for each in document.journals}:
                            named[name].append(document)
        return self._indexed[folder]

    def _load(self, file: Path, branch: int | None, location: WorkLocation) -> AnnotatorWork:
        if naming.is_journal(file):
            return AnnotatorWork.of_journal(load(file, branch=branch))
        snapshots = list(self._sources.documents(file).values())
        named = [each for each in snapshots if each.document.name == location.document]
        return AnnotatorWork(file, (named or snapshots)[0])


def _changed_beside(loaded: LoadedJournal, document: IndexedDocument) -> list[str]:
    """Those of a document's annotators who have edited it since the adjudication began."""
    if not loaded.import_line or len(document.versions) < 2:
        return []
    began = loaded.import_line.stamp.at
    later = [name for name, version in document.versions.items() if version.last_edit > began]
    with suppress(OSError, CorefmapError):
        if later:
            works = {n: AnnotatorWork.of_journal(v.load()) for n, v in document.versions.items()}
            if not _would_change(loaded, _opinions_on_same_text(loaded, works)):
                return []
    return later


def _opinions_on_same_text(loaded: LoadedJournal, works: SharedDocument) -> Opinions:
    if letters(loaded.document) not in (letters(w.snapshot.document) for w in works.values()):
        raise CorefmapError("the annotators' text has changed", "adjudicate again", loaded.path)
    return opinions_on(works, loaded.document)


def _would_change(loaded: LoadedJournal, opinions: Opinions) -> bool:
    """Not so if an annotator has only come round to what was decided."""
    annotation = loaded.annotation
    record, before = last_record(loaded, opinions)[1], annotation.snapshot(loaded.document)
    with annotation.trial():
        update(annotation, opinions, record)
        after = annotation.snapshot(loaded.document)
    return RecordedAnnotation.of(after) != RecordedAnnotation.of(before)
