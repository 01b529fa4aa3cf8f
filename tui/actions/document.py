"""Commands that hold in every pane of an open document."""

from pathlib import Path

from core.annotation import cells
from core.annotation.edits import Action
from core.errors import CorefmapError
from core.formats.journal import SUFFIX
from tui.commands import command
from tui.desk import PANES, Desk
from tui.sheets.listing import Prompt


@command("document.text", "t", "focus the text")
def focus_text(desk: Desk) -> None:
    desk.focus = "text"


@command("document.matrix", "m", "focus the matrix")
def focus_matrix(desk: Desk) -> None:
    desk.focus = "matrix"


@command("document.map", "s", "focus the map")
def focus_map(desk: Desk) -> None:
    desk.focus = "map"


@command("document.undo", "u", "undo", hint="undo")
def undo(desk: Desk) -> None:
    _show(desk, desk.bench.undo(), "undone", "nothing to undo")


@command("document.redo", "U ctrl+r", "redo")
def redo(desk: Desk) -> None:
    _show(desk, desk.bench.redo(), "redone", "nothing to redo")


def _show(desk: Desk, action: Action | None, verb: str, otherwise: str) -> None:
    desk.say(f"{verb}: {action.what}" if action else otherwise)
    row = desk.bench.row(action.mention) if action else None
    if row is not None and (row != desk.cursor.row or desk.focus == "text"):
        desk.cursor.go(row)


@command("document.next_pane", "tab", "focus the next pane", hint="pane")
def next_pane(desk: Desk) -> None:
    desk.focus = PANES[(PANES.index(desk.focus) + 1) % len(PANES)]


@command("document.previous_pane", "shift+tab", "focus the pane before")
def previous_pane(desk: Desk) -> None:
    desk.focus = PANES[PANES.index(desk.focus) - 1]


@command("document.maximise", "F", "give the focused pane the full screen, or give it back")
def maximise(desk: Desk) -> None:
    desk.maximised = not desk.maximised


@command("document.conflict", "c", "next conflict")
def next_conflict(desk: Desk) -> None:
    conflicts = cells.conflicts(desk.bench.annotation)
    if not conflicts:
        desk.say("no conflicts")
        return
    here = desk.link if desk.focus == "matrix" else (-1, -1)
    index = next((i for i, link in enumerate(conflicts) if link > here), 0)
    desk.cursor.go_to_link(conflicts[index])
    desk.focus, key = "matrix", desk.app.keymap.label
    desk.say(
        f"conflict {index + 1} of {len(conflicts)}: {key('matrix.why')} shows why, "
        f"{key('matrix.retract')} retracts, "
        f"{key('matrix.detach_row')} {key('matrix.detach_column')} detach an end",
        "warning",
    )


@command("document.save_as", "W", "save the work in another journal, and go on there")
def save_as(desk: Desk) -> None:
    journal = desk.bench.journal
    if journal is None:
        raise CorefmapError("there is no journal to save", "open the file for writing")

    def save(name: str) -> None:
        path = Path(name if name.endswith(SUFFIX) else name + SUFFIX).expanduser()
        journal.save_as(path)
        desk.bench.title = path.name
        desk.say(f"saved in {path}")

    near = (
        journal.path
        if not journal.path.exists() and journal.path.parent.is_dir()
        else Path.home() / journal.path.name
    )
    desk.open(Prompt(desk, "Save elsewhere", "the path of a new journal", save, str(near)))
