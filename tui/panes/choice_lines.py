"""The lines of the list beside the text: entities for a mention, and other spans."""

from collections import Counter
from collections.abc import Sequence

from corefmap.core.document import Mention, Span
from corefmap.core.document.messages import chance, on_one_line
from corefmap.core.session import entities, words
from corefmap.core.session.choices import AS_ANNOTATED, UNLIKELY, Choice
from corefmap.core.session.span_choices import SpanChoice
from corefmap.tui.panes.entity_names import EntityNames
from corefmap.tui.render.line import Line, width_of
from corefmap.tui.render.theme import chain_style
from corefmap.tui.state.document import DocumentState

WITH_REASONS = 56  # columns from which each choice has its reason beside it
_KEY, _LETTER, _SHARE = 2, 3, 4  # columns


class ChoiceLines:
    """Draws one line for each choice: its key, what it is, and how likely."""

    def __init__(self, state: DocumentState) -> None:
        self._state, self._session = state, state.session
        self.names = EntityNames(state)

    def entities(self, row: int, choices: Sequence[Choice], width: int) -> list[Line]:
        """Choices near 0% are faint and have no figure, so that the eye can skip them."""
        reasons = width // 2 - 2 if width >= WITH_REASONS else 0
        names = self._told_apart(row, choices, width - _KEY - _SHARE - reasons)
        lines = []
        for index, (choice, name) in enumerate(zip(choices, names, strict=True)):
            line = Line(f"{self._key(row, index, choice)} ", self._key_style).extend(name)
            if index and choice.unlikely:
                kept = _KEY + _LETTER * (not choice.is_new)
                line.styles[kept:] = ["faint"] * (len(line) - kept)
                lines.append(line.fit(width))
                continue
            style = "dim" if index else "warning" if choice.doubtful else "strong"
            right = Line(f" {_share(choice.confidence):>3}", style)
            if choice.reason == AS_ANNOTATED:
                right = Line("   ✓", "good")
            if reasons:
                right = Line(f" {choice.reason}", "dim").fit(reasons).extend(right)
            line.between(right, width)
            lines.append(line if index else line.tint("field"))
        return lines

    def span(self, key: str, choice: SpanChoice, width: int, note: str = "") -> Line:
        """Spans differ at their edges, so a long one loses its middle."""
        wording = self._session.document.wording(Mention(0, (choice.span,)))
        unlikely = choice.confidence < UNLIKELY
        right = Line(f"{note} {'' if unlikely else chance(choice.confidence):>3}", "dim")
        line = Line(f"{key} ", self._key_style)
        shortened = _without_middle(wording, width - len(line) - len(right))
        line.extend(shortened.tint("faint") if unlikely else shortened)
        return line.between(right, width)

    @property
    def _key_style(self) -> str:
        return "key" if self._state.focus == "text" else "faint"

    def _key(self, row: int, index: int, choice: Choice) -> str:
        keymap = self._state.ui.keymap
        if index == 0 and "enter" in keymap.keys(keymap.commands["text.take_first"]):
            return "↵"
        if choice.is_new and not self._begins_chain(row, index):
            return keymap.label("text.new")
        return keymap.label_in_series("text.take", index)

    def _begins_chain(self, row: int, index: int) -> bool:
        return index == 0 and self._session.annotation.rows.size[row] > 1

    def _name(self, row: int, index: int, choice: Choice, width: int) -> Line:
        if choice.row is not None:
            return Line().extend(self.names.line(choice.row))
        if offer := choice.offer:
            line = Line(f"{offer.letters:<2} ", chain_style(offer.colour))
            return line.extend(_without_middle(offer.title, width - len(line)))
        if self._begins_chain(row, index) and self._session.annotation.rows.settled[row]:
            return Line().extend(self.names.line(row))
        name = f"new {self._state.reading.suggested_type(row) or 'entity'}"
        return Line(" " * min(_LETTER, width - len(name)) + name, "" if index else "strong")

    def _told_apart(self, row: int, choices: Sequence[Choice], width: int) -> list[Line]:
        """Names that would read the same show more, until they differ."""
        names = [self._name(row, index, choice, width) for index, choice in enumerate(choices)]

        def with_distance(entity: int, width: int) -> Line:
            distance = f" ↑{row - entity}"
            return self._in_context(entity, width - len(distance)).add(distance, "dim")

        for longer_name in (self._with_last_words, self._in_context, with_distance):
            texts = [str(name.clip(width))[_LETTER:].casefold() for name in names]
            counts = Counter(texts)
            for index, choice in enumerate(choices):
                if counts[texts[index]] > 1 and choice.row is not None:
                    names[index] = longer_name(choice.row, width)
        return names

    def _with_last_words(self, row: int, width: int) -> Line:
        style = self._state.style(row)
        line = Line(f"{self._state.letters.of(row):<2} ", style)
        title = _without_middle(entities.title(self._session, row), width - len(line))
        return line.add(str(title), style)

    def _in_context(self, row: int, width: int) -> Line:
        """The mention that names an entity, or only its head word, between its neighbours."""
        session, state = self._session, self._state
        title, members = entities.title(session, row), session.annotation.rows.members(row)
        early = members[: entities.NAMING_MENTIONS].tolist()
        row = next((m for m in early if session.wording(m) == title), row)
        text, mention = session.document.text, session.annotation.order.mentions[row]
        span: Span = mention.start, mention.end
        line = Line(f"{state.letters.of(row):<2} ", state.style(row))
        room = width - len(line)
        if span[1] - span[0] > room * 2 // 3:
            span = session.head(row)
        before = words.before(session.document, span[0]) or (span[0], span[0])
        lead = Line(on_one_line(text[before[0] : span[0]]), "dim")
        if text[before[0]].isalnum() and len(lead) + span[1] - span[0] < room:
            line.extend(lead)
        line.add(on_one_line(text[slice(*span)]), state.style(row))
        return line.add(on_one_line(text[span[1] : span[1] + room]), "dim").clip(width)


def _share(confidence: float | None) -> str:
    return "" if confidence is None else chance(confidence)


def _without_middle(text: str, width: int) -> Line:
    """Whole words are dropped, until only the first and the last are left."""
    parts = text.split()
    before, after = parts[: len(parts) // 2][:width], parts[len(parts) // 2 :][-width:]
    while width_of(text) > width and len(before) + len(after) > 2:
        if len(before) > len(after) or len(after) == 1:
            before.pop()
        else:
            after.pop(0)
        text = " ".join([*before, "…", *after])
    return Line(text).clip(width)
