"""Going through the annotators' disagreements."""

from typing import TYPE_CHECKING

from core.errors import CorefmapError
from core.formats.losses import counted
from tui.actions import PANE
from tui.commands import command, context

if TYPE_CHECKING:
    from tui.adjudication.desk import AdjudicationDesk

context("adjudication", "Adjudicating", PANE, replaces=["text.next_unsettled"])
context(
    "dispute",
    "Adjudicating, in the text",
    ["adjudication", "text", *PANE],
    replaces=["text.take", "text.take_first", "text.accept"],
)


@command(
    "dispute.take",
    "1 2 3 4 5 6 7 8 9",
    "take that annotator's choice and go on",
    hint="side with",
    series=True,
)
def take(desk: "AdjudicationDesk", who: int) -> None:
    annotators, bench, row = desk.disputes.opinions.annotators, desk.bench, desk.row
    if who >= len(annotators):
        raise CorefmapError(f"there is no annotator {who + 1}", "take a choice that is shown")
    id, alike = bench.id(row), [bench.id(other) for other in desk.disputes.alike(row)]
    wording = bench.quoted(row)
    desk.decide([id], who)
    now = bench.row(id)
    _go_on(desk, row - 1 if now is None else now)
    desk.repeatable = (who, alike, bench.annotation.version) if alike else None
    if alike:
        key = desk.app.keymap.label("dispute.again")
        desk.say(f"{key} sides with {annotators[who]} on {len(alike)} more like {wording}")


@command("dispute.take_favourite", "enter", "take the majority's choice and go on", hint="majority")
def take_favourite(desk: "AdjudicationDesk") -> None:
    who = desk.favourite
    if who is None:
        key = desk.app.keymap.label("dispute.take")
        raise CorefmapError("no choice has a majority", f"side with an annotator by {key}")
    take(desk, who)


@command("dispute.again", "a", "repeat the last choice wherever words and opinions are the same")
def again(desk: "AdjudicationDesk") -> None:
    if desk.repeatable is None or desk.repeatable[2] != desk.bench.annotation.version:
        raise CorefmapError("there is nothing to repeat", "take a choice first")
    who, ids, _ = desk.repeatable
    here = desk.cursor.place
    desk.decide(ids, who)
    desk.say(desk.bench.annotation.history.done[-1].action.what)
    if here.mention in ids:
        _go_on(desk, desk.bench.annotation.order.starting_from(here.offset) - 1)


@command("adjudication.vote", "O", "take the majority's choice in every dispute that has one")
def vote(desk: "AdjudicationDesk") -> None:
    before = len(desk.disputes.remaining())
    with desk.bench.act("take the majority's choices", how="adjudication"):
        desk.disputes.take_favourites()
    desk.say(f"the majority decided {counted(before - len(desk.disputes.remaining()), 'dispute')}")
    _go_on(desk, -1)


def _go_on(desk: "AdjudicationDesk", after: int) -> None:
    desk.go_on(after)
    if not len(desk.disputes.remaining()):
        desk.say(_nothing_left(desk), "good")


def _nothing_left(desk: "AdjudicationDesk") -> str:
    key = desk.app.keymap.label
    if desk.index + 1 < len(desk.cases):
        return f"no dispute is left here; {key('adjudication.next')} goes to the next document"
    return f"no dispute is left; the result is in {desk.cases[desk.index].journal}"


@command("adjudication.next", "J", "next disagreement, here or in the next document", hint="next")
def next_dispute(desk: "AdjudicationDesk") -> None:
    if len(desk.disputes.remaining()):
        desk.go_on(desk.row)
    elif desk.index + 1 < len(desk.cases):
        desk.turn_to(1)
    else:
        desk.say(_nothing_left(desk), "good")


@command("adjudication.previous", "K", "previous disagreement")
def previous_dispute(desk: "AdjudicationDesk") -> None:
    desk.go_on(desk.row, -1)


@command("adjudication.next_document", ")", "next document")
def next_document(desk: "AdjudicationDesk") -> None:
    desk.turn_to(1)


@command("adjudication.previous_document", "(", "previous document")
def previous_document(desk: "AdjudicationDesk") -> None:
    desk.turn_to(-1)
