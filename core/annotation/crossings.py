"""Which mentions cross: they overlap, and neither holds the other."""

from corefmap.core.annotation.rows import MentionOrder
from corefmap.core.document import Mention


def cross(a: Mention, b: Mention) -> bool:
    return any(
        start < first < end < last or first < start < last < end
        for start, end in a.spans
        for first, last in b.spans
    )


def crossed_by(order: MentionOrder, row: int) -> list[int]:
    """The rows of the mentions that cross one."""
    mention = order.mentions[row]
    near = order.overlapping(mention.start, mention.end).tolist()
    return [other for other in near if cross(mention, order.mentions[other])]
