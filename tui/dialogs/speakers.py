"""Asks who speaks a quotation, and then to whom."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from corefmap.core.annotation.snapshot import SpeechRole
from corefmap.core.session import entities
from corefmap.core.session.choices import other_entities
from corefmap.core.session.reading_pass import CHOICES
from corefmap.tui.dialogs.entities import EntityList
from corefmap.tui.render.line import Line
from corefmap.tui.state.document import DocumentState
from corefmap.tui.state.ui import PastedText

if TYPE_CHECKING:
    from corefmap.core.language.features.utterances import Utterance

_NOBODY = -1


class SpeakerPicker(EntityList):
    """The people of a conversation, numbered. Typing finds any other entity."""

    prompt = "type a number, or any of the entity's words"
    own_contexts = ()

    def __init__(
        self, state: DocumentState, utterance: "Utterance", speaker: int | None = None
    ) -> None:
        """With the row of the `speaker`, it asks for the addressee."""
        super().__init__(state)
        self._utterance, self._speaker = utterance, speaker
        role: SpeechRole = "speaker" if speaker is None else "addressee"
        row, speech = state.row, state.steps.speech
        guesses = state.reading.guesses(row) if state.reading.ready(row) else {}
        self._people = speech.candidates(utterance, role, guesses)
        self.title = "Who speaks?"
        if speaker is not None:
            chain = self.session.annotation.rows.chain
            others = [each for each in self._people if chain[each] != chain[speaker]]
            self._people = [*others[: CHOICES - 1], _NOBODY, *others[CHOICES - 1 :]]
            self.title = f"To whom does {entities.quoted(self.session, speaker)} speak?"

    def find(self) -> Sequence[int]:
        if not self.query:
            return self._people
        found = self.matching(self.state.row)
        if self._speaker is None:
            return found
        return other_entities(self.session, found, self._speaker)

    def sync(self) -> None:
        """Analysis adds mentions only after those that are listed, so their rows hold."""

    def follow_cursor(self) -> None:
        self.reload()

    def takes(self, key: str | PastedText) -> bool:
        numbers = [str(n + 1) for n in range(0 if self.query else min(len(self.items), CHOICES))]
        if key not in numbers:
            return super().takes(key)
        self.index = numbers.index(key)
        self.submit()
        return True

    def draw(self, item: int, width: int) -> Line:
        place = self._people.index(item) if not self.query else CHOICES
        line = Line(f"{place + 1} " if place < CHOICES else "  ", "key")
        if item == _NOBODY:
            return line.add("nobody in particular", "dim")
        return line.extend(self._names.line(item))

    def preview(self, item: int) -> None:
        """The quotation stays in view."""

    def choose(self, item: int) -> None:
        state = self.state
        if self._speaker is None:
            SpeakerPicker(state, self._utterance, item).open()
            return
        history = self.session.annotation.history
        before, row = history.last_number, state.row
        was_open = not self.session.annotation.rows.settled[row]
        state.steps.speech.assign(self._utterance, self._speaker, None if item == _NOBODY else item)
        state.ui.say(history.done[-1].action.what if history.last_number > before else "no change")
        if was_open and self.session.annotation.rows.settled[row]:
            state.go_on(row)
