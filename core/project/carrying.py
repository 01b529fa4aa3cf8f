"""Replace a journal by one that has the same work on the source as it is now."""

import os
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from msgspec import structs

from corefmap.core.annotation.annotation import stamp_now
from corefmap.core.annotation.edits import Action, Finish
from corefmap.core.annotation.snapshot import Snapshot
from corefmap.core.errors import CorefmapError
from corefmap.core.formats.journal import naming, replay, writer
from corefmap.core.formats.journal.fingerprint import file_digest
from corefmap.core.formats.journal.lines import Header, Sitting, encode, first_lines
from corefmap.core.formats.journal.replay import LoadedJournal
from corefmap.core.formats.journal.versions import JournalVersion
from corefmap.core.project.changed_source import SourceChange
from corefmap.core.project.indexed_document import IndexedDocument


@dataclass(frozen=True)
class CarryReport:
    """What became of the work in one journal. Untouched proposals are not counted."""

    carried: int  # mentions
    reworded: list[tuple[str, str]]  # the old and the new words of a mention
    lost: list[str]  # mentions whose words are gone
    reopened: bool  # it was finished, but there is new text to read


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
        data, like = locks.enter_context(writer.lock(path)).read(), path.stat()
        results = [_carried(document, each, data) for each in versions]
        drafts = []
        for content, _ in results:  # each branch of a fork becomes a journal of its own
            drafts.append(draft := next(p for p in naming.branch_paths(path) if not p.exists()))
            file = locks.enter_context(writer.create(draft, content, like))
            with suppress(OSError):  # whoever carries another person's work leaves it theirs
                os.fchown(file.fileno(), like.st_uid, -1)
            os.fsync(file.fileno())
        kept_as = set_aside(path)
        drafts[0].replace(path)
    for copy in copies:
        set_aside(copy)
    return results[0][1], kept_as


def set_aside(journal: Path) -> Path:
    """Keep a journal under a name that no command reads."""
    names = (journal.with_name(f"{journal.name}.old{number or ''}") for number in count())
    return journal.rename(next(name for name in names if not name.exists()))


def _carried(
    document: IndexedDocument, version: JournalVersion, data: bytes
) -> tuple[bytes, CarryReport]:
    """The content of the new journal."""
    loaded, source = replay.load(version.path, data, version.branch), document.source_snapshot()
    work, facts = loaded.snapshot(), loaded.annotation.facts
    try:
        change = SourceChange(work.document, source)
    except CorefmapError as error:
        remedy = "put the old text back, or move this journal out of the folder"
        raise CorefmapError(error.cause, remedy, version.path) from None
    standing = {change.spans(mention.spans) for mention in work.mentions}
    deleted = set(map(change.spans, facts.ever_marked)) - standing - {()}
    if version.source_name and source.mentions:
        snapshot = change.merged(_as_in_old_source(loaded), work, deleted)
    else:
        snapshot = change.moved(work)
    origin = (document.source.name, file_digest(document.source))
    header = Header.of(
        snapshot, *(origin if version.header.source else ("", "")), version.annotator
    )
    stamp = stamp_now(version.account, "import")
    finish = Finish(facts.finished and not change.adds_text)
    content = first_lines(structs.replace(header, carried=True), snapshot, sorted(deleted))
    content += encode(Sitting(stamp, loaded.blind, 0))
    content += encode(Action(1, "carry the work over to the changed source", stamp, [finish]))
    return content, _report(change, work, snapshot, facts.finished and not finish.finished)


def _as_in_old_source(loaded: LoadedJournal) -> Snapshot:
    """Nothing, if the journal did not begin with the source's own annotation."""
    given = loaded.import_line
    if given is None or loaded.header.carried:
        return Snapshot(loaded.document)
    return given.snapshot(loaded.document)


def _report(change: SourceChange, old: Snapshot, new: Snapshot, reopened: bool) -> CarryReport:
    touched = [mention for mention in old.mentions if not mention.proposed]
    moved = change.mentions(touched)
    wordings = [
        (old.document.wording(each), new.document.wording(moved[each.id]))
        for each in touched
        if each.id in moved
    ]
    lost = [old.document.wording(mention) for mention in touched if mention.id not in moved]
    return CarryReport(len(moved), [(a, b) for a, b in wordings if a != b], lost, reopened)
