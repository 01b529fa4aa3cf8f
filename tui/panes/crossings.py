"""Brackets that tell apart mentions which cross."""

from collections.abc import Iterable
from itertools import count

from corefmap.core.annotation.crossings import cross
from corefmap.core.annotation.rows import MentionOrder


def bracket_kinds(order: MentionOrder, rows: Iterable[int]) -> dict[int, int]:
    """A number from 0 for each of the rows that crosses another. Two that cross get different ones.

    The rows are in text order.
    """
    kinds: dict[int, int] = {}
    unclosed: list[tuple[int, int]] = []  # the row and the end of each
    for row in rows:
        mention = order.mentions[row]
        unclosed = [each for each in unclosed if each[1] > mention.start]
        crossed = [other for other, _ in unclosed if cross(mention, order.mentions[other])]
        if taken := {kinds.setdefault(other, 0) for other in crossed}:
            kinds[row] = next(kind for kind in count() if kind not in taken)
        unclosed.append((row, mention.end))
    return kinds
