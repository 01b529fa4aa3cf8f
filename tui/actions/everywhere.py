"""Commands that hold on every screen."""

from collections.abc import Callable

from corefmap.tui.commands import command
from corefmap.tui.dialogs.help import CommandPalette, HelpDialog
from corefmap.tui.render.theme import Theme, theme_names
from corefmap.tui.state.ui import UiState

VIM_QUIT = "q q! qa qa! wq wq! wqa x x! xa"


@command("everywhere.palette", ":", "find a command by its words")
def palette(ui: UiState, contexts: list[str]) -> None:
    CommandPalette(ui, contexts).open()


@command("everywhere.save", "", "check that the work is saved", vim="w w! wa write")
def check_saved(save: Callable[[], None]) -> None:
    save()


@command("everywhere.theme", "%", "switch to the next theme")
def next_theme(ui: UiState) -> None:
    names = theme_names()
    name = names[(names.index(ui.theme.name) + 1) % len(names)]
    ui.theme = Theme(name, ui.theme.ascii)
    ui.say(f'theme = "{name}"')


@command("everywhere.suspend", "ctrl+z", "go to the shell; fg comes back")
def go_to_shell(suspend: Callable[[], None]) -> None:
    suspend()


@command("everywhere.repaint", "ctrl+l", "draw the whole screen again")
def draw_again(repaint: Callable[[], None]) -> None:
    repaint()


@command("everywhere.quit", "q ctrl+c", "quit, or close the open list", vim=VIM_QUIT)
def quit_or_close(ui: UiState, quit: Callable[[], None]) -> None:
    if ui.dialogs:
        ui.dialogs[-1].dismiss()
    else:
        quit()


@command("everywhere.help", "?", "help for the keys that hold here", hint="help", vim="h help")
def toggle_help(ui: UiState, contexts: list[str]) -> None:
    if ui.dialogs and isinstance(ui.dialogs[-1], HelpDialog):
        ui.dialogs.pop()
    else:
        HelpDialog(ui, contexts).open()
