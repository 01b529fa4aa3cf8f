"""Commands of a folder's view, and of a document that was opened from it."""

from typing import TYPE_CHECKING

from corefmap.core.errors import CorefmapError
from corefmap.core.som.node_stats import FOLDER_SHARE
from corefmap.tui.actions import LIST, PANE
from corefmap.tui.commands import command, context
from corefmap.tui.screens.document import DocumentScreen

if TYPE_CHECKING:
    from corefmap.tui.screens.folder import FolderScreen
    from corefmap.tui.screens.folder_document import FolderDocumentScreen

context("folder", "Folder", ["everywhere"])
context(
    "documents", "Documents", ["folder", *LIST], ["everywhere.quit", "list.choose", "list.close"]
)
context("folder_map", "Map of a folder", ["map", "folder", "everywhere"], ["map.folder"])
context("visit", "A document of a folder", PANE)


@command("documents.open", "enter", "open the document", hint="open")
def open_document(view: "FolderScreen") -> None:
    view.documents.submit()


@command("documents.sort", "o", "sort by the next column", hint="sort")
def next_order(view: "FolderScreen") -> None:
    view.documents.sort_by_next()


@command("documents.reverse", "O", "reverse the order")
def reverse(view: "FolderScreen") -> None:
    view.documents.sort(view.documents.order, not view.documents.reverse)


@command("documents.what_next", "w", "sort by what to annotate next", hint="what next")
def what_next(view: "FolderScreen") -> None:
    view.rank()


@command("documents.map", "s tab", "one map over all documents", hint="map")
def show_map(view: "FolderScreen") -> None:
    view.show_list(False)


@command("documents.unfilter", "escape", "list all documents again")
def unfilter(view: "FolderScreen") -> None:
    view.dialogs.pop().cancel()


@command("documents.quit", "q ctrl+c", "quit", hint="quit")
def quit_(view: "FolderScreen") -> None:
    view.quit()


@command("folder_map.documents", "t tab", "back to the list of documents", hint="documents")
def show_list(view: "FolderScreen") -> None:
    view.show_list(True)


@command("folder.refresh", "R", "look at the files again, for other people's work")
def refresh(view: "FolderScreen") -> None:
    view.shelf.refresh(view.app)


@command("folder.undo", "u", "undo the last sweep of the folder, in all its documents")
def undo(view: "FolderScreen") -> None:
    view.writing.undo()


@command("folder.redo", "U ctrl+r", "redo the sweep of the folder")
def redo(view: "FolderScreen") -> None:
    view.writing.redo()


@command("visit.next", ")", "next document of the folder", hint="next document")
def next_document(screen: "FolderDocumentScreen") -> None:
    screen.home.turn(screen, 1)


@command("visit.previous", "(", "previous document of the folder")
def previous_document(screen: "FolderDocumentScreen") -> None:
    screen.home.turn(screen, -1)


@command("map.folder", "f", "use the folder's map in place of this document's own, or stop")
def use_folder_map(screen: DocumentScreen) -> None:
    pane = screen.map
    if pane.mapping.shared:
        pane.retrain(pane.mapping.recipe)
        return
    if pane.folder is None:
        raise CorefmapError("this document lies in no folder", "open one that does")
    shared = pane.folder()
    shared.view.app = screen.app
    node_stats = shared.require()
    pane.mapping.shared, pane.mapping.planes = (
        node_stats.layout,
        {FOLDER_SHARE: node_stats.share_of_same},
    )
    screen.say(f"the folder's map; the plane “{FOLDER_SHARE}” shows what its documents say")
