"""The view of one document under adjudication."""

from collections.abc import Sequence
from dataclasses import replace

from corefmap.core.adjudication.disputes import Disputes, favourite
from corefmap.core.errors import CorefmapError
from corefmap.core.formats.losses import counted
from corefmap.core.project.adjudication import Case
from corefmap.core.project.opening import open_session
from corefmap.core.session import SessionOptions
from corefmap.tui.panes.opinions import OpinionsPane
from corefmap.tui.render.line import Line
from corefmap.tui.screens.document import DocumentScreen

_LEAST_FOR_BOTH = 12  # rows in which the text and the opinions fit one above the other


class AdjudicationScreen(DocumentScreen):
    def __init__(self, cases: Sequence[Case], index: int, options: SessionOptions) -> None:
        self.cases, self.index, self._options = cases, index, options
        opinions = cases[index].opinions()
        # Blind, since a resolver's guess must not pass for a further opinion.
        session = open_session(cases[index].journal, replace(options, blind=True))
        session.proposes, session.title = False, opinions.document.name
        self.disputes = Disputes(opinions, session.annotation)
        self.repeatable: tuple[int, list[int], int] | None = None  # annotator, ids and version
        self._size = len(session)  # of the dispute last visited, which sets the next one's turn
        super().__init__(session)
        self.disputed = self.disputes.disputed
        self._opinions = OpinionsPane(self)

    def go_on(self, after: int, step: int = 1) -> None:
        """To the next dispute, on one of its disputed links."""
        rows = self.session.annotation.rows
        if after >= 0 and after == self.cursor.row and not rows.settled[after]:
            self._size, after = int(rows.size[after]), int(rows.chain[after])
        if (row := self.disputes.next(self._size, after, step)) is not None:
            self._size = int(rows.size[row])
            self.cursor.go(row, self.disputes.partner(row))

    def decide(self, ids: Sequence[int], who: int) -> None:
        """Side with an annotator on some mentions, in one undo step."""
        session, row = self.session, self.session.annotation.order.row_of[ids[0]]
        times = f", {len(ids)} times" if len(ids) > 1 else ""
        what = f"side with {self.disputes.opinions.annotators[who]} on {session.quoted(row)}{times}"
        with session.act(what, row, "adjudication") as annotation:
            for id in ids:
                self.disputes.take(annotation.order.row_of[id], who)

    @property
    def favourite(self) -> int | None:
        return favourite(self.disputes.choices(self.row))

    def turn_to(self, step: int) -> None:
        index = self.index + step
        if not 0 <= index < len(self.cases):
            end = "last" if step > 0 else "first"
            raise CorefmapError(f"this is the {end} document", "quit, or go the other way")
        self.confirm_leaving()
        following = AdjudicationScreen(self.cases, index, self._options)
        self.app.exit_messages += self.close()
        self.app.show(following)

    def own_contexts(self) -> list[str]:
        own = super().own_contexts()
        if self.selection:
            return own
        return ["dispute", "adjudication", *own] if self.focus == "text" else ["adjudication", *own]

    def status(self, width: int) -> Line:
        left = len(self.disputes.remaining())
        line = Line(counted(left, "dispute"), "warning") if left else Line("adjudicated", "good")
        if len(self.cases) > 1:
            line.add(" · ", "faint").add(f"{self.index + 1}/{len(self.cases)}")
        line.add(" · ", "faint")
        return line.extend(super().status(width - len(line)))

    def reading_panes(self, width: int, height: int) -> list[Line]:
        if height < _LEAST_FOR_BOTH and self.focus != "text":
            return self.text.paint(width, height)
        lower = min(max(4, height * 3 // 7), 11)
        return [*self.text.paint(width, height - lower), *self._opinions.paint(width, lower)]
