"""The text that is left when inline markup is taken out of a file."""

from corefmap.core.document import Span

LINE, PARAGRAPH = "\n", "\n\n"
_GAPS = ("", " ", LINE, PARAGRAPH)


class TextBuilder:
    """Takes pieces of text. Between two words, only the widest gap that is asked for is kept."""

    def __init__(self) -> None:
        self._pieces: list[str] = []
        self._gap = ""
        self._joining = False
        self._starts: dict[int, int] = {}
        self._waiting: list[int] = []
        self._marks = 0
        self.length = 0

    def add(self, piece: str) -> None:
        if piece[:1].isspace():
            self.separate(" ")
        if words := " ".join(piece.split()):
            gap = self._gap if self.length and not self._joining else ""
            self._starts |= dict.fromkeys(self._waiting, self.length + len(gap))
            self._pieces.append(gap + words)
            self.length += len(gap) + len(words)
            self._gap, self._joining, self._waiting = " " * piece[-1].isspace(), False, []

    def separate(self, gap: str) -> None:
        self._gap = max(self._gap, gap, key=_GAPS.index)

    def join(self) -> None:
        """The next piece goes on the word before it, whatever lies between."""
        self._joining = True

    def mark(self) -> int:
        """Stands for the start of the next word."""
        self._marks += 1
        self._waiting.append(self._marks)
        return self._marks

    def since(self, mark: int) -> Span | None:
        """None if no word has come since."""
        start = self._starts.get(mark)
        return None if start is None else (start, self.length)

    def text(self) -> str:
        return "".join(self._pieces) + LINE * bool(self.length)
