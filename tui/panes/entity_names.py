"""How an entity is named in a list."""

from functools import lru_cache

from corefmap.core.session import entities
from corefmap.tui.render.line import Line
from corefmap.tui.state.document import DocumentState


class EntityNames:
    """Entities' letters and titles as lines, which are kept until the annotation changes."""

    def __init__(self, state: DocumentState) -> None:
        self._state = state
        self._drawn = lru_cache(256)(self._draw)

    def line(self, row: int, alone: bool = False) -> Line:
        """Unless `alone`, the mention's own words follow if they say more. Do not change it."""
        session = self._state.session
        return self._drawn(row, alone, (self._state.letters.version, session.document.analysed))

    def _draw(self, row: int, alone: bool, version: object) -> Line:
        state, style = self._state, self._state.style(row)
        title, wording = entities.title(state.session, row), state.session.wording(row)
        line = Line(f"{state.letters.of(row):<2} ", style)
        line.add(title, "" if style == "alone" else style)
        known = f" {wording} ".casefold() in f" {title} ".casefold()
        if not (alone or known or entities.is_pronoun(state.session, row)):
            line.add(f", {wording}", "dim")
        return line
