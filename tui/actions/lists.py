"""Moving in a list, and typing in its line."""

import re

from corefmap.tui.commands import command
from corefmap.tui.screens.base import BaseScreen


@command("list.choose", "enter", "go to the highlighted item", hint="choose")
@command("typing.choose", "enter", "take what is typed or highlighted", hint="choose")
def choose(view: BaseScreen) -> None:
    view.dialogs[-1].submit()


@command("list.next", "j down", "next item", hint="next")
@command("typing.next", "down tab ctrl+n", "next item", hint="next")
def next_item(view: BaseScreen) -> None:
    view.dialogs[-1].move(1)


@command("list.previous", "k up", "previous item")
@command("typing.previous", "up shift+tab ctrl+p", "previous item")
def previous_item(view: BaseScreen) -> None:
    view.dialogs[-1].move(-1)


@command("list.page_down", "pagedown ctrl+d", "a page down")
@command("typing.page_down", "pagedown", "a page down")
def page_down(view: BaseScreen) -> None:
    view.dialogs[-1].move(view.dialogs[-1].page)


@command("list.page_up", "pageup ctrl+u", "a page up")
@command("typing.page_up", "pageup", "a page up")
def page_up(view: BaseScreen) -> None:
    view.dialogs[-1].move(-view.dialogs[-1].page)


@command("list.first", "g home", "first item")
def first_item(view: BaseScreen) -> None:
    view.dialogs[-1].move(-len(view.dialogs[-1].items))


@command("list.last", "G end", "last item")
def last_item(view: BaseScreen) -> None:
    view.dialogs[-1].move(len(view.dialogs[-1].items))


@command("list.filter", "/", "filter the list by typing", hint="filter")
def start_typing(view: BaseScreen) -> None:
    view.dialogs[-1].typing = True


@command("typing.erase", "backspace", "erase a character")
def erase(view: BaseScreen) -> None:
    view.dialogs[-1].retype(view.dialogs[-1].query[:-1])


@command("typing.erase_word", "ctrl+w", "erase a word")
def erase_word(view: BaseScreen) -> None:
    view.dialogs[-1].retype(re.sub(r"\S*\s*$", "", view.dialogs[-1].query))


@command("typing.erase_line", "ctrl+u", "erase the line")
def erase_line(view: BaseScreen) -> None:
    view.dialogs[-1].retype("")


@command("list.close", "escape", "close the list, and go back", hint="close")
@command("typing.close", "escape ctrl+c", "close the list, and go back", hint="close")
def close(view: BaseScreen) -> None:
    view.dialogs.pop().cancel()
