"""Moving in a list, and typing in its input field."""

from corefmap.tui.commands import command
from corefmap.tui.dialogs.list_dialog import ListDialog


@command("list.choose", "enter", "go to the highlighted item", hint="choose")
@command("typing.choose", "enter", "take what is typed or highlighted", hint="choose")
def choose(dialog: ListDialog) -> None:
    if dialog.typing:
        dialog.field.remember()
    dialog.submit()


@command("list.next", "j down", "next item", hint="next")
@command("typing.next", "down tab ctrl+n", "next item", hint="next")
def next_item(dialog: ListDialog) -> None:
    dialog.step(1)


@command("list.previous", "k up", "previous item")
@command(
    "typing.previous", "up shift+tab ctrl+p", "previous item; in an empty field, earlier input"
)
def previous_item(dialog: ListDialog) -> None:
    dialog.step(-1)


@command("list.page_down", "pagedown ctrl+d", "a page down")
@command("typing.page_down", "pagedown", "a page down")
def page_down(dialog: ListDialog) -> None:
    dialog.move(dialog.page)


@command("list.page_up", "pageup ctrl+u", "a page up")
@command("typing.page_up", "pageup", "a page up")
def page_up(dialog: ListDialog) -> None:
    dialog.move(-dialog.page)


@command("list.first", "g home", "first item")
def first_item(dialog: ListDialog) -> None:
    dialog.move(-len(dialog.items))


@command("list.last", "G end", "last item")
def last_item(dialog: ListDialog) -> None:
    dialog.move(len(dialog.items))


@command("list.filter", "/", "filter the list by typing", hint="filter")
def start_typing(dialog: ListDialog) -> None:
    dialog.typing = True


@command("typing.erase", "backspace", "erase a character")
def erase(dialog: ListDialog) -> None:
    dialog.edit("delete_left")


@command("typing.erase_word", "ctrl+w", "erase a word")
def erase_word(dialog: ListDialog) -> None:
    dialog.edit("delete_left_word")


@command("typing.erase_line", "ctrl+u", "erase all before the caret")
def erase_line(dialog: ListDialog) -> None:
    dialog.edit("delete_left_all")


@command("list.close", "escape", "close the list, and go back", hint="close")
@command("typing.close", "escape ctrl+c", "close the list, and go back", hint="close")
def close(dialog: ListDialog) -> None:
    dialog.dismiss()
