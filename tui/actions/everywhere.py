"""Commands that hold on every screen."""

from corefmap.tui.commands import command
from corefmap.tui.dialogs.help import Help, Palette
from corefmap.tui.render.theme import Theme, theme_names
from corefmap.tui.screens.base import View


@command("everywhere.palette", ":", "find a command by its words")
def palette(view: View) -> None:
    view.open(Palette(view))


@command("everywhere.theme", "%", "switch to the next theme")
def next_theme(view: View) -> None:
    names, now = theme_names(), view.app.colours
    name = names[(names.index(now.name) + 1) % len(names)]
    view.app.restyle(Theme(name, now.ascii))
    view.say(f'theme = "{name}"')


@command("everywhere.suspend", "ctrl+z", "go to the shell; fg comes back")
def suspend(view: View) -> None:
    view.app.action_suspend_process()


@command("everywhere.repaint", "ctrl+l", "draw the whole screen again")
def repaint(view: View) -> None:
    view.app.frame_widget.refresh()


@command("everywhere.quit", "q ctrl+c", "quit, or close the open list")
def quit_(view: View) -> None:
    if view.sheets:
        view.sheets.pop().cancel()
    else:
        view.quit()


@command("everywhere.help", "?", "help for the keys that hold here", hint="help")
def help_(view: View) -> None:
    if view.sheets and isinstance(view.sheets[-1], Help):
        view.sheets.pop()
    else:
        view.open(Help(view))
