"""Commands that hold on every screen."""

from corefmap.tui.commands import command
from corefmap.tui.dialogs.help import CommandPalette, HelpDialog
from corefmap.tui.render.theme import Theme, theme_names
from corefmap.tui.screens.base import BaseScreen


@command("everywhere.palette", ":", "find a command by its words")
def palette(view: BaseScreen) -> None:
    view.open(CommandPalette(view))


@command("everywhere.theme", "%", "switch to the next theme")
def next_theme(view: BaseScreen) -> None:
    names, now = theme_names(), view.app.colours
    name = names[(names.index(now.name) + 1) % len(names)]
    view.app.restyle(Theme(name, now.ascii))
    view.say(f'theme = "{name}"')


@command("everywhere.suspend", "ctrl+z", "go to the shell; fg comes back")
def suspend(view: BaseScreen) -> None:
    view.app.action_suspend_process()


@command("everywhere.repaint", "ctrl+l", "draw the whole screen again")
def repaint(view: BaseScreen) -> None:
    view.app.frame_widget.refresh()


@command("everywhere.quit", "q ctrl+c", "quit, or close the open list")
def quit_(view: BaseScreen) -> None:
    if view.dialogs:
        view.dialogs.pop().cancel()
    else:
        view.quit()


@command("everywhere.help", "?", "help for the keys that hold here", hint="help")
def help_(view: BaseScreen) -> None:
    if view.dialogs and isinstance(view.dialogs[-1], HelpDialog):
        view.dialogs.pop()
    else:
        view.open(HelpDialog(view))
