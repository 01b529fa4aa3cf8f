"""Searching the text, and acting on all hits."""

from corefmap.core.errors import CorefmapError
from corefmap.core.session import search
from corefmap.tui.actions import LIST
from corefmap.tui.commands import command, context
from corefmap.tui.dialogs.entities import EntityPicker
from corefmap.tui.dialogs.search import SearchDialog
from corefmap.tui.screens.document import DocumentScreen

context("search", "Search", LIST)


@command("document.search", "/", "search the text; a second / starts a regular expression")
def begin(screen: DocumentScreen) -> None:
    screen.open(SearchDialog(screen))


@command("document.search_again", ";", "next hit of the last search")
def next_hit(screen: DocumentScreen) -> None:
    hits = search.find(screen.session.document.text, screen.last_search)
    if not hits:
        raise CorefmapError("there is no hit", "search for something else")
    screen.cursor.go_to_word(
        next((hit for hit in hits if hit[0] > screen.cursor.place.offset), hits[0])
    )
    screen.focus = "text"


def _hits(screen: DocumentScreen) -> SearchDialog:
    dialog = screen.dialogs[-1]
    assert isinstance(dialog, SearchDialog)
    return dialog


@command("search.leave_out", "space", "leave the hit out, or take it in again", hint="leave out")
def leave_out(screen: DocumentScreen) -> None:
    hits = _hits(screen)
    hits.left_out ^= set(hits.items[hits.index : hits.index + 1])
    hits.move(1)


@command("search.link", "y", "link all hits as one entity", hint="link all")
def link_all(screen: DocumentScreen) -> None:
    _link(screen, _hits(screen), None)


@command("search.link_to", "e", "link all hits to an entity that you pick", hint="link to")
def link_all_to(screen: DocumentScreen) -> None:
    hits = _hits(screen)
    title = f"Link {len(hits.chosen()):,} hits to"
    screen.open(
        EntityPicker(screen, title, lambda entity: _link(screen, hits, entity), own_too=True)
    )


def _link(screen: DocumentScreen, hits: SearchDialog, entity: int | None) -> None:
    screen.say(search.link_all(screen.session, hits.chosen(), hits.query, entity))
    hits.close()
    hits.cancel()


@command("search.mark", "v", "make every hit a mention", hint="mark all")
def mark_all(screen: DocumentScreen) -> None:
    hits = _hits(screen)
    screen.say(search.mark_all(screen.session, hits.chosen(), hits.query))
    hits.close()
    hits.cancel()
