"""What the dialogs of an open document share: the cursor follows their highlight."""

from corefmap.core.annotation.edits import Stamp
from corefmap.tui.dialogs.list_dialog import ListDialog
from corefmap.tui.render.excerpt import in_context
from corefmap.tui.render.line import Line
from corefmap.tui.state.document import DocumentState


class DocumentDialog(ListDialog):
    """A list about an open document. If it is cancelled, the cursor goes back."""

    def __init__(self, state: DocumentState) -> None:
        super().__init__(state.ui)
        self.state, self.session = state, state.session
        self.origin = state.cursor.position
        self.subjects: list[int] = []  # ids of the mentions that it is about

    def version(self) -> object:
        return self.session.annotation.version

    def sync(self) -> None:
        """A list about a mention closes when an undo takes that mention away."""
        if all(id in self.session.annotation.facts.mentions for id in self.subjects):
            super().sync()
        else:
            self.close()

    def cancel(self) -> None:
        self.state.cursor.position = self.origin

    def visit(self, id: int | None, partner: int | None = None) -> None:
        """Put the cursor on a mention, by id, if it still exists."""
        if (row := self.session.row(id)) is not None:
            self.state.cursor.go(row, self.session.row(partner))

    def named(self, id: int, width: int = 28) -> Line:
        """A mention's words in the colour of its chain."""
        if (row := self.session.row(id)) is None:
            return Line("a deleted mention", "dim")
        return Line(self.session.wording(row), self.state.style(row)).clip(width)

    def mention_in_context(self, row: int, width: int) -> Line:
        mention = self.session.annotation.order.mentions[row]
        return in_context(
            self.session.document.text, (mention.start, mention.end), self.state.style(row), width
        )


def stamp_line(stamp: Stamp) -> Line:
    """Who, when (UTC) and how."""
    when = "" if stamp.how == "import" else stamp.at[:16].replace("T", " ")
    return Line(" " + " · ".join(filter(None, [stamp.by, when, stamp.how])), "dim")
