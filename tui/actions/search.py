"""Searching the text, and acting on all hits."""

from corefmap.core.errors import CorefmapError
from corefmap.core.session import search
from corefmap.tui.actions import LIST
from corefmap.tui.commands import command, context
from corefmap.tui.dialogs.entities import EntityPicker
from corefmap.tui.dialogs.search import SearchDialog
from corefmap.tui.state.document import DocumentState

context("search", "Search", LIST)


@command("document.search", "/", "search the text; a second / starts a regular expression")
def begin(state: DocumentState) -> None:
    SearchDialog(state).open()


@command("document.search_again", ";", "next hit of the last search")
def next_hit(state: DocumentState) -> None:
    hits = search.find(state.session.document.text, state.last_search)
    if not hits:
        raise CorefmapError("there is no hit", "search for something else")
    state.cursor.go_to_word(
        next((hit for hit in hits if hit[0] > state.cursor.position.offset), hits[0])
    )
    state.focus = "text"


@command("search.leave_out", "space", "leave the hit out, or take it in again", hint="leave out")
def leave_out(dialog: SearchDialog) -> None:
    dialog.left_out ^= set(dialog.items[dialog.index : dialog.index + 1])
    dialog.move(1)


@command("search.link", "y", "link all hits as one entity", hint="link all")
def link_all(state: DocumentState, dialog: SearchDialog) -> None:
    _link(state, dialog, None)


@command("search.link_to", "e", "link all hits to an entity that you pick", hint="link to")
def link_all_to(state: DocumentState, dialog: SearchDialog) -> None:
    title = f"Link {len(dialog.chosen()):,} hits to"
    EntityPicker(state, title, lambda entity: _link(state, dialog, entity), own_too=True).open()


def _link(state: DocumentState, dialog: SearchDialog, entity: int | None) -> None:
    state.ui.say(search.link_all(state.session, dialog.chosen(), dialog.query, entity))
    dialog.dismiss()


@command("search.mark", "v", "make every hit a mention", hint="mark all")
def mark_all(state: DocumentState, dialog: SearchDialog) -> None:
    state.ui.say(search.mark_all(state.session, dialog.chosen(), dialog.query))
    dialog.dismiss()
