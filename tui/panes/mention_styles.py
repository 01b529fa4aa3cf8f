"""How each mention looks in the text: in full with its brackets, or as part of the prose."""

from collections.abc import Mapping
from functools import lru_cache
from string import ascii_uppercase, digits

from corefmap.core.session.letters import Letter
from corefmap.tui.panes.marked_text import MentionStyle
from corefmap.tui.panes.wrapping import LineWrapper
from corefmap.tui.render.theme import RAISED, chain_style
from corefmap.tui.state.document import DocumentState

_CROSSING = ("()", "«»")  # brackets of a mention that begins inside another and ends outside it
_NEIGHBOURS = 16  # rows within which two entities must not look alike
_RAISED = str.maketrans(digits + ascii_uppercase, RAISED)


class MentionStyles:
    """The looks of a document's mentions. They are kept until the annotation changes."""

    def __init__(self, state: DocumentState, wrapper: LineWrapper) -> None:
        self._state, self._session, self._wrapper = state, state.session, wrapper
        self._inputs: object = None
        self._marks: dict[int, str] = {}
        self.full = lru_cache(2000)(self._full)
        self.in_prose = lru_cache(2000)(self._in_prose)

    def prepare(self, marks: dict[int, str]) -> None:
        """`marks` are added to the labels of the mentions with those ids."""
        state, annotation = self._state, self._session.annotation
        inputs = state.letters.version, frozenset(state.chosen_chains), state.ui.theme.ascii
        if inputs != self._inputs or marks != self._marks:
            self._inputs, self._marks = inputs, dict(marks)
            self.full.cache_clear()
            self.in_prose.cache_clear()
            self.in_chosen = state.in_chosen_chains()
            self._in_conflict = {id for pair in annotation.chains.conflicts for id in pair}
            self._noted = self._in_conflict.union(marks, annotation.facts.notes["unsure"])

    def bare(self, row: int) -> MentionStyle:
        """Only its words, to be highlighted."""
        return MentionStyle(self.full(row).spans, "", "alone")

    def guessed(self, row: int, letter: Letter | None, doubtful: bool, new: bool) -> MentionStyle:
        """A new entity has no letter, unless later guesses join it."""
        label, warning = "+" * new + letter.text if letter else "", self._warning(row)
        return self.full(row)._replace(
            style=chain_style(letter.colour) if letter else "unsettled",
            label=label,
            letter=letter,
            warning="?" * (doubtful and "?" not in warning) + warning,
        )

    def _full(self, row: int) -> MentionStyle:
        annotation, letter = self._session.annotation, self._state.letters.letter(row)
        order, rows = annotation.order, annotation.rows
        mention = order.mentions[row]
        brackets, style = "[]", chain_style(letter and letter.colour)
        if rows.chain[row] < 0:
            brackets, style = "{}", "dim"
        elif not rows.settled[row]:
            holds_another = row + 1 < len(order) and order.ends[row + 1] <= mention.end
            brackets, style = "⟨⟩" if holds_another else "‹›", style if letter else "unsettled"
        if kind := self._wrapper.bracket_kind(row):
            brackets = _CROSSING[(kind - 1) % len(_CROSSING)]
        if self.in_chosen is not None and not self.in_chosen[row]:
            return MentionStyle(mention.spans, brackets, "faint")
        label = letter.text if letter else ""
        return MentionStyle(
            mention.spans, brackets, style, label, self._warning(row), letter=letter
        )

    def _in_prose(self, row: int, passed: bool) -> MentionStyle | None:
        """None for plain text. An unsettled mention shows only once the cursor has `passed` it."""
        if self.in_chosen is not None:
            return self.full(row) if self.in_chosen[row] else None
        mention, rows = self._session.annotation.order.mentions[row], self._session.annotation.rows
        settled, noted = rows.settled.item(row), mention.id in self._noted
        if noted or rows.chain.item(row) < 0 or (passed and not settled):
            return self.full(row)
        if not (letter := settled and self._state.letters.letter(row)):
            return None
        label = f"_{letter.text}" if self._state.ui.theme.ascii else letter.text.translate(_RAISED)
        return MentionStyle(
            mention.spans, "", f"{chain_style(letter.colour)} in_chain", label, letter=letter
        )

    def _warning(self, row: int) -> str:
        id, warning = self._session.id(row), "×" * (self._wrapper.bracket_kind(row) is not None)
        if id in self._in_conflict:
            warning += "≠"
        elif id in self._session.annotation.facts.notes["unsure"]:
            warning += "~"
        return warning + self._marks.get(id, "")


def told_apart(looks: Mapping[int, MentionStyle]) -> Mapping[int, MentionStyle]:
    """By row, in order. Where two entities of one colour meet, one of them is underlined.

    A colour is chosen to differ from those around it, but two old entities may meet later.
    """
    last: dict[int, tuple[int, Letter]] = {}  # by colour
    twins = set()
    for row, look in looks.items():
        if letter := look.letter:
            earlier, other = last.get(letter.colour, (row, letter))
            if other != letter and row - earlier <= _NEIGHBOURS:
                twins.add(max(letter, other, key=lambda each: (len(each.text), each.text)))
            last[letter.colour] = row, letter
    if not twins:
        return looks
    return {
        row: look._replace(style=f"{look.style} twin") if look.letter in twins else look
        for row, look in looks.items()
    }
