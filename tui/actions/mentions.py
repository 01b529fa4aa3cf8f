"""Adding, resizing and deleting mentions, and what can be said of one."""

from collections.abc import Callable

from corefmap.core.annotation import linking, marking
from corefmap.core.document import Span
from corefmap.core.document.messages import quote
from corefmap.core.language.schemes import SCHEMES
from corefmap.core.session import words
from corefmap.core.session.prompts import SpanPrompt
from corefmap.core.session.words import Selection
from corefmap.tui.commands import NotReady, command
from corefmap.tui.dialogs.list_dialog import PromptDialog
from corefmap.tui.panes.text import TextPane
from corefmap.tui.state.document import DocumentState


@command("text.select", "v", "select words for a new mention")
def select(state: DocumentState) -> None:
    state.selection = Selection(state.cursor.word, state.cursor.word)


@command("text.add", "V", "mark the noun phrase at the current word")
def add_phrase(state: DocumentState) -> None:
    _require_analysis(state, state.cursor.word[1])
    scheme = SCHEMES[state.session.options.resolver.scheme]
    _add(state, (words.noun_phrase(state.session.document, state.cursor.word, scheme),))


@command("text.add_word", "w", "mark the current word, and ask who it is")
def add_word(state: DocumentState) -> None:
    _add(state, marking.normalise_spans(state.session.document.text, [state.cursor.word]))


@command(
    "text.add_other",
    "o",
    "mark other words of the sentence: a runner-up by its number, or any by two labels",
    hint="mark",
)
def add_other(state: DocumentState) -> None:
    session = state.session
    if session.awaits_vectors and not session.suggestions_failed:
        raise NotReady
    _require_analysis(state, state.cursor.word[1])
    state.prompt = SpanPrompt(state.steps)


def _require_analysis(state: DocumentState, end: int) -> None:
    """Wait until the text is parsed up to an offset."""
    if end > state.session.document.analysed and not state.session.suggestions_failed:
        raise NotReady


def _add(state: DocumentState, spans: tuple[Span, ...]) -> None:
    with state.announcing_step():
        state.steps.mark(spans)


@command("text.delete", "d", "delete the mention", hint="delete")
def delete(state: DocumentState) -> None:
    what = f"delete {state.session.quoted(state.row)}"
    state.steps.delete()
    state.ui.say(what)


@command("text.other_span", ",", "give the mention the model's next other words")
def other_span(state: DocumentState) -> None:
    state.ranked_row()
    with state.announcing_step():
        state.steps.take_other_span()


@command("text.reselect", "r", "select the mention's words anew")
def reselect(state: DocumentState) -> None:
    mention = state.session.annotation.order.mentions[state.row]
    state.selection = Selection.of(state.session.document, mention.spans, mention.id)


def _edge(end: bool, step: int) -> Callable[[DocumentState], None]:
    def move(state: DocumentState) -> None:
        spans = state.session.annotation.order.mentions[state.row].spans
        _resize(state, state.row, words.with_edge_moved(state.session.document, spans, end, step))

    return move


command("text.start_left", "<", "start the mention a word earlier")(_edge(False, -1))
command("text.start_right", ">", "start the mention a word later")(_edge(False, 1))
command("text.end_left", "H", "end the mention a word earlier")(_edge(True, -1))
command("text.end_right", "L", "end the mention a word later")(_edge(True, 1))


@command("text.grow", "+ =", "grow the mention to the next larger phrase")
def grow(state: DocumentState) -> None:
    _to_phrase(state, larger=True)


@command("text.shrink", "-", "shrink the mention to the next smaller phrase")
def shrink(state: DocumentState) -> None:
    _to_phrase(state, larger=False)


def _to_phrase(state: DocumentState, larger: bool) -> None:
    mention = state.session.annotation.order.mentions[state.row]
    _require_analysis(state, mention.end)
    phrase = words.phrase(state.session.document, (mention.start, mention.end), larger)
    _resize(state, state.row, (phrase,))


def _resize(state: DocumentState, row: int, spans: tuple[Span, ...]) -> None:
    with state.announcing_step():
        state.steps.resize(row, spans)


@command("text.detach", "x", "detach the mention from its chain, and leave it unsettled")
def detach(state: DocumentState) -> None:
    detach_row(state, state.row)


def detach_row(state: DocumentState, row: int) -> None:
    state.steps.detach(row)
    state.ui.say(f"detach {state.session.quoted(row)}")


@command("text.non_referring", "0", "the mention refers to nothing, or does after all")
def non_referring(state: DocumentState) -> None:
    annotation = state.session.annotation
    state.steps.set_non_referring(bool(annotation.rows.chain[state.row] >= 0))
    state.say_last_action()


@command("text.unsure", "~", "mark the mention unsure, with a note, or clear that")
def unsure(state: DocumentState) -> None:
    session, id = state.session, state.session.id(state.row)
    quoted = session.quoted(state.row)

    def note(text: str | None) -> None:
        what = f"{'sure' if text is None else 'unsure'} of {quoted}"
        with session.act(what, session.row(id)) as annotation:
            linking.set_note(annotation, id, "unsure", text)

    if id in session.annotation.facts.notes["unsure"]:
        note(None)
    else:
        PromptDialog(state.ui, f"Unsure of {quoted}", "a note, if you like", note).open()


@command("text.head", "^", "make the current word the mention's head")
def set_head(state: DocumentState) -> None:
    session, row, (start, end) = state.session, state.row, state.cursor.word
    what = f"{quote(session.document.text[start:end])} heads {session.quoted(row)}"
    with state.act(what, row) as annotation:
        marking.set_head(annotation, session.id(row), start)


def _selection(state: DocumentState) -> Selection:
    assert state.selection
    return state.selection


@command("selection.finish", "enter v", "make the selected words the mention", hint="mark")
def finish_selection(state: DocumentState) -> None:
    session, selection = state.session, _selection(state)
    spans = marking.normalise_spans(session.document.text, selection.spans)
    if (row := session.row(selection.mention)) is not None:
        _resize(state, row, spans)
    else:
        _add(state, spans)
    state.selection = None


@command("selection.right", "l right", "move its free end to the right", hint="longer")
def select_right(state: DocumentState) -> None:
    state.selection = _selection(state).stepped(state.session.document, 1)


@command("selection.left", "h left", "move its free end to the left")
def select_left(state: DocumentState) -> None:
    state.selection = _selection(state).stepped(state.session.document, -1)


@command("selection.down", "j down", "move its free end a line down")
def select_down(state: DocumentState, text: TextPane) -> None:
    state.selection = _selection(state).to(text.word_below(_selection(state).free, 1))


@command("selection.up", "k up", "move its free end a line up")
def select_up(state: DocumentState, text: TextPane) -> None:
    state.selection = _selection(state).to(text.word_below(_selection(state).free, -1))


@command("selection.grow", "+ =", "grow it to the next larger phrase", hint="phrase")
def select_larger(state: DocumentState) -> None:
    _select_phrase(state, larger=True)


@command("selection.shrink", "-", "shrink it to the next smaller phrase")
def select_smaller(state: DocumentState) -> None:
    _select_phrase(state, larger=False)


def _select_phrase(state: DocumentState, larger: bool) -> None:
    document, selection = state.session.document, _selection(state)
    _require_analysis(state, selection.span[1])
    state.selection = selection.over(document, words.phrase(document, selection.span, larger))


@command(
    "selection.jump", "f", "move its free end to a word: first letter, then label", hint="jump"
)
def select_to_label(state: DocumentState, text: TextPane) -> None:
    def arrive(word: Span) -> None:
        state.selection = _selection(state).to(word)

    text.jump.offer(text.words_on_screen(), arrive)


@command("selection.other_end", "o", "free its other end", hint="other end")
def other_end(state: DocumentState) -> None:
    state.selection = _selection(state).turned()


@command(
    "selection.characters", "c", "move by character, to split a wrong token", hint="characters"
)
def by_character(state: DocumentState) -> None:
    state.selection = _selection(state).in_other_unit(state.session.document)


@command(
    "selection.part",
    "space",
    "keep this part and move to another; again to extend that one",
    hint="gap",
)
def another_part(state: DocumentState) -> None:
    state.selection = _selection(state).with_gap()


@command("selection.cancel", "escape", "leave the words as they were", hint="cancel")
def cancel_selection(state: DocumentState) -> None:
    state.selection = None
