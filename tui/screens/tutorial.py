"""Short texts that teach the app by doing. They have no journal, and leave no file."""

import re
from itertools import combinations

from corefmap.core.annotation import Annotation
from corefmap.core.document import IntArray
from corefmap.core.session import Session, SessionOptions, entities
from corefmap.core.session.choices import Choice, put_first
from corefmap.tui.render.box import MARGIN, boxed
from corefmap.tui.render.line import Line, flowed
from corefmap.tui.screens.document import DocumentScreen
from corefmap.tui.screens.lessons import (
    EXERCISES,
    NO_MENTION,
    NON_REFERRING,
    Answer,
    TutorialLesson,
)
from corefmap.tui.state.document import DocumentState
from corefmap.tui.state.layout import Layout
from corefmap.tui.state.ui import UiState

_SURE, _DOUBTFUL = 0.9, 0.55  # the confidence of a guess
_LEAST_FOR_BOTH = 10  # rows in which the text and the matrix fit one above the other


class TutorialScreen(DocumentScreen):
    """A practice text, under the current lesson."""

    def __init__(self, number: int = 0, ui: UiState | None = None) -> None:
        """`number` is that of the exercise."""
        self._number, self._exercise = number, EXERCISES[number]
        snapshot, options = self._exercise.snapshot(), SessionOptions(learns=False)
        session = Session(snapshot.document, Annotation.imported(snapshot), options)
        session.proposes = False
        super().__init__(DocumentState(session, ui or UiState()))
        self.ui.layout = Layout()  # the lessons name what is on the screen
        self.state.reading.types = tuple
        self.state.reading.extensions.insert(0, self._with_scripted_guess)
        self._exported: list[Line] = []
        self._skipped = 0  # the offset up to which lessons were skipped
        self._needed = [each for each in self._answers().values() if each.entity != NO_MENTION]
        self._begin(0)

    @property
    def lesson(self) -> TutorialLesson:
        return self._exercise.lessons[self._place]

    def next_lesson(self) -> None:
        """Whatever the last lesson left open is closed, so that the keys of this one work."""
        while self.dialog:
            self.dialog.dismiss()
        self.state.selection = None
        if self._place + 1 < len(self._exercise.lessons):
            self._begin(self._place + 1)
        elif self._number + 1 < len(EXERCISES):
            self.close()
            self.app.show(TutorialScreen(self._number + 1, self.ui))

    def skip_lesson(self) -> None:
        """The cursor passes what the lesson was about."""
        after = self.session.annotation.order.starting_from(self._end_of(self.lesson.until))
        if self.lesson.until and after < len(self.session):
            self.state.cursor.go(after)
            self._skipped = self._end_of(self.lesson.until)
        self.next_lesson()

    def sync(self) -> None:
        super().sync()
        while self._is_done(self.lesson):
            self.next_lesson()

    def own_contexts(self) -> list[str]:
        return [*super().own_contexts(), "tutorial"]

    def body(self, width: int, height: int) -> list[Line]:
        lesson, inner = self.lesson, width - MARGIN
        mistake = self._mistake()
        lines = flowed(self._words(mistake or lesson.words, "warning" if mistake else ""), inner)
        size = min(max(len(lines), 3 if inner < 120 else 2) + 2, height // 2)
        skip = Line(self.ui.keymap.label("tutorial.skip"), "key").add(" skips", "dim")
        title = f"Lesson {self._place + 1} of {len(self._exercise.lessons)}"
        title = f"Part {self._number + 1}, {title.lower()}" if self._number else title
        box = boxed(lines, width, size, title, lesson.title, note=skip)
        return [*box, *self._panes(width, height - size)]

    def _panes(self, width: int, height: int) -> list[Line]:
        """A pane comes in with the lesson that explains it, or when the learner goes there."""
        shows, focus = self.lesson.shows, self.state.focus
        if self.dialog or shows == "all" or focus not in ("text", shows):
            return super().body(width, height)
        if shows == "export":
            return boxed(
                self._exported,
                width,
                height,
                "story.conll",
                "a word a line; the last column numbers its entity",
            )
        if shows == "text":
            return self.reading_panes(width, height)
        if height < _LEAST_FOR_BOTH:
            return super().body(width, height)
        upper = height * 2 // 5
        return [*self.reading_panes(width, upper), *self.matrix.paint(width, height - upper)]

    def _begin(self, place: int) -> None:
        self._place = place
        lesson, state = self.lesson, self.state
        state.focus = lesson.focus or state.focus
        a, b = map(self.session.row, lesson.link or (None, None))
        if b is not None:
            state.cursor.go(b, a)
        if lesson.shows == "export":
            self._exported = self._export()

    def _export(self) -> list[Line]:
        from corefmap.core.formats.export import render
        from corefmap.core.formats.losses import Losses
        from corefmap.core.formats.registry import format_named

        (content,) = render(
            [self.session.snapshot()], format_named("conll"), Losses("CoNLL")
        ).values()
        rows = [line.split() for line in content.decode().splitlines() if not line.startswith("#")]
        return [
            Line(f"{row[3]:<10}").add("…  ", "faint").add(row[-1]) if row else Line()
            for row in rows
        ]

    def _end_of(self, words: str) -> int:
        return self.session.document.text.index(words) + len(words)

    def _is_done(self, lesson: TutorialLesson) -> bool:
        if not lesson.until:
            return bool(lesson.done and lesson.done(self.state))
        session, end = self.session, self._end_of(lesson.until)
        rows, order = session.annotation.rows, session.annotation.order
        settled = {order.mentions[row].spans for row in rows.settled.nonzero()[0].tolist()}
        marked = {mention.spans for mention in order.mentions}
        return not self._mistake() and all(
            (answer.span,) not in marked
            if answer.entity == NO_MENTION
            else (answer.span,) in settled
            for answer in self._exercise.answers
            if self._skipped < answer.span[1] <= end
        )

    def _answers(self) -> dict[int, Answer]:
        """By row. A mention that begins too late or too early still has its answer."""
        by_end = {answer.span[1]: answer for answer in self._exercise.answers}
        ends = self.session.annotation.order.ends.tolist()
        return {row: by_end[end] for row, end in enumerate(ends) if end in by_end}

    def _with_scripted_guess(
        self, row: int, chains: IntArray, ranked: list[Choice]
    ) -> list[Choice]:
        """The lessons name the guesses, so those must not depend on the model."""
        answers = self._answers()
        if row not in answers:
            return ranked
        guess, confidence = answers[row].guess, _DOUBTFUL if answers[row].doubtful else _SURE
        earlier = [
            n for n, each in answers.items() if n < row and each.entity == each.guess == guess
        ]
        nearest = earlier[-1] if earlier and chains[earlier[-1]] >= 0 else None
        return put_first(Choice(nearest, confidence), ranked, chains)

    def _words(self, text: str, style: str) -> list[Line]:
        words = []
        for word in text.split():
            before, id, after = re.split(r"\{(.*)\}|$", word, maxsplit=1)
            key = self.ui.keymap.label(id) if id else ""
            words.append(Line(before, style).add(key, "key").add(after, style))
        return words

    def _mistake(self) -> str | None:
        """The first thing that the learner has settled against the answers, in words."""
        wrong = self._wrong_mention() or self._wrong_link()
        return wrong and f"Not quite: {wrong}. Undo with {{document.undo}}, and try again."

    def _wrong_mention(self) -> str | None:
        session, rows = self.session, self.session.annotation.rows
        answers, text = self._answers(), session.document.text
        for row, answer in answers.items():
            if not rows.settled[row]:
                continue
            if answer.entity == NO_MENTION:
                return f"{session.quoted(row)} is no mention"
            if (rows.chain[row] < 0) != (answer.entity == NON_REFERRING):
                meant = "something" if rows.chain[row] < 0 else "nothing"
                return f"{session.quoted(row)} refers to {meant}"
            if session.annotation.order.mentions[row].spans != (answer.span,):
                return f"{session.quoted(row)} should be “{text[slice(*answer.span)]}”"
        deleted = (each for each in self._needed if each not in answers.values())
        return next((f"“{text[slice(*each.span)]}” is a mention" for each in deleted), None)

    def _wrong_link(self) -> str | None:
        session, answers = self.session, self._answers()
        for a, b in sorted(combinations(answers, 2), key=lambda pair: pair[::-1]):
            verdict = session.annotation.chains.verdict(session.id(a), session.id(b))
            right = answers[a].entity == answers[b].entity
            if verdict is not None and verdict != right:
                return (
                    f"{session.quoted(b)} is {'' if right else 'not '}{entities.quoted(session, a)}"
                )
        return None
