"""The cast, from inside a document."""

from functools import partial

from corefmap.core.cast.cast_file import Member
from corefmap.core.cast.offers import CastOffers
from corefmap.core.document.messages import quote
from corefmap.core.errors import CorefmapError
from corefmap.core.session import entities
from corefmap.tui.commands import command
from corefmap.tui.dialogs.members import MemberPicker
from corefmap.tui.state.document import DocumentState


@command("entity.cast", "&", "say which member of the project's cast the entity is")
def place_in_cast(state: DocumentState) -> None:
    offers, session, row = _offers(state), state.session, state.referring_row
    offers.refresh()
    id, cast = session.id(row), offers.document_cast
    own, name = cast.member_of(id), cast.name_of(id)

    def matching(query: str) -> list[Member]:
        return [each for each in offers.matching(query) if not own or each.id != own.id]

    title = f"Who is {entities.quoted(session, row)} in the cast"
    title += f", if not {own.letter}?" if own else "?"
    new_name = name or entities.title(session, row)
    chosen = partial(join, state)
    MemberPicker(state.ui, title, matching, chosen, new_name, offers.other_names).open()


def join(state: DocumentState, member: Member) -> None:
    """The current mention's whole entity is that member, or a new one if that has no id."""
    cast, session, row = _offers(state).document_cast, state.session, state.row
    whom = f"the cast's {quote(member.name)}" if member.id else "a new member of the cast"
    with state.act(f"{entities.quoted(session, row)} is {whom}", row):
        if member.id:
            cast.join(session.id(row), member)
        else:
            cast.enter(session.id(row), member.name)


def _offers(state: DocumentState) -> CastOffers:
    if state.offers is None:
        raise CorefmapError("only a project has a cast", "corefmap init FOLDER makes one")
    return state.offers
