"""Commands of a folder's screen, and of a document that was opened from it."""

from collections.abc import Callable

from corefmap.core.errors import CorefmapError
from corefmap.core.som.node_stats import FOLDER_SHARE
from corefmap.tui.actions import LIST, PANE
from corefmap.tui.actions.everywhere import VIM_QUIT
from corefmap.tui.commands import NotReady, command, context
from corefmap.tui.dialogs.document_table import WHAT_NEXT, DocumentTable
from corefmap.tui.panes.document_map import DocumentMapPane
from corefmap.tui.panes.map import MapPane
from corefmap.tui.state.folder_entries import FolderEntries
from corefmap.tui.state.folder_ranks import FolderRanks
from corefmap.tui.state.folder_writer import FolderWriter
from corefmap.tui.state.ui import UiState

context("folder", "Folder", ["everywhere"])
context(
    "documents", "Documents", ["folder", *LIST], ["everywhere.quit", "list.choose", "list.close"]
)
context("folder_map", "Map of a folder", ["map", "folder", "everywhere"], ["map.folder"])
context("visit", "A document of a folder", PANE)


@command("documents.open", "enter", "open the document", hint="open")
def open_document(documents: DocumentTable) -> None:
    documents.submit()


@command("documents.sort", "o", "sort by the next column", hint="sort")
def next_order(documents: DocumentTable) -> None:
    documents.sort_by_next()


@command("documents.reverse", "O", "reverse the order")
def reverse(documents: DocumentTable) -> None:
    documents.sort(documents.order, not documents.reverse)


@command("documents.what_next", "w", "sort by what to annotate next", hint="what next")
def what_next(
    ui: UiState, documents: DocumentTable, entries: FolderEntries, ranks: FolderRanks
) -> None:
    if entries.busy:
        raise NotReady
    ranks.refresh(ui.background, entries.all)
    documents.sort(WHAT_NEXT)


@command("documents.map", "s tab", "one map over all documents", hint="map")
def to_map(show_map: Callable[[bool], None]) -> None:
    show_map(True)


@command("documents.unfilter", "escape", "list all documents again")
def unfilter(documents: DocumentTable) -> None:
    documents.dismiss()


@command("documents.quit", "q ctrl+c", "quit", hint="quit", vim=VIM_QUIT)
def quit_folder(quit: Callable[[], None]) -> None:
    quit()


@command("folder_map.documents", "t tab", "back to the list of documents", hint="documents")
def to_documents(show_map: Callable[[bool], None]) -> None:
    show_map(False)


@command("folder.refresh", "R", "look at the files again, for other people's work")
def refresh(look_again: Callable[[], None]) -> None:
    look_again()


@command("folder.undo", "u", "undo the last change of the folder: a sweep, hits or the cast")
def undo(writer: FolderWriter) -> None:
    writer.undo()


@command("folder.redo", "U ctrl+r", "redo the change of the folder")
def redo(writer: FolderWriter) -> None:
    writer.redo()


@command("visit.next", ")", "next document of the folder", hint="next document")
def next_document(turn_to: Callable[[int], None]) -> None:
    turn_to(1)


@command("visit.previous", "(", "previous document of the folder")
def previous_document(turn_to: Callable[[int], None]) -> None:
    turn_to(-1)


@command("map.folder", "f", "use the folder's map in place of this document's own, or stop")
def use_folder_map(
    ui: UiState, map: DocumentMapPane, folder_map: Callable[[], MapPane] | None
) -> None:
    if map.mapping.shared:
        map.retrain(map.mapping.settings)
        return
    if folder_map is None:
        raise CorefmapError("this document lies in no folder", "open one that does")
    node_stats = folder_map().require()
    map.mapping.shared = node_stats.trained_map
    map.mapping.planes = {FOLDER_SHARE: node_stats.share_of_same}
    ui.say(f"the folder's map; the plane “{FOLDER_SHARE}” shows what its documents say")
