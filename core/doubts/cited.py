"""A document's doubts as a report gives them: in words, and with their contexts."""

from msgspec import Struct

from corefmap.core.doubts.doubt import Doubt
from corefmap.core.session.citation import Citation


class CitedDoubt(Struct, frozen=True):
    """A doubt that can be shown without its document."""

    doubt: Doubt
    citation: Citation
    choice: str  # the better one, in words that follow the mention
    other: Citation | None  # the better antecedent, or the better span
    present: Citation | None  # its neighbour in the chain that it would leave


class DocumentDoubts(Struct, frozen=True):
    """The least likely places of one document, least likely first."""

    file: bytes  # its source; bytes, since a name need not be valid text
    part: str  # which document, in a file of many
    name: str
    lang: str
    mentions: int  # annotated ones
    doubts: list[CitedDoubt]
