"""Commands that hold in every pane of an open document."""

from pathlib import Path

from corefmap.core.annotation import cells
from corefmap.core.annotation.edits import Action
from corefmap.core.errors import CorefmapError
from corefmap.core.formats.journal import SUFFIX
from corefmap.tui.commands import command
from corefmap.tui.dialogs.list_dialog import PromptDialog
from corefmap.tui.screens.document import PANES, DocumentScreen


@command("document.text", "t", "focus the text")
def focus_text(screen: DocumentScreen) -> None:
    screen.focus = "text"


@command("document.matrix", "m", "focus the matrix")
def focus_matrix(screen: DocumentScreen) -> None:
    screen.focus = "matrix"


@command("document.map", "s", "focus the map")
def focus_map(screen: DocumentScreen) -> None:
    screen.focus = "map"


@command("document.undo", "u", "undo", hint="undo")
def undo(screen: DocumentScreen) -> None:
    _show(screen, screen.session.undo(), "undone", "nothing to undo")


@command("document.redo", "U ctrl+r", "redo")
def redo(screen: DocumentScreen) -> None:
    _show(screen, screen.session.redo(), "redone", "nothing to redo")


def _show(screen: DocumentScreen, action: Action | None, verb: str, otherwise: str) -> None:
    screen.say(f"{verb}: {action.what}" if action else otherwise)
    row = screen.session.row(action.mention) if action else None
    if row is not None and (row != screen.cursor.row or screen.focus == "text"):
        screen.cursor.go(row)


@command("document.next_pane", "tab", "focus the next pane", hint="pane")
def next_pane(screen: DocumentScreen) -> None:
    screen.focus = PANES[(PANES.index(screen.focus) + 1) % len(PANES)]


@command("document.previous_pane", "shift+tab", "focus the pane before")
def previous_pane(screen: DocumentScreen) -> None:
    screen.focus = PANES[PANES.index(screen.focus) - 1]


@command("document.maximise", "F", "give the focused pane the full screen, or give it back")
def maximise(screen: DocumentScreen) -> None:
    screen.maximised = not screen.maximised


@command("document.conflict", "c", "next conflict")
def next_conflict(screen: DocumentScreen) -> None:
    conflicts = cells.conflicts(screen.session.annotation)
    if not conflicts:
        screen.say("no conflicts")
        return
    here = screen.link if screen.focus == "matrix" else (-1, -1)
    index = next((i for i, link in enumerate(conflicts) if link > here), 0)
    screen.cursor.go_to_link(conflicts[index])
    screen.focus, key = "matrix", screen.app.keymap.label
    screen.say(
        f"conflict {index + 1} of {len(conflicts)}: {key('matrix.why')} shows why, "
        f"{key('matrix.retract')} retracts, "
        f"{key('matrix.detach_row')} {key('matrix.detach_column')} detach an end",
        "warning",
    )


@command("document.save_as", "W", "save the work in another journal, and go on there")
def save_as(screen: DocumentScreen) -> None:
    journal = screen.session.journal
    if journal is None:
        raise CorefmapError("there is no journal to save", "open the file for writing")

    def save(name: str) -> None:
        path = Path(name if name.endswith(SUFFIX) else name + SUFFIX).expanduser()
        journal.save_as(path)
        screen.session.title = path.name
        screen.say(f"saved in {path}")

    near = (
        journal.path
        if not journal.path.exists() and journal.path.parent.is_dir()
        else Path.home() / journal.path.name
    )
    screen.open(
        PromptDialog(screen, "Save elsewhere", "the path of a new journal", save, str(near))
    )
