"""The list of a document's doubts."""

from contextlib import suppress

from corefmap.core.doubts import decisions
from corefmap.core.doubts.doubt import Doubt
from corefmap.core.errors import CorefmapError
from corefmap.tui.actions import LIST
from corefmap.tui.actions.document import redo, undo
from corefmap.tui.commands import NotReady, command, context
from corefmap.tui.dialogs.doubts import DoubtDialog
from corefmap.tui.dialogs.entities import EntityPicker
from corefmap.tui.state.document import DocumentState
from corefmap.tui.state.doubts import DoubtState

context("doubts", "Doubts", LIST)


@command("document.doubts", "A", "doubts: where the model thinks that the annotation is wrong")
def list_doubts(state: DocumentState, doubts: DoubtState) -> None:
    want_doubts(state, doubts)
    DoubtDialog(state, doubts).open()


def want_doubts(state: DocumentState, doubts: DoubtState) -> None:
    with suppress(NotReady):  # the list says how far the analysis is
        state.require_confidence()
    doubts.want()


@command("doubts.mend", "y", "yes: make the better choice", hint="mend")
def mend(state: DocumentState, dialog: DoubtDialog) -> None:
    decisions.mend(state.session, _highlighted(dialog))
    state.say_last_action()


@command("doubts.dismiss", "n", "no: keep it as it is, and do not list it again", hint="keep")
def dismiss(state: DocumentState, dialog: DoubtDialog) -> None:
    decisions.dismiss(state.session, _highlighted(dialog))
    state.say_last_action()


@command("doubts.move", "e", "neither: pick the mention's entity yourself", hint="other entity")
def move(state: DocumentState, dialog: DoubtDialog) -> None:
    if not dialog.shown() or dialog.item.kind == "missing":
        key = state.ui.keymap.label("doubts.mend")
        raise CorefmapError("there is no mention here to move", f"{key} marks missing words")

    def to_entity(entity: int) -> None:
        decisions.move(state.session, state.row, entity)
        state.say_last_action()

    EntityPicker(state, f"Who is {state.session.quoted(state.row)}?", to_entity).open()


def _highlighted(dialog: DoubtDialog) -> Doubt:
    dialog.doubts.require_current()
    return dialog.deciding()


@command("doubts.undo", "u", "undo", hint="undo")
def undo_decision(state: DocumentState, dialog: DoubtDialog) -> None:
    undo(state)
    dialog.undone()


command("doubts.redo", "U", "redo")(redo)
