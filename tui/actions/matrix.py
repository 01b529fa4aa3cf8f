"""Judging links and moving in the matrix."""

from collections.abc import Callable

from corefmap.core.errors import CorefmapError
from corefmap.core.session import doubts, row_scan
from corefmap.core.session.links import Link
from corefmap.tui.actions.mentions import detach_row
from corefmap.tui.commands import NotReady, command
from corefmap.tui.dialogs.judgements import WhyDialog
from corefmap.tui.screens.document import DocumentScreen


@command("matrix.same", "y", "same", hint="same")
def same(screen: DocumentScreen) -> None:
    _judge(screen, True)


@command("matrix.different", "n", "different", hint="different")
def different(screen: DocumentScreen) -> None:
    _judge(screen, False)


@command("matrix.retract", "x", "retract the cell's judgement")
def retract(screen: DocumentScreen) -> None:
    a, b = map(screen.session.id, screen.link)
    if screen.session.annotation.facts.judgement(a, b)[0] is None:
        key = screen.app.keymap.label("matrix.why")
        raise CorefmapError("this cell holds no judgement", f"{key} shows what it rests on")
    _judge(screen, None)


def _judge(screen: DocumentScreen, verdict: bool | None) -> None:
    link = screen.link
    screen.cursor.go_to_link(link, screen.cursor.place.scanned_from)
    _reporting(screen, lambda: row_scan.judge(screen.session, link, verdict))


def _reporting(screen: DocumentScreen, action: Callable[[], None]) -> None:
    annotation = screen.session.annotation
    steps, conflicts = len(annotation.history.done), len(annotation.chains.conflicts)
    action()
    if len(annotation.history.done) > steps:
        what = annotation.history.done[-1].action.what
        if len(annotation.chains.conflicts) > conflicts:
            screen.say(f"{what}, which conflicts with other judgements", "warning")
        else:
            screen.say(what)


@command(
    "matrix.link_and_follow",
    "enter",
    "same; cells just stepped over different; follow the chain",
    hint="link, follow",
)
def link_and_follow(screen: DocumentScreen) -> None:
    _start_row(screen, _link_after_scan(screen)[1])


@command("matrix.link_and_next", ",", "same; cells just stepped over different; next row")
def link_and_next_row(screen: DocumentScreen) -> None:
    _start_row(screen, _link_after_scan(screen)[0] + 1)


def _scan_start(screen: DocumentScreen) -> int:
    """The column at which stepping along this row began."""
    since = screen.session.row(screen.cursor.place.scanned_from)
    return screen.link[1] if since is None else since


def _link_after_scan(screen: DocumentScreen) -> Link:
    link, since = screen.link, _scan_start(screen)
    _reporting(screen, lambda: row_scan.link_after_scan(screen.session, link, since))
    screen.cursor.go_to_link(link)
    return link


@command("matrix.close_row", ".", "no more in this row: settle its chain, and go to the next")
def close_row(screen: DocumentScreen) -> None:
    row = screen.link[0]
    _reporting(screen, lambda: row_scan.close_row(screen.session, row))
    following = screen.reading.next_unsettled()
    if following is None:
        screen.say("every mention is settled", "good")
    else:
        _start_row(screen, following)


def _start_row(screen: DocumentScreen, row: int) -> None:
    """On its first open cell. The last mention has no row, so its chain's row is kept."""
    session = screen.session
    if row < len(session) - 1:
        column = row_scan.open_in_row(session, row, row) or row + 1
        screen.cursor.go_to_link((row, column))


def _step(down: int, across: int, pages: bool = False) -> Callable[[DocumentScreen], None]:
    def step(screen: DocumentScreen) -> None:
        link = screen.link
        _move(
            screen,
            screen.matrix.stepped(link, down, across, pages),
            scanning=not pages and screen.matrix.close_up,
        )

    return step


def _move(screen: DocumentScreen, target: Link, scanning: bool) -> None:
    """Stepping along a row is remembered, since Enter labels the cells that were stepped over."""
    link, start = screen.link, min(_scan_start(screen), target[1])
    screen.cursor.go_to_link(
        target, screen.session.id(start) if scanning and target[0] == link[0] else None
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
def first_cell(screen: DocumentScreen) -> None:
    screen.cursor.go_to_link(screen.matrix.stepped(screen.link, 0, -len(screen.session)))


@command("matrix.end", "G end", "last cell")
def last_cell(screen: DocumentScreen) -> None:
    screen.cursor.go_to_link(screen.matrix.stepped(screen.link, len(screen.session), 0))


@command("matrix.next_open", "o", "next open cell", hint="open")
def next_open(screen: DocumentScreen) -> None:
    if (link := row_scan.next_open(screen.session, screen.link)) is None:
        screen.say("no open cell")
    else:
        _move(screen, link, scanning=screen.matrix.close_up)


@command("matrix.next_in_chain", "]", "next mention of the row's chain")
def next_in_chain(screen: DocumentScreen) -> None:
    row, column = screen.link
    chain = screen.session.annotation.rows.number
    start = column if chain[row] == chain[column] else row
    _along_chain(screen, start, row_scan.along_chain(screen.session, start, 1))


@command("matrix.previous_in_chain", "[", "previous mention of the row's chain")
def previous_in_chain(screen: DocumentScreen) -> None:
    row = screen.link[0]
    _along_chain(screen, row_scan.along_chain(screen.session, row, -1), row)


def _along_chain(screen: DocumentScreen, earlier: int | None, later: int | None) -> None:
    if earlier is None or later is None:
        screen.say("the chain ends here")
    else:
        screen.cursor.go_to_link((earlier, later))


@command("matrix.next_selected", "b", "next blue cell: the links selected in the map")
def next_selected(screen: DocumentScreen) -> None:
    if not screen.selected:
        raise CorefmapError("no link is selected", "select nodes in the map")
    screen.cursor.go_to_link(screen.selected.after(screen.link))


@command("matrix.most_certain", "+ =", "the open link that is likeliest to be the same")
def most_certain(screen: DocumentScreen) -> None:
    _by_confidence(screen, certain=True)


@command("matrix.least_certain", "-", "the open link that is least certain either way")
def least_certain(screen: DocumentScreen) -> None:
    _by_confidence(screen, certain=False)


def _by_confidence(screen: DocumentScreen, certain: bool) -> None:
    near = screen.link[1]
    require_confidence(screen)
    if (link := doubts.open_link(screen.session, near, certain)) is None:
        screen.say("no open link among the likely ones")
    else:
        screen.cursor.go_to_link(link)


def require_confidence(screen: DocumentScreen) -> None:
    if screen.reading.by_recency:
        raise CorefmapError(
            "there is no confidence to go by", "this needs suggestions, without --blind"
        )
    if not screen.reading.ready(screen.row) or not screen.session.suggestions_current:
        raise NotReady


@command("matrix.zoom", "z", "zoom out, and from the whole document back in", hint="zoom")
def zoom_out(screen: DocumentScreen) -> None:
    screen.matrix.zoom_by(1)


@command("matrix.zoom_in", "Z", "zoom in, and from single cells out to the whole document")
def zoom_in(screen: DocumentScreen) -> None:
    screen.matrix.zoom_by(-1)


@command("matrix.why", "w", "why: the judgements behind the cell", hint="why")
def why(screen: DocumentScreen) -> None:
    screen.open(WhyDialog(screen))


@command("matrix.detach_row", "{", "detach the row's mention from its chain")
def detach_earlier(screen: DocumentScreen) -> None:
    screen.cursor.go_to_link(screen.link)
    detach_row(screen, screen.link[0])


@command("matrix.detach_column", "}", "detach the column's mention from its chain")
def detach_later(screen: DocumentScreen) -> None:
    screen.cursor.go_to_link(screen.link)
    detach_row(screen, screen.link[1])
