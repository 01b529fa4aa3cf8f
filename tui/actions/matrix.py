"""Judging links and moving in the matrix."""

from collections.abc import Callable

from corefmap.core.errors import CorefmapError
from corefmap.core.session import open_links, row_scan
from corefmap.core.session.links import Link, LinkSet
from corefmap.tui.actions import PANE
from corefmap.tui.actions.mentions import detach_row
from corefmap.tui.commands import command, context
from corefmap.tui.dialogs.judgements import WhyDialog
from corefmap.tui.panes.document_map import DocumentMapPane
from corefmap.tui.panes.matrix import MatrixPane
from corefmap.tui.render.line import Line
from corefmap.tui.state.document import DocumentState

_ON_LINKS = """
    same different retract move move_earlier link_and_follow link_and_next close_row
    next_open next_likely next_selected most_certain least_certain zoom zoom_in why detach_row
    detach_column
"""
context(
    "timeline",
    "Who appears where",
    ["matrix", *PANE],
    replaces=[f"matrix.{name}" for name in _ON_LINKS.split()],
)
for _name, _title in (("blocks", "Matrix by chain"), ("chains", "Matrix of chains")):
    context(_name, _title, ["matrix", *PANE], ["matrix.next_likely"])


@command("matrix.same", "y", "same", hint="same")
def same(state: DocumentState) -> None:
    _judge(state, True)


@command("matrix.different", "n", "different", hint="different")
def different(state: DocumentState) -> None:
    _judge(state, False)


@command("matrix.retract", "x", "retract the cell's judgement")
def retract(state: DocumentState) -> None:
    a, b = map(state.session.id, state.link)
    if state.session.annotation.facts.judgement(a, b)[0] is None:
        key = state.ui.keymap.label("matrix.why")
        raise CorefmapError("this cell holds no judgement", f"{key} shows what it rests on")
    _judge(state, None)


@command("matrix.move", ">", "move the later mention, alone, to the earlier one's entity")
def move(state: DocumentState, matrix: MatrixPane) -> None:
    _move_mention(state, matrix, *state.link[::-1])


@command("matrix.move_earlier", "<", "move the earlier mention, alone, to the later one's entity")
def move_earlier(state: DocumentState, matrix: MatrixPane) -> None:
    _move_mention(state, matrix, *state.link)


def _move_mention(state: DocumentState, matrix: MatrixPane, row: int, to: int) -> None:
    state.cursor.go_to_link(state.link)
    what = f"moved {state.session.quoted(row)} to "
    row_scan.move(state.session, row, to)
    matrix.placed.add(state.session.id(row))
    state.letters.sync()
    state.ui.say(what + matrix.named(row))


def _judge(state: DocumentState, verdict: bool | None) -> None:
    link = state.link
    state.cursor.go_to_link(link, state.cursor.position.scanned_from)
    _reporting(state, lambda: row_scan.judge(state.session, link, verdict))


def _reporting(state: DocumentState, action: Callable[[], None]) -> None:
    annotation = state.session.annotation
    steps, conflicts = len(annotation.history.done), len(annotation.chains.conflicts)
    action()
    if len(annotation.history.done) > steps:
        what = annotation.history.done[-1].action.what
        if len(annotation.chains.conflicts) > conflicts:
            state.ui.say(f"{what}, which conflicts with other judgements", "warning")
        else:
            state.ui.say(what)


@command(
    "matrix.link_and_follow",
    "enter",
    "same; cells just stepped over different; follow the chain",
)
def link_and_follow(state: DocumentState, matrix: MatrixPane) -> None:
    column = _link_after_scan(state)[1]
    if matrix.view == "text":
        _start_row(state, column)


@command("matrix.link_and_next", ",", "same; cells just stepped over different; next row")
def link_and_next_row(state: DocumentState, matrix: MatrixPane) -> None:
    row = _link_after_scan(state)[0]
    if matrix.view == "text":
        _start_row(state, row + 1)


def _scan_start(state: DocumentState) -> int:
    """The column at which stepping along this row began."""
    since = state.session.row(state.cursor.position.scanned_from)
    return state.link[1] if since is None else since


def _link_after_scan(state: DocumentState) -> Link:
    link, since = state.link, _scan_start(state)
    _reporting(state, lambda: row_scan.link_after_scan(state.session, link, since))
    state.cursor.go_to_link(link)
    return link


@command("matrix.close_row", ".", "no more in this row: settle its chain, and go to the next")
def close_row(state: DocumentState) -> None:
    row = state.link[0]
    _reporting(state, lambda: row_scan.close_row(state.session, row))
    following = state.reading.next_unsettled()
    if following is None:
        state.ui.say("every mention is settled", "good")
    else:
        _start_row(state, following)


def _start_row(state: DocumentState, row: int) -> None:
    """On its first open cell. The last mention has no row, so its chain's row is kept."""
    session = state.session
    if row < len(session) - 1:
        column = row_scan.open_in_row(session, row, row) or row + 1
        state.cursor.go_to_link((row, column))


def _step(
    down: int, across: int, pages: bool = False
) -> Callable[[DocumentState, MatrixPane], None]:
    def step(state: DocumentState, matrix: MatrixPane) -> None:
        if matrix.view == "timeline":
            state.cursor.go(matrix.timeline.stepped(matrix.axis(), state.row, down, across, pages))
        else:
            _move(
                state, matrix.stepped(state.link, down, across, pages), matrix.scans and not pages
            )

    return step


def _move(state: DocumentState, target: Link, scanning: bool) -> None:
    """Stepping along a row is remembered, since Enter labels the cells that were stepped over."""
    link, start = state.link, min(_scan_start(state), target[1])
    state.cursor.go_to_link(
        target, state.session.id(start) if scanning and target[0] == link[0] else None
    )


command("matrix.right", "l right", "next column")(_step(0, 1))
command("matrix.left", "h left", "previous column")(_step(0, -1))
command("matrix.down", "j down", "next row")(_step(1, 0))
command("matrix.up", "k up", "previous row")(_step(-1, 0))
command("matrix.page_right", "L", "a page to the right")(_step(0, 1, pages=True))
command("matrix.page_left", "H", "a page to the left")(_step(0, -1, pages=True))
command("matrix.page_down", "pagedown ctrl+d", "a page down")(_step(1, 0, pages=True))
command("matrix.page_up", "pageup ctrl+u", "a page up")(_step(-1, 0, pages=True))


@command("matrix.start", "g home", "first cell")
def first_cell(state: DocumentState, matrix: MatrixPane) -> None:
    far = -len(state.session)
    _step(far * (matrix.view == "timeline"), far, pages=True)(state, matrix)


@command("matrix.end", "G end", "last cell")
def last_cell(state: DocumentState, matrix: MatrixPane) -> None:
    _step(len(state.session), 0, pages=True)(state, matrix)


@command("matrix.next_likely", "f", "next likely link of the row", hint="likely")
def next_likely(state: DocumentState, matrix: MatrixPane, map: DocumentMapPane) -> None:
    if state.key_chains is not None:
        _go_to_suspect(state, matrix, map, "the response agrees with the key")
        return
    link, likely = state.link, _likely_links(state, map)
    column = row_scan.next_likely(state.session, link, matrix.grid.confidences, likely)
    if column is None:
        key = state.ui.keymap.label("matrix.close_row")
        state.ui.say(f"no other likely link in this row; {key} closes it")
    else:
        state.cursor.go_to_link((link[0], column))


@command("blocks.next_stray", "f", "next mention that fits another chain better", hint="find stray")
def next_stray(state: DocumentState, matrix: MatrixPane, map: DocumentMapPane) -> None:
    def how_to_mend(link: Link) -> str:
        label, (stray, other) = state.ui.keymap.label, matrix.stray_of(link) or link[::-1]
        keys = [label("matrix.move"), label("matrix.move_earlier")][:: 1 if stray > other else -1]
        first = f"{keys[0]} moves {_end(state, link, stray)} to {matrix.named(other, 18)}"
        second = f"{keys[1]} moves {_end(state, link, other)} instead"
        return f"{first}, {second}, {label('matrix.different')} neither"

    _go_to_suspect(state, matrix, map, "no mention strays", how_to_mend)


@command("chains.next_alike", "f", "next two chains that may be one entity", hint="find alike")
def next_alike(state: DocumentState, matrix: MatrixPane, map: DocumentMapPane) -> None:
    def how_to_mend(link: Link) -> str:
        label, sizes = state.ui.keymap.label, state.session.annotation.rows.size[list(link)]
        ends = zip(("move_earlier", "move"), link, sizes, strict=True)
        moves = [
            f"{label(f'matrix.{name}')} moves {_end(state, link, row)}"
            for name, row, size in ends
            if size > 1
        ]
        merges = f"{label('matrix.same')} merges all {sizes.sum():,}"
        return ", ".join([merges, *moves, f"{label('matrix.different')} parts them"])

    _go_to_suspect(state, matrix, map, "no two chains look alike", how_to_mend)


def _end(state: DocumentState, link: Link, row: int) -> str:
    """One end of a link: by its words, or by its place if both have the same."""
    earlier, later = (state.session.wording(end).casefold() for end in link)
    if earlier == later:
        return "the earlier" if row == link[0] else "the later"
    return f"“{Line(state.session.wording(row)).clip(14)}”"


def _likely_links(state: DocumentState, map: DocumentMapPane) -> LinkSet | None:
    """Once they are known."""
    if state.key_chains is None:
        state.require_confidence()
    if not map.mapping.likely_links():
        map.require()
    return map.mapping.likely_links()


def _go_to_suspect(
    state: DocumentState,
    matrix: MatrixPane,
    map: DocumentMapPane,
    otherwise: str,
    how_to_mend: Callable[[Link], str] | None = None,
) -> None:
    _ = state.link
    _likely_links(state, map)
    if (found := matrix.next_suspect()) is None:
        state.ui.say(otherwise)
        return
    link, left = found
    state.cursor.go_to_link(link)
    words = [how_to_mend(link)] if how_to_mend and not state.session.locked else []
    state.ui.say("; ".join([*words, f"{left:,} more" if left else "the last"]))


@command("matrix.in_text_order", "escape", "back to single links in the order of the text")
def in_text_order(matrix: MatrixPane) -> None:
    matrix.reset()


@command("matrix.by_chain", "v", "order by chain, or again by the text", hint="by chain")
def by_chain(matrix: MatrixPane) -> None:
    matrix.switch_to("by chain")


@command("matrix.chains", "e", "one row for each chain, or again for each mention", hint="chains")
def collapse_chains(matrix: MatrixPane) -> None:
    matrix.switch_to("chains")


@command(
    "matrix.timeline", "p", "entities against their place in the text, or links again", hint="where"
)
def timeline(matrix: MatrixPane) -> None:
    matrix.switch_to("timeline")


@command("timeline.read", "enter", "go to the text at this mention", hint="read there")
def read_there(state: DocumentState) -> None:
    state.focus = "text"


@command("matrix.next_open", "o", "next open cell")
def next_open(state: DocumentState, matrix: MatrixPane) -> None:
    if (link := row_scan.next_open(state.session, state.link)) is None:
        state.ui.say("no open cell")
    else:
        _move(state, link, scanning=matrix.scans)


@command("matrix.next_in_chain", "]", "next mention of the row's chain")
def next_in_chain(state: DocumentState) -> None:
    row, column = state.link
    chain = state.session.annotation.rows.number
    start = column if chain[row] == chain[column] else row
    _along_chain(state, start, row_scan.along_chain(state.session, start, 1))


@command("matrix.previous_in_chain", "[", "previous mention of the row's chain")
def previous_in_chain(state: DocumentState) -> None:
    row = state.link[0]
    _along_chain(state, row_scan.along_chain(state.session, row, -1), row)


def _along_chain(state: DocumentState, earlier: int | None, later: int | None) -> None:
    if earlier is None or later is None:
        state.ui.say("the chain ends here")
    else:
        state.cursor.go_to_link((earlier, later))


@command("matrix.next_selected", "b", "next blue cell: the links selected in the map")
def next_selected(state: DocumentState) -> None:
    if not state.selected_links:
        raise CorefmapError("no link is selected", "select nodes in the map")
    state.cursor.go_to_link(state.selected_links.after(state.link))


@command("matrix.most_certain", "+ =", "the open link that is likeliest to be the same")
def most_certain(state: DocumentState) -> None:
    _by_confidence(state, certain=True)


@command("matrix.least_certain", "-", "the open link that is least certain either way")
def least_certain(state: DocumentState) -> None:
    _by_confidence(state, certain=False)


def _by_confidence(state: DocumentState, certain: bool) -> None:
    near = state.link[1]
    state.require_confidence()
    if (link := open_links.open_link(state.session, near, certain)) is None:
        state.ui.say("no open link among the likely ones")
    else:
        state.cursor.go_to_link(link)


@command("matrix.zoom", "z", "zoom out; from the whole document, back to single links", hint="zoom")
def zoom_out(matrix: MatrixPane) -> None:
    matrix.zoom_by(1)


@command("matrix.zoom_in", "Z", "zoom in, and from single cells out to the whole document")
def zoom_in(matrix: MatrixPane) -> None:
    matrix.zoom_by(-1)


@command("matrix.why", "w", "why: the judgements behind the cell")
def why(state: DocumentState) -> None:
    WhyDialog(state).open()


@command("matrix.detach_row", "{", "detach the row's mention from its chain")
def detach_earlier(state: DocumentState) -> None:
    state.cursor.go_to_link(state.link)
    detach_row(state, state.link[0])


@command("matrix.detach_column", "}", "detach the column's mention from its chain")
def detach_later(state: DocumentState) -> None:
    state.cursor.go_to_link(state.link)
    detach_row(state, state.link[1])
