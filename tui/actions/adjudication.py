"""Going through the annotators' disagreements."""

from collections.abc import Callable

from corefmap.core.adjudication.deciding import take_favourites
from corefmap.core.document.messages import counted
from corefmap.core.errors import CorefmapError
from corefmap.tui.actions import PANE
from corefmap.tui.commands import command, context
from corefmap.tui.state.adjudication import AdjudicationState

context("adjudication", "Adjudicating", PANE, replaces=["text.next_unsettled", "text.guidelines"])
context(
    "dispute",
    "Adjudicating, in the text",
    ["adjudication", "text", *PANE],
    replaces=["text.take", "text.take_first", "text.accept", "text.attributes"],
)


@command(
    "dispute.take",
    "1 2 3 4 5 6 7 8 9",
    "take that annotator's choice and go on",
    hint="side with",
    series=True,
)
def take(state: AdjudicationState, place: int) -> None:
    _side_with(state, place)


def _side_with(state: AdjudicationState, who: int) -> None:
    annotators, session, row = state.disputes.opinions.annotators, state.session, state.row
    if who >= len(annotators):
        raise CorefmapError(f"there is no annotator {who + 1}", "take a choice that is shown")
    id, alike = session.id(row), [session.id(other) for other in state.disputes.alike(row)]
    wording = session.quoted(row)
    state.decide([id], who)
    now = session.row(id)
    _go_on(state, row - 1 if now is None else now)
    state.repeatable = (who, alike, session.annotation.version) if alike else None
    if alike:
        key = state.ui.keymap.label("dispute.again")
        state.ui.say(f"{key} sides with {annotators[who]} on {len(alike)} more like {wording}")


@command("dispute.take_favourite", "enter", "take the majority's choice and go on", hint="majority")
def take_favourite(state: AdjudicationState) -> None:
    who = state.favourite
    if who is None:
        key = state.ui.keymap.label("dispute.take")
        raise CorefmapError("no choice has a majority", f"side with an annotator by {key}")
    _side_with(state, who)


@command("dispute.again", "a", "repeat the last choice wherever words and opinions are the same")
def again(state: AdjudicationState) -> None:
    if state.repeatable is None or state.repeatable[2] != state.session.annotation.version:
        raise CorefmapError("there is nothing to repeat", "take a choice first")
    who, ids, _ = state.repeatable
    here = state.cursor.position
    state.decide(ids, who)
    state.say_last_action()
    if here.mention in ids:
        _go_on(state, state.session.annotation.order.starting_from(here.offset) - 1)


@command("adjudication.vote", "O", "take the majority's choice in every dispute that has one")
def vote(state: AdjudicationState) -> None:
    before = len(state.disputes.remaining())
    with state.session.act("take the majority's choices", how="adjudication"):
        take_favourites(state.disputes)
    state.ui.say(
        f"the majority decided {counted(before - len(state.disputes.remaining()), 'dispute')}"
    )
    _go_on(state, -1)


def _go_on(state: AdjudicationState, after: int) -> None:
    state.go_on(after)
    if not len(state.disputes.remaining()):
        state.ui.say(_nothing_left(state), "good")


def _nothing_left(state: AdjudicationState) -> str:
    key = state.ui.keymap.label
    if state.session.annotation.facts.notes["unsure"]:
        return f"no dispute is left here; {key('document.unsure')} lists the unsure mentions"
    if state.next_disputed_case is not None:
        return f"no dispute is left here; {key('adjudication.next')} goes to the next document"
    return f"no dispute is left; the result is in {state.cases[state.index].journal}"


@command("adjudication.next", "J", "next disagreement, here or in the next document", hint="next")
def next_dispute(state: AdjudicationState, turn_to: Callable[[int], None]) -> None:
    if len(state.disputes.remaining()):
        state.go_on(state.row)
    elif (index := state.next_disputed_case) is not None:
        turn_to(index - state.index)
    else:
        state.ui.say(_nothing_left(state), "good")


@command("adjudication.previous", "K", "previous disagreement")
def previous_dispute(state: AdjudicationState) -> None:
    state.go_on(state.row, -1)


@command("adjudication.next_document", ")", "next document")
def next_document(turn_to: Callable[[int], None]) -> None:
    turn_to(1)


@command("adjudication.previous_document", "(", "previous document")
def previous_document(turn_to: Callable[[int], None]) -> None:
    turn_to(-1)
