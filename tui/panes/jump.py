"""Labels on the words of the screen, to reach any of them in two keys after the first."""

from collections.abc import Callable, Sequence
from itertools import product

from core.document import Span
from tui.panes.marked_text import Patch

_LETTERS = "asdfghjklqwertyuiopzxcvbnm"


class Jump:
    def __init__(self) -> None:
        self._labels: dict[str, Span] = {}
        self._arrive: Callable[[Span], object] = lambda word: None

    def __bool__(self) -> bool:
        return bool(self._labels)

    def offer(self, words: Sequence[Span], arrive: Callable[[Span], object]) -> None:
        """A word of one character has room for one letter, so it shows its second afterwards."""
        letters = _LETTERS if len(words) <= len(_LETTERS) ** 2 else _LETTERS + _LETTERS.upper()
        labels = map("".join, product(letters, repeat=1 if len(words) <= len(letters) else 2))
        self._labels, self._arrive = dict(zip(labels, words, strict=False)), arrive

    def takes(self, key: str) -> bool:
        """Any key that begins no label ends the jump."""
        if not self._labels:
            return False
        self._labels = {label[1:]: word for label, word in self._labels.items() if label[0] == key}
        if "" in self._labels:
            self._arrive(self._labels.pop(""))
        return True

    def patches(self) -> list[Patch]:
        return [
            Patch((start, min(end, start + len(label))), "label", label)
            for label, (start, end) in self._labels.items()
        ]
