"""A sweep across the documents of a folder."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from corefmap.core.annotation.snapshot import Pair
from corefmap.core.document.messages import counted
from corefmap.core.errors import CorefmapError
from corefmap.core.project.folder import Folder
from corefmap.core.project.folder_actions import CHANGED, FolderAction, change_document
from corefmap.core.project.folder_actions import failure_message as failure_message
from corefmap.core.project.folder_map import MappedDocument
from corefmap.core.session import Session, sweeps
from corefmap.core.session.links import LinkSet
from corefmap.core.session.sweeps import Outcomes, SweepEffect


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
        raise CorefmapError(*CHANGED)
    ends = (rows[places].astype(np.int32) for rows in (placed.earlier, placed.later))
    sweep = sweeps.preview(session, LinkSet(session.annotation.order, *ends), same, left_out)
    return DocumentSweep(placed, places, left_out, sweep.outcomes, sweep.judgements, sweep.effect)


def description(shares: Sequence[DocumentSweep], same: bool) -> FolderAction:
    links = counted(sum(share.effect.labelled for share in shares), "link")
    label, documents = "same" if same else "different", counted(len(shares), "document")
    return FolderAction(f"sweep of the folder: {links} as {label} in {documents}")


def apply(folder: Folder, share: DocumentSweep, same: bool, action: FolderAction) -> None:
    def label(session: Session) -> None:
        sweeps.label(session, share.judgements, same, action.what, action.batch)

    if not folder.unchanged(share.placed.entry):
        raise CorefmapError(*CHANGED)
    change_document(folder, share.placed.entry, label)
