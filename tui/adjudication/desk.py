"""The view of one document under adjudication."""

from collections.abc import Sequence
from dataclasses import replace

from core.corpus.adjudicating import Case
from core.errors import CorefmapError
from core.evaluation.adjudication.disputes import Disputes, favourite
from core.formats.losses import counted
from core.workbench import Options
from core.workbench.opening import open_workbench
from tui.adjudication.opinions_pane import OpinionsPane
from tui.desk import Desk
from tui.drawing.line import Line

_LEAST_FOR_BOTH = 12  # rows in which the text and the opinions fit one above the other


class AdjudicationDesk(Desk):
    def __init__(self, cases: Sequence[Case], index: int, options: Options) -> None:
        self.cases, self.index, self._options = cases, index, options
        opinions = cases[index].opinions()
        # Blind, since a resolver's guess must not pass for a further opinion.
        bench = open_workbench(cases[index].journal, replace(options, blind=True))
        bench.proposes, bench.title = False, opinions.document.name
        self.disputes = Disputes(opinions, bench.annotation)
        self.repeatable: tuple[int, list[int], int] | None = None  # annotator, ids and version
        self._size = len(bench)  # of the dispute last visited, which sets the next one's turn
        super().__init__(bench)
        self.disputed = self.disputes.disputed
        self._opinions = OpinionsPane(self)

    def go_on(self, after: int, step: int = 1) -> None:
        """To the next dispute, on one of its disputed links."""
        rows = self.bench.annotation.rows
        if after >= 0 and after == self.cursor.row and not rows.settled[after]:
            self._size, after = int(rows.size[after]), int(rows.chain[after])
        if (row := self.disputes.next(self._size, after, step)) is not None:
            self._size = int(rows.size[row])
            self.cursor.go(row, self.disputes.partner(row))

    def decide(self, ids: Sequence[int], who: int) -> None:
        """Side with an annotator on some mentions, in one undo step."""
        bench, row = self.bench, self.bench.annotation.order.row_of[ids[0]]
        times = f", {len(ids)} times" if len(ids) > 1 else ""
        what = f"side with {self.disputes.opinions.annotators[who]} on {bench.quoted(row)}{times}"
        with bench.act(what, row, "adjudication") as annotation:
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
        following = AdjudicationDesk(self.cases, index, self._options)
        self.app.last_words += self.close()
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
