"""Replace a journal by one that has the same work on the source as it is now."""

import os
from contextlib import ExitStack, suppress
from itertools import count
from pathlib import Path
from typing import BinaryIO

from corefmap.core.annotation.snapshot import Snapshot
from corefmap.core.document import Document, Span
from corefmap.core.errors import CorefmapError
from corefmap.core.formats.journal import naming, replay, writer
from corefmap.core.formats.journal.fingerprint import file_digest
from corefmap.core.formats.journal.lines import Header
from corefmap.core.formats.journal.replay import LoadedJournal
from corefmap.core.formats.journal.versions import JournalVersion
from corefmap.core.language.schemes import DEFAULT_SCHEME, SCHEMES
from corefmap.core.project.carry.carried_analysis import carried_analysis
from corefmap.core.project.carry.carried_journal import CarryReport, carried_journal, deleted_spans
from corefmap.core.project.carry.changed_source import SourceChange
from corefmap.core.project.index.indexed_document import IndexedDocument
from corefmap.core.project.settings.project_file import project_of
from corefmap.core.project.settings.project_options import settings_in
from corefmap.core.project.team.recorded_work import stored_record
from corefmap.core.project.team.team_access import let_team_write, team_may_replace
from corefmap.core.resolvers.interface import ResolverSettings


def outdated_journals(document: IndexedDocument, annotator: str | None) -> list[Path]:
    """Those whose work is on an earlier state of the source. Without a name, everybody's."""
    wanted = (
        each
        for each in document.latest
        if each.has_work and (not annotator or each.annotator == naming.own_name(annotator))
    )
    return list(dict.fromkeys(each.path for each in wanted if not document.is_current(each)))


def carry(document: IndexedDocument, path: Path) -> tuple[CarryReport, Path]:
    """With the new name of the old journal, which is kept. Its older copies are set aside too."""
    versions = [each for each in document.latest if each.path == path]
    latest = {each.path for each in document.latest}
    copies = {
        each.path
        for each in document.journals
        if each.annotator == versions[0].annotator and each.has_work and each.path not in latest
        if not document.is_current(each)
    }
    with ExitStack() as locks:
        data, like = locks.enter_context(_lock(path)).read(), path.stat()
        results = [_carried(document, each, data) for each in versions]
        drafts = []
        for content, _ in results:  # each branch of a fork becomes a journal of its own
            drafts.append(draft := next(p for p in naming.branch_paths(path) if not p.exists()))
            file = locks.enter_context(writer.create(draft, content, like))
            _leave_with_owner(draft, like)
            os.fsync(file.fileno())
        if not os.path.samestat(like, path.stat()):  # two who may only read it can lock it at once
            for draft in drafts:
                draft.unlink()
            raise writer.JournalInUse(path)
        kept_as = set_aside(path)
        drafts[0].replace(path)
    for copy in copies:
        set_aside(copy)
    return results[0][1], kept_as


def set_aside(journal: Path) -> Path:
    """Keep a journal under a name that no command reads."""
    names = (journal.with_name(f"{journal.name}.old{number or ''}") for number in count())
    return journal.rename(next(name for name in names if not name.exists()))


def _lock(path: Path) -> BinaryIO:
    """A teammate's journal cannot be written, but it can be replaced in the team's folder."""
    if os.access(path, os.W_OK):
        return writer.lock(path)
    if not team_may_replace(path):
        remedy = "its owner can carry it, with corefmap carry --as NAME"
        raise CorefmapError("you may not replace this journal", remedy, path)
    return writer.lock(path, read_only=True)


def _leave_with_owner(path: Path, like: os.stat_result) -> None:
    """Only root can give a file away. Else its owner writes it as one of the team."""
    with suppress(OSError):
        os.chown(path, like.st_uid, -1)
    if path.stat().st_uid != like.st_uid:
        let_team_write(path)


def text_change(document: IndexedDocument, version: JournalVersion) -> SourceChange:
    """From the text of a journal to the source as it is now."""
    return _change(version.document(), document, version.path)


def _change(old: Document, document: IndexedDocument, journal: Path) -> SourceChange:
    source = document.source_snapshot()
    try:
        return SourceChange(old, source)
    except CorefmapError as error:
        remedy = "put the old text back, or move this journal out of the folder"
        raise CorefmapError(error.cause, remedy, journal) from None


def _carried(
    document: IndexedDocument, version: JournalVersion, data: bytes
) -> tuple[bytes, CarryReport]:
    """The content of the new journal."""
    loaded, source = replay.load(version.path, data, version.branch), document.source_snapshot()
    work, change = loaded.snapshot(), _change(loaded.document, document, version.path)
    proposals: list[Span] = []
    if len(loaded.document.tokens) and not len(source.document.tokens):
        analysed, proposals = carried_analysis(change.alignment, _settings(loaded, document.source))
        change.keep_analysis(analysed)
    if version.source_name and source.mentions:
        snapshot = change.merged(_as_in_old_source(loaded), work, deleted_spans(loaded, change))
    else:
        snapshot = change.moved(work)
    origin = (document.source.name, file_digest(document.source))
    header = Header.of(
        snapshot, *(origin if version.header.source else ("", "")), version.annotator
    )
    if not loaded.takes_proposals or loaded.analysed_with.get("proposals") == "off":
        proposals = []
    record = stored_record(loaded)
    return carried_journal(loaded, change, header, snapshot, proposals, record and record[1])


def _settings(loaded: LoadedJournal, source: Path) -> ResolverSettings | None:
    """For the changed sentences. None if the text had a pipeline, whose path a journal lacks."""
    lang, made = loaded.document.lang, loaded.analysed_with
    if not lang or "pipeline" in made:
        return None
    scheme = loaded.scheme if loaded.scheme in SCHEMES else DEFAULT_SCHEME
    settings = ResolverSettings(lang=lang, scheme=scheme)
    return settings_in(project_of(source), settings, frozenset(("lang", "scheme")))


def _as_in_old_source(loaded: LoadedJournal) -> Snapshot:
    """Nothing, if the journal did not begin with the source's own annotation."""
    given = loaded.import_line
    if given is None or loaded.header.carried:
        return Snapshot(loaded.document)
    return given.snapshot(loaded.document)
