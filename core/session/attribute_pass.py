"""The pass over the attributes that are still missing, or have a value that is not allowed."""

from dataclasses import replace

from corefmap.core.annotation.attributes import Attribute, value_of
from corefmap.core.annotation.snapshot import OF_ENTITY, OF_MENTION
from corefmap.core.session.session import Session
from corefmap.core.session.violations import AnnotatedMentions, Violation, Violations


def attributes_of(session: Session, id: int) -> list[Attribute]:
    """The project's attributes that a mention or its entity has, or should have."""
    annotation = session.annotation
    if id in annotation.facts.flags["non_referring"]:
        return []
    kind = annotation.entity_note(id, "type")
    return [
        each
        for each in session.options.project.attributes
        if each.applies_to(kind) or value_of(annotation, id, each)
    ]


def undeclared_values(session: Session, id: int) -> dict[str, str]:
    """What a source, or the project before it changed, has said of a mention or its entity."""
    annotation, values = session.annotation, {}
    for note in annotation.facts.notes:
        if note.startswith(OF_MENTION):
            values[note.removeprefix(OF_MENTION)] = annotation.facts.note(id, note) or ""
        elif note.startswith(OF_ENTITY):
            values[note.removeprefix(OF_ENTITY)] = annotation.entity_note(id, note)
    project = session.options.project
    return {name: value for name, value in values.items() if value and not project.attribute(name)}


class AttributePass:
    """The questions from a mention to the end of the text, and then those before it.

    Optional attributes are asked for only when nothing else is left.
    """

    def __init__(self, session: Session, row: int) -> None:
        self._session = session
        mentions = AnnotatedMentions.of_annotation(session.annotation)
        project = replace(session.options.project, types=())  # types have a command of their own
        self._questions = Violations(mentions, project)
        self.optional = not self._questions
        if self.optional and not all(each.required for each in project.attributes):
            self._questions = Violations(mentions, project, optional_too=True)
        self._first = int(session.annotation.order.row_of[self._questions.ids].searchsorted(row))
        self._place = 0
        self._skipped: set[int] = set()  # places
        self._earlier = session.annotation.history.last_number  # the last action before the pass
        self._answers: dict[int, int] = {}  # the place at which each action was made, by its number

    @property
    def question(self) -> Violation | None:
        if not self.left:
            return None
        return self._questions[(self._first + self._place) % len(self._questions)]

    @property
    def left(self) -> int:
        return len(self._questions) - self._place

    @property
    def skipped(self) -> int:
        return len(self._skipped)

    def skip(self) -> None:
        self._skipped.add(self._place)
        self._go_on()

    def back(self) -> None:
        """To the question before, to answer it again."""
        self._place = max(0, self._place - 1)
        self._skipped.discard(self._place)

    def answered(self, attribute: Attribute) -> None:
        """A value was set on the present mention, perhaps for a question that is still to come."""
        if (number := self._session.annotation.history.last_number) > self._earlier:
            self._answers.setdefault(number, self._place)
        if self.question and self.question.attribute is attribute:
            self._go_on()

    def undo(self) -> bool:
        """Take back the last answer, and ask its question again. False if none is left."""
        done = self._session.annotation.history.done
        if not done or done[-1].action.number not in self._answers:
            return False
        self._place = self._answers.pop(done[-1].action.number)
        self._skipped = {place for place in self._skipped if place < self._place}
        self._session.undo()
        return True

    def _go_on(self) -> None:
        self._place += 1
        while (question := self.question) and question.attribute:
            value = value_of(self._session.annotation, question.mention, question.attribute)
            if not value or value in question.values:
                break
            self._place += 1
