"""Looking back over the work: history, findings, doubts, and finishing."""

from core.annotation import linking
from core.annotation.edits import Finish
from core.errors import CorefmapError
from tui.actions import LIST
from tui.actions.document import redo, undo
from tui.actions.matrix import require_confidence
from tui.commands import command, context
from tui.desk import Desk
from tui.sheets.judgements import ActionJudgements, History, Judgements
from tui.sheets.review import Doubts, Findings, Finishing, Unsure

context("judgements", "Why, graph and history", LIST)
context("history", "History", ["judgements", *LIST])
context("finishing", "Finishing", LIST)


@command("document.history", "Y", "history: every action, with who, when and how")
def history(desk: Desk) -> None:
    desk.open(History(desk))


@command("history.open", "l right", "list the action's judgements", hint="judgements")
def open_action(desk: Desk) -> None:
    if action := desk.sheets[-1].item:
        desk.open(ActionJudgements(desk, action))


@command("judgements.retract", "x", "retract the judgement, or those of the action", hint="retract")
def retract(desk: Desk) -> None:
    sheet, bench = desk.sheets[-1], desk.bench
    assert isinstance(sheet, Judgements)
    facts = bench.annotation.facts
    pairs = sheet.pairs(sheet.item) if sheet.item else []
    pairs = [
        (a, b) for a, b in pairs if {a, b} <= facts.mentions.keys() and facts.judgement(a, b)[1]
    ]
    if not pairs:
        raise CorefmapError("no judgement stands here", "choose another line")
    a, b = bench.annotation.order.row_of[list(pairs[0])].tolist()
    what = (
        f"retract {bench.quoted(a)} and {bench.quoted(b)}"
        if len(pairs) == 1
        else f"retract {len(pairs):,} judgements"
    )
    with desk.act(what, b) as annotation:
        for pair in pairs:
            linking.judge(annotation, *pair, None)


@command("document.findings", "!", "findings: what corefmap check would report")
def findings(desk: Desk) -> None:
    desk.open(Findings(desk))


@command("document.unsure", "Q", "list the mentions that are marked unsure")
def unsure(desk: Desk) -> None:
    desk.open(Unsure(desk))


@command("document.doubts", "A", "list where the resolver disagrees most with the annotation")
def doubts(desk: Desk) -> None:
    require_confidence(desk)
    desk.open(Doubts(desk))


@command("document.finish", "D", "mark the document finished, after a look at what is open")
def finish(desk: Desk) -> None:
    if desk.bench.annotation.facts.finished:
        _set_finished(desk, False)
    else:
        desk.open(Finishing(desk))


@command("finishing.confirm", "y D", "mark the document finished", hint="finish")
def confirm(desk: Desk) -> None:
    _set_finished(desk, True)
    desk.sheets.pop().cancel()


def _set_finished(desk: Desk, finished: bool) -> None:
    what = f"mark the document {'finished' if finished else 'unfinished'}"
    with desk.act(what) as annotation:
        annotation.edit(Finish(finished))


command("judgements.undo", "u", "undo")(undo)
command("judgements.redo", "U", "redo")(redo)
command("concordance.undo", "u", "undo")(undo)
command("relations.undo", "u", "undo")(undo)
