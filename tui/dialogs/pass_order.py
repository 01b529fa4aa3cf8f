"""The choice of an order for the pass."""

from collections.abc import Sequence

from corefmap.tui.dialogs.document import DocumentDialog
from corefmap.tui.render.line import Line


class OrderDialog(DocumentDialog):
    """Asks in which order the pass is to go."""

    title = "Order of the pass"
    own_contexts = ("order",)
    ORDERS = (
        ("by doubt", "the least likely mention first"),
        ("by chain", "one entity at a time, a page of its mentions with one key"),
        ("by text", "from the start to the end"),
    )

    def everything(self) -> Sequence[int]:
        return range(len(self.ORDERS))

    def draw(self, item: int, width: int) -> Line:
        name, meaning = self.ORDERS[item]
        key = self.ui.keymap.label_in_series("order.take", item)
        return Line(f"{key} ", "key").add(f"{name:<10}").add(meaning, "dim")
