"""Offsets as other programs count them: in UTF-16 units, as Java does, or in bytes."""

import re
from bisect import bisect_left
from collections.abc import Callable

import numpy as np

from corefmap.core.document import Span

ASTRAL = re.compile("[\U00010000-\U0010ffff]")


class Utf16Offsets:
    """Converts between code points and UTF-16 units."""

    def __init__(self, text: str) -> None:
        self._points = [found.start() for found in ASTRAL.finditer(text)]
        self._units = [point + count for count, point in enumerate(self._points)]

    def units(self, point: int) -> int:
        return point + bisect_left(self._points, point)

    def point(self, units: int) -> int:
        return units - bisect_left(self._units, units)


def is_whole_words(text: str, span: Span) -> bool:
    """Where few mentions are, their offsets count something else, or the text was changed."""
    start, end = span
    cuts = any(0 < at < len(text) and text[at - 1 : at + 1].isalnum() for at in span)
    return not (cuts or text[start].isspace() or text[end - 1].isspace())


def has_spaces(text: str) -> bool:
    """Whether its script puts spaces between words."""
    return re.search(r"[^\W\u2e80-\U0010ffff] \w", text[:10_000]) is not None


def utf8_points(text: str) -> Callable[[int], int]:
    """Gives the code point at a byte, and -1 for a byte that is not in the text."""
    data = np.frombuffer(f"{text} ".encode(errors="replace"), np.uint8)
    points = np.cumsum(data & 0xC0 != 0x80) - 1
    return lambda byte: int(points[byte]) if 0 <= byte < len(points) else -1
