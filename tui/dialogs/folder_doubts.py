"""The list of the doubts of a whole folder."""

from collections.abc import Callable, Sequence
from itertools import pairwise

from corefmap.core.document import Span
from corefmap.core.project.folder.folder import FolderEntry
from corefmap.core.session.citation import Citation
from corefmap.tui.dialogs.doubts import DecisionList, doubt_line
from corefmap.tui.render.excerpt import in_context
from corefmap.tui.render.line import Line, flowed
from corefmap.tui.state.folder_doubts import EntryDoubt, FolderDoubts
from corefmap.tui.state.ui import UiState

_CONTEXT_LINES = 3
_WIDE = 120  # columns from which each line names its document


class FolderDoubtDialog(DecisionList):
    """The doubts of all documents, under the context of the highlighted one."""

    own_contexts = ("folder_doubts",)

    def __init__(
        self, ui: UiState, doubts: FolderDoubts, open_at: Callable[[FolderEntry, Span], object]
    ) -> None:
        super().__init__(ui)
        self.doubts, self._open_at = doubts, open_at

    def version(self) -> object:
        return id(self.doubts.listed), self.doubts.activity()

    def activity(self) -> str:
        return self.doubts.activity()

    def everything(self) -> Sequence[EntryDoubt]:
        return self.doubts.listed

    def place_of(self, item: EntryDoubt) -> object:
        return id(item)

    def header(self, width: int) -> list[Line]:
        if self.item is None:
            return []
        entry, cited = self.item
        where = Line(self.doubts.folder.title(entry), "strong")
        lines = [where.add(f", sentence {cited.citation.sentence}", "dim")]
        lines += _paragraph(cited.citation, width)
        lines += [Line()] * (1 + _CONTEXT_LINES - len(lines))
        others = [
            Line(f"{name:<8}", "dim").extend(
                in_context(*_joined(citation), "strong", width - 8, 0.25)
            )
            for name, citation in (("now", cited.present), ("better", cited.other))
            if citation
        ]
        return [*lines, *others, *[Line()] * (2 - len(others)), Line("┄" * width, "faint")]

    def draw(self, item: EntryDoubt, width: int) -> Line:
        entry, cited = item
        side = width // 5 if width >= _WIDE else 0
        line = doubt_line(cited.doubt, cited.citation.text, "strong", cited.choice, width - side)
        name = Line(f" {self.doubts.folder.title(entry)}", "dim").fit(side)
        return line.fit(width - side).extend(name)

    def searched(self, item: EntryDoubt) -> str:
        entry, cited = item
        words = cited.doubt.kind, cited.citation.text, cited.choice
        return " ".join([*words, self.doubts.folder.title(entry)])

    def activate(self) -> None:
        """The list stays, to come back to."""
        if self.item is not None:
            self._open_at(self.item.entry, self.item.cited.doubt.key[1])

    def cancel(self) -> None:
        self.doubts.close()


def _joined(citation: Citation) -> tuple[str, Span]:
    start = len(citation.before)
    return citation.before + citation.text + citation.after, (start, start + len(citation.text))


def _paragraph(citation: Citation, width: int) -> list[Line]:
    """As much of the context as fits, with the mention highlighted."""
    room = max(0, width * _CONTEXT_LINES * 4 // 5 - len(citation.text)) // 2
    before = citation.before[max(0, len(citation.before) - room) :].partition(" ")[2]
    after = citation.after[:room].rpartition(" ")[0]
    whole = Line(f"… {before}").add(f"[{citation.text}]", "cursor").add(f"{after} …")
    edges = [-1, *(x for x, cell in enumerate(whole.cells) if cell == " "), len(whole)]
    words = (Line.of(whole.cells[a + 1 : b], whole.styles[a + 1 : b]) for a, b in pairwise(edges))
    return flowed(words, width)[:_CONTEXT_LINES]
