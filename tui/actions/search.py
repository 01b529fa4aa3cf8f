"""Searching the text, and acting on all hits."""

from core.errors import CorefmapError
from core.workbench import search
from tui.actions import LIST
from tui.commands import command, context
from tui.desk import Desk
from tui.sheets.entities import EntityPicker
from tui.sheets.search import Hits

context("search", "Search", LIST)


@command("document.search", "/", "search the text; a second / starts a regular expression")
def begin(desk: Desk) -> None:
    desk.open(Hits(desk))


@command("document.search_again", ";", "next hit of the last search")
def next_hit(desk: Desk) -> None:
    hits = search.find(desk.bench.document.text, desk.last_search)
    if not hits:
        raise CorefmapError("there is no hit", "search for something else")
    desk.cursor.go_to_word(
        next((hit for hit in hits if hit[0] > desk.cursor.place.offset), hits[0])
    )
    desk.focus = "text"


def _hits(desk: Desk) -> Hits:
    sheet = desk.sheets[-1]
    assert isinstance(sheet, Hits)
    return sheet


@command("search.leave_out", "space", "leave the hit out, or take it in again", hint="leave out")
def leave_out(desk: Desk) -> None:
    hits = _hits(desk)
    hits.left_out ^= set(hits.items[hits.index : hits.index + 1])
    hits.move(1)


@command("search.link", "y", "link all hits as one entity", hint="link all")
def link_all(desk: Desk) -> None:
    _link(desk, _hits(desk), None)


@command("search.link_to", "e", "link all hits to an entity that you pick", hint="link to")
def link_all_to(desk: Desk) -> None:
    hits = _hits(desk)
    title = f"Link {len(hits.chosen()):,} hits to"
    desk.open(EntityPicker(desk, title, lambda entity: _link(desk, hits, entity), own_too=True))


def _link(desk: Desk, hits: Hits, entity: int | None) -> None:
    desk.say(search.link_all(desk.bench, hits.chosen(), hits.query, entity))
    hits.close()
    hits.cancel()


@command("search.mark", "v", "make every hit a mention", hint="mark all")
def mark_all(desk: Desk) -> None:
    hits = _hits(desk)
    desk.say(search.mark_all(desk.bench, hits.chosen(), hits.query))
    hits.close()
    hits.cancel()
