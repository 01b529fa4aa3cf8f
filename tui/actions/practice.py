"""Commands of a training round."""

from collections.abc import Callable

from corefmap.tui.actions import PANE
from corefmap.tui.actions.adjudication import next_document, previous_document
from corefmap.tui.commands import command, context

context("practice", "A training round", PANE)


@command("practice.compare", "O", "step through the differences from the gold version")
def compare_with_gold(compare: Callable[[], None]) -> None:
    compare()


command("practice.next", ")", "next document that has a gold version")(next_document)
command("practice.previous", "(", "previous document that has a gold version")(previous_document)
