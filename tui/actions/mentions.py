"""Adding, resizing and deleting mentions, and what can be said of one."""

from collections.abc import Callable
from dataclasses import replace

from core.annotation import linking, marking
from core.document import Mention, Span
from core.workbench import words
from core.workbench.words import Selection
from core.workbench.workbench import quote
from tui.commands import command
from tui.desk import Desk
from tui.sheets.listing import Prompt


@command("text.select", "v", "select words for a new mention", hint="select")
def select(desk: Desk) -> None:
    desk.selection = Selection(desk.cursor.word, desk.cursor.word)


@command("text.add", "V", "mark the noun phrase at the current word")
def add_phrase(desk: Desk) -> None:
    _add(desk, (words.noun_phrase(desk.bench.document, desk.cursor.word),))


def _add(desk: Desk, spans: tuple[Span, ...]) -> None:
    wording = desk.bench.document.wording(Mention(0, spans))
    with desk.bench.act(f"mark {quote(wording)}") as annotation:
        id = marking.add(annotation, spans)
    desk.cursor.go(int(annotation.order.row_of[id]))


@command("text.delete", "d", "delete the mention")
def delete(desk: Desk) -> None:
    bench, row = desk.bench, desk.row
    id, what = bench.id(row), f"delete {bench.quoted(row)}"
    was_settled = bench.annotation.rows.settled[row]
    with desk.act(what, row) as annotation:
        marking.delete(annotation, id)
    if len(bench):
        desk.cursor.go(min(row, len(bench) - 1))
    if not was_settled:
        desk.go_on(row - 1)


@command("text.reselect", "r", "select the mention's words anew")
def reselect(desk: Desk) -> None:
    mention = desk.bench.annotation.order.mentions[desk.row]
    desk.selection = Selection.of(desk.bench.document, mention.spans, mention.id)


def _edge(end: bool, step: int) -> Callable[[Desk], None]:
    def move(desk: Desk) -> None:
        spans = desk.bench.annotation.order.mentions[desk.row].spans
        _resize(desk, desk.row, words.with_edge_moved(desk.bench.document, spans, end, step))

    return move


command("text.start_left", "<", "start the mention a word earlier")(_edge(False, -1))
command("text.start_right", ">", "start the mention a word later")(_edge(False, 1))
command("text.end_left", "H", "end the mention a word earlier")(_edge(True, -1))
command("text.end_right", "L", "end the mention a word later")(_edge(True, 1))


@command("text.grow", "+ =", "grow the mention to the next larger phrase")
def grow(desk: Desk) -> None:
    _to_phrase(desk, larger=True)


@command("text.shrink", "-", "shrink the mention to the next smaller phrase")
def shrink(desk: Desk) -> None:
    _to_phrase(desk, larger=False)


def _to_phrase(desk: Desk, larger: bool) -> None:
    mention = desk.bench.annotation.order.mentions[desk.row]
    phrase = words.phrase(desk.bench.document, (mention.start, mention.end), larger)
    _resize(desk, desk.row, (phrase,))


def _resize(desk: Desk, row: int, spans: tuple[Span, ...]) -> None:
    bench, id = desk.bench, desk.bench.id(row)
    with bench.act(f"resize {bench.quoted(row)}", row) as annotation:
        marking.resize(annotation, id, spans)
    desk.cursor.go(int(bench.annotation.order.row_of[id]))


@command("text.detach", "x", "detach the mention from its chain, and leave it unsettled")
def detach(desk: Desk) -> None:
    detach_row(desk, desk.row)


def detach_row(desk: Desk, row: int) -> None:
    bench = desk.bench
    with desk.act(f"detach {bench.quoted(row)}", row) as annotation:
        linking.detach(annotation, bench.id(row))


@command("text.non_referring", "0", "the mention refers to nothing, or does after all")
def non_referring(desk: Desk) -> None:
    bench, row = desk.bench, desk.row
    on = bool(bench.annotation.rows.chain[row] >= 0)
    what = f"{bench.quoted(row)} {'is non-referring' if on else 'refers'}"
    with desk.act(what, row) as annotation:
        linking.set_non_referring(annotation, bench.id(row), on)
    if on:
        desk.go_on(row)


@command("text.unsure", "~", "mark the mention unsure, with a note, or clear that")
def unsure(desk: Desk) -> None:
    bench, id = desk.bench, desk.bench.id(desk.row)
    quoted = bench.quoted(desk.row)

    def note(text: str | None) -> None:
        what = f"{'sure' if text is None else 'unsure'} of {quoted}"
        with bench.act(what, bench.row(id)) as annotation:
            linking.set_note(annotation, id, "unsure", text)

    if id in bench.annotation.facts.notes["unsure"]:
        note(None)
    else:
        desk.open(Prompt(desk, f"Unsure of {quoted}", "a note, if you like", note))


@command("text.head", "^", "make the current word the mention's head")
def set_head(desk: Desk) -> None:
    bench, row, (start, end) = desk.bench, desk.row, desk.cursor.word
    what = f"{quote(bench.document.text[start:end])} heads {bench.quoted(row)}"
    with desk.act(what, row) as annotation:
        marking.set_head(annotation, bench.id(row), start)


def _selection(desk: Desk) -> Selection:
    assert desk.selection
    return desk.selection


@command("selection.finish", "enter v", "make the selected words the mention", hint="mark")
def finish_selection(desk: Desk) -> None:
    bench, selection = desk.bench, _selection(desk)
    spans = marking.tidy(bench.document.text, selection.spans)
    if (row := bench.row(selection.mention)) is not None:
        _resize(desk, row, spans)
    else:
        _add(desk, spans)
    desk.selection = None


@command("selection.right", "l right", "move its free end to the right", hint="longer")
def select_right(desk: Desk) -> None:
    desk.selection = _selection(desk).stepped(desk.bench.document, 1)


@command("selection.left", "h left", "move its free end to the left")
def select_left(desk: Desk) -> None:
    desk.selection = _selection(desk).stepped(desk.bench.document, -1)


@command("selection.down", "j down", "move its free end a line down")
def select_down(desk: Desk) -> None:
    desk.selection = _selection(desk).to(desk.text.word_below(_selection(desk).free, 1))


@command("selection.up", "k up", "move its free end a line up")
def select_up(desk: Desk) -> None:
    desk.selection = _selection(desk).to(desk.text.word_below(_selection(desk).free, -1))


@command("selection.grow", "+ =", "grow it to the next larger phrase", hint="phrase")
def select_larger(desk: Desk) -> None:
    _select_phrase(desk, larger=True)


@command("selection.shrink", "-", "shrink it to the next smaller phrase")
def select_smaller(desk: Desk) -> None:
    _select_phrase(desk, larger=False)


def _select_phrase(desk: Desk, larger: bool) -> None:
    document, selection = desk.bench.document, _selection(desk)
    desk.selection = selection.over(document, words.phrase(document, selection.span, larger))


@command(
    "selection.jump", "f", "move its free end to a word: first letter, then label", hint="jump"
)
def select_to_label(desk: Desk) -> None:
    def arrive(word: Span) -> None:
        desk.selection = _selection(desk).to(word)

    desk.text.jump.offer(desk.text.words_on_screen(), arrive)


@command("selection.other_end", "o", "free its other end", hint="other end")
def other_end(desk: Desk) -> None:
    selection = _selection(desk)
    desk.selection = replace(selection, fixed=selection.free, free=selection.fixed)


@command(
    "selection.characters", "c", "move by character, to split a wrong token", hint="characters"
)
def by_character(desk: Desk) -> None:
    selection = replace(_selection(desk), by_character=not _selection(desk).by_character)
    desk.selection = selection.over(desk.bench.document, selection.span)


@command(
    "selection.part",
    "space",
    "keep this part and move to another; again to extend that one",
    hint="gap",
)
def another_part(desk: Desk) -> None:
    selection = _selection(desk)
    if selection.roaming:
        desk.selection = replace(selection, roaming=False)
    else:
        desk.selection = replace(selection, parts=selection.spans, roaming=True).to(selection.free)


@command("selection.cancel", "escape", "leave the words as they were", hint="cancel")
def cancel_selection(desk: Desk) -> None:
    desk.selection = None
