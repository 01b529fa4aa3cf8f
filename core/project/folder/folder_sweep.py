"""A sweep across the documents of a folder."""

from collections.abc import Collection

from corefmap.core.document.messages import counted
from corefmap.core.errors import CorefmapError
from corefmap.core.project.folder.folder import Folder, FolderEntry
from corefmap.core.project.folder.folder_actions import CHANGED, FolderAction, change_document
from corefmap.core.project.folder.folder_map import MappedDocument
from corefmap.core.session import Session, sweeps
from corefmap.core.session.sweeps import Group, Sweep


def preview(folder: Folder, placed: MappedDocument, nodes: Collection[int], same: bool) -> Sweep:
    """One document's part of the sweep."""
    _, annotation = folder.load(placed.entry)
    if not folder.unchanged(placed.entry):
        raise CorefmapError(*CHANGED)
    return sweeps.preview(annotation, placed.links(nodes, annotation.order), same)()


def description(shares: Collection[list[Group]], same: bool) -> str:
    """`shares` holds the groups of each document."""
    summary = sweeps.summary([group for groups in shares for group in groups], same)
    return f"sweep of the folder: {summary} in {counted(len(shares), 'document')}"


def apply(
    folder: Folder, entry: FolderEntry, groups: list[Group], same: bool, action: FolderAction
) -> None:
    def label(session: Session) -> None:
        sweeps.apply(session, groups, same, action.what, action.batch)

    if not folder.unchanged(entry):
        raise CorefmapError(*CHANGED)
    change_document(folder, entry, label)
