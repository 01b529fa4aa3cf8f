"""The cast of a project, from its folder."""

import re
from collections.abc import Callable

from corefmap.core.cast.cast_file import Amendment, Member
from corefmap.core.document.messages import quote
from corefmap.core.errors import CorefmapError
from corefmap.core.project.search.hit_changes import Relinking, chains_to_merge
from corefmap.core.session.letters import CAPITALS
from corefmap.tui.actions import LIST
from corefmap.tui.actions.folder_search import ask_type
from corefmap.tui.commands import command, context
from corefmap.tui.dialogs.cast_table import CastTable
from corefmap.tui.dialogs.list_dialog import PromptDialog
from corefmap.tui.dialogs.members import MemberPicker

context("cast", "Cast", ["folder", *LIST], ["folder.cast", "list.choose"])
_LETTER = re.compile(rf"([2-9]|[1-9][0-9]{{1,3}})?[{CAPITALS}]")


@command("folder.cast", "&", "list the cast: the entities that the documents share", hint="cast")
def list_cast(show_cast: Callable[[], None]) -> None:
    show_cast()


@command("cast.mentions", "enter C", "show the member's mentions in all documents", hint="mentions")
def mentions(dialog: CastTable) -> None:
    dialog.submit()


@command("cast.name", "N", "rename the member, in all documents", hint="name")
def rename(dialog: CastTable) -> None:
    member = dialog.member

    def answer(name: str) -> None:
        if not name:
            raise CorefmapError("a member needs a name", "type one")
        if name != member.name:
            what = f"rename {quote(member.name)} to {quote(name)}"
            _amend(dialog, what, [member], Amendment(member.id, "name", name))

    PromptDialog(dialog.ui, f"Name of {quote(member.name)}", "its name", answer, member.name).open()


@command("cast.type", "T", "give the member a type, in all documents", hint="type")
def retype(dialog: CastTable) -> None:
    member = dialog.member

    def answer(type: str) -> None:
        what = f"type {quote(member.name)} {quote(type)}"
        _amend(dialog, what, [member], Amendment(member.id, "type", type))

    ask_type(dialog.search, quote(member.name), answer)


@command("cast.letter", "L", "give the member another letter; whoever has that one gets this one")
def reletter(dialog: CastTable) -> None:
    member, cast = dialog.member, dialog.search.cast

    def answer(typed: str) -> None:
        if not _LETTER.fullmatch(letter := typed.upper()):
            remedy = "type a capital other than Q, or a number and one, as in 2E"
            raise CorefmapError(f"{quote(typed)} cannot be a letter", remedy)
        changes = [Amendment(member.id, "letter", letter)]
        if cast and (holder := cast.by_letter.get(letter, member.id)) != member.id:
            changes.append(Amendment(holder, "letter", member.letter))
        _amend(dialog, f"{quote(member.name)} has the letter {letter}", [member], *changes)

    title = f"Letter of {quote(member.name)}"
    PromptDialog(dialog.ui, title, "a letter", answer, member.letter).open()


@command("cast.merge", "M", "merge the member into another, in all documents", hint="merge")
def merge(dialog: CastTable) -> None:
    member, search = dialog.member, dialog.search

    def others(query: str) -> list[Member]:
        return [each for each in dialog.matching(query) if each.id != member.id]

    def into(other: Member) -> None:
        parts = chains_to_merge(search.all_versions(None), member.id, other)
        what = f"merge {quote(member.name)} into {quote(other.name)}"
        action = dialog.amend(what, [member, other], Amendment(member.id, "into", other.id))
        search.apply(dialog.writer, action, Relinking(other, True), parts)

    title = f"Merge {quote(member.name)} into"
    MemberPicker(dialog.ui, title, others, into, None, dialog.other_names).open()


@command("cast.split", "S", "split the member: choose where the other one begins", hint="split")
def split(dialog: CastTable) -> None:
    member, key = dialog.member, dialog.ui.keymap.label("hits.split")
    dialog.submit()
    dialog.ui.say(f"go to the first document where it is not {quote(member.name)}, and press {key}")


@command("cast.remove", "d", "take the member out of the cast; its chains stay as they are")
def remove(dialog: CastTable) -> None:
    member = dialog.member
    what = f"take {quote(member.name)} out of the cast"
    _amend(dialog, what, [member], Amendment(member.id, "into", ""))


@command("cast.outside", "+", "list the entities with a name that are not in the cast")
def outside(dialog: CastTable, search_for: Callable[[str], None]) -> None:
    search_for("cast:no")
    key = dialog.ui.keymap.label("hits.enter")
    dialog.ui.say(f"{key} again enters them all, after a preview")


def _amend(dialog: CastTable, what: str, members: list[Member], *changes: Amendment) -> None:
    dialog.writer.start(dialog.amend(what, members, *changes), [], lambda entry: None, [])
