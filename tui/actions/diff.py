"""Stepping through the differences between a key and a response."""

from collections.abc import Callable

from corefmap.tui.actions import PANE
from corefmap.tui.commands import command, context
from corefmap.tui.dialogs.diff import DifferenceList
from corefmap.tui.state.diff import DiffState

_OF_ONE_ANNOTATION = "findings doubts finish save_as"
context(
    "diff",
    "Key and response",
    PANE,
    replaces=["text.next_unsettled", *(f"document.{id}" for id in _OF_ONE_ANNOTATION.split())],
)
context(
    "diff_text",
    "Key and response, in the text",
    ["diff", "text", *PANE],
    replaces=[
        "text.take_first",
        "text.accept",
        "text.take",
        "text.new",
        "text.find_entity",
        "text.order",
    ],
)

_TurnTo = Callable[[int], DiffState]


@command("diff_text.next", "enter space", "next difference, here or in the next document")
@command("diff.next", "J", "next difference, here or in the next document", hint="next")
def next_difference(state: DiffState, turn_to: _TurnTo) -> None:
    _step(state, turn_to, 1)


@command("diff.previous", "backspace", "previous difference", hint="previous")
def previous_difference(state: DiffState, turn_to: _TurnTo) -> None:
    _step(state, turn_to, -1)


def _step(state: DiffState, turn_to: _TurnTo, step: int) -> None:
    if state.step(state.cursor.row or 0, step):
        return
    if (index := state.following(step)) is None:
        state.ui.say(f"no {'later' if step > 0 else 'earlier'} difference")
        return
    following = turn_to(index - state.index)
    following.visit(following.stops[0 if step > 0 else -1])


@command("diff.list", "!", "list the differences; / filters by kind, class or words", hint="list")
def list_differences(state: DiffState) -> None:
    DifferenceList(state).open()


@command("diff.next_document", ")", "next document")
def next_document(turn_to: _TurnTo) -> None:
    turn_to(1)


@command("diff.previous_document", "(", "previous document")
def previous_document(turn_to: _TurnTo) -> None:
    turn_to(-1)
