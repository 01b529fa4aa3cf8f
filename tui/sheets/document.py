"""What the sheets of an open document share: the cursor follows their highlight."""

from core.annotation.edits import Stamp
from core.document import Span
from tui.desk import Desk
from tui.drawing.line import Ink, Line
from tui.sheets.listing import Listing


class DeskListing(Listing):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self.desk, self.bench = desk, desk.bench
        self.origin = desk.cursor.place
        self.subjects: list[int] = []  # ids of the mentions that it is about

    def state(self) -> object:
        return self.bench.annotation.version

    def catch_up(self) -> None:
        """A list about a mention closes when an undo takes that mention away."""
        if all(id in self.bench.annotation.facts.mentions for id in self.subjects):
            super().catch_up()
        else:
            self.close()
            self.desk.catch_up()

    def cancel(self) -> None:
        self.desk.cursor.place = self.origin

    def visit(self, id: int | None, partner: int | None = None) -> None:
        """Put the cursor on a mention, by id, if it still exists."""
        if (row := self.bench.row(id)) is not None:
            self.desk.cursor.go(row, self.bench.row(partner))

    def named(self, id: int, width: int = 28) -> Line:
        """A mention's words in the colour of its chain."""
        if (row := self.bench.row(id)) is None:
            return Line("a deleted mention", "dim")
        return Line(self.bench.wording(row), self.desk.ink(row)).clip(width)

    def mention_in_context(self, row: int, width: int) -> Line:
        mention = self.bench.annotation.order.mentions[row]
        return in_context(
            self.bench.document.text, (mention.start, mention.end), self.desk.ink(row), width
        )


def in_context(text: str, span: Span, ink: Ink, width: int, lead: float = 0.4) -> Line:
    """Words that start `lead` of the way along, with the text before and after them."""
    start, end = span

    def flat(first: int, last: int) -> str:
        return " ".join(f".{text[max(0, first) : last]}.".split())[1:-1]

    line = Line(flat(start - width, start), "dim").tail(int(width * lead))
    line.add(
        f"[{flat(start, min(end, start + width))}]", f"{ink} strong" if ink == "alone" else ink
    )
    return line.add(flat(end, end + width), "dim").fit(width)


def stamped(stamp: Stamp) -> Line:
    """Who, when (UTC) and how."""
    when = "" if stamp.how == "import" else stamp.at[:16].replace("T", " ")
    return Line(" " + " · ".join(filter(None, [stamp.by, when, stamp.how])), "dim")
