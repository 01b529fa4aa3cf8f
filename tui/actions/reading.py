"""The reading pass, and moving in the text."""

from functools import partial

from corefmap.core.errors import CorefmapError
from corefmap.core.session import row_scan, words
from corefmap.core.session.choices import Choice, Offer
from corefmap.core.session.prompts import GuessPrompt, LetterPrompt
from corefmap.tui.commands import command
from corefmap.tui.dialogs.members import EntityOrMemberPicker
from corefmap.tui.panes.text import TextPane
from corefmap.tui.state.document import DocumentState


@command("text.take_first", "enter", "take the first choice and go on", hint="first")
def take_first(state: DocumentState) -> None:
    take(state, 0)


@command("text.take", "1 2 3 4 5 6 7 8 9", "take that choice and go on", series=True)
def take(state: DocumentState, place: int) -> None:
    state.ranked_row()
    with state.announcing_step():
        state.steps.take(place)


@command("text.new", "n", "new entity, and go on")
def new_entity(state: DocumentState) -> None:
    _pick(state, None)


@command("text.accept", "space", "accept the rest of the sentence as shown", hint="sentence")
def accept_sentence(state: DocumentState, text: TextPane) -> None:
    if _guesses_shown(state):
        _accept(state, text, None)


@command("text.accept_to_doubt", ".", "accept up to the next doubtful guess", hint="to doubt")
def accept_to_doubt(state: DocumentState, text: TextPane) -> None:
    if _guesses_shown(state):
        _accept(state, text, state.steps.next_doubt())


def _accept(state: DocumentState, text: TextPane, until: int | None) -> None:
    """It stops early at a guess that is off the page."""
    stops = (row for row in (until, _first_off_page(state, text)) if row is not None)
    with state.announcing_step():
        state.steps.accept(min(stops, default=None))


def _first_off_page(state: DocumentState, text: TextPane) -> int | None:
    """Of the guesses after the current mention. A guess is drawn at its last word."""
    document, mentions = state.session.document, state.session.annotation.order.mentions
    shown = set(text.words_on_screen())
    later = (row for row in state.reading.guesses(state.row) if row > state.row)
    return next((r for r in later if words.before(document, mentions[r].end) not in shown), None)


@command(
    "text.accept_to_label",
    "y",
    "accept up to any guess of the sentence: type its label",
    hint="up to",
)
def accept_to_label(state: DocumentState, text: TextPane) -> None:
    if _guesses_shown(state):
        state.prompt = GuessPrompt(state.steps, _first_off_page(state, text))


def _guesses_shown(state: DocumentState) -> bool:
    """A word that has the cursor hides the guesses. Then the key only shows them."""
    if state.reading.by_recency:
        raise CorefmapError("there are no suggestions to accept", "pick each entity yourself")
    if state.cursor.position.caret:
        state.cursor.go(state.row)
        return False
    state.ranked_row()
    return True


@command("text.by_letter", "'", "pick the entity that has the letter which you type next")
def pick_by_letter(state: DocumentState) -> None:
    state.ranked_row()
    state.prompt = LetterPrompt(state.steps, state.letters)


@command("text.find_entity", "e", "pick from all entities, by typing", hint="find")
def find_entity(state: DocumentState) -> None:
    title = f"Who is {state.session.quoted(state.row)}?"
    EntityOrMemberPicker(state, title, partial(_pick, state), partial(_pick, state, None)).open()


def _pick(state: DocumentState, entity: int | None, offer: Offer | None = None) -> None:
    state.require_mention()
    with state.announcing_step():
        state.steps.pick(Choice(entity, offer=offer))


@command("text.next", "j down", "next mention")
def next_mention(state: DocumentState) -> None:
    caret, order = state.cursor.position.caret, state.session.annotation.order
    behind = caret is not None and caret[1] <= order.starts[state.row]
    state.cursor.go(min(state.row + (not behind), len(order) - 1))


@command("text.previous", "k up", "previous mention")
def previous_mention(state: DocumentState) -> None:
    state.cursor.go(max(state.row - 1, 0))


@command("text.next_word", "l right", "next word")
def next_word(state: DocumentState) -> None:
    word = state.cursor.word
    state.cursor.go_to_word(words.after(state.session.document, word[1]) or word)


@command("text.previous_word", "h left", "previous word")
def previous_word(state: DocumentState) -> None:
    word = state.cursor.word
    state.cursor.go_to_word(words.before(state.session.document, word[0]) or word)


@command("text.jump", "f", "jump to a word on the screen: its first letter, then its label")
def jump(state: DocumentState, text: TextPane) -> None:
    text.jump.offer(text.words_on_screen(), state.cursor.go_to_word)


@command("text.next_unsettled", "J", "next unsettled mention")
def next_unsettled(state: DocumentState) -> None:
    if state.reading.next_unsettled(state.row) is None and not state.cursor.pass_order:
        state.ui.say("no unsettled mention")
    else:
        state.go_on(state.row)


@command("text.next_in_chain", "]", "next mention of the chain")
def next_in_chain(state: DocumentState) -> None:
    _along_chain(state, 1)


@command("text.previous_in_chain", "[", "previous mention of the chain")
def previous_in_chain(state: DocumentState) -> None:
    _along_chain(state, -1)


def _along_chain(state: DocumentState, step: int) -> None:
    if (row := row_scan.along_chain(state.session, state.row, step)) is None:
        state.ui.say(f"this is the chain's {'last' if step > 0 else 'first'} mention")
    else:
        state.cursor.go(row)


@command("text.page_down", "pagedown ctrl+d", "a page down")
def page_down(state: DocumentState, text: TextPane) -> None:
    state.cursor.go_to_word(text.turn_page(1))


@command("text.page_up", "pageup ctrl+u", "a page up")
def page_up(state: DocumentState, text: TextPane) -> None:
    state.cursor.go_to_word(text.turn_page(-1))


@command("text.start", "g home", "first mention")
def first_mention(state: DocumentState) -> None:
    state.cursor.go(min(state.row, 0))


@command("text.end", "G end", "last mention")
def last_mention(state: DocumentState) -> None:
    state.cursor.go(max(state.row, len(state.session) - 1))
