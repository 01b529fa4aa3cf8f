"""The hits of a search, which can be visited, or marked and linked all at once."""

from collections.abc import Sequence

from corefmap.core.document import Span
from corefmap.core.errors import CorefmapError
from corefmap.core.session import search
from corefmap.tui.dialogs.document import DocumentDialog
from corefmap.tui.render.excerpt import in_context
from corefmap.tui.render.line import Line
from corefmap.tui.state.document import DocumentState


class SearchDialog(DocumentDialog):
    """The places in the text that match what is typed."""

    title = "Search"
    own_contexts = ("search",)

    def __init__(self, state: DocumentState) -> None:
        super().__init__(state)
        self.typing = True
        self.left_out: set[Span] = set()

    def chosen(self) -> list[Span]:
        if hits := [hit for hit in self.items if hit not in self.left_out]:
            return hits
        raise CorefmapError("no hit is chosen", "search for something else")

    def version(self) -> object:
        return None

    def find(self) -> Sequence[Span]:
        self.empty = "No hit." if self.query else "Type some words, or / and a regular expression."
        try:
            hits = search.find(self.session.document.text, self.query)
        except CorefmapError as error:
            self.empty, hits = error.cause, []
        self.index = next((i for i, hit in enumerate(hits) if hit[0] >= self.origin.offset), 0)
        self.state.last_search = self.query or self.state.last_search
        return hits

    def detail(self) -> str:
        return f"{len(self.left_out):,} left out" if self.left_out else ""

    def draw(self, item: Span, width: int) -> Line:
        around = self.session.annotation.order.overlapping(*item)
        style = self.state.style(int(around[-1])) if len(around) else "strong"
        if item in self.left_out:
            return Line("× ", "different").extend(
                in_context(self.session.document.text, item, "faint", width - 2)
            )
        return Line("  ").extend(in_context(self.session.document.text, item, style, width - 2))

    def preview(self, item: Span) -> None:
        self.state.cursor.go_to_word(item)

    def choose(self, item: Span) -> None:
        self.state.focus = "text"
