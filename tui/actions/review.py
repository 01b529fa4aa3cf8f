"""Looking back over the work: history, findings, doubts, and finishing."""

from corefmap.core.annotation import linking
from corefmap.core.annotation.edits import Finish
from corefmap.core.document.messages import counted
from corefmap.core.errors import CorefmapError
from corefmap.core.session import finishing
from corefmap.tui.actions import LIST
from corefmap.tui.actions.document import redo, undo
from corefmap.tui.commands import command, context
from corefmap.tui.dialogs.judgements import ActionJudgementList, HistoryDialog, JudgementList
from corefmap.tui.dialogs.review import FindingList, FinishDialog, UnsureList
from corefmap.tui.state.document import DocumentState

context("judgements", "Why, graph and history", LIST)
context("history", "History", ["judgements", *LIST])
context("finishing", "Finishing", LIST)


@command("document.history", "Y", "history: every action, with who, when and how")
def history(state: DocumentState) -> None:
    HistoryDialog(state).open()


@command("history.open", "l right", "list the action's judgements", hint="judgements")
def open_action(state: DocumentState, dialog: HistoryDialog) -> None:
    if action := dialog.item:
        ActionJudgementList(state, action).open()


@command("judgements.retract", "x", "retract the judgement, or those of the action", hint="retract")
def retract(state: DocumentState, dialog: JudgementList) -> None:
    session = state.session
    facts = session.annotation.facts
    pairs = dialog.pairs(dialog.item) if dialog.item else []
    pairs = [
        (a, b) for a, b in pairs if {a, b} <= facts.mentions.keys() and facts.judgement(a, b)[1]
    ]
    if not pairs:
        raise CorefmapError("no judgement stands here", "choose another line")
    a, b = session.annotation.order.row_of[list(pairs[0])].tolist()
    what = (
        f"retract {session.quoted(a)} and {session.quoted(b)}"
        if len(pairs) == 1
        else f"retract {len(pairs):,} judgements"
    )
    with state.act(what, b) as annotation:
        for pair in pairs:
            linking.judge(annotation, *pair, None)


@command("document.findings", "!", "findings: what corefmap check would report")
def findings(state: DocumentState) -> None:
    FindingList(state).open()


@command("document.unsure", "Q", "list the mentions that are marked unsure")
def unsure(state: DocumentState) -> None:
    UnsureList(state).open()


@command("document.finish", "D", "mark the document finished, after a look at what is open")
def finish(state: DocumentState) -> None:
    if finishing.is_confirmed(state.session):
        with state.act("mark the document unfinished") as annotation:
            annotation.edit(Finish(False))
    else:
        FinishDialog(state).open()


@command("finishing.confirm", "y D", "mark the document finished", hint="finish")
def confirm(state: DocumentState, dialog: FinishDialog) -> None:
    if unseen := _unseen(state):
        cause = f"nobody has checked {counted(unseen, 'mention')} of the system's output"
        key = state.ui.keymap.label("text.next_unsettled")
        raise CorefmapError(cause, f"close this list, and go to them with {key}")
    if dialog.show_unread_guidelines():
        return
    keys = map(state.ui.keymap.label, ("text.attributes", "entity.type"))
    state.ui.say(finishing.finish(state.session, *keys))
    dialog.dismiss()


def _unseen(state: DocumentState) -> int:
    """Finished work counts as a person's opinion throughout, in agreement and adjudication."""
    annotation = state.session.annotation
    unsettled = annotation.order.ids[~annotation.rows.settled].tolist()
    return len(annotation.facts.machine_mentions.keys() & unsettled)


command("judgements.undo", "u", "undo")(undo)
command("judgements.redo", "U", "redo")(redo)
command("concordance.undo", "u", "undo")(undo)
command("relations.undo", "u", "undo")(undo)
