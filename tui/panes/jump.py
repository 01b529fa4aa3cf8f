"""Reach a word on the screen by its first letter and then, among several, by a label."""

import unicodedata
from collections.abc import Callable, Sequence

from corefmap.core.document import Span
from corefmap.core.session.labels import labels
from corefmap.tui.panes.marked_text import Overlay


class WordJump:
    """Takes the keys of a jump: a first letter, and then a label."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._words: Sequence[Span] = ()
        self._labels: dict[str, Span] = {}
        self._arrive: Callable[[Span], object] = lambda word: None

    @property
    def prompt(self) -> str:
        if self._words:
            return "type the word's first letter"
        return "type its label" if self._labels else ""

    def offer(self, words: Sequence[Span], arrive: Callable[[Span], object]) -> None:
        self._words, self._arrive = words, arrive

    def takes(self, key: str) -> bool:
        """Space labels every word, for letters that the keyboard lacks. A stray key ends it."""
        if self._words:
            fitting = [
                w for w in self._words if key == "space" or _plain(self._text[w[0]]) == _plain(key)
            ]
            self._words, self._labels = (), dict(zip(labels(len(fitting)), fitting, strict=False))
        elif self._labels:
            self._labels = {label[1:]: w for label, w in self._labels.items() if label[0] == key}
        else:
            return False
        if len(self._labels) == 1:
            self._arrive(self._labels.popitem()[1])
        return True

    def overlays(self) -> list[Overlay]:
        """One character at a time, so that the rest of each word can still be read."""
        return [Overlay((w[0], w[0] + 1), "label", label[0]) for label, w in self._labels.items()]


def _plain(key: str) -> str:
    """Without case or accent; a key that is no character matches none."""
    return unicodedata.normalize("NFD", key.lower())[0] if len(key) == 1 else key
