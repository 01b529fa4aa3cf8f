"""Choosing a member of the cast in a document."""

from collections.abc import Callable, Sequence
from typing import Any

from corefmap.core.cast.cast_file import Member
from corefmap.core.cast.offers import MemberOffer
from corefmap.core.document.messages import quote
from corefmap.core.language.names import words_of
from corefmap.core.session import entities
from corefmap.tui.dialogs.entities import EntityPicker
from corefmap.tui.dialogs.list_dialog import ListDialog
from corefmap.tui.render.line import Line
from corefmap.tui.render.theme import chain_style
from corefmap.tui.state.document import DocumentState
from corefmap.tui.state.ui import UiState

_LEADING = 5  # members that go before the other items
_LOOKED_AT = 12  # entities of the document that may go before those


def member_line(member: Member) -> Line:
    style = chain_style(member.colour if member.letter else None)
    return Line(f"{member.letter:<2} {member.name}", style)


class EntityOrMemberPicker(EntityPicker):
    """The document's entities, and then the members that it does not have yet."""

    def __init__(
        self,
        state: DocumentState,
        title: str,
        chosen: Callable[[int], object],
        chosen_member: Callable[[MemberOffer], object],
    ) -> None:
        super().__init__(state, title, chosen)
        self._chosen_member = chosen_member
        if state.offers:
            state.offers.refresh()

    def find(self) -> Sequence[Any]:
        offers = self.state.offers
        absent = offers.matching(self.query, absent=True) if offers else []
        own = list(super().find())
        if not (absent and self.query.strip()):
            return [*own, *absent]
        if absent[0].letter == self.query.strip():
            return [absent[0], *own, *absent[1:]]
        # A member whose name is being typed goes before entities that only have those letters.
        leading = [row for row in own[:_LOOKED_AT] if self._begins_a_word(row)]
        rest = [*(row for row in own[:_LOOKED_AT] if row not in leading), *own[_LOOKED_AT:]]
        return [*leading, *absent[:_LEADING], *rest, *absent[_LEADING:]]

    def _begins_a_word(self, row: int) -> bool:
        words = words_of(f"{entities.title(self.session, row)} {self.session.wording(row)}")
        begun = (any(w.startswith(typed) for w in words) for typed in words_of(self.query))
        return all(begun) or self.state.letters.of(row) == self.query.strip()

    def draw(self, item: int | Member, width: int) -> Line:
        if isinstance(item, int):
            return super().draw(item, width)
        assert self.state.offers
        line = Line(" cast   ", "dim").extend(member_line(item))
        return _described(line, item, self.state.offers.other_names(item), width)

    def preview(self, item: int | Member) -> None:
        if isinstance(item, int):
            super().preview(item)
        else:
            self.visit(self._id)

    def choose(self, item: int | Member) -> None:
        if isinstance(item, int):
            super().choose(item)
        else:
            self.visit(self._id)
            assert self.state.offers
            self._chosen_member(self.state.offers.offer(item))


class MemberPicker(ListDialog):
    """Asks for a member, and completes its name. A name that is not taken makes a new one."""

    prompt = "type a name, or a letter"
    empty = "Type a name for a new member."

    def __init__(
        self,
        ui: UiState,
        title: str,
        matching: Callable[[str], Sequence[Member]],
        chosen: Callable[[Member], object],
        new_name: str | None = "",
        other_names: Callable[[Member], Sequence[str]] = lambda member: (),
    ) -> None:
        """`new_name` is that of a new member if none is typed; with None, none can be made.

        The member that is then chosen has no id.
        """
        super().__init__(ui)
        self.title, self._matching, self._chosen = title, matching, chosen
        self._new_name, self._other_names = new_name, other_names
        if new_name is None:
            self.empty = "No member has that name."

    def find(self) -> Sequence[Member]:
        found, typed = self._matching(self.query), " ".join(self.query.split())
        if self._new_name is None or not (name := typed or self._new_name):
            return found
        # Enter takes a member whose name was begun, and with nothing typed only a namesake.
        leading = found[:_LEADING]
        if not typed:
            leading = [m for m in self._matching(name)[:1] if words_of(m.name) == words_of(name)]
        first = {each.id for each in leading}
        return [*leading, Member("", name), *(each for each in found if each.id not in first)]

    def draw(self, item: Member, width: int) -> Line:
        if not item.id:
            return Line("   a new member, ", "dim").add(quote(item.name), "strong")
        return _described(member_line(item), item, self._other_names(item), width)

    def choose(self, item: Member) -> None:
        self._chosen(item)


def _described(line: Line, member: Member, other_names: Sequence[str], width: int) -> Line:
    line.add("".join(f", {name}" for name in other_names), "dim")
    return line.between(Line(f"  {member.type}", "dim"), width)
