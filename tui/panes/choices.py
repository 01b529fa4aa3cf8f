"""Beside the text: who the current mention may be, or is."""

from typing import TYPE_CHECKING

import numpy as np

from corefmap.core.formats.losses import counted
from corefmap.core.session import entities
from corefmap.core.session.reading_pass import AS_ANNOTATED, CHOICES, Choice
from corefmap.tui.render.box import MARGIN, boxed
from corefmap.tui.render.line import Line, flowed, paragraph

if TYPE_CHECKING:
    from corefmap.tui.screens.document import DocumentScreen

_ABOUT = 3  # rows between the choices and the cast
_WITH_REASONS = 56  # columns from which each choice has its reason beside it


def entity_line(screen: "DocumentScreen", row: int, alone: bool = False) -> Line:
    """An entity's letters and title, then, unless `alone`, this mention if it reads otherwise."""
    session, style = screen.session, screen.style(row)
    title, wording = entities.title(session, row), session.wording(row)
    line = Line(f"{screen.letters.of(row):<2} ", style).add(
        title, style if style != "alone" else ""
    )
    if not alone and wording.casefold() != title.casefold():
        line.add(f", {wording}", "dim")
    return line


class ChoicesPane:
    def __init__(self, screen: "DocumentScreen") -> None:
        self._screen, self._session = screen, screen.session
        self._last: tuple[object, list[Line]] = None, []
        self._last_cast: tuple[object, list[Line]] = None, []

    def paint(self, width: int, height: int) -> list[Line]:
        screen, session = self._screen, self._session
        row = screen.cursor.row
        ready = row is not None and screen.reading.ready(row)
        progress = ready, screen.reading.more_to_come, session.suggestions
        state = row, progress, session.annotation.version, screen.focus, width, height
        if state != self._last[0]:
            self._last = state, self._paint(row, ready, width, height)
        return self._last[1]

    def _paint(self, row: int | None, ready: bool, width: int, height: int) -> list[Line]:
        screen, session, inner = self._screen, self._session, width - MARGIN
        if row is None:
            key = screen.app.keymap.label("text.select")
            waiting = screen.reading.more_to_come
            hint = "Looking for mentions…" if waiting else f"No mentions. Select words with {key}."
            if (
                session.proposes
                and not waiting
                and not session.suggestions_failed
                and not session.document.trees
            ):
                lang = session.document.lang
                hint += f" The language “{lang}” has no pipeline: see --lang and --pipeline."
            return boxed(paragraph(hint, inner, "dim"), width, height, "Entities")
        about = self._about(row, inner)
        if ready:
            choices = screen.reading.choices(row)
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
            lines += [Line()] * (CHOICES + _ABOUT - len(lines)) + self._cast(inner, spare)
        else:
            lines += [Line()] * (height - 2 - len(lines) - len(about)) + about
        wording = str(Line(session.wording(row)).clip(inner - 12))
        return boxed(lines, width, height, f"Who is “{wording}”?")

    def _cast(self, width: int, height: int) -> list[Line]:
        """The entities with the most mentions, as a key to their letters and colours."""
        state = self._session.annotation.version, width, height
        if state != self._last_cast[0]:
            rows = self._session.annotation.rows
            chains = rows.firsts[rows.size[rows.firsts] > 1]
            largest = np.sort(chains[np.argsort(-rows.size[chains], kind="stable")[: height - 1]])
            lines = [Line("┄┄ largest entities ".ljust(width, "┄"), "faint")] if len(chains) else []
            for row in largest.tolist():
                line = Line("  ").extend(entity_line(self._screen, row, alone=True))
                lines.append(line.between(Line(f" {rows.size[row]:,}", "dim"), width))
            self._last_cast = state, lines
        return self._last_cast[1]

    def _choice(self, row: int, index: int, choice: Choice, width: int) -> Line:
        screen, rows = self._screen, self._session.annotation.rows
        keymap = screen.app.keymap
        key = keymap.label_in_series("text.take", index)
        if choice.row is not None:
            name = entity_line(screen, choice.row)
        elif index == 0 and rows.size[row] > 1:
            name = entity_line(screen, row)
        else:
            key, name = keymap.label("text.new"), Line("   new entity", "" if index else "strong")
        if index == 0 and "enter" in keymap.keys(keymap.commands["text.take_first"]):
            key = "↵"
        line = Line(f"{key} ", "key" if screen.focus == "text" else "faint").extend(name)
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
        if kind := annotation.entity_note(id, "type"):
            parts.append(Line(kind, "dim"))
        if annotation.facts.mentions[id].head is not None and " " in session.wording(row):
            parts.append(Line(f"head: {session.head_word(row)}", "dim"))
        for relation in entities.relations(session, row):
            parts.append(Line(entities.relation_in_words(session, relation), "dim"))
        if (note := annotation.facts.notes["unsure"].get(id)) is not None:
            parts.insert(0, Line(f"unsure: {note}" if note else "unsure", "warning"))
        return flowed(parts, width, " · ")
