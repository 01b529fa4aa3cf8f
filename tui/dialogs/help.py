"""The command table as a dialog: as help to read, and as a palette to run from."""

import re
from collections.abc import Sequence

from corefmap.tui.commands import Command
from corefmap.tui.dialogs.list_dialog import ListDialog
from corefmap.tui.render.line import Line
from corefmap.tui.state.ui import UiState

_KEYS = 15  # columns


class HelpDialog(ListDialog):
    """The commands that hold in some contexts, with their keys."""

    title = "Help"
    tall = True
    empty = "No command has those words."

    def __init__(self, ui: UiState, contexts: Sequence[str]) -> None:
        super().__init__(ui)
        self._keymap = ui.keymap
        self._commands = self._keymap.offered(contexts)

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
        self.ui.waiting.appendleft(item)


class CommandPalette(HelpDialog):
    """Finds a command by the beginnings of its words, or by its name in vim."""

    title = "Commands"
    prompt = "type a few words of a command"
    tall = False

    def find(self) -> Sequence[Command]:
        query = self.query.strip().casefold()
        named = [each for each in self._commands if query in each.vim_names]
        starts = [re.compile(rf"(?<![^\W_]){re.escape(word)}") for word in query.split()]
        return named + [
            each
            for each in self._commands
            if each not in named
            and all(start.search(f"{each.help} {each.id}".casefold()) for start in starts)
        ]
