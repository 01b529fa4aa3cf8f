"""Under the text: a column for each annotator, with their choice and the chain that it means."""

from functools import reduce

import numpy as np

from corefmap.core.adjudication.choices import AnnotatorChoice, favourite
from corefmap.core.adjudication.wording import details, linked_to, without_entity
from corefmap.core.document import Mention
from corefmap.core.document.messages import counted
from corefmap.tui.render.box import MARGIN, beside, boxed
from corefmap.tui.render.excerpt import in_context
from corefmap.tui.render.line import Line, StyleName
from corefmap.tui.state.adjudication import AdjudicationState


class OpinionsPane:
    """What each annotator chose for the current mention."""

    def __init__(self, state: AdjudicationState) -> None:
        self._state, self._session, self._disputes = state, state.session, state.disputes
        self._last: tuple[object, list[Line]] = None, []

    def paint(self, width: int, height: int) -> list[Line]:
        state, row = self._state, self._state.cursor.row
        if row is None:
            return boxed([Line("Nobody marked a mention.", "dim")], width, height, "Annotators")
        inputs = (
            row,
            self._session.annotation.version,
            self._session.document,
            state.ui.theme,
            state.focus,
            width,
            height,
        )
        if inputs != self._last[0]:
            choices = self._disputes.choices(row)
            edges = np.linspace(0, width, len(choices) + 1).astype(int)
            columns = [
                self._column(row, who, choices, size, height)
                for who, size in enumerate(np.diff(edges).tolist())
            ]
            self._last = inputs, reduce(beside, columns)
        return self._last[1]

    def _column(
        self, row: int, who: int, choices: list[AnnotatorChoice], width: int, height: int
    ) -> list[Line]:
        state, choice, inner = self._state, choices[who], width - MARGIN
        key = state.ui.keymap.label_in_series("dispute.take", who)
        head = Line(f"{key} ", "key" if state.focus == "text" else "faint")
        lines = [head.extend(self._verdict(row, who, choice)).fit(inner).tint("field")]
        if choice.spans and len({each.spans for each in choices if each.spans}) > 1:
            lines.append(self._span(choice, inner))
        lines += [
            Line(said, "warning") for said in details(self._session, self._disputes, choices, who)
        ]
        lines += self._unsure_notes(row, who)
        lines = [lines[0], *(line.fit(inner) for line in lines[1:])]
        chain = self._disputes.rows_in(who, choice.chain)
        for other in self._disputes.closest(row, chain, height - 2 - len(lines)):
            mention = self._session.annotation.order.mentions[other]
            span = mention.start, mention.end
            lines.append(in_context(self._session.document.text, span, state.style(other), inner))
        name = self._disputes.opinions.annotators[who]
        return boxed(lines, width, height, name, note=self._footer(row, who, choices))

    def _verdict(self, row: int, who: int, choice: AnnotatorChoice) -> Line:
        state, said = self._state, linked_to(self._session, self._disputes, row, who, choice)
        if choice.entity is None:
            style: StyleName = "strong" if choice.kind == "new" else "warning"
            return Line(said or without_entity(choice), style)
        return Line(
            f"{state.letters.of(choice.entity)} {said}".lstrip(), state.style(choice.entity)
        )

    def _unsure_notes(self, row: int, who: int) -> list[Line]:
        """The annotator's notes on the mentions that are decided together with this one."""
        disputes, lines = self._disputes, []
        notes, name = disputes.opinions.notes, disputes.opinions.annotators[who]
        if not notes:
            return []
        rows = self._session.annotation.rows
        for member in [row] if rows.settled[row] else rows.members(row).tolist():
            theirs = disputes.team_mention(member)
            if theirs and (note := notes.get(theirs, {}).get(name)) is not None:
                where = "" if member == row else f" of {self._session.quoted(member)}"
                lines.append(Line(f"unsure{where}{': ' * bool(note)}{note}", "warning"))
        return lines

    def _span(self, choice: AnnotatorChoice, width: int) -> Line:
        """Long spans differ at their edges, so it is the middle that gives way."""
        words = Line(f"[{self._session.document.wording(Mention(0, choice.spans))}]", "warning")
        if len(words) <= width:
            return words
        return Line().extend(words).fit(width // 2).extend(words.tail(width - width // 2))

    def _footer(self, row: int, who: int, choices: list[AnnotatorChoice]) -> Line | None:
        rows = self._session.annotation.rows
        if rows.settled[row]:
            return Line("✓ as settled", "good") if self._disputes.holds(row, choices[who]) else None
        note = Line()
        if who == favourite(choices):
            note.add(self._state.ui.keymap.label("dispute.take_favourite"), "key")
        if rows.size[row] > 1:
            note.add(" " * bool(note) + counted(int(rows.size[row]), "mention"), "warning")
        return note
