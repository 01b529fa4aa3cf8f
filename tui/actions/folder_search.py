"""Searching a folder, and changing all the hits."""

from collections.abc import Callable

from corefmap.core.annotation.attributes import Attribute
from corefmap.core.cast.cast import batch_id, member_id
from corefmap.core.cast.cast_file import Member
from corefmap.core.document.messages import quote
from corefmap.core.errors import CorefmapError
from corefmap.core.language.project_settings import PROJECT_FILE
from corefmap.core.project.folder import folder_actions
from corefmap.core.project.search.hit_changes import (
    AttributeSetting,
    CastEntry,
    MentionDeletion,
    Relinking,
    Retyping,
)
from corefmap.core.project.settings.project_file import project_of
from corefmap.tui.actions import LIST
from corefmap.tui.commands import command, context
from corefmap.tui.dialogs.hits import ChangePreview, FolderConcordance
from corefmap.tui.dialogs.list_dialog import PromptDialog
from corefmap.tui.dialogs.members import MemberPicker
from corefmap.tui.state.folder_search import FolderSearch

context("hits", "Hits in a folder", ["folder", *LIST], ["folder.search", "list.filter"])
context("change", "Preview of a change everywhere", LIST, ["list.filter", "list.choose"])


@command("folder.search", "f", "search all documents, and change the hits", hint="search")
def search_folder(search_for: Callable[[str], None]) -> None:
    search_for("")


@command("hits.query", "/ f", "change the search", hint="search")
def change_query(dialog: FolderConcordance) -> None:
    dialog.typing = True


@command("hits.link", "e", "link all hits to one entity", hint="link")
def link(dialog: FolderConcordance) -> None:
    _relink(dialog, "Who are the hits?", False)


@command("hits.merge", "M", "merge the whole entities of all hits into one", hint="merge")
def merge(dialog: FolderConcordance) -> None:
    _relink(dialog, "Who are the hits' entities?", True)


@command("hits.split", "S", "the hits' entities are another member from this document on")
def split(dialog: FolderConcordance) -> None:
    dialog.require_hits()
    folder_actions.require_cast(dialog.search.folder)
    first = dialog.locate(dialog.index)[0]
    title = dialog.search.folder.title(dialog.search.entry_of(dialog.parts[first].shown))
    _relink(dialog, f"Who is it from {title} on?", True, first)


def _relink(dialog: FolderConcordance, title: str, whole: bool, first: int = 0) -> None:
    dialog.require_hits()
    if (cast := dialog.search.cast) is None:
        dialog.preview_change(Relinking(None, whole))
        return
    shown, hit = dialog.hit(dialog.index)
    entity, words = shown.entity(hit.row), shown.words((hit.start, hit.end))

    def matching(query: str) -> list[Member]:
        return cast.matching(query, not dialog.search.options.blind)

    def chosen(member: Member) -> None:
        new = Member(member_id(batch_id()), member.name, entity.type)
        dialog.preview_change(Relinking(member if member.id else new, whole), first)

    name = (whole and entity.name) or dialog.usual_name() or words
    MemberPicker(dialog.ui, title, matching, chosen, name).open()


@command("hits.type", "T", "give a type to the entities of all hits", hint="type")
def retype(dialog: FolderConcordance) -> None:
    dialog.require_hits()
    ask_type(dialog.search, "the hits' entities", lambda v: dialog.preview_change(Retyping(v)))


def ask_type(search: FolderSearch, whose: str, answer: Callable[[str], None]) -> None:
    allowed = project_of(search.folder.path).types

    def checked(value: str) -> None:
        if allowed and value and value not in allowed:
            raise CorefmapError(
                f"the project has no type {quote(value)}", "take one that is listed"
            )
        answer(value)

    types = allowed or search.ui.entity_types
    PromptDialog(search.ui, f"Type of {whose}", "a type", checked, "", types).open()


@command("hits.attribute", "a @", "set an attribute on all hits", hint="attribute")
def set_attribute(dialog: FolderConcordance) -> None:
    dialog.require_hits()
    project = project_of(dialog.search.folder.path)
    if not project.attributes:
        raise CorefmapError("this folder has no attributes", f"declare them in {PROJECT_FILE}")

    def ask_value(attribute: Attribute) -> None:
        def chosen(value: str) -> None:
            if value and not attribute.allows(value):
                raise CorefmapError(
                    f"{attribute.name} is never {quote(value)}", "take one that is listed"
                )
            dialog.preview_change(AttributeSetting(attribute, value))

        title = f"{attribute.name} of the hits"
        PromptDialog(dialog.ui, title, "a value", chosen, "", attribute.values).open()

    def named(name: str) -> None:
        if (attribute := project.attribute(name)) is None:
            raise CorefmapError(f"there is no attribute {quote(name)}", "take one that is listed")
        ask_value(attribute)

    if len(project.attributes) == 1:
        ask_value(project.attributes[0])
    else:
        names = [each.name for each in project.attributes]
        PromptDialog(dialog.ui, "Which attribute?", "an attribute", named, "", names).open()


@command("hits.delete", "d", "delete the mentions of all hits", hint="delete")
def delete(dialog: FolderConcordance) -> None:
    dialog.require_hits()
    dialog.preview_change(MentionDeletion())


@command("hits.enter", "+", "enter the entities of all hits in the cast, by their names")
def enter(dialog: FolderConcordance) -> None:
    dialog.require_hits()
    folder_actions.require_cast(dialog.search.folder)
    dialog.preview_change(CastEntry())


@command("change.confirm", "enter", "make the change, as one undo step", hint="change")
def confirm(dialog: ChangePreview) -> None:
    dialog.submit()


@command("change.toggle", "space", "leave the hit out, or take it in again", hint="leave out")
def toggle(dialog: ChangePreview) -> None:
    dialog.toggle()
