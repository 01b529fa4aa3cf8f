"""Going through the annotators' disagreements."""

from typing import TYPE_CHECKING

from corefmap.core.errors import CorefmapError
from corefmap.core.formats.losses import counted
from corefmap.tui.actions import PANE
from corefmap.tui.commands import command, context

if TYPE_CHECKING:
    from corefmap.tui.screens.adjudication import AdjudicationScreen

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
def take(screen: "AdjudicationScreen", who: int) -> None:
    annotators, session, row = screen.disputes.opinions.annotators, screen.session, screen.row
    if who >= len(annotators):
        raise CorefmapError(f"there is no annotator {who + 1}", "take a choice that is shown")
    id, alike = session.id(row), [session.id(other) for other in screen.disputes.alike(row)]
    wording = session.quoted(row)
    screen.decide([id], who)
    now = session.row(id)
    _go_on(screen, row - 1 if now is None else now)
    screen.repeatable = (who, alike, session.annotation.version) if alike else None
    if alike:
        key = screen.app.keymap.label("dispute.again")
        screen.say(f"{key} sides with {annotators[who]} on {len(alike)} more like {wording}")


@command("dispute.take_favourite", "enter", "take the majority's choice and go on", hint="majority")
def take_favourite(screen: "AdjudicationScreen") -> None:
    who = screen.favourite
    if who is None:
        key = screen.app.keymap.label("dispute.take")
        raise CorefmapError("no choice has a majority", f"side with an annotator by {key}")
    take(screen, who)


@command("dispute.again", "a", "repeat the last choice wherever words and opinions are the same")
def again(screen: "AdjudicationScreen") -> None:
    if screen.repeatable is None or screen.repeatable[2] != screen.session.annotation.version:
        raise CorefmapError("there is nothing to repeat", "take a choice first")
    who, ids, _ = screen.repeatable
    here = screen.cursor.place
    screen.decide(ids, who)
    screen.say(screen.session.annotation.history.done[-1].action.what)
    if here.mention in ids:
        _go_on(screen, screen.session.annotation.order.starting_from(here.offset) - 1)


@command("adjudication.vote", "O", "take the majority's choice in every dispute that has one")
def vote(screen: "AdjudicationScreen") -> None:
    before = len(screen.disputes.remaining())
    with screen.session.act("take the majority's choices", how="adjudication"):
        screen.disputes.take_favourites()
    screen.say(
        f"the majority decided {counted(before - len(screen.disputes.remaining()), 'dispute')}"
    )
    _go_on(screen, -1)


def _go_on(screen: "AdjudicationScreen", after: int) -> None:
    screen.go_on(after)
    if not len(screen.disputes.remaining()):
        screen.say(_nothing_left(screen), "good")


def _nothing_left(screen: "AdjudicationScreen") -> str:
    key = screen.app.keymap.label
    if screen.index + 1 < len(screen.cases):
        return f"no dispute is left here; {key('adjudication.next')} goes to the next document"
    return f"no dispute is left; the result is in {screen.cases[screen.index].journal}"


@command("adjudication.next", "J", "next disagreement, here or in the next document", hint="next")
def next_dispute(screen: "AdjudicationScreen") -> None:
    if len(screen.disputes.remaining()):
        screen.go_on(screen.row)
    elif screen.index + 1 < len(screen.cases):
        screen.turn_to(1)
    else:
        screen.say(_nothing_left(screen), "good")


@command("adjudication.previous", "K", "previous disagreement")
def previous_dispute(screen: "AdjudicationScreen") -> None:
    screen.go_on(screen.row, -1)


@command("adjudication.next_document", ")", "next document")
def next_document(screen: "AdjudicationScreen") -> None:
    screen.turn_to(1)


@command("adjudication.previous_document", "(", "previous document")
def previous_document(screen: "AdjudicationScreen") -> None:
    screen.turn_to(-1)
