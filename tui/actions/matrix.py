"""Judging links and moving in the matrix."""

from collections.abc import Callable

from core.errors import CorefmapError
from core.workbench import doubts, scanning
from core.workbench.links import Link
from tui.actions.mentions import detach_row
from tui.commands import NotYet, command
from tui.desk import Desk
from tui.sheets.judgements import Why


@command("matrix.same", "y", "same", hint="same")
def same(desk: Desk) -> None:
    _judge(desk, True)


@command("matrix.different", "n", "different", hint="different")
def different(desk: Desk) -> None:
    _judge(desk, False)


@command("matrix.retract", "x", "retract the cell's judgement")
def retract(desk: Desk) -> None:
    a, b = map(desk.bench.id, desk.link)
    if desk.bench.annotation.facts.judgement(a, b)[0] is None:
        key = desk.app.keymap.label("matrix.why")
        raise CorefmapError("this cell holds no judgement", f"{key} shows what it rests on")
    _judge(desk, None)


def _judge(desk: Desk, verdict: bool | None) -> None:
    link = desk.link
    desk.cursor.go_to_link(link, desk.cursor.place.scanned_from)
    _reporting(desk, lambda: scanning.judge(desk.bench, link, verdict))


def _reporting(desk: Desk, action: Callable[[], None]) -> None:
    annotation = desk.bench.annotation
    steps, conflicts = len(annotation.history.done), len(annotation.chains.conflicts)
    action()
    if len(annotation.history.done) > steps:
        what = annotation.history.done[-1].action.what
        if len(annotation.chains.conflicts) > conflicts:
            desk.say(f"{what}, which conflicts with other judgements", "warning")
        else:
            desk.say(what)


@command(
    "matrix.link_and_follow",
    "enter",
    "same; cells just stepped over different; follow the chain",
    hint="link, follow",
)
def link_and_follow(desk: Desk) -> None:
    _start_row(desk, _link_after_scan(desk)[1])


@command("matrix.link_and_next", ",", "same; cells just stepped over different; next row")
def link_and_next_row(desk: Desk) -> None:
    _start_row(desk, _link_after_scan(desk)[0] + 1)


def _scan_start(desk: Desk) -> int:
    """The column at which stepping along this row began."""
    since = desk.bench.row(desk.cursor.place.scanned_from)
    return desk.link[1] if since is None else since


def _link_after_scan(desk: Desk) -> Link:
    link, since = desk.link, _scan_start(desk)
    _reporting(desk, lambda: scanning.link_after_scan(desk.bench, link, since))
    desk.cursor.go_to_link(link)
    return link


@command("matrix.close_row", ".", "no more in this row: settle its chain, and go to the next")
def close_row(desk: Desk) -> None:
    row = desk.link[0]
    _reporting(desk, lambda: scanning.close_row(desk.bench, row))
    following = desk.reading.next_unsettled()
    if following is None:
        desk.say("every mention is settled", "good")
    else:
        _start_row(desk, following)


def _start_row(desk: Desk, row: int) -> None:
    """On its first open cell. The last mention has no row, so its chain's row is kept."""
    bench = desk.bench
    if row < len(bench) - 1:
        column = scanning.open_in_row(bench, row, row) or row + 1
        desk.cursor.go_to_link((row, column))


def _step(down: int, across: int, pages: bool = False) -> Callable[[Desk], None]:
    def step(desk: Desk) -> None:
        link = desk.link
        _move(
            desk,
            desk.matrix.stepped(link, down, across, pages),
            scanning=not pages and desk.matrix.close_up,
        )

    return step


def _move(desk: Desk, target: Link, scanning: bool) -> None:
    """Stepping along a row is remembered, since Enter labels the cells that were stepped over."""
    link, start = desk.link, min(_scan_start(desk), target[1])
    desk.cursor.go_to_link(
        target, desk.bench.id(start) if scanning and target[0] == link[0] else None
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
def first_cell(desk: Desk) -> None:
    desk.cursor.go_to_link(desk.matrix.stepped(desk.link, 0, -len(desk.bench)))


@command("matrix.end", "G end", "last cell")
def last_cell(desk: Desk) -> None:
    desk.cursor.go_to_link(desk.matrix.stepped(desk.link, len(desk.bench), 0))


@command("matrix.next_open", "o", "next open cell", hint="open")
def next_open(desk: Desk) -> None:
    if (link := scanning.next_open(desk.bench, desk.link)) is None:
        desk.say("no open cell")
    else:
        _move(desk, link, scanning=desk.matrix.close_up)


@command("matrix.next_in_chain", "]", "next mention of the row's chain")
def next_in_chain(desk: Desk) -> None:
    row, column = desk.link
    chain = desk.bench.annotation.rows.number
    start = column if chain[row] == chain[column] else row
    _along_chain(desk, start, scanning.along_chain(desk.bench, start, 1))


@command("matrix.previous_in_chain", "[", "previous mention of the row's chain")
def previous_in_chain(desk: Desk) -> None:
    row = desk.link[0]
    _along_chain(desk, scanning.along_chain(desk.bench, row, -1), row)


def _along_chain(desk: Desk, earlier: int | None, later: int | None) -> None:
    if earlier is None or later is None:
        desk.say("the chain ends here")
    else:
        desk.cursor.go_to_link((earlier, later))


@command("matrix.next_selected", "b", "next blue cell: the links selected in the map")
def next_selected(desk: Desk) -> None:
    if not desk.selected:
        raise CorefmapError("no link is selected", "select nodes in the map")
    desk.cursor.go_to_link(desk.selected.after(desk.link))


@command("matrix.most_certain", "+ =", "the open link that is likeliest to be the same")
def most_certain(desk: Desk) -> None:
    _by_confidence(desk, certain=True)


@command("matrix.least_certain", "-", "the open link that is least certain either way")
def least_certain(desk: Desk) -> None:
    _by_confidence(desk, certain=False)


def _by_confidence(desk: Desk, certain: bool) -> None:
    near = desk.link[1]
    require_confidence(desk)
    if (link := doubts.open_link(desk.bench, near, certain)) is None:
        desk.say("no open link among the likely ones")
    else:
        desk.cursor.go_to_link(link)


def require_confidence(desk: Desk) -> None:
    if desk.reading.by_recency:
        raise CorefmapError(
            "there is no confidence to go by", "this needs suggestions, without --blind"
        )
    if not desk.reading.ready(desk.row) or not desk.bench.advised:
        raise NotYet


@command("matrix.zoom", "z", "zoom out, and from the whole document back in", hint="zoom")
def zoom_out(desk: Desk) -> None:
    desk.matrix.zoom_by(1)


@command("matrix.zoom_in", "Z", "zoom in, and from single cells out to the whole document")
def zoom_in(desk: Desk) -> None:
    desk.matrix.zoom_by(-1)


@command("matrix.why", "w", "why: the judgements behind the cell", hint="why")
def why(desk: Desk) -> None:
    desk.open(Why(desk))


@command("matrix.detach_row", "{", "detach the row's mention from its chain")
def detach_earlier(desk: Desk) -> None:
    desk.cursor.go_to_link(desk.link)
    detach_row(desk, desk.link[0])


@command("matrix.detach_column", "}", "detach the column's mention from its chain")
def detach_later(desk: Desk) -> None:
    desk.cursor.go_to_link(desk.link)
    detach_row(desk, desk.link[1])
