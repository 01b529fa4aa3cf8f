"""The project's attributes of one mention, each value with a key of its own."""

from collections.abc import Sequence
from itertools import accumulate

from corefmap.core.annotation.attributes import Attribute, set_value, value_of
from corefmap.core.annotation.edits import How
from corefmap.core.document.messages import chance, counted, quote
from corefmap.core.errors import CorefmapError
from corefmap.core.session import entities
from corefmap.core.session.attribute_pass import AttributePass, attributes_of, undeclared_values
from corefmap.core.session.model_scores import likely_values
from corefmap.tui.dialogs.document import DocumentDialog
from corefmap.tui.dialogs.list_dialog import PromptDialog
from corefmap.tui.render.box import MARGIN, boxed
from corefmap.tui.render.line import Line, flowed, paragraph, width_of
from corefmap.tui.state.document import DocumentState

_WIDEST_NAME = 16  # columns


class AttributeDialog(DocumentDialog):
    """Sets one attribute of the current mention or its entity.

    A value has the same key at every mention, so that it can be learned by heart.
    """

    own_contexts: Sequence[str] = ("attributes",)

    def __init__(self, state: DocumentState) -> None:
        super().__init__(state)
        self.subjects = [self.session.id(state.row)]
        declared = self.session.options.project.attributes
        # One for each value; a free text has one, with no value.
        self._answers = [(each, value) for each in declared for value in each.values or [""]]
        counts = (len(each.values) or 1 for each in declared)
        self._first_answer = dict(zip(declared, accumulate(counts, initial=0), strict=False))

    @property
    def id(self) -> int:
        return self.subjects[0]

    def everything(self) -> Sequence[Attribute]:
        return attributes_of(self.session, self.id)

    def version(self) -> object:
        return super().version(), self.id

    def begin(self) -> None:
        """At the first attribute that has no value."""
        self.reload()
        self.move(next((n for n, each in enumerate(self.items) if not self._value(each)), 0))

    def take(self, place: int) -> None:
        """The answer of a key."""
        if place >= len(self._answers):
            raise CorefmapError("no value has that key", "press one that is shown")
        attribute, value = self._answers[place]
        if attribute not in self.items:
            cause = (
                f"only an entity of the type {' or '.join(attribute.types)} has {attribute.name}"
            )
            raise CorefmapError(cause, "press a key that is shown")
        if value:
            self.set(attribute, value)
        else:
            self.ask(attribute)

    def submit(self) -> None:
        """Keep the highlighted attribute's value, or else take its suggestion."""
        attribute = self.item
        if not attribute.values:
            self.ask(attribute)
        elif (value := self._value(attribute)) in attribute.values:
            self.set(attribute, value)
        elif suggestion := self._suggestion(attribute):
            self.set(attribute, suggestion[0], "suggestion")
        else:
            raise CorefmapError("there is no suggestion yet", "press the key of a value")

    def ask(self, attribute: Attribute) -> None:
        """Have a value typed."""

        def answer(text: str) -> None:
            value = " ".join(text.split())
            if value and not attribute.allows(value):
                cause = f"{attribute.name} has no value {quote(value)}"
                raise CorefmapError(cause, "choose one from the list")
            self.set(attribute, value)

        title, now = f"{attribute.name} of {self._subject(attribute)}", self._value(attribute)
        prompt = attribute.help or f"its {attribute.name}"
        text = "" if attribute.values else now or (self._suggestion(attribute) or [""])[0]
        PromptDialog(self.ui, title, prompt, answer, text, attribute.values).open()

    def set(self, attribute: Attribute, value: str, how: How = "typed") -> None:
        """An empty value clears it."""
        subject = f"{attribute.name} of {self._subject(attribute)}"
        what = f"{subject} is {quote(value)}" if value else f"clear the {subject}"
        with self.session.act(what, self._row, how) as annotation:
            set_value(annotation, self.id, attribute, value)
        self.after_setting(attribute, what)

    def after_setting(self, attribute: Attribute, what: str) -> None:
        self.ui.say(what)
        self.close()

    def paint(self, width: int, height: int) -> list[Line]:
        inner, room = width - MARGIN, height - 2
        indent = min(max(width_of(each.name) for each in self.items), _WIDEST_NAME) + 4
        blocks = [self._block(each, indent, inner) for each in self.items]
        if sum(map(len, blocks)) + len(blocks) <= room:
            blocks = [[*block, Line()] for block in blocks]
        lines = [line for block in blocks for line in block]
        if others := undeclared_values(self.session, self.id):
            also = " · ".join(f"{name}: {value}" for name, value in others.items())
            lines += paragraph(f"not in the scheme: {also}", inner, "faint")
        start = sum(map(len, blocks[: self.index]))
        top = min(start, max(0, start + len(blocks[self.index]) - room))
        title = f"Attributes of {self.session.quoted(self._row)}"
        return boxed(lines[top:], width, height, title, self.detail(), True)

    @property
    def _row(self) -> int:
        return int(self.session.annotation.order.row_of[self.id])

    def _value(self, attribute: Attribute) -> str:
        return value_of(self.session.annotation, self.id, attribute)

    def _subject(self, attribute: Attribute) -> str:
        if attribute.on == "entity":
            return entities.quoted(self.session, self._row)
        return self.session.quoted(self._row)

    def _suggestion(self, attribute: Attribute) -> tuple[str, float] | None:
        if self.state.blind:
            return None
        offers = self.state.offers
        if usual := offers and offers.document_cast.usual_value(self.id, attribute):
            return usual
        likeliest = likely_values(self.session, self._row, attribute)[:1]
        # A value that is hardly likelier than the others is no help.
        return next((e for e in likeliest if e[1] >= min(0.5, 1.5 / len(attribute.values))), None)

    def _block(self, attribute: Attribute, indent: int, width: int) -> list[Line]:
        """Its name, and beside that its values and what it means."""
        current, value = attribute is self.item, self._value(attribute)
        lines = flowed(self._choices(attribute, value, current), width - indent, "   ")
        about = [f"of the entity {self._subject(attribute)}"] * (attribute.on == "entity")
        if about := about + [attribute.help] * bool(attribute.help):
            lines += paragraph(" · ".join(about), width - indent, "dim")
        if value and not attribute.allows(value):
            lines += paragraph(f"{quote(value)} is not allowed", width - indent, "warning")
        style = "warning" if attribute.required and not value else "strong" if current else ""
        name = Line("▸ " if current else "  ", "key").add(attribute.name, style).clip(indent - 2)
        margins = [name.fit(indent), *(Line().fit(indent) for _ in lines[1:])]
        return [margin.extend(line) for margin, line in zip(margins, lines, strict=True)]

    def _choices(self, attribute: Attribute, value: str, current: bool) -> list[Line]:
        keymap, first = self.ui.keymap, self._first_answer[attribute]
        unanswered = current and value not in attribute.values
        suggested, confidence = (unanswered and self._suggestion(attribute)) or ("", 0.0)
        choices = []
        for place, choice in enumerate(attribute.values or [""], first):
            key = keymap.label_in_series("attributes.take", place)
            line = Line(f"{key or keymap.label('attributes.type')} ", "key")
            if not choice:
                line.add(value or "type it…", "good" if value else "dim")
            elif choice == value:
                line.add(f"{choice} ✓", "good")
            elif choice == suggested:
                line.add(choice, "strong").add(" ↵", "key")
                line.add(f" {chance(confidence)}", "dim").tint("chosen")
            else:
                line.add(choice)
            choices.append(line)
        return choices


class AttributePassDialog(AttributeDialog):
    """Asks for one missing attribute after another."""

    own_contexts = ("attribute_pass", "attributes")

    def __init__(self, state: DocumentState, questions: AttributePass) -> None:
        super().__init__(state)
        self.questions = questions

    def everything(self) -> Sequence[Attribute]:
        """Also one that the entity should not have, and whose value was just cleared."""
        found, question = super().everything(), self.questions.question
        asked = question and question.attribute
        return [*found, asked] if asked and asked not in found else found

    def begin(self) -> None:
        self.follow()

    def detail(self) -> str:
        return f"{self.questions.left:,} left" + ", none of them required" * self.questions.optional

    def cancel(self) -> None:
        """The cursor stays, so that the next pass goes on from here."""

    def after_setting(self, attribute: Attribute, what: str) -> None:
        self.ui.say(what)
        if self._value(attribute) or attribute not in attributes_of(self.session, self.id):
            self.questions.answered(attribute)
        self.follow()

    def follow(self) -> None:
        """Show the pass's question, or close if it has none left."""
        if question := self.questions.question:
            self.subjects = [question.mention]
            self.visit(self.id)
            self.reload()
            self.index = self.items.index(question.attribute)
            return
        self.close()
        if skipped := self.questions.skipped:
            self.ui.say(f"the pass is done; you skipped {counted(skipped, 'value')}")
        else:
            kind = "attribute" if self.questions.optional else "required attribute"
            self.ui.say(f"every {kind} is set")
