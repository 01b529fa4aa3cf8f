"""A mention as a report cites it: where it stands, and the words around it."""

from bisect import bisect_left

from msgspec import Struct

from corefmap.core.document import Document, Mention
from corefmap.core.document.messages import on_one_line
from corefmap.core.formats.token_grid import all_tokens

_AROUND = 100  # code points on each side


class Citation(Struct, frozen=True):
    """Needs no document to be shown. Each of its texts is on one line."""

    tokens: tuple[int, int]  # first and last, from 0 and without empty nodes, as in jsonlines
    sentence: int  # from 1
    before: str
    text: str
    after: str


class Citations:
    """Cites the mentions of one document."""

    def __init__(self, document: Document) -> None:
        self._document, self._tokens = document, all_tokens(document)

    def of(self, mention: Mention) -> Citation:
        document, start, end = self._document, mention.start, mention.end
        covered = self._tokens.covering((start, end))
        first, stop = (n - bisect_left(document.zeros, n) for n in (covered.start, covered.stop))
        return Citation(
            (min(first, max(stop - 1, 0)), max(stop - 1, 0)),
            self._tokens.sentence_of(covered.start) + 1,
            on_one_line(document.text[max(0, start - _AROUND) : start]),
            document.wording(mention),
            on_one_line(document.text[end : end + _AROUND]),
        )
