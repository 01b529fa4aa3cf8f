"""The list of doubts, and the passes by doubt and by chain."""

from contextlib import suppress

from corefmap.core.annotation import linking
from corefmap.core.document.messages import counted
from corefmap.core.errors import CorefmapError
from corefmap.core.session import doubt as decisions
from corefmap.tui.actions import LIST
from corefmap.tui.actions.document import redo, undo
from corefmap.tui.actions.entities import merge
from corefmap.tui.commands import NotReady, command, context
from corefmap.tui.dialogs.doubts import ChainPass, DoubtDialog, OrderDialog
from corefmap.tui.dialogs.entities import EntityPicker
from corefmap.tui.state.document import DocumentState
from corefmap.tui.state.doubts import DoubtState

context("doubts", "Doubts", LIST)
context("order", "Order of the pass", LIST, ["list.choose"])
context("chain_pass", "The pass by chain", ["concordance", *LIST])


@command("document.doubts", "A", "doubts: where the model thinks that the annotation is wrong")
def list_doubts(state: DocumentState, doubts: DoubtState) -> None:
    _want(state, doubts)
    DoubtDialog(state, doubts).open()


def _want(state: DocumentState, doubts: DoubtState) -> None:
    with suppress(NotReady):  # the list says how far the analysis is
        state.require_confidence()
    doubts.want()


@command("doubts.mend", "y", "yes: make the better choice", hint="mend")
def mend(state: DocumentState, dialog: DoubtDialog) -> None:
    decisions.mend(state.session, _highlighted(dialog))
    _say_done(state)


@command("doubts.dismiss", "n", "no: keep it as it is, and do not list it again", hint="keep")
def dismiss(state: DocumentState, dialog: DoubtDialog) -> None:
    decisions.dismiss(state.session, _highlighted(dialog))
    _say_done(state)


@command("doubts.move", "e", "neither: pick the mention's entity yourself", hint="other entity")
def move(state: DocumentState, dialog: DoubtDialog) -> None:
    if not dialog.shown() or dialog.item.kind == "missing":
        key = state.ui.keymap.label("doubts.mend")
        raise CorefmapError("there is no mention here to move", f"{key} marks missing words")

    def to_entity(entity: int) -> None:
        decisions.move(state.session, state.row, entity)
        _say_done(state)

    EntityPicker(state, f"Who is {state.session.quoted(state.row)}?", to_entity).open()


def _highlighted(dialog: DoubtDialog) -> decisions.Doubt:
    dialog.doubts.require_current()
    return dialog.deciding()


def _say_done(state: DocumentState) -> None:
    state.ui.say(state.session.annotation.history.done[-1].action.what)


@command("doubts.undo", "u", "undo", hint="undo")
def undo_decision(state: DocumentState, dialog: DoubtDialog) -> None:
    undo(state)
    dialog.undone()


command("doubts.redo", "U", "redo")(redo)


@command("text.order", "b", "let the pass go by doubt, by chain, or by the text")
def choose_order(state: DocumentState) -> None:
    state.require_mention()
    OrderDialog(state).open()


@command("order.take", "1 2 3", "go in that order", hint="order", series=True)
def take_order(state: DocumentState, doubts: DoubtState, dialog: OrderDialog, place: int) -> None:
    if place == 0:
        _want(state, doubts)
        doubts.sync()
        doubts.require_current()
    dialog.close()
    doubts.lead_pass(place == 0)
    if place == 1:
        if not state.reading.by_recency:
            doubts.want()
        ChainPass(state, doubts).open()
    else:
        state.go_on(-1)


@command("order.choose", "enter", "go in the highlighted order")
def take_highlighted_order(state: DocumentState, doubts: DoubtState, dialog: OrderDialog) -> None:
    if dialog.item is not None:
        take_order(state, doubts, dialog, dialog.item)


@command("chain_pass.accept", "space", "settle the lines that are shown, and go on", hint="page")
def accept_page(state: DocumentState, dialog: ChainPass) -> None:
    session, shown = state.session, dialog.shown()
    if rows := [row for row in shown if not session.annotation.rows.settled[row]]:
        what = f"accept {counted(len(rows), 'mention')} from {session.quoted(rows[0])}"
        with session.act(what, rows[0], "suggestion") as annotation:
            for row in rows:
                linking.settle_in_place(annotation, session.id(row))
    if not dialog.go_on(shown):
        dialog.dismiss()
        state.go_on(-1)
        left = int((~session.annotation.rows.settled).sum())
        more = f"; {counted(left, 'mention')} still unsettled" * bool(left)
        state.ui.say(f"that was the last chain{more}", "warning" if left else "good")


@command("chain_pass.mend", "y", "make the better choice for a mention marked ?", hint="mend")
def mend_in_chain(state: DocumentState, dialog: ChainPass) -> None:
    doubt = dialog.doubts.by_mention.get(state.session.id(dialog.item)) if dialog.shown() else None
    if doubt is None:
        raise CorefmapError("the model does not doubt this mention", "go to one marked ?")
    decisions.mend(state.session, doubt)
    _say_done(state)


@command("chain_pass.new", "n", "the mention is another entity, of its own", hint="new")
def new_entity(state: DocumentState, dialog: ChainPass) -> None:
    if dialog.shown():
        decisions.take_out(state.session, dialog.item)
        _say_done(state)


command("chain_pass.merge", "M", "merge the entity with another")(merge)


@command("chain_pass.next", "tab", "next chain, and settle nothing", hint="skip")
def next_chain(state: DocumentState, dialog: ChainPass) -> None:
    if not dialog.turn(1):
        state.ui.say("this is the last chain")


@command("chain_pass.previous", "shift+tab", "previous chain")
def previous_chain(state: DocumentState, dialog: ChainPass) -> None:
    if not dialog.turn(-1):
        state.ui.say("this is the first chain")
