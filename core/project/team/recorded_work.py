"""An adjudication's record of the annotators' work, and whether that work has changed since."""

import os
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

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
from corefmap.core.errors import CorefmapError, Problem
from corefmap.core.evaluation.opinions import Opinions
from corefmap.core.formats.journal import naming, versions_in
from corefmap.core.formats.journal.fingerprint import file_digest
from corefmap.core.formats.journal.lines import Compared, is_adjudication, valid_text
from corefmap.core.formats.journal.replay import LoadedJournal, load
from corefmap.core.formats.journal.versions import JournalVersion
from corefmap.core.formats.losses import without_mentions
from corefmap.core.project.index.index import FolderIndex, first_few
from corefmap.core.project.index.indexed_document import IndexedDocument
from corefmap.core.project.index.source_cache import SourceCache
from corefmap.core.project.team.nearby_work import NearbyWork
from corefmap.core.project.team.team import AnnotatorWork, SharedDocument, opinions_on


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
    left_out = {name for work in works.values() for name in work.left_out}
    return RecordOrigin(locations, voted, sorted(left_out))


def stored_record(loaded: LoadedJournal) -> tuple[int, AdjudicationRecord] | None:
    """The last that has not been undone, with its action."""
    for line in _standing(loaded):
        with suppress(msgspec.ValidationError):
            return line.action, msgspec.json.decode(line.work, type=AdjudicationRecord)
    return None


def last_record(loaded: LoadedJournal, opinions: Opinions) -> tuple[int, AdjudicationRecord]:
    """As `stored_record`. Without one, the best guess at it."""
    if stored := stored_record(loaded):
        return stored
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


class _FoundWork(NamedTuple):
    """Where one annotator's work on a document lies now."""

    file: Path
    branch: int | None = None  # if it is a forked journal
    document: str = ""  # its name, in a file of many


class ChangeFinder:
    """Finds the annotators' changes that adjudications lack. Each folder is indexed once."""

    def __init__(self) -> None:
        self._sources = SourceCache()
        self._indexed: dict[Path, dict[str, list[IndexedDocument]]] = {}
        self._nearby = NearbyWork()
        self._unchecked: list[str] = []  # adjudications whose annotators are unknown

    def notices(self, path: Path) -> list[Problem]:
        """Once all adjudications at a path have been looked at."""
        which = first_few(self._unchecked) if path.is_dir() else "this adjudication"
        message = (
            f"{which} does not record whose work it decides, so their later changes are not "
            "noticed; run corefmap adjudicate again to record it"
        )
        return [Problem(message, path)] * bool(self._unchecked)

    def outdated(self, loaded: LoadedJournal, document: IndexedDocument | None) -> str:
        """Cause and remedy; empty if the adjudication is up to date or the work cannot be found.

        For a journal that does not say where the work lies, `document` gives the annotators.
        If it has none, they are looked for near the journal.
        """
        origin = _last_origin(loaded)
        voted = origin.voted and not loaded.stamps
        if origin.locations:
            names = self._changed(loaded, origin, voted)
            joined = [name for name in names if name not in origin.locations]
        else:
            versions = document.versions if document else {}
            # One whose header says what it is, but that has no record, is a copy made on purpose.
            if len(versions) < 2 and loaded.header.adjudicated is None:
                versions = self._nearby.of(loaded)
                decided = any(stamp.how == "adjudication" for stamp in loaded.stamps)
                self._unchecked += [loaded.path.name] * (decided and not versions)
            names, joined = _changed_since_start(loaded, versions), []
        if not names:
            return ""
        again = "corefmap adjudicate" + " --majority --force" * voted
        who = " and ".join(joined or names)
        did = "began to annotate it" if joined else "changed their work"
        return f"{who} {did} after it was adjudicated; run {again} again"

    def _changed(self, loaded: LoadedJournal, origin: RecordOrigin, voted: bool) -> list[str]:
        home, found, suspects = loaded.path.resolve().parent, {}, []
        for name, location in origin.locations.items():
            try:
                found[name] = self._find(home, location)
                suspects += [name] * (file_digest(found[name].file) != location.digest)
            except OSError:
                found.pop(name, None)
            except CorefmapError:  # it has forked, or its source has changed
                return [name]
        joined = self._joined(home, origin)
        found |= joined
        if not (suspects := [*suspects, *joined]):
            return []
        try:
            works = {name: self._load(each) for name, each in found.items()}
            opinions = _opinions_on_same_text(loaded, works)
        except OSError:
            return []
        except CorefmapError:
            return suspects
        record, present = last_record(loaded, opinions)[1], recorded_annotations(opinions)
        changed = [name for name in suspects if present[name] != record.annotators.get(name)]
        is_certain = voted or not record.annotators.keys() <= present.keys()
        return changed if changed and (is_certain or _would_change(loaded, opinions)) else []

    def _joined(self, home: Path, origin: RecordOrigin) -> dict[str, _FoundWork]:
        """Only where one folder was named for all. Whoever names files has chosen the people."""
        locations = list(origin.locations.values())
        if len({location.folder for location in locations}) > 1:
            return {}
        known = {*origin.locations, *origin.left_out}
        with suppress(OSError, CorefmapError):
            documents = filter(None, (self._document(home, each) for each in locations))
            if document := next(documents, None):
                new = (each for each in document.versions.items() if each[0] not in known)
                return {name: _FoundWork(each.path, each.branch) for name, each in new}
        return {}

    def _find(self, home: Path, location: WorkLocation) -> _FoundWork:
        if document := self._document(home, location):
            version = document.own(location.annotator or naming.UNNAMED)
            if version and version.has_work:
                return _FoundWork(version.path, version.branch)
        file = Path(os.path.normpath(home / location.file))
        number = location.annotator.partition("~")[2]
        forked = number.isdigit() and len(versions_in(file)) >= int(number)
        return _FoundWork(file, int(number) - 1 if forked else None, location.document)

    def _document(self, home: Path, location: WorkLocation) -> IndexedDocument | None:
        """In the folder where the work was found, if there was one."""
        if not location.folder:
            return None
        file = Path(os.path.normpath(home / location.file))
        named = self._documents(Path(os.path.normpath(home / location.folder)))
        namesakes = named.get(location.document, [])
        own = [d for d in namesakes if file in (d.source, *(j.path for j in d.journals))]
        own = own or namesakes * (not file.exists())
        return own[0] if len(own) == 1 else None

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

    def _load(self, found: _FoundWork) -> AnnotatorWork:
        if naming.is_journal(found.file):
            return AnnotatorWork.of_journal(load(found.file, branch=found.branch))
        snapshots = list(self._sources.documents(found.file).values())
        named = [each for each in snapshots if each.document.name == found.document]
        return AnnotatorWork(found.file, (named or snapshots)[0])


def _changed_since_start(loaded: LoadedJournal, versions: dict[str, JournalVersion]) -> list[str]:
    """Those of a document's annotators who have edited it since the adjudication began."""
    if not loaded.import_line or len(versions) < 2:
        return []
    began = loaded.import_line.stamp.at
    later = [name for name, version in versions.items() if version.last_edit > began]
    with suppress(OSError, CorefmapError):
        if later:
            is_known = is_adjudication(loaded.header, loaded.stamps, lambda: loaded.import_line)
            if not (is_known or _began_as_all_had_it(loaded, versions, began)):
                return []
            works = {name: AnnotatorWork.of_journal(v.load()) for name, v in versions.items()}
            if not _would_change(loaded, _opinions_on_same_text(loaded, works)):
                return []
    return later


def _began_as_all_had_it(
    loaded: LoadedJournal, versions: dict[str, JournalVersion], began: str
) -> bool:
    """In format 1, only this tells an adjudication without a dispute from any converted file."""
    then = {}
    for name, version in versions.items():
        own = version.load()
        while (done := own.annotation.history.done) and done[-1].action.stamp.at > began:
            own.annotation.undo()
        if done:
            then[name] = own.snapshot()
    if len(then) < 2 or loaded.import_line is None:
        return False
    given = loaded.import_line.snapshot(loaded.document)
    ground = common_ground(Opinions({"": given, **then}, base=loaded.document))
    return all(entity.settled for entity in ground.entities)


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
