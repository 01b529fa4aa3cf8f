"""Commands that hold in every pane of an open document."""

import os
from pathlib import Path

from corefmap.core.annotation import cells
from corefmap.core.annotation.edits import Action
from corefmap.core.errors import CorefmapError
from corefmap.core.formats.journal import SUFFIX
from corefmap.core.model.catalogue import encoder_for
from corefmap.tui.analysis_worker import AnalysisWorker
from corefmap.tui.commands import command
from corefmap.tui.dialogs.list_dialog import PromptDialog
from corefmap.tui.state.document import PANES, DocumentState


@command("document.text", "t", "focus the text")
def focus_text(state: DocumentState) -> None:
    state.focus = "text"


@command("document.matrix", "m", "focus the matrix")
def focus_matrix(state: DocumentState) -> None:
    state.focus = "matrix"


@command("document.map", "s", "focus the map")
def focus_map(state: DocumentState) -> None:
    state.focus = "map"


@command("document.undo", "u", "undo", hint="undo", vim="u undo")
def undo(state: DocumentState) -> None:
    _show(state, state.session.undo(), "undone", "nothing to undo")


@command("document.redo", "U ctrl+r", "redo")
def redo(state: DocumentState) -> None:
    _show(state, state.session.redo(), "redone", "nothing to redo")


def _show(state: DocumentState, action: Action | None, verb: str, otherwise: str) -> None:
    state.ui.say(f"{verb}: {action.what}" if action else otherwise)
    row = state.session.row(action.mention) if action else None
    if row is not None and (row != state.cursor.row or state.focus == "text"):
        state.cursor.go(row)


@command("document.next_pane", "tab", "focus the next pane", hint="pane")
def next_pane(state: DocumentState) -> None:
    state.focus = PANES[(PANES.index(state.focus) + 1) % len(PANES)]


@command("document.previous_pane", "shift+tab", "focus the pane before")
def previous_pane(state: DocumentState) -> None:
    state.focus = PANES[PANES.index(state.focus) - 1]


@command("document.maximise", "F", "give the focused pane the full screen, or give it back")
def maximise(state: DocumentState) -> None:
    layout = state.ui.layout
    layout.maximised = not layout.maximised
    layout.remember()


@command("text.brackets", "Z", "show the brackets of all mentions, or of this sentence's only")
def show_brackets(state: DocumentState) -> None:
    layout = state.ui.layout
    layout.brackets = not layout.brackets
    layout.remember()
    state.ui.say("brackets in the whole text" if layout.brackets else "brackets in this sentence")


@command("document.conflict", "c", "next conflict")
def next_conflict(state: DocumentState) -> None:
    conflicts = cells.conflicts(state.session.annotation)
    if not conflicts:
        state.ui.say("no conflicts")
        return
    here = state.link if state.focus == "matrix" else (-1, -1)
    index = next((i for i, link in enumerate(conflicts) if link > here), 0)
    state.cursor.go_to_link(conflicts[index])
    state.ui.layout.maximised = False  # a conflict is judged by the text
    state.focus, key = "matrix", state.ui.keymap.label
    state.ui.say(
        f"conflict {index + 1} of {len(conflicts)}: {key('matrix.why')} shows why, "
        f"{key('matrix.retract')} retracts, "
        f"{key('matrix.detach_row')} {key('matrix.detach_column')} detach an end",
        "warning",
    )


@command("document.save_as", "W", "save the work in another journal, and go on there")
def save_as(state: DocumentState) -> None:
    journal = state.session.journal
    if journal is None:
        raise CorefmapError("there is no journal to save", "open the file for writing")

    def save(name: str) -> None:
        if not name:
            raise CorefmapError("the new journal needs a name", "type one, or close this with Esc")
        # Unlike that of `Path`, this function leaves the "~" of an unknown user as it is.
        path = Path(os.path.expanduser(name.removesuffix(SUFFIX) + SUFFIX))  # noqa: PTH111
        if os.sep not in name and os.access(journal.path.parent, os.W_OK):
            path = journal.path.parent / path  # where the folder's commands look first
        journal.save_as(path)
        state.session.title = path.name
        state.ui.say(f"saved in {path}")

    near = (
        journal.path
        if not journal.path.exists() and journal.path.parent.is_dir()
        else Path.home() / journal.path.name
    )
    PromptDialog(state.ui, "Save elsewhere", "the path of a new journal", save, str(near)).open()


@command("document.get_model", "ctrl+g", "download the large model, for a language that needs it")
def get_model(state: DocumentState, analysis_worker: AnalysisWorker) -> None:
    session, ui = state.session, state.ui
    if session.downloading or not session.lacks_model:
        cause = "the model is on its way" if session.downloading else "this text has its model"
        raise CorefmapError(cause, "corefmap models lists what is installed")

    def answer(choice: str) -> None:
        if choice == "yes":
            analysis_worker.get_model(lambda: ui.say("the large model is installed", "good"))

    size = encoder_for(session.document.lang).size / 1e9
    title = f"Download the large model, {size:.1f} GB, from huggingface.co?"
    PromptDialog(ui, title, "yes or no", answer, suggestions=["yes", "no"]).open()
