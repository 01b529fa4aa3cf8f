"""The keys of the simulated annotator: each is counted, and does what it does in the app."""

from collections.abc import Callable

from corefmap.core.session import Session
from corefmap.core.session.learning import Learning
from corefmap.core.session.letters import EntityLetters
from corefmap.core.session.prompts import KeyPrompt
from corefmap.core.session.reading_steps import ReadingSteps
from corefmap.core.simulation.effort import Effort


class Keyboard:
    """Takes the steps of the reading pass, and notes their keys under the app's own names."""

    def __init__(self, session: Session, effort: Effort, learning: Learning | None = None) -> None:
        self.session, self._effort, self._learning = session, effort, learning
        self.steps, self.letters = ReadingSteps(session), EntityLetters(session)
        self.steps.cursor.go_on(-1)
        self._between_keys()

    def press(self, purpose: str, key: str, step: Callable[[], object] | None = None) -> None:
        self._effort.keys[purpose] += 1
        self._effort.pressed.append(key)
        if step:
            step()
            self._between_keys()

    def answer(self, purpose: str, prompt: KeyPrompt, key: str) -> None:
        self.press(purpose, key, lambda: prompt.answer(key))

    def _between_keys(self) -> None:
        self.steps.cursor.sync()
        self.letters.sync()
        if len(self.session):
            self.session.current_suggestions()
            self.letters.foresee(self.steps.reading.guesses(self.steps.row))  # as each frame does
            if self._learning:
                self._learning.update(self.steps.reading.shown_end(self.steps.row))
