"""Looking back over the work: history, findings, doubts, and finishing."""

from corefmap.core.annotation import linking
from corefmap.core.annotation.edits import Finish
from corefmap.core.errors import CorefmapError
from corefmap.tui.actions import LIST
from corefmap.tui.actions.document import redo, undo
from corefmap.tui.actions.matrix import require_confidence
from corefmap.tui.commands import command, context
from corefmap.tui.dialogs.judgements import ActionJudgementList, HistoryDialog, JudgementList
from corefmap.tui.dialogs.review import DoubtList, FindingList, FinishDialog, UnsureList
from corefmap.tui.screens.document import DocumentScreen

context("judgements", "Why, graph and history", LIST)
context("history", "History", ["judgements", *LIST])
context("finishing", "Finishing", LIST)


@command("document.history", "Y", "history: every action, with who, when and how")
def history(screen: DocumentScreen) -> None:
    screen.open(HistoryDialog(screen))


@command("history.open", "l right", "list the action's judgements", hint="judgements")
def open_action(screen: DocumentScreen) -> None:
    if action := screen.dialogs[-1].item:
        screen.open(ActionJudgementList(screen, action))


@command("judgements.retract", "x", "retract the judgement, or those of the action", hint="retract")
def retract(screen: DocumentScreen) -> None:
    dialog, session = screen.dialogs[-1], screen.session
    assert isinstance(dialog, JudgementList)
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
    with screen.act(what, b) as annotation:
        for pair in pairs:
            linking.judge(annotation, *pair, None)


@command("document.findings", "!", "findings: what corefmap check would report")
def findings(screen: DocumentScreen) -> None:
    screen.open(FindingList(screen))


@command("document.unsure", "Q", "list the mentions that are marked unsure")
def unsure(screen: DocumentScreen) -> None:
    screen.open(UnsureList(screen))


@command("document.doubts", "A", "list where the resolver disagrees most with the annotation")
def doubts(screen: DocumentScreen) -> None:
    require_confidence(screen)
    screen.open(DoubtList(screen))


@command("document.finish", "D", "mark the document finished, after a look at what is open")
def finish(screen: DocumentScreen) -> None:
    if screen.session.annotation.facts.finished:
        _set_finished(screen, False)
    else:
        screen.open(FinishDialog(screen))


@command("finishing.confirm", "y D", "mark the document finished", hint="finish")
def confirm(screen: DocumentScreen) -> None:
    _set_finished(screen, True)
    screen.dialogs.pop().cancel()


def _set_finished(screen: DocumentScreen, finished: bool) -> None:
    what = f"mark the document {'finished' if finished else 'unfinished'}"
    with screen.act(what) as annotation:
        annotation.edit(Finish(finished))


command("judgements.undo", "u", "undo")(undo)
command("judgements.redo", "U", "redo")(redo)
command("concordance.undo", "u", "undo")(undo)
command("relations.undo", "u", "undo")(undo)
