"""Beside the text: who the current mention may be, or is."""

import numpy as np

from corefmap.core.annotation.crossings import crossed_by
from corefmap.core.document.messages import counted, quote
from corefmap.core.session import entities
from corefmap.core.session.choices import AS_ANNOTATED, Choice
from corefmap.core.session.reading_pass import CHOICES
from corefmap.tui.panes.entity_names import EntityNames
from corefmap.tui.render.box import MARGIN, boxed
from corefmap.tui.render.line import Line, flowed, paragraph
from corefmap.tui.state.document import DocumentState

_ABOUT = 3  # rows between the choices and the largest entities
_WITH_REASONS = 56  # columns from which each choice has its reason beside it


class ChoicesPane:
    """The ranked entities for the current mention, and the largest entities."""

    def __init__(self, state: DocumentState) -> None:
        self._state, self._session = state, state.session
        self._names = EntityNames(state)
        self._last: tuple[object, list[Line]] = None, []
        self._last_largest: tuple[object, list[Line]] = None, []

    def paint(self, width: int, height: int) -> list[Line]:
        state, session = self._state, self._session
        row = state.cursor.row
        ready = row is not None and state.reading.ready(row)
        progress = (
            ready,
            state.reading.more_to_come,
            session.suggestions,
            session.lacks_model,
            session.downloading,
        )
        inputs = row, progress, session.annotation.version, state.focus, width, height
        if inputs != self._last[0]:
            self._last = inputs, self._paint(row, ready, width, height)
        return self._last[1]

    def _paint(self, row: int | None, ready: bool, width: int, height: int) -> list[Line]:
        state, session, inner = self._state, self._session, width - MARGIN
        if row is None:
            key = state.ui.keymap.label("text.select")
            waiting = state.reading.more_to_come
            hint = "Looking for mentions…" if waiting else f"No mentions. Select words with {key}."
            if session.lacks_model and not waiting and not session.downloading:
                key = state.ui.keymap.label("document.get_model")
                lang = session.document.lang
                hint += f" For suggestions in “{lang}”, {key} downloads the large model."
            return boxed(paragraph(hint, inner, "dim"), width, height, "Entities")
        about = self._about(row, inner)
        if ready:
            choices = state.reading.choices(row)
            lines = [
                self._choice(row, index, choice, inner) for index, choice in enumerate(choices)
            ]
            if (
                inner < _WITH_REASONS
                and choices[0].reason
                and not session.annotation.rows.settled[row]
            ):
                about = [*paragraph(choices[0].reason, inner, "dim"), *about]
        else:
            lines = [Line("Ranking…", "dim")]
        about = about[: max(0, height - 2 - len(lines))]
        if (spare := height - 2 - CHOICES - _ABOUT) > 3:
            lines += [Line()] * (CHOICES + 1 - len(lines)) + about[: _ABOUT - 1]
            lines += [Line()] * (CHOICES + _ABOUT - len(lines)) + self._largest(inner, spare)
        else:
            lines += [Line()] * (height - 2 - len(lines) - len(about)) + about
        wording = str(Line(session.wording(row)).clip(inner - 12))
        return boxed(lines, width, height, f"Who is {quote(wording)}?")

    def _largest(self, width: int, height: int) -> list[Line]:
        """The entities with the most mentions, as a key to their letters and colours."""
        inputs = self._session.annotation.version, width, height
        if inputs != self._last_largest[0]:
            rows = self._session.annotation.rows
            chains = rows.firsts[rows.size[rows.firsts] > 1]
            largest = np.sort(chains[np.argsort(-rows.size[chains], kind="stable")[: height - 1]])
            lines = [Line("┄┄ largest entities ".ljust(width, "┄"), "faint")] if len(chains) else []
            for row in largest.tolist():
                line = Line("  ").extend(self._names.line(row, alone=True))
                lines.append(line.between(Line(f" {rows.size[row]:,}", "dim"), width))
            self._last_largest = inputs, lines
        return self._last_largest[1]

    def _choice(self, row: int, index: int, choice: Choice, width: int) -> Line:
        state, rows = self._state, self._session.annotation.rows
        keymap = state.ui.keymap
        key = keymap.label_in_series("text.take", index)
        if choice.row is not None:
            name = self._names.line(choice.row)
        elif choice.offer:
            name = Line(f"{choice.offer.letters:<2} {choice.offer.title}")
        elif index == 0 and rows.size[row] > 1:
            name = self._names.line(row)
        else:
            key, name = keymap.label("text.new"), Line("   new entity", "" if index else "strong")
        if index == 0 and "enter" in keymap.keys(keymap.commands["text.take_first"]):
            key = "↵"
        line = Line(f"{key} ", "key" if state.focus == "text" else "faint").extend(name)
        own = choice.reason == AS_ANNOTATED
        share = "" if choice.confidence is None else f"{min(choice.confidence, 0.99):.0%}"
        right = Line(
            f" {'✓' if own else share:>3}",
            "good" if own else "dim" if index else "warning" if choice.doubtful else "strong",
        )
        if width >= _WITH_REASONS:
            right = Line(f" {choice.reason}", "dim").fit(width // 2 - 2).extend(right)
        line.between(right, width)
        return line if index else line.tint("field")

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
        if annotation.facts.mentions[id].head is not None and " " in session.wording(row):
            parts.append(Line(f"head: {session.head_word(row)}", "dim"))
        for relation in entities.relations(session, row):
            parts.append(Line(entities.relation_in_words(session, relation), "dim"))
        if (note := annotation.facts.notes["unsure"].get(id)) is not None:
            parts.insert(0, Line(f"unsure: {note}" if note else "unsure", "warning"))
        return flowed(parts, width, " · ")
