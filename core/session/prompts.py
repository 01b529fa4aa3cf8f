"""Questions that a key of the reading pass asks, and that the next one or two keys answer."""

from corefmap.core.document import Span
from corefmap.core.errors import CorefmapError
from corefmap.core.session.choices import Choice
from corefmap.core.session.labels import LETTERS, labels
from corefmap.core.session.letters import EntityLetters
from corefmap.core.session.reading_steps import ReadingSteps
from corefmap.core.session.span_choices import SpanChoice, is_pause, sentence_at

_SIDEWAYS = {"left": -1, "up": -1, "right": 1, "down": 1}


class KeyPrompt:
    """A question on the screen. Any key that is no answer ends it, and changes nothing."""

    question = ""
    selected: Span | None = None  # words that are part of the answer so far
    region: Span | None = None  # the text that must be in view

    def __init__(self, steps: ReadingSteps) -> None:
        self._steps = steps

    @property
    def labels(self) -> dict[Span, str]:
        """For some words, the next character of their labels."""
        return {}

    def answer(self, key: str) -> bool:
        """Returns whether more keys are wanted."""
        raise NotImplementedError


class GuessPrompt(KeyPrompt):
    """Asks up to which guess of the sentence all is right."""

    question = "accept up to which? type its label"

    def __init__(self, steps: ReadingSteps, furthest: int | None = None) -> None:
        """It accepts no guess from the row `furthest` on, whatever the answer."""
        super().__init__(steps)
        self._furthest = None if furthest is None else steps.session.id(furthest)
        later = [row for row in steps.reading.guesses(steps.row) if row > steps.row]
        if not later:
            raise CorefmapError("there is no later guess in this sentence", "decide this mention")
        self._ids = dict(
            zip(labels(len(later), LETTERS), map(steps.session.id, later), strict=True)
        )

    def label_of(self, row: int) -> str:
        return next(label for label, id in self._ids.items() if id == self._steps.session.id(row))

    def answer(self, key: str) -> bool:
        row, furthest = map(self._steps.session.row, (self._ids.get(key), self._furthest))
        if row is not None:
            self._steps.accept(row if furthest is None else min(row, furthest))
        elif len(key) == 1:
            raise CorefmapError(
                f"no guess has the label {key}", "nothing is accepted, so ask again"
            )
        return False


class SpanPrompt(KeyPrompt):
    """Asks which words of a sentence are a mention: a runner-up, or from one word to another."""

    def __init__(self, steps: ReadingSteps) -> None:
        super().__init__(steps)
        self.targets: dict[str, Span] = {}  # words, by what is left to type of their labels
        self.runners_up: list[SpanChoice] = []
        self.sentence = sentence_at(steps.session.document, steps.cursor.word[0])
        if not self.sentence:
            raise CorefmapError("this text has no sentences yet", "wait for its analysis")
        self._show()

    @property
    def labels(self) -> dict[Span, str]:
        return {span: label[0] for label, span in self.targets.items()}

    def answer(self, key: str) -> bool:
        document = self._steps.session.document
        if key in _SIDEWAYS:
            token = self.sentence.start - 1 if _SIDEWAYS[key] < 0 else self.sentence.stop
            if 0 <= token < len(document.tokens):
                self.sentence = sentence_at(document, int(document.tokens.starts[token]))
            self._show()
            return True
        if key in map(str, range(1, len(self.runners_up) + 1)):
            self._steps.mark_in_passing(self.runners_up[int(key) - 1].span)
            return False
        if key == "enter" and self.selected:
            self._steps.mark_in_passing(self.selected)
            return False
        self.targets = {label[1:]: word for label, word in self.targets.items() if label[0] == key}
        if (word := self.targets.get("")) is None:
            if not self.targets and len(key) == 1:
                raise CorefmapError(
                    f"no word has the label {key}", "nothing is marked, so ask again"
                )
            return bool(self.targets)
        if self.selected:
            edges = (*self.selected, *word)
            self._steps.mark_in_passing((min(edges), max(edges)))
            return False
        self.selected = word
        self._show()
        return True

    def _show(self) -> None:
        document = self._steps.session.document
        words = list(map(document.tokens.word, self.sentence))
        pauses = {word for word in words if is_pause(document, word)}
        words.sort(key=pauses.__contains__)  # so that the words have the easiest labels
        self.targets = {
            label: word
            for label, word in zip(labels(len(words), LETTERS), words, strict=True)
            if word not in pauses or (self.selected and word > self.selected)
        }
        self.region = document.tokens.span(self.sentence)
        self.runners_up = (
            [] if self.selected else self._steps.reading.spans.runners_up(self.sentence)
        )
        self.question = (
            "type the last word's label"
            if self.selected
            else f"type {'a number, or ' * bool(self.runners_up)}the first word's label"
        )


class LetterPrompt(KeyPrompt):
    """Asks for the letter of the current mention's entity."""

    question = "type the entity's letter"

    def __init__(self, steps: ReadingSteps, letters: EntityLetters) -> None:
        super().__init__(steps)
        self._letters, self._typed = letters, ""

    def answer(self, key: str) -> bool:
        if len(key) > 1 or not key.isalnum():
            return False
        self._typed += key.upper()
        if key.isdigit():  # "2E"
            self.question = f"type the entity's letter: {self._typed}"
            return True
        row = self._letters.row_of(self._typed)
        offer = self._steps.reading.offer_by_letters(self._typed) if row is None else None
        if row is None and offer is None:
            raise CorefmapError(f"no entity has the letter {self._typed}", "pick it from the list")
        self._steps.pick(Choice(row, offer=offer))
        return False
