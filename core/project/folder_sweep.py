"""A sweep across the documents of a folder.

Each journal gets an action with the same description. An undo finds them all by that description,
even after a restart.
"""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime

import numpy as np
from numpy.typing import NDArray

from corefmap.core.annotation.snapshot import Pair
from corefmap.core.document.messages import counted
from corefmap.core.errors import CorefmapError
from corefmap.core.project.folder import Folder, FolderEntry
from corefmap.core.project.folder_map import MappedDocument
from corefmap.core.project.progress import FOLDER_SWEEP
from corefmap.core.session import Session, sweeps
from corefmap.core.session.links import LinkSet
from corefmap.core.session.sweeps import Outcomes, SweepEffect

_CHANGED = "it has changed meanwhile", "read the folder again"


@dataclass(frozen=True, eq=False)
class DocumentSweep:
    """One document's part of a sweep, without the document."""

    placed: MappedDocument
    places: NDArray[np.intp]  # of its links in `placed`
    left_out: frozenset[int]  # indexes into `places`, like those of `outcomes`
    outcomes: Outcomes
    judgements: list[Pair]
    effect: SweepEffect


def preview(
    folder: Folder,
    placed: MappedDocument,
    nodes: Collection[int],
    same: bool,
    left_out: frozenset[int] = frozenset(),
) -> DocumentSweep:
    session, places = Session(*folder.load(placed.entry)), placed.places(nodes)
    if not folder.unchanged(placed.entry):
        raise CorefmapError(*_CHANGED)
    ends = (rows[places].astype(np.int32) for rows in (placed.earlier, placed.later))
    sweep = sweeps.preview(session, LinkSet(session.annotation.order, *ends), same, left_out)
    return DocumentSweep(placed, places, left_out, sweep.outcomes, sweep.judgements, sweep.effect)


def description(shares: Sequence[DocumentSweep], same: bool) -> str:
    """It begins with the time, so that later sweeps sort later."""
    now = datetime.now(UTC).strftime("%Y-%m-%d %H:%M:%S.%f")[:-3]
    links = counted(sum(share.effect.labelled for share in shares), "link")
    label = "same" if same else "different"
    return f"{FOLDER_SWEEP} at {now}: {links} as {label} in {counted(len(shares), 'document')}"


def apply(folder: Folder, share: DocumentSweep, same: bool, what: str) -> None:
    entry = share.placed.entry
    if not folder.unchanged(entry):
        raise CorefmapError(*_CHANGED)
    _change_document(
        folder, entry, lambda session: sweeps.label(session, share.judgements, same, what)
    )


def to_undo(
    folder: Folder, entries: Sequence[FolderEntry]
) -> tuple[str, list[FolderEntry], list[FolderEntry]]:
    """The latest sweep that can be undone; where; and where later work prevents it."""
    what = max((folder.own(entry).progress.undoes for entry in entries), default="")
    swept = [entry for entry in entries if what in folder.own(entry).progress.sweeps]
    on_top = [entry for entry in swept if folder.own(entry).progress.undoes == what]
    return what, on_top, [entry for entry in swept if folder.own(entry).progress.undoes != what]


def to_redo(folder: Folder, entries: Sequence[FolderEntry]) -> tuple[str, list[FolderEntry]]:
    """The earliest of the undone sweeps was undone last."""
    undone = {entry.key: folder.own(entry).progress.redoes for entry in entries}
    what = min(filter(None, undone.values()), default="")
    return what, [entry for entry in entries if what and undone[entry.key] == what]


def undo(folder: Folder, what: str, entry: FolderEntry) -> None:
    def take_back(session: Session) -> None:
        if [step.action.what for step in session.annotation.history.done[-1:]] != [what]:
            raise CorefmapError(*_CHANGED)
        session.undo()

    _change_document(folder, entry, take_back)


def redo(folder: Folder, what: str, entry: FolderEntry) -> None:
    def do_again(session: Session) -> None:
        if [action.what for action in session.annotation.history.undone[-1:]] != [what]:
            raise CorefmapError(*_CHANGED)
        session.redo()

    _change_document(folder, entry, do_again)


def failure_message(folder: Folder, entry: FolderEntry, error: OSError | CorefmapError) -> str:
    cause = error.strerror if isinstance(error, OSError) else f"{error.cause} ({error.remedy})"
    return f"{folder.title(entry)}: {cause}"


def _change_document(folder: Folder, entry: FolderEntry, change: Callable[[Session], None]) -> None:
    """One journal is open at a time. It is an error unless the change is saved."""
    session = folder.open(entry, as_it_is=True)
    try:
        change(session)
    finally:
        session.close()
    if session.journal and session.journal.trouble:
        raise CorefmapError(f"it was not saved: {session.journal.trouble}", "try again")
