"""A stretch of text that may refer."""

from msgspec import Struct

Span = tuple[int, int]
"""Code-point offsets into the document's text; the end is exclusive."""


class Mention(Struct, frozen=True, omit_defaults=True, gc=False):
    """A stretch of text that may refer to an entity.

    `spans` are in order and apart; a discontinuous mention has several.

    An edge may lie inside a token. The id is a small number, stable for the life of a journal.
    """

    id: int
    spans: tuple[Span, ...]
    head: int | None = None  # offset of the head word, where a file or a person names one
    proposed: bool = False  # found by the app, not given in a file or marked by a person

    @property
    def start(self) -> int:
        return self.spans[0][0]

    @property
    def end(self) -> int:
        return self.spans[-1][1]

    @property
    def order(self) -> tuple[int, int, int]:
        """The one total order on mentions: by start, then longer first."""
        return self.spans[0][0], -self.spans[-1][1], self.id
