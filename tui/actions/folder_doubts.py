"""The doubts of a whole folder."""

from collections.abc import Callable

from corefmap.core.document import Span
from corefmap.core.doubts import decisions
from corefmap.core.errors import CorefmapError
from corefmap.core.project.folder.folder import FolderEntry
from corefmap.tui.actions import LIST
from corefmap.tui.commands import NotReady, command, context
from corefmap.tui.dialogs.folder_doubts import FolderDoubtDialog
from corefmap.tui.state.folder_doubts import FolderDoubts
from corefmap.tui.state.folder_entries import FolderEntries
from corefmap.tui.state.folder_writer import FolderWriter
from corefmap.tui.state.ui import UiState

context("folder_doubts", "Doubts of a folder", LIST)


@command("folder.doubts", "A", "doubts: where the model thinks that a document is wrong")
def list_doubts(
    ui: UiState,
    entries: FolderEntries,
    doubts: FolderDoubts,
    open_at: Callable[[FolderEntry, Span], object],
) -> None:
    if entries.folder.options.blind:
        raise CorefmapError("there is no confidence to go by", "open the folder without --blind")
    if entries.busy:
        raise NotReady
    doubts.search()
    FolderDoubtDialog(ui, doubts, open_at).open()


@command("folder_doubts.mend", "y", "yes: make the better choice", hint="mend")
def mend(dialog: FolderDoubtDialog, writer: FolderWriter) -> None:
    writer.require_writable()
    dialog.doubts.decide(dialog.deciding(), decisions.mend)


@command(
    "folder_doubts.dismiss", "n", "no: keep it as it is, and do not list it again", hint="keep"
)
def dismiss(dialog: FolderDoubtDialog, writer: FolderWriter) -> None:
    writer.require_writable()
    dialog.doubts.decide(dialog.deciding(), decisions.dismiss)


@command("folder_doubts.undo", "u", "undo the last of those", hint="undo")
def undo(dialog: FolderDoubtDialog) -> None:
    dialog.doubts.undo()
    dialog.undone()
