"""Commands for a text that has changed under somebody's work."""

from corefmap.tui.actions import LIST
from corefmap.tui.commands import command, context
from corefmap.tui.dialogs.carrying import CarryOutput, CarryPreview
from corefmap.tui.dialogs.touched_mentions import TouchedMentionList
from corefmap.tui.state.document import DocumentState
from corefmap.tui.state.folder_entries import FolderEntries
from corefmap.tui.state.ui import UiState

context("carrying", "A changed text", LIST, ["list.choose"])


@command("carrying.confirm", "enter y", "carry the work over, and open it", hint="carry over")
def confirm(dialog: CarryPreview) -> None:
    dialog.submit()


@command("documents.carry", "C", "carry the work over to all texts that have changed")
def carry_all(ui: UiState, entries: FolderEntries) -> None:
    entries.refuse_read_only()
    CarryOutput(ui, entries, entries.folder.path).open()


@command("document.touched", "_", "list the mentions that the last change of the text touched")
def touched(state: DocumentState) -> None:
    TouchedMentionList(state).open()
