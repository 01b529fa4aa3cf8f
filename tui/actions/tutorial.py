"""The tutorial's own key."""

from collections.abc import Callable

from corefmap.tui.actions import PANE
from corefmap.tui.commands import command, context

context("tutorial", "Tutorial", PANE)


@command("tutorial.skip", "I", "skip this lesson")
def skip(skip_lesson: Callable[[], None]) -> None:
    skip_lesson()
