"""Adding, resizing and deleting mentions, and what can be said of one."""

from collections.abc import Callable
from dataclasses import replace

from corefmap.core.annotation import linking, marking
from corefmap.core.document import Mention, Span
from corefmap.core.document.quoting import quote
from corefmap.core.language.schemes import SCHEMES
from corefmap.core.session import words
from corefmap.core.session.words import Selection
from corefmap.tui.commands import command
from corefmap.tui.dialogs.list_dialog import PromptDialog
from corefmap.tui.screens.document import DocumentScreen


@command("text.select", "v", "select words for a new mention", hint="select")
def select(screen: DocumentScreen) -> None:
    screen.selection = Selection(screen.cursor.word, screen.cursor.word)


@command("text.add", "V", "mark the noun phrase at the current word")
def add_phrase(screen: DocumentScreen) -> None:
    scheme = SCHEMES[screen.session.options.resolver.scheme]
    _add(screen, (words.noun_phrase(screen.session.document, screen.cursor.word, scheme),))


def _add(screen: DocumentScreen, spans: tuple[Span, ...]) -> None:
    wording = screen.session.document.wording(Mention(0, spans))
    with screen.session.act(f"mark {quote(wording)}") as annotation:
        id = marking.add(annotation, spans)
    screen.cursor.go(int(annotation.order.row_of[id]))


@command("text.delete", "d", "delete the mention")
def delete(screen: DocumentScreen) -> None:
    session, row = screen.session, screen.row
    id, what = session.id(row), f"delete {session.quoted(row)}"
    was_settled = session.annotation.rows.settled[row]
    with screen.act(what, row) as annotation:
        marking.delete(annotation, id)
    if len(session):
        screen.cursor.go(min(row, len(session) - 1))
    if not was_settled:
        screen.go_on(row - 1)


@command("text.reselect", "r", "select the mention's words anew")
def reselect(screen: DocumentScreen) -> None:
    mention = screen.session.annotation.order.mentions[screen.row]
    screen.selection = Selection.of(screen.session.document, mention.spans, mention.id)


def _edge(end: bool, step: int) -> Callable[[DocumentScreen], None]:
    def move(screen: DocumentScreen) -> None:
        spans = screen.session.annotation.order.mentions[screen.row].spans
        _resize(
            screen, screen.row, words.with_edge_moved(screen.session.document, spans, end, step)
        )

    return move


command("text.start_left", "<", "start the mention a word earlier")(_edge(False, -1))
command("text.start_right", ">", "start the mention a word later")(_edge(False, 1))
command("text.end_left", "H", "end the mention a word earlier")(_edge(True, -1))
command("text.end_right", "L", "end the mention a word later")(_edge(True, 1))


@command("text.grow", "+ =", "grow the mention to the next larger phrase")
def grow(screen: DocumentScreen) -> None:
    _to_phrase(screen, larger=True)


@command("text.shrink", "-", "shrink the mention to the next smaller phrase")
def shrink(screen: DocumentScreen) -> None:
    _to_phrase(screen, larger=False)


def _to_phrase(screen: DocumentScreen, larger: bool) -> None:
    mention = screen.session.annotation.order.mentions[screen.row]
    phrase = words.phrase(screen.session.document, (mention.start, mention.end), larger)
    _resize(screen, screen.row, (phrase,))


def _resize(screen: DocumentScreen, row: int, spans: tuple[Span, ...]) -> None:
    session, id = screen.session, screen.session.id(row)
    with session.act(f"resize {session.quoted(row)}", row) as annotation:
        marking.resize(annotation, id, spans)
    screen.cursor.go(int(session.annotation.order.row_of[id]))


@command("text.detach", "x", "detach the mention from its chain, and leave it unsettled")
def detach(screen: DocumentScreen) -> None:
    detach_row(screen, screen.row)


def detach_row(screen: DocumentScreen, row: int) -> None:
    session = screen.session
    with screen.act(f"detach {session.quoted(row)}", row) as annotation:
        linking.detach(annotation, session.id(row))


@command("text.non_referring", "0", "the mention refers to nothing, or does after all")
def non_referring(screen: DocumentScreen) -> None:
    session, row = screen.session, screen.row
    on = bool(session.annotation.rows.chain[row] >= 0)
    what = f"{session.quoted(row)} {'is non-referring' if on else 'refers'}"
    with screen.act(what, row) as annotation:
        linking.set_non_referring(annotation, session.id(row), on)
    if on:
        screen.go_on(row)


@command("text.unsure", "~", "mark the mention unsure, with a note, or clear that")
def unsure(screen: DocumentScreen) -> None:
    session, id = screen.session, screen.session.id(screen.row)
    quoted = session.quoted(screen.row)

    def note(text: str | None) -> None:
        what = f"{'sure' if text is None else 'unsure'} of {quoted}"
        with session.act(what, session.row(id)) as annotation:
            linking.set_note(annotation, id, "unsure", text)

    if id in session.annotation.facts.notes["unsure"]:
        note(None)
    else:
        screen.open(PromptDialog(screen, f"Unsure of {quoted}", "a note, if you like", note))


@command("text.head", "^", "make the current word the mention's head")
def set_head(screen: DocumentScreen) -> None:
    session, row, (start, end) = screen.session, screen.row, screen.cursor.word
    what = f"{quote(session.document.text[start:end])} heads {session.quoted(row)}"
    with screen.act(what, row) as annotation:
        marking.set_head(annotation, session.id(row), start)


def _selection(screen: DocumentScreen) -> Selection:
    assert screen.selection
    return screen.selection


@command("selection.finish", "enter v", "make the selected words the mention", hint="mark")
def finish_selection(screen: DocumentScreen) -> None:
    session, selection = screen.session, _selection(screen)
    spans = marking.tidy(session.document.text, selection.spans)
    if (row := session.row(selection.mention)) is not None:
        _resize(screen, row, spans)
    else:
        _add(screen, spans)
    screen.selection = None


@command("selection.right", "l right", "move its free end to the right", hint="longer")
def select_right(screen: DocumentScreen) -> None:
    screen.selection = _selection(screen).stepped(screen.session.document, 1)


@command("selection.left", "h left", "move its free end to the left")
def select_left(screen: DocumentScreen) -> None:
    screen.selection = _selection(screen).stepped(screen.session.document, -1)


@command("selection.down", "j down", "move its free end a line down")
def select_down(screen: DocumentScreen) -> None:
    screen.selection = _selection(screen).to(screen.text.word_below(_selection(screen).free, 1))


@command("selection.up", "k up", "move its free end a line up")
def select_up(screen: DocumentScreen) -> None:
    screen.selection = _selection(screen).to(screen.text.word_below(_selection(screen).free, -1))


@command("selection.grow", "+ =", "grow it to the next larger phrase", hint="phrase")
def select_larger(screen: DocumentScreen) -> None:
    _select_phrase(screen, larger=True)


@command("selection.shrink", "-", "shrink it to the next smaller phrase")
def select_smaller(screen: DocumentScreen) -> None:
    _select_phrase(screen, larger=False)


def _select_phrase(screen: DocumentScreen, larger: bool) -> None:
    document, selection = screen.session.document, _selection(screen)
    screen.selection = selection.over(document, words.phrase(document, selection.span, larger))


@command(
    "selection.jump", "f", "move its free end to a word: first letter, then label", hint="jump"
)
def select_to_label(screen: DocumentScreen) -> None:
    def arrive(word: Span) -> None:
        screen.selection = _selection(screen).to(word)

    screen.text.jump.offer(screen.text.words_on_screen(), arrive)


@command("selection.other_end", "o", "free its other end", hint="other end")
def other_end(screen: DocumentScreen) -> None:
    selection = _selection(screen)
    screen.selection = replace(selection, fixed=selection.free, free=selection.fixed)


@command(
    "selection.characters", "c", "move by character, to split a wrong token", hint="characters"
)
def by_character(screen: DocumentScreen) -> None:
    selection = replace(_selection(screen), by_character=not _selection(screen).by_character)
    screen.selection = selection.over(screen.session.document, selection.span)


@command(
    "selection.part",
    "space",
    "keep this part and move to another; again to extend that one",
    hint="gap",
)
def another_part(screen: DocumentScreen) -> None:
    selection = _selection(screen)
    if selection.roaming:
        screen.selection = replace(selection, roaming=False)
    else:
        screen.selection = replace(selection, parts=selection.spans, roaming=True).to(
            selection.free
        )


@command("selection.cancel", "escape", "leave the words as they were", hint="cancel")
def cancel_selection(screen: DocumentScreen) -> None:
    screen.selection = None
