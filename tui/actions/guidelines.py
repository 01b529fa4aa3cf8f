"""Reading the project's guidelines."""

from corefmap.core.errors import CorefmapError
from corefmap.core.language.project_settings import PROJECT_FILE
from corefmap.core.session import SessionOptions
from corefmap.tui.actions import LIST
from corefmap.tui.commands import command, context
from corefmap.tui.dialogs.guidelines import GuidelinesDialog
from corefmap.tui.state.document import DocumentState
from corefmap.tui.state.folder_entries import FolderEntries
from corefmap.tui.state.ui import UiState

context("guidelines", "Guidelines", LIST, ["list.choose"])

_HELP = "show the project's guidelines"


@command("text.guidelines", "K", _HELP)
@command("document.guidelines", "f1", _HELP)
@command("attributes.guidelines", "K f1", _HELP, hint="guidelines")
def of_document(state: DocumentState) -> None:
    _show(state.ui, state.session.options)


@command("folder.guidelines", "K f1", _HELP)
def of_folder(ui: UiState, entries: FolderEntries) -> None:
    _show(ui, entries.folder.options)


def _show(ui: UiState, options: SessionOptions) -> None:
    if (path := options.project.guidelines) is None:
        remedy = f'name their file in {PROJECT_FILE}, as in guidelines = "GUIDELINES.md"'
        raise CorefmapError("there are no guidelines", remedy)
    GuidelinesDialog(ui, path, options.annotator or "").open()


@command("guidelines.next_change", "n", "go to the next change since you last read them")
def next_change(dialog: GuidelinesDialog) -> None:
    dialog.next_change()


@command("guidelines.page", "space", "a page down", hint="page")
def page(dialog: GuidelinesDialog) -> None:
    dialog.move(dialog.page - 1)


@command("guidelines.close", "K f1 enter", "back to the work")
def close(dialog: GuidelinesDialog) -> None:
    dialog.dismiss()
