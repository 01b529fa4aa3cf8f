"""What the keys of the reading pass do: each changes the annotation, and moves the cursor on.

The app and the simulated annotator both work through this module.
"""

from itertools import takewhile

from corefmap.core.annotation import linking, marking
from corefmap.core.document import Mention, Span
from corefmap.core.document.messages import quote
from corefmap.core.errors import CorefmapError
from corefmap.core.session import words
from corefmap.core.session.choices import Choice
from corefmap.core.session.cursor import Cursor
from corefmap.core.session.reading_pass import ReadingPass
from corefmap.core.session.session import Session
from corefmap.core.session.span_choices import SpanChoice, sentence_at
from corefmap.core.session.speech import Speech

_WORTH_SHOWING = 0.05  # the confidence from which a mention's other words get a line


class ReadingSteps:
    """The steps at the current mention. Those that rank need the pass to be ready for it."""

    def __init__(self, session: Session) -> None:
        self.session, self.reading = session, ReadingPass(session)
        self.cursor, self.speech = Cursor(session, self.reading), Speech(session)
        self.reading.extensions.append(self.speech.with_decided_first)
        self._marked: int | None = None  # the mention whose words the person gave last
        self._cycle: tuple[int, list[SpanChoice]] = -1, []  # a mention, its words and the next ones

    @property
    def row(self) -> int:
        row = self.cursor.row
        assert row is not None
        return row

    def take(self, place: int) -> None:
        """Take a choice by its place in the list."""
        id = self.session.id(self.row)
        if not self.reading.take_ranked(self.row, place):
            raise CorefmapError(f"there is no choice {place + 1}", "take one that is listed")
        self._go_on(id, id)

    def pick(self, choice: Choice) -> None:
        id = self.session.id(self.row)
        self.reading.take(self.row, choice, settle=True)
        self._go_on(id, id)

    def accept(self, until: int | None = None) -> None:
        """Accept the guesses before a row and go there. Without a row, accept all and go on."""
        row, guesses = self.row, self.reading.guesses(self.row)
        taken = list(takewhile(lambda each: each != until, guesses))
        first, last = self.session.id(row), self.session.id(max(taken, default=row))
        self.reading.accept({each: guesses[each] for each in taken})
        if until is None:
            self._go_on(first, last)
        else:
            self.cursor.go(until)

    def next_doubt(self) -> int | None:
        """The first doubtful guess of the sentence after the current mention."""
        guesses = self.reading.guesses(self.row)
        return next((row for row in guesses if row > self.row and guesses[row].doubtful), None)

    def set_non_referring(self, on: bool) -> None:
        session, row = self.session, self.row
        what = f"{session.quoted(row)} {'is non-referring' if on else 'refers'}"
        with session.act(what, row) as annotation:
            linking.set_non_referring(annotation, session.id(row), on)
        if on:
            self.cursor.go_on(row)

    def detach(self, row: int) -> None:
        session = self.session
        with session.act(f"detach {session.quoted(row)}", row) as annotation:
            linking.detach(annotation, session.id(row))

    def delete(self) -> None:
        session, row = self.session, self.row
        was_settled = session.annotation.rows.settled[row]
        with session.act(f"delete {session.quoted(row)}", row) as annotation:
            marking.delete(annotation, session.id(row))
        if len(session):
            self.cursor.go(min(row, len(session) - 1))
        if not was_settled:
            self.cursor.go_on(row - 1)

    def mark(self, spans: tuple[Span, ...]) -> None:
        """Make a mention of some words, and go to it."""
        wording = self.session.document.wording(Mention(0, spans))
        with self.session.act(f"mark {quote(wording)}") as annotation:
            id = marking.add(annotation, spans)
        self._go_to_marked(id)

    def resize(self, row: int, spans: tuple[Span, ...]) -> None:
        """Give a mention other words, and go to it."""
        session, id = self.session, self.session.id(row)
        with session.act(f"resize {session.quoted(row)}", row) as annotation:
            marking.resize(annotation, id, spans)
        self._go_to_marked(id)

    def mark_in_passing(self, span: Span) -> None:
        """Mark some words, in place of a proposal that they correct, and stay in the pass.

        The cursor moves only if they come before it, or if its mention is settled.
        """
        session, cursor = self.session, self.cursor
        place = None if cursor.position.caret else cursor.row
        if place is not None and session.annotation.rows.settled[place]:
            place = None
        offset = None if place is None else int(session.annotation.order.starts[place])
        if (replaced := self.reading.spans.replaced_by(span)) is None:
            self.mark((span,))
        else:
            self.resize(replaced, (span,))
        if offset is not None and not session.annotation.rows.settled[self.row]:
            cursor.go_on_in_text(session.annotation.order.starting_from(min(offset, span[0])) - 1)

    def other_spans(self) -> list[SpanChoice]:
        """The words that the mention would get, one after another, and at last its first ones."""
        mention = self.session.annotation.order.mentions[self.row]
        id, cycle = self._cycle
        if id == mention.id and mention.spans == (cycle[-1].span,):
            return cycle[:-1]
        return self.reading.spans.other_spans(self.row)

    def shown_other_spans(self) -> list[SpanChoice]:
        """The first of those, where they are likely enough to be worth a line on the screen."""
        if self.session.annotation.rows.settled[self.row] or self.reading.by_recency:
            return []
        return list(
            takewhile(lambda each: each.confidence >= _WORTH_SHOWING, self.other_spans()[:2])
        )

    def take_other_span(self) -> None:
        mention, others = self.session.annotation.order.mentions[self.row], self.other_spans()
        if not others:
            raise CorefmapError("the model has no other words for this mention", "select them")
        span = mention.start, mention.end
        present = SpanChoice(span, self.reading.spans.confidence(span) or 0.0)
        self.resize(self.row, (others[0].span,))
        self._cycle = mention.id, [*others[1:], present, others[0]]

    def _go_to_marked(self, id: int) -> None:
        annotation = self.session.annotation
        self.cursor.go(row := int(annotation.order.row_of[id]))
        self._marked = None if annotation.rows.settled[row] else id

    def _go_on(self, first: int, last: int) -> None:
        """After a decision on the mentions from one id to another."""
        session, cursor = self.session, self.cursor
        document, order = session.document, session.annotation.order
        row = after = int(order.row_of[last])
        marked, self._marked = self._marked == first, None
        if marked and (sentence := sentence_at(document, order.mentions[row].start)):
            # Marking may have taken the cursor past proposals that are still open.
            after = order.starting_from(document.tokens.span(sentence)[0]) - 1
        cursor.go_on(after)
        if cursor.pass_order:
            return
        if self.reading.next_unsettled() is None and not self.reading.more_to_come:
            if marked and (word := words.after(document, order.mentions[row].end)):
                cursor.go_to_word(word)  # with no proposals, reading goes on word by word
            else:
                cursor.go(min(row + 1, len(order) - 1))  # a review goes on mention by mention
