"""Beside the text: who the current mention may be, or is."""

import numpy as np

from corefmap.core.annotation.crossings import crossed_by
from corefmap.core.document.messages import chance, counted, quote
from corefmap.core.session import entities
from corefmap.core.session.choices import DOUBTFUL, Choice
from corefmap.core.session.prompts import SpanPrompt
from corefmap.core.session.reading_pass import CHOICES
from corefmap.tui.panes.attribute_values import attribute_values
from corefmap.tui.panes.choice_lines import WITH_REASONS, ChoiceLines
from corefmap.tui.render.box import MARGIN, boxed
from corefmap.tui.render.line import Line, flowed, paragraph
from corefmap.tui.state.document import DocumentState

_ABOUT = 5  # rows between the choices and the largest entities


class ChoicesPane:
    """The ranked entities for the current mention, and the largest entities."""

    def __init__(self, state: DocumentState) -> None:
        self._state, self._session = state, state.session
        self._lines = ChoiceLines(state)
        self._last: tuple[object, list[Line]] = None, []
        self._last_largest: tuple[object, list[Line]] = None, []

    def paint(self, width: int, height: int) -> list[Line]:
        state, session = self._state, self._session
        if isinstance(state.prompt, SpanPrompt):
            return boxed(
                self._runners_up(state.prompt, width - MARGIN), width, height, "Not marked"
            )
        row = state.cursor.row
        if state.focus != "text" and (link := state.cursor.link):
            row = link[1]  # the end that the text highlights
        ready = row is not None and state.reading.ready(row)
        progress = (
            ready,
            state.reading.more_to_come,
            session.suggestions,
            session.lacks_model,
            session.downloading,
        )
        place = row, bool(state.cursor.position.caret), state.focus
        inputs = place, progress, session.annotation.version, width, height
        if inputs != self._last[0]:
            self._last = inputs, self._paint(row, ready, width, height)
        return self._last[1]

    def _paint(self, row: int | None, ready: bool, width: int, height: int) -> list[Line]:
        state, session, inner = self._state, self._session, width - MARGIN
        if row is None:
            waiting = state.reading.more_to_come
            hint = "Looking for mentions…" if waiting else f"No mentions. {self._how_to_mark()}."
            if session.lacks_model and not waiting and not session.downloading:
                key = state.ui.keymap.label("document.get_model")
                lang = session.document.lang
                hint += f" For suggestions in “{lang}”, {key} downloads the large model."
            return boxed(paragraph(hint, inner, "dim"), width, height, "Entities")
        about = self._about(row, inner)
        if ready:
            choices = state.reading.choices(row)
            lines = self._lines.entities(row, choices, inner)
            about = [*self._doubts(row, choices, inner), *about]
        else:
            lines = [Line("Ranking…", "dim")]
        if state.cursor.position.caret:
            about = [*about, *paragraph(self._how_to_mark(), inner, "dim")]
        about = about[: max(0, height - 2 - len(lines))]
        if (spare := height - 2 - CHOICES - _ABOUT) > 3:
            lines += [Line()] * (CHOICES + 1 - len(lines)) + about[: _ABOUT - 1]
            lines += [Line()] * (CHOICES + _ABOUT - len(lines)) + self._largest(inner, spare)
        else:
            lines += [Line()] * (height - 2 - len(lines) - len(about)) + about
        wording = str(Line(session.wording(row)).clip(inner - 12))
        return boxed(lines, width, height, f"Who is {quote(wording)}?")

    def _how_to_mark(self) -> str:
        word, phrase = map(self._state.ui.keymap.label, ("text.add_word", "text.add"))
        return f"{word} marks the word, and {phrase} its phrase"

    def _runners_up(self, prompt: SpanPrompt, width: int) -> list[Line]:
        lines, replaces = [], False
        for number, choice in enumerate(prompt.runners_up, 1):
            replaced = self._state.reading.spans.replaced_by(choice.span)
            note, replaces = "", replaces or replaced is not None
            if replaced is not None:
                wide = width >= WITH_REASONS
                note = (
                    f" in place of {self._session.quoted(replaced)}"[: width // 2] if wide else "*"
                )
            lines.append(self._lines.span(str(number), choice, width, note))
        if replaces and width < WITH_REASONS:
            lines.append(Line("* replaces a proposal", "dim"))
        keys = "Enter: this word alone" if prompt.selected else "← → another sentence"
        return [*lines, *paragraph(keys, width, "dim")]

    def _doubts(self, row: int, choices: list[Choice], width: int) -> list[Line]:
        """Why the text marks a guess as doubtful, or shows another one; and the reason for it."""
        state, first = self._state, choices[0]
        if self._session.annotation.rows.settled[row] or state.reading.by_recency:
            return []
        key = state.ui.keymap.label("text.other_span")
        others = enumerate(state.steps.shown_other_spans() if row == state.cursor.row else (), 1)
        lines = [self._lines.span(key * times, choice, width) for times, choice in others]
        confidence = state.reading.span_confidence(row)
        if confidence < DOUBTFUL or (
            not first.doubtful and state.reading.guesses(row)[row].doubtful
        ):
            lines.append(Line("right words?", "warning"))
            lines[-1].between(Line(f" {chance(confidence):>3}", "warning"), width)
        if waiting := state.reading.unsettled_before(row):
            lines += paragraph(f"{counted(waiting, 'mention')} before it unsettled", width, "dim")
        if first.reason and width < WITH_REASONS:
            lines += paragraph(first.reason, width, "dim")
        return lines

    def _largest(self, width: int, height: int) -> list[Line]:
        """The entities with the most mentions, as a key to their letters and colours."""
        inputs = self._session.annotation.version, width, height
        if inputs != self._last_largest[0]:
            rows = self._session.annotation.rows
            chains = rows.firsts[rows.size[rows.firsts] > 1]
            largest = chains[np.argsort(-rows.size[chains], kind="stable")[: height - 1]]
            lines = [Line("┄┄ largest entities ".ljust(width, "┄"), "faint")] if len(chains) else []
            for row in largest.tolist():
                line = Line("  ").extend(self._lines.names.line(row, alone=True))
                lines.append(line.between(Line(f" {rows.size[row]:,}", "dim"), width))
            self._last_largest = inputs, lines
        return self._last_largest[1]

    def _about(self, row: int, width: int) -> list[Line]:
        """What has been said of the mention, besides its chain."""
        session, id = self._session, self._session.id(row)
        annotation, parts = session.annotation, []
        if id in annotation.facts.flags["non_referring"]:
            parts.append(Line("non-referring", "warning"))
        elif (size := int(annotation.rows.size[row])) > 1:
            place = int(annotation.rows.members(row).searchsorted(row)) + 1
            parts.append(Line(f"{place:,} of {counted(size, 'mention')}", "dim"))
        for other in crossed_by(annotation.order, row)[:1]:
            parts.insert(0, Line(f"crosses {session.quoted(other)}", "warning"))
        if kind := annotation.entity_note(id, "type"):
            parts.append(Line(kind, "dim"))
        parts += attribute_values(session, id)
        if annotation.facts.mentions[id].head is not None and " " in session.wording(row):
            parts.append(Line(f"head: {session.head_word(row)}", "dim"))
        for relation in entities.relations(session, row):
            parts.append(Line(entities.relation_in_words(session, relation), "dim"))
        if (note := annotation.facts.notes["unsure"].get(id)) is not None:
            parts.insert(0, Line(f"unsure: {note}" if note else "unsure", "warning"))
        return flowed(parts, width, " · ")
