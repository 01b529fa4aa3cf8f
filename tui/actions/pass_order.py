"""The order of the pass, and the keys of the pass by chain."""

from corefmap.core.annotation import linking
from corefmap.core.document.messages import counted
from corefmap.core.doubts import decisions
from corefmap.core.errors import CorefmapError
from corefmap.tui.actions import LIST
from corefmap.tui.actions.doubts import want_doubts
from corefmap.tui.actions.entities import merge
from corefmap.tui.commands import command, context
from corefmap.tui.dialogs.chain_pass import ChainPass
from corefmap.tui.dialogs.pass_order import OrderDialog
from corefmap.tui.state.document import DocumentState
from corefmap.tui.state.doubts import DoubtState

context("order", "Order of the pass", LIST, ["list.choose"])
context("chain_pass", "The pass by chain", ["concordance", *LIST])


@command("text.order", "b", "let the pass go by doubt, by chain, or by the text")
def choose_order(state: DocumentState) -> None:
    state.require_mention()
    OrderDialog(state).open()


@command("order.take", "1 2 3", "go in that order", hint="order", series=True)
def take_order(state: DocumentState, doubts: DoubtState, dialog: OrderDialog, place: int) -> None:
    if place == 0:
        want_doubts(state, doubts)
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
            linking.settle_in_place(annotation, *map(session.id, rows))
    if not dialog.go_on(shown):
        dialog.dismiss()
        state.go_on(-1)
        left = int((~session.annotation.rows.settled).sum())
        more = f"; {counted(left, 'mention')} still unsettled" * bool(left)
        state.ui.say(f"that was the last chain{more}", "warning" if left else "good")


@command("chain_pass.mend", "y", "make the better choice for a mention marked ?", hint="mend")
def mend_in_chain(state: DocumentState, dialog: ChainPass) -> None:
    doubt = dialog.doubt_at(dialog.item) if dialog.shown() else None
    if doubt is None:
        raise CorefmapError("the model does not doubt this mention", "go to one marked ?")
    decisions.mend(state.session, doubt)
    state.say_last_action()


@command("chain_pass.new", "n", "the mention is another entity, of its own", hint="new")
def new_entity(state: DocumentState, dialog: ChainPass) -> None:
    if dialog.shown():
        decisions.take_out(state.session, dialog.item)
        state.say_last_action()


command("chain_pass.merge", "M", "merge the entity with another")(merge)


@command("chain_pass.next", "tab", "next chain, and settle nothing", hint="skip")
def next_chain(state: DocumentState, dialog: ChainPass) -> None:
    if not dialog.turn(1):
        state.ui.say("this is the last chain")


@command("chain_pass.previous", "shift+tab", "previous chain")
def previous_chain(state: DocumentState, dialog: ChainPass) -> None:
    if not dialog.turn(-1):
        state.ui.say("this is the first chain")
