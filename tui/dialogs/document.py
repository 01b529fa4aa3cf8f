"""What the dialogs of an open document share: the cursor follows their highlight."""

from corefmap.core.annotation.edits import Stamp
from corefmap.core.document import Span
from corefmap.tui.dialogs.list_dialog import ListDialog
from corefmap.tui.render.line import Line, StyleName
from corefmap.tui.screens.document import DocumentScreen


class DocumentDialog(ListDialog):
    def __init__(self, screen: DocumentScreen) -> None:
        super().__init__(screen)
        self.screen, self.session = screen, screen.session
        self.origin = screen.cursor.place
        self.subjects: list[int] = []  # ids of the mentions that it is about

    def state(self) -> object:
        return self.session.annotation.version

    def sync(self) -> None:
        """A list about a mention closes when an undo takes that mention away."""
        if all(id in self.session.annotation.facts.mentions for id in self.subjects):
            super().sync()
        else:
            self.close()
            self.screen.sync()

    def cancel(self) -> None:
        self.screen.cursor.place = self.origin

    def visit(self, id: int | None, partner: int | None = None) -> None:
        """Put the cursor on a mention, by id, if it still exists."""
        if (row := self.session.row(id)) is not None:
            self.screen.cursor.go(row, self.session.row(partner))

    def named(self, id: int, width: int = 28) -> Line:
        """A mention's words in the colour of its chain."""
        if (row := self.session.row(id)) is None:
            return Line("a deleted mention", "dim")
        return Line(self.session.wording(row), self.screen.style(row)).clip(width)

    def mention_in_context(self, row: int, width: int) -> Line:
        mention = self.session.annotation.order.mentions[row]
        return in_context(
            self.session.document.text, (mention.start, mention.end), self.screen.style(row), width
        )


def in_context(text: str, span: Span, style: StyleName, width: int, lead: float = 0.4) -> Line:
    """Words that start `lead` of the way along, with the text before and after them."""
    start, end = span

    def flat(first: int, last: int) -> str:
        return " ".join(f".{text[max(0, first) : last]}.".split())[1:-1]

    line = Line(flat(start - width, start), "dim").tail(int(width * lead))
    line.add(
        f"[{flat(start, min(end, start + width))}]",
        f"{style} strong" if style == "alone" else style,
    )
    return line.add(flat(end, end + width), "dim").fit(width)


def stamped(stamp: Stamp) -> Line:
    """Who, when (UTC) and how."""
    when = "" if stamp.how == "import" else stamp.at[:16].replace("T", " ")
    return Line(" " + " · ".join(filter(None, [stamp.by, when, stamp.how])), "dim")
