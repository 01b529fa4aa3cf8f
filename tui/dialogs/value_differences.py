"""The types and attributes in which a training round differs from the gold version."""

from collections.abc import Sequence

from corefmap.core.evaluation.agreement import ValueDifference
from corefmap.tui.dialogs.document import DocumentDialog
from corefmap.tui.render.line import Line
from corefmap.tui.state.document import DocumentState


class ValueDifferenceList(DocumentDialog):
    """Each value of the gold version that the person gave otherwise, or not at all."""

    title = "Types and attributes that differ"

    def __init__(self, state: DocumentState, differences: Sequence[ValueDifference]) -> None:
        super().__init__(state)
        self._differences = differences

    def everything(self) -> Sequence[ValueDifference]:
        return self._differences

    def draw(self, item: ValueDifference, width: int) -> Line:
        line = self.named(item.mention, width // 4).fit(width // 4).add(f" {item.name}: ")
        line.add("gold ", "dim").add(item.in_key, "good").add(", you ", "dim")
        return line.add(item.in_response or "none", "warning")

    def preview(self, item: ValueDifference) -> None:
        self.visit(item.mention)
