"""The command table as a dialog: as help to read, and as a palette to run from."""

from collections.abc import Sequence

from corefmap.tui.commands import Command
from corefmap.tui.dialogs.list_dialog import ListDialog
from corefmap.tui.render.line import Line
from corefmap.tui.screens.base import RUN, BaseScreen

_KEYS = 15  # columns


class HelpDialog(ListDialog):
    title = "Help"
    tall = True
    empty = "No command has those words."

    def __init__(self, view: BaseScreen) -> None:
        super().__init__(view)
        self._keymap = view.app.keymap
        self._commands = self._keymap.offered(view.contexts())

    def everything(self) -> Sequence[Command]:
        return self._commands

    def detail(self) -> str:
        return self._keymap.contexts[self._commands[0].context].title

    def draw(self, item: Command, width: int) -> Line:
        line = Line(self._keymap.label(item.id, every=True), "key").fit(_KEYS).add(item.help)
        place = Line(f" {self._keymap.contexts[item.context].title}", "faint")
        return line.between(place, min(width, 110)) if len(line) + len(place) <= width else line

    def choose(self, item: Command) -> None:
        """As if its key had been pressed, so that it waits for background work like any other."""
        self.view.app.waiting.insert(1, RUN + item.id)


class CommandPalette(HelpDialog):
    title = "Commands"
    prompt = "type a few words of a command"
    tall = False

    def searched(self, item: Command) -> str:
        return f"{item.help} {item.id}"
