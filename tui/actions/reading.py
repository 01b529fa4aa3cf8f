"""The reading pass, and moving in the text."""

from corefmap.core.errors import CorefmapError
from corefmap.core.session import row_scan, words
from corefmap.core.session.reading_pass import Choice
from corefmap.tui.commands import command
from corefmap.tui.dialogs.entities import EntityPicker
from corefmap.tui.screens.document import DocumentScreen


@command("text.take_first", "enter", "take the first choice and go on", hint="first")
def take_first(screen: DocumentScreen) -> None:
    take(screen, 0)


@command("text.take", "1 2 3 4 5 6 7 8 9", "take that choice and go on", hint="choice", series=True)
def take(screen: DocumentScreen, index: int) -> None:
    row = screen.ranked_row()
    if not screen.reading.take_ranked(row, index):
        raise CorefmapError(f"there is no choice {index + 1}", "take one that is listed")
    _go_on(screen, row)


@command("text.new", "n", "new entity, and go on", hint="new")
def new_entity(screen: DocumentScreen) -> None:
    _pick(screen, None)


@command("text.accept", "space", "accept the rest of the sentence as shown", hint="sentence")
def accept_sentence(screen: DocumentScreen) -> None:
    if screen.reading.by_recency:
        raise CorefmapError("there are no suggestions to accept", "pick each entity yourself")
    if screen.cursor.place.caret:
        screen.cursor.go(
            screen.row
        )  # the guesses are hidden while a word has the cursor: show them
    else:
        _go_on(screen, screen.reading.accept_sentence(screen.ranked_row()))


@command("text.find_entity", "e", "pick from all entities, by typing", hint="find")
def find_entity(screen: DocumentScreen) -> None:
    title = f"Who is {screen.session.quoted(screen.row)}?"
    screen.open(EntityPicker(screen, title, lambda entity: _pick(screen, entity)))


def _pick(screen: DocumentScreen, entity: int | None) -> None:
    row = screen.row
    screen.reading.take(row, Choice(entity))
    _go_on(screen, row)


def _go_on(screen: DocumentScreen, row: int) -> None:
    """With nothing left to settle, a review goes on mention by mention."""
    screen.go_on(row)
    if screen.reading.next_unsettled() is None and not screen.reading.more_to_come:
        screen.cursor.go(min(row + 1, len(screen.session) - 1))
        key = screen.app.keymap.label("document.finish")
        screen.say(f"every mention is settled; {key} marks the document finished", "good")


@command("text.next", "j down", "next mention")
def next_mention(screen: DocumentScreen) -> None:
    caret, order = screen.cursor.place.caret, screen.session.annotation.order
    behind = caret is not None and caret[1] <= order.starts[screen.row]
    screen.cursor.go(min(screen.row + (not behind), len(order) - 1))


@command("text.previous", "k up", "previous mention")
def previous_mention(screen: DocumentScreen) -> None:
    screen.cursor.go(max(screen.row - 1, 0))


@command("text.next_word", "l right", "next word")
def next_word(screen: DocumentScreen) -> None:
    word = screen.cursor.word
    screen.cursor.go_to_word(words.after(screen.session.document, word[1]) or word)


@command("text.previous_word", "h left", "previous word")
def previous_word(screen: DocumentScreen) -> None:
    word = screen.cursor.word
    screen.cursor.go_to_word(words.before(screen.session.document, word[0]) or word)


@command("text.jump", "f", "jump to a word on the screen: its first letter, then its label")
def jump(screen: DocumentScreen) -> None:
    screen.text.jump.offer(screen.text.words_on_screen(), screen.cursor.go_to_word)


@command("text.next_unsettled", "J", "next unsettled mention")
def next_unsettled(screen: DocumentScreen) -> None:
    if screen.reading.next_unsettled(screen.row) is None:
        screen.say("no unsettled mention")
    else:
        screen.go_on(screen.row)


@command("text.next_in_chain", "]", "next mention of the chain")
def next_in_chain(screen: DocumentScreen) -> None:
    _along_chain(screen, 1)


@command("text.previous_in_chain", "[", "previous mention of the chain")
def previous_in_chain(screen: DocumentScreen) -> None:
    _along_chain(screen, -1)


def _along_chain(screen: DocumentScreen, step: int) -> None:
    if (row := row_scan.along_chain(screen.session, screen.row, step)) is None:
        screen.say(f"this is the chain's {'last' if step > 0 else 'first'} mention")
    else:
        screen.cursor.go(row)


@command("text.page_down", "pagedown ctrl+d", "a page down")
def page_down(screen: DocumentScreen) -> None:
    screen.cursor.go_to_word(screen.text.turn_page(1))


@command("text.page_up", "pageup ctrl+u", "a page up")
def page_up(screen: DocumentScreen) -> None:
    screen.cursor.go_to_word(screen.text.turn_page(-1))


@command("text.start", "g home", "first mention")
def first_mention(screen: DocumentScreen) -> None:
    screen.cursor.go(min(screen.row, 0))


@command("text.end", "G end", "last mention")
def last_mention(screen: DocumentScreen) -> None:
    screen.cursor.go(max(screen.row, len(screen.session) - 1))
