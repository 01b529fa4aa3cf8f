"""The reading pass, and moving in the text."""

from core.errors import CorefmapError
from core.workbench import scanning, words
from core.workbench.reading import Choice
from tui.commands import command
from tui.desk import Desk
from tui.sheets.entities import EntityPicker


@command("text.take_first", "enter", "take the first choice and go on", hint="first")
def take_first(desk: Desk) -> None:
    take(desk, 0)


@command("text.take", "1 2 3 4 5 6 7 8 9", "take that choice and go on", hint="choice", series=True)
def take(desk: Desk, index: int) -> None:
    row = desk.ranked_row()
    if not desk.reading.take_ranked(row, index):
        raise CorefmapError(f"there is no choice {index + 1}", "take one that is listed")
    _go_on(desk, row)


@command("text.new", "n", "new entity, and go on", hint="new")
def new_entity(desk: Desk) -> None:
    _pick(desk, None)


@command("text.accept", "space", "accept the rest of the sentence as shown", hint="sentence")
def accept_sentence(desk: Desk) -> None:
    if desk.reading.by_recency:
        raise CorefmapError("there are no suggestions to accept", "pick each entity yourself")
    if desk.cursor.place.caret:
        desk.cursor.go(desk.row)  # the guesses are hidden while a word has the cursor: show them
    else:
        _go_on(desk, desk.reading.accept_sentence(desk.ranked_row()))


@command("text.find_entity", "e", "pick from all entities, by typing", hint="find")
def find_entity(desk: Desk) -> None:
    title = f"Who is {desk.bench.quoted(desk.row)}?"
    desk.open(EntityPicker(desk, title, lambda entity: _pick(desk, entity)))


def _pick(desk: Desk, entity: int | None) -> None:
    row = desk.row
    desk.reading.take(row, Choice(entity))
    _go_on(desk, row)


def _go_on(desk: Desk, row: int) -> None:
    """With nothing left to settle, a review goes on mention by mention."""
    desk.go_on(row)
    if desk.reading.next_unsettled() is None and not desk.reading.more_to_come:
        desk.cursor.go(min(row + 1, len(desk.bench) - 1))
        key = desk.app.keymap.label("document.finish")
        desk.say(f"every mention is settled; {key} marks the document finished", "good")


@command("text.next", "j down", "next mention")
def next_mention(desk: Desk) -> None:
    caret, order = desk.cursor.place.caret, desk.bench.annotation.order
    behind = caret is not None and caret[1] <= order.starts[desk.row]
    desk.cursor.go(min(desk.row + (not behind), len(order) - 1))


@command("text.previous", "k up", "previous mention")
def previous_mention(desk: Desk) -> None:
    desk.cursor.go(max(desk.row - 1, 0))


@command("text.next_word", "l right", "next word")
def next_word(desk: Desk) -> None:
    word = desk.cursor.word
    desk.cursor.go_to_word(words.after(desk.bench.document, word[1]) or word)


@command("text.previous_word", "h left", "previous word")
def previous_word(desk: Desk) -> None:
    word = desk.cursor.word
    desk.cursor.go_to_word(words.before(desk.bench.document, word[0]) or word)


@command("text.jump", "f", "jump to a word on the screen: its first letter, then its label")
def jump(desk: Desk) -> None:
    desk.text.jump.offer(desk.text.words_on_screen(), desk.cursor.go_to_word)


@command("text.next_unsettled", "J", "next unsettled mention")
def next_unsettled(desk: Desk) -> None:
    if desk.reading.next_unsettled(desk.row) is None:
        desk.say("no unsettled mention")
    else:
        desk.go_on(desk.row)


@command("text.next_in_chain", "]", "next mention of the chain")
def next_in_chain(desk: Desk) -> None:
    _along_chain(desk, 1)


@command("text.previous_in_chain", "[", "previous mention of the chain")
def previous_in_chain(desk: Desk) -> None:
    _along_chain(desk, -1)


def _along_chain(desk: Desk, step: int) -> None:
    if (row := scanning.along_chain(desk.bench, desk.row, step)) is None:
        desk.say(f"this is the chain's {'last' if step > 0 else 'first'} mention")
    else:
        desk.cursor.go(row)


@command("text.page_down", "pagedown ctrl+d", "a page down")
def page_down(desk: Desk) -> None:
    desk.cursor.go_to_word(desk.text.turn_page(1))


@command("text.page_up", "pageup ctrl+u", "a page up")
def page_up(desk: Desk) -> None:
    desk.cursor.go_to_word(desk.text.turn_page(-1))


@command("text.start", "g home", "first mention")
def first_mention(desk: Desk) -> None:
    desk.cursor.go(min(desk.row, 0))


@command("text.end", "G end", "last mention")
def last_mention(desk: Desk) -> None:
    desk.cursor.go(max(desk.row, len(desk.bench) - 1))
