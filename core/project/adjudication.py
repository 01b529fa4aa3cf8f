"""The files in which a team's documents are adjudicated. The annotators' own are only read."""

import os
from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from operator import attrgetter
from pathlib import Path

from corefmap.core import formats
from corefmap.core.adjudication.ground import common_ground
from corefmap.core.adjudication.majority import majority
from corefmap.core.adjudication.record import recorded_annotations
from corefmap.core.adjudication.update import update
from corefmap.core.annotation import Annotation
from corefmap.core.document import Document
from corefmap.core.document.alignment import letters
from corefmap.core.document.messages import counted
from corefmap.core.errors import CorefmapError, Problem
from corefmap.core.evaluation.opinions import Opinions
from corefmap.core.formats import journal
from corefmap.core.formats.export import file_names, refuse_conflicts, target_format
from corefmap.core.formats.journal import naming, writer
from corefmap.core.formats.journal.fingerprint import Fingerprint
from corefmap.core.formats.journal.lines import Header, encode
from corefmap.core.formats.journal.replay import LoadedJournal
from corefmap.core.formats.output_files import most_private, write_bytes
from corefmap.core.formats.registry import by_extension, stem
from corefmap.core.formats.write_back import distinct_names
from corefmap.core.project.carry.carried_journal import carried_journal
from corefmap.core.project.carry.carrying import set_aside
from corefmap.core.project.carry.changed_source import SourceChange
from corefmap.core.project.index.index import FolderIndex
from corefmap.core.project.opening import open_journal
from corefmap.core.project.settings.project_file import project_root
from corefmap.core.project.team.recorded_work import last_record, origin_of, record_line
from corefmap.core.project.team.team import SharedDocument, opinions_on
from corefmap.core.project.team.team_access import let_team_write, make_team_folder
from corefmap.core.session import Session, SessionOptions


@dataclass
class AdjudicationCase:
    """One document to adjudicate: the annotators' work, and the journal for the result."""

    journal: Path
    works: SharedDocument
    disputes: int = 0  # that were open when it was last looked at
    news: str = ""  # for the adjudicator, if `prepare` changed it

    def opinions(self, base: Document | None = None) -> Opinions:
        return _opinions(self.works, base)

    def open(self, options: SessionOptions) -> Session:
        """Without suggestions, since a resolver's guess must not look like one more opinion."""
        session = open_journal(self.journal, replace(options, blind=True))
        session.proposes, session.title = False, session.document.name
        return session

    def prepare(self, options: SessionOptions) -> list[Problem]:
        """Begin the journal with what all agree on, or take in what they have changed since."""
        if not naming.exists(self.journal):
            return self._begin()
        loaded = journal.load(self.journal)
        if not self._has_present_text(loaded):
            return self._carry() + self.prepare(options)
        opinions = self.opinions(loaded.document)
        action, record = last_record(loaded, opinions)
        self.disputes = _open_disputes(loaded.annotation)
        present, origin = recorded_annotations(opinions), origin_of(self.works, self.journal)
        if (same_work := record.annotators == present) and record.origin.same_files(origin):
            return list(loaded.damage)
        with closing(self.open(options)) as session:
            if session.locked or not session.journal:
                message = f"the annotators' changes are not taken in: {session.locked}"
                return [Problem(message, self.journal)] * (not same_work)
            history = session.annotation.history
            before = history.last_number
            with session.act("take in the annotators' changes", how="adjudication") as annotation:
                ground = update(annotation, opinions, record)
            changed = history.last_number > before
            line = record_line(history.last_number if changed else action, ground, present, origin)
            session.journal.append(line)
            self.disputes = _open_disputes(session.annotation)
        if session.journal.trouble:
            remedy = "make it writable, or choose another --out"
            raise CorefmapError(session.journal.trouble, remedy, self.journal)
        if not changed:
            return []
        self.news = f"took in the annotators' changes: {counted(self.disputes, 'open dispute')}"
        return [*ground.problems, Problem(self.news, self.journal)]

    def _begin(self) -> list[Problem]:
        opinions = self.opinions()
        ground = common_ground(opinions)
        origin = origin_of(self.works, self.journal)
        line = record_line(0, ground, recorded_annotations(opinions), origin)
        content = journal.dumps(ground) + encode(line)
        like = most_private(work.file for work in self.works.values())
        make_team_folder(self.journal.parent)
        write_bytes(self.journal, content, overwrite=True, like=like)
        let_team_write(self.journal)
        self.disputes = sum(not entity.settled for entity in ground.entities)
        return list(ground.problems)

    def _has_present_text(self, loaded: LoadedJournal) -> bool:
        """A journal that is no adjudication of this document is an error."""
        header, snapshot = loaded.header, loaded.snapshot()
        copies = [work.snapshot.document for work in self.works.values()]
        same_text = letters(loaded.document) in map(letters, copies)
        proposed = any(mention.proposed for mention in snapshot.mentions)
        foreign = not snapshot.adjudicated and (header.source or header.machine_made or proposed)
        if foreign or not (same_text or header.name in [copy.name for copy in copies]):
            raise self._foreign_journal()
        return same_text

    def _foreign_journal(self) -> CorefmapError:
        cause = f"this journal is no adjudication of {next(iter(self.works.values())).file}"
        return CorefmapError(cause, "move it away, or choose another --out", self.journal)

    def _carry(self) -> list[Problem]:
        """Move the decisions and the record to the annotators' corrected text."""
        first = next(iter(self.works.values())).snapshot
        with writer.lock(self.journal):
            loaded = journal.load(self.journal)
            try:
                change = SourceChange(loaded.document, first)
            except CorefmapError:
                raise self._foreign_journal() from None
            record = last_record(loaded, self.opinions(loaded.document))[1]
            moved = replace(change.moved(loaded.snapshot()), adjudicated=True)
            content = carried_journal(loaded, change, Header.of(moved), moved, record=record)[0]
            draft = self.journal.with_name(f".{self.journal.name}.part")
            write_bytes(draft, content, True, self.journal)
            kept = set_aside(self.journal)
            let_team_write(draft.replace(self.journal))
        message = f"carried over to the annotators' changed text; the old journal is {kept.name}"
        return [Problem(message, self.journal)]


def _open_disputes(annotation: Annotation) -> int:
    rows = annotation.rows
    return int((~rows.settled[rows.firsts]).sum())


def _opinions(works: SharedDocument, base: Document | None = None) -> Opinions:
    for work in works.values():
        try:
            refuse_conflicts(work.snapshot)
        except CorefmapError as error:
            remedy = "have its annotator open it and press c to go to each one"
            raise CorefmapError(error.cause, remedy, work.file) from None
    return opinions_on(works, base)


def usual_folder(paths: Sequence[Path]) -> Path:
    """In a project it lies inside, where a release finds it, from wherever the command is run."""
    roots = {project_root(path) for path in paths}
    root = roots.pop() if len(roots) == 1 else None
    return Path(os.path.relpath(root or ".")) / "adjudicated"


def cases(documents: Sequence[SharedDocument], out: Path) -> list[AdjudicationCase]:
    """`out` is a folder for the journals, or the journal itself if there is one document."""
    if naming.is_journal(out) and len(documents) == 1:
        paths = [out]
    elif by_extension(out) or out.is_file():
        remedy = f"give --out a folder, or for one document a name that ends in {journal.SUFFIX}"
        raise CorefmapError("adjudication goes on in journals", remedy, out)
    else:
        paths = _journals_in(out, documents)
    _refuse_annotators_files(documents, [out, *paths])
    if any(map(naming.exists, paths)):
        index = FolderIndex(out)
        paths = [_latest(index, path) if naming.exists(path) else path for path in paths]
    return [AdjudicationCase(path, works) for path, works in zip(paths, documents, strict=True)]


def _journals_in(folder: Path, documents: Sequence[SharedDocument]) -> list[Path]:
    """Each document's journal, known by its name and text or else by either, or a new name."""
    files = sorted(filter(naming.exists, folder.glob(f"*{journal.SUFFIX}")))
    versions = (journal.versions_in(file)[0] for file in files)
    begun = {
        each.path: each.fingerprint if each.readable else Fingerprint(stem(each.path), b"", b"")
        for each in versions
        if not each.header.source and not each.header.annotator
    }
    copies = [[Fingerprint.of(w.snapshot.document) for w in own.values()] for own in documents]
    keys: list[Callable[[Fingerprint], Hashable]]
    keys = [attrgetter("name", "text"), attrgetter("text"), attrgetter("name")]
    found: dict[int, Path] = {}
    for key in keys if begun else ():
        free = defaultdict(list)
        for path in sorted(begun.keys() - found.values(), key=stem, reverse=True):
            free[key(begun[path])].append(path)
        for number, own in enumerate(copies):
            if number not in found and (paths := next((p for c in own if (p := free[key(c)])), [])):
                found[number] = paths.pop()
    new = {number: name for number, name in enumerate(_names(documents)) if number not in found}
    names = distinct_names([*map(stem, files), *new.values()])[len(files) :]
    found |= {n: folder / f"{name}{journal.SUFFIX}" for n, name in zip(new, names, strict=True)}
    return [found[number] for number in range(len(documents))]


def _latest(index: FolderIndex, path: Path) -> Path:
    """The adjudication may have gone on in another file, as after damage or `W`."""
    document = index.document_of(path)
    if not document.adjudications or path in [e.path for e in document.adjudications.values()]:
        return path
    version = document.choose()
    return version.path if version else path


def write_majority(
    documents: Sequence[SharedDocument], out: Path, format: str | None, overwrite: bool
) -> list[Problem]:
    """A name with no format's extension is a folder: of journals, unless `format` is given."""
    _refuse_annotators_files(documents, [out])
    opinions = [_opinions(works) for works in documents]
    results = list(map(majority, opinions))
    stems = None if by_extension(out) else _names(documents)
    format = format or ("journal" if stems else None)
    like = most_private(work.file for works in documents for work in works.values())
    problems = [problem for result in results for problem in result.problems]
    if stems:
        make_team_folder(out)
    problems += formats.write(results, out, format, overwrite, stems, like)
    if target_format(out, format).name == "journal" and (stems or out.is_file()):
        paths = [out / (name + journal.SUFFIX) for name in stems] if stems else [out]
        for path, works, own in zip(paths, documents, opinions, strict=True):
            origin = origin_of(works, path, voted=True)
            line = record_line(0, common_ground(own), recorded_annotations(own), origin)
            with path.open("ab") as file:
                file.write(encode(line))
            let_team_write(path)
    return problems


def _names(documents: Sequence[SharedDocument]) -> list[str]:
    return file_names([next(iter(works.values())).snapshot for works in documents])


def _refuse_annotators_files(documents: Sequence[SharedDocument], targets: Sequence[Path]) -> None:
    """Even with --force, and also for a folder that holds their files."""
    theirs = {work.file.resolve() for works in documents for work in works.values()}
    theirs |= {file.parent for file in theirs}
    for target in targets:
        if target.resolve() in theirs:
            raise CorefmapError("this is an annotator's own work", "choose another --out", target)
