"""The tutorial's own key."""

from typing import TYPE_CHECKING

from corefmap.tui.actions import PANE
from corefmap.tui.commands import command, context

if TYPE_CHECKING:
    from corefmap.tui.screens.tutorial import TutorialScreen

context("tutorial", "Tutorial", PANE)


@command("tutorial.skip", "I", "skip this lesson")
def skip(tutorial: "TutorialScreen") -> None:
    tutorial.next_lesson()
