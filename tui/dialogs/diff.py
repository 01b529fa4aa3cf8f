"""The list of a response's errors in one document."""

from collections.abc import Sequence

from corefmap.core.evaluation.diff import ResponseError
from corefmap.tui.dialogs.document import DocumentDialog
from corefmap.tui.panes.diff import error_kind
from corefmap.tui.render.line import Line
from corefmap.tui.state.diff import DiffState


class DifferenceList(DocumentDialog):
    """Each error with its kind, its class of mention and its context."""

    title = "Differences"
    empty = "No differences."
    state: DiffState

    def detail(self) -> str:
        counts = self.state.diff.counts.items()
        return " · ".join(f"{count:,} {kind}" for kind, count in counts if count)

    def everything(self) -> Sequence[ResponseError]:
        return self.state.diff.errors

    def begin(self) -> None:
        row, rows = self.state.cursor.row or 0, self.session.annotation.order.row_of
        self.index = sum(rows[each.mention] < row for each in self.everything())
        super().begin()

    def draw(self, item: ResponseError, width: int) -> Line:
        line = error_kind(item.kind).extend(Line(item.mention_class, "dim").fit(len("nominals ")))
        return line.extend(self.mention_in_context(self._row(item), width - len(line)))

    def searched(self, item: ResponseError) -> str:
        return f"{item.kind} {item.mention_class} {self.session.wording(self._row(item))}"

    def preview(self, item: ResponseError) -> None:
        self.state.visit(self._row(item))

    def _row(self, item: ResponseError) -> int:
        return int(self.session.annotation.order.row_of[item.mention])
