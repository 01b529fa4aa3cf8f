"""The hits of a search, which can be visited, or marked and linked all at once."""

from collections.abc import Sequence

from core.document import Span
from core.errors import CorefmapError
from core.workbench import search
from tui.desk import Desk
from tui.drawing.line import Line
from tui.sheets.document import DeskListing, in_context


class Hits(DeskListing):
    title = "Search"
    own_contexts = ("search",)

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self.typing = True
        self.left_out: set[Span] = set()

    def chosen(self) -> list[Span]:
        if hits := [hit for hit in self.items if hit not in self.left_out]:
            return hits
        raise CorefmapError("no hit is chosen", "search for something else")

    def state(self) -> object:
        return None

    def find(self) -> Sequence[Span]:
        self.empty = "No hit." if self.query else "Type some words, or / and a regular expression."
        try:
            hits = search.find(self.bench.document.text, self.query)
        except CorefmapError as error:
            self.empty, hits = error.cause, []
        self.index = next((i for i, hit in enumerate(hits) if hit[0] >= self.origin.offset), 0)
        self.desk.last_search = self.query or self.desk.last_search
        return hits

    def detail(self) -> str:
        return f"{len(self.left_out):,} left out" if self.left_out else ""

    def draw(self, item: Span, width: int) -> Line:
        around = self.bench.annotation.order.overlapping(*item)
        ink = self.desk.ink(int(around[-1])) if len(around) else "strong"
        if item in self.left_out:
            return Line("× ", "different").extend(
                in_context(self.bench.document.text, item, "faint", width - 2)
            )
        return Line("  ").extend(in_context(self.bench.document.text, item, ink, width - 2))

    def preview(self, item: Span) -> None:
        self.desk.cursor.go_to_word(item)

    def choose(self, item: Span) -> None:
        self.desk.focus = "text"
