"""The kinds of line in a journal, besides the events of an annotation."""

from typing import Any

import msgspec

from corefmap.core.annotation.annotation import stamp_now
from corefmap.core.annotation.edits import Action, Event, Proposals, Redo, Stamp, Undo
from corefmap.core.annotation.snapshot import Entity, Pair, Relation, Snapshot
from corefmap.core.document import Chunk, Mention
from corefmap.core.formats.write_back import model_name

VERSION = 1


class Header(Event, frozen=True, tag="corefmap journal"):
    version: int
    name: str  # of the document
    format: str  # of the source
    source: str = ""  # its file name; empty in a journal that a command wrote
    digest: str = ""  # SHA-256 of its bytes
    annotator: str = ""  # from --as
    machine_made: bool = False
    made_with: str = ""  # the model's name and version

    @classmethod
    def of(
        cls, snapshot: Snapshot, source: str = "", digest: str = "", annotator: str = ""
    ) -> "Header":
        name, format = snapshot.document.name, snapshot.document.format
        return cls(
            VERSION,
            name,
            format,
            source,
            digest,
            annotator,
            snapshot.machine_made,
            model_name(snapshot),
        )


class TextLine(Event, frozen=True, tag="text"):
    text: str
    lang: str | None = None
    speakers: list[str] = []
    zeros: list[int] = []
    source: dict[str, Any] = {}


class AnalysisLine(Event, frozen=True, tag="analysis"):
    start: int  # where the chunk before it ended
    chunk: Chunk
    lang: str | None = None
    options: dict[str, str] = {}  # the others that shaped it, such as "scheme"


class ImportLine(Event, frozen=True, tag="import"):
    stamp: Stamp
    mentions: list[Mention]
    entities: list[Entity]
    different: list[Pair] = []
    non_referring: list[int] = []
    relations: list[Relation] = []
    unsure: dict[int, str] = {}


class Sitting(Event, frozen=True, tag="sitting"):
    """Comes before the first edit after each opening."""

    stamp: Stamp
    blind: bool = False


JournalLine = (
    Header | TextLine | AnalysisLine | ImportLine | Sitting | Proposals | Action | Undo | Redo
)

decode = msgspec.json.Decoder(JournalLine).decode


def encode(line: Event) -> bytes:
    return msgspec.json.encode(line) + b"\n"


def first_lines(header: Header, snapshot: Snapshot) -> bytes:
    """The lines with which a journal begins: all that came with the source."""
    document, tokens = snapshot.document, snapshot.document.tokens
    speakers, zeros = list(document.speakers), list(document.zeros)
    lines = [header, TextLine(document.text, document.lang, speakers, zeros, document.source)]
    if len(tokens):
        columns = tokens.starts.tolist(), tokens.ends.tolist(), tokens.sentences.tolist()
        scores = document.head_scores.tolist()
        chunk = Chunk(document.analysed, *columns, document.trees, head_scores=scores)
        lines.append(AnalysisLine(0, chunk))
    if snapshot.mentions:
        lines.append(
            ImportLine(
                stamp_now("", "import"),
                list(snapshot.mentions),
                list(snapshot.entities),
                list(snapshot.different),
                list(snapshot.non_referring),
                list(snapshot.relations),
                dict(snapshot.unsure),
            )
        )
    return b"".join(map(encode, lines))
