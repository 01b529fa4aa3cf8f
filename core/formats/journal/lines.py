"""The kinds of line in a journal, besides the events of an annotation."""

import re
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

import msgspec

from corefmap.core.annotation.annotation import stamp_now
from corefmap.core.annotation.edits import (
    Action,
    Event,
    How,
    Letters,
    Proposals,
    Redo,
    Stamp,
    Undo,
    Withdrawal,
)
from corefmap.core.annotation.snapshot import Entity, Pair, Relation, Snapshot, SpeechRole
from corefmap.core.document import Chunk, Document, Mention, Span
from corefmap.core.errors import CorefmapError
from corefmap.core.formats.journal.naming import SUFFIX
from corefmap.core.formats.write_back import model_name

VERSION = 2
HEADER_BYTES = 1 << 16  # at most
BOM = b"\xef\xbb\xbf"
_VERSION_1 = re.compile(rb'(?:<{7}.*\n)?[^\n]*?[{,]\s*"version"\s*:\s*(1)\s*[,}]')


def valid_text(name: str) -> str:
    """A file name may hold bytes that are not text."""
    return name.encode(errors="replace").decode()


class Header(Event, frozen=True, tag="corefmap journal"):
    """The first line: which document this is, where it came from and whose work follows."""

    version: int
    name: str  # of the document
    format: str  # of the source
    source: str = ""  # its file name; empty in a journal that a command wrote
    digest: str = ""  # SHA-256 of its bytes
    annotator: str = ""  # from --as
    machine_made: bool = False
    made_with: str = ""  # the model's name and version
    adjudicated: bool | None = None  # None where a journal does not say
    scheme: str = ""  # of the mentions that it begins with
    carried: bool = False  # it begins with work that was done on an earlier state of the source

    @property
    def source_name(self) -> str:
        """Empty if a command wrote the journal, or wrote the journal that it started from."""
        name = self.source.rpartition("/")[2]
        return "" if name.endswith(SUFFIX) else name

    @classmethod
    def of(
        cls, snapshot: Snapshot, source: str = "", digest: str = "", annotator: str = ""
    ) -> "Header":
        name, format = valid_text(snapshot.document.name), snapshot.document.format
        adjudicated = None if source else snapshot.adjudicated
        about = snapshot.machine_made, model_name(snapshot), adjudicated, snapshot.scheme
        return cls(VERSION, name, format, valid_text(source), digest, annotator, *about)


class TextLine(Event, frozen=True, tag="text"):
    """The second line: the document without its tokens."""

    text: str
    lang: str | None = None
    speakers: list[str] = []
    zeros: list[int] = []
    source: dict[str, Any] = {}


class AnalysisLine(Event, frozen=True, tag="analysis"):
    """The tokens and trees of one stretch of the text."""

    start: int  # where the chunk before it ended
    chunk: Chunk
    lang: str | None = None
    options: dict[str, str] = {}  # the others that shaped it, such as "scheme"


class ImportLine(Event, frozen=True, tag="import"):
    """The annotation that the journal begins with."""

    stamp: Stamp
    mentions: list[Mention]
    entities: list[Entity]
    different: list[Pair] = []
    non_referring: list[int] = []
    relations: list[Relation] = []
    unsure: dict[int, str] = {}
    deleted: list[tuple[Span, ...]] = []  # mentions that carried work has removed; they stay away
    attributes: dict[int, dict[str, str]] = {}
    voices: list[tuple[int, SpeechRole, int]] = []

    def snapshot(self, document: Document) -> Snapshot:
        given = self.mentions, self.entities, self.different
        others = self.non_referring, self.relations, self.unsure
        voices = {(offset, role): id for offset, role, id in self.voices}
        return Snapshot(document, *given, *others, attributes=self.attributes, voices=voices)


class Sitting(Event, frozen=True, tag="sitting"):
    """Comes before the first edit after each opening."""

    stamp: Stamp
    blind: bool = False
    after: int | None = None  # how many actions, undos and redos came before; it reveals a fork
    model: str = ""  # the name and version of the one that made the suggestions
    guidelines: str = ""  # a digest of the project's guidelines
    version: int = 1  # the format of the actions that follow; `encode` sets it


class Compared(Event, frozen=True, tag="compared"):
    """In an adjudication: the annotators' work as it was when it was last taken in."""

    action: int  # the number of the action that took it in; 0 if none was needed
    work: msgspec.Raw  # see `corefmap.core.adjudication.record`


class Carried(Event, frozen=True, tag="carried"):
    """After `carry`: how the work in the old journal was done, and what the change touched."""

    seconds: int = 0  # of work before it
    decided: dict[How, list[int]] = {}  # mentions, by how each was last decided
    proposed: list[int] = []  # mentions that a machine found
    reworded: dict[int, str] = {}  # the words that these mentions had
    lost: list[tuple[int, str]] = []  # mentions whose words are gone: where, and the words
    added: list[int] = []  # proposals in the new words


JournalLine = (
    Header
    | TextLine
    | AnalysisLine
    | ImportLine
    | Sitting
    | Compared
    | Carried
    | Letters
    | Proposals
    | Withdrawal
    | Action
    | Undo
    | Redo
)

decode = msgspec.json.Decoder(JournalLine).decode


def encode(line: Event) -> bytes:
    if isinstance(line, Sitting):
        line = msgspec.structs.replace(line, version=VERSION)
    return msgspec.json.encode(line) + b"\n"


class _Versioned(msgspec.Struct):
    """The one field that the header of every format has."""

    version: int


def parse_header(line: bytes, path: Path) -> Header:
    line = line.removeprefix(BOM)
    try:
        version = msgspec.json.decode(line, type=_Versioned).version
        if version > VERSION:
            cause = f"a newer corefmap wrote this journal (format {version}, not {VERSION})"
            raise CorefmapError(cause, "upgrade corefmap to open it", path, 1)
        return msgspec.json.decode(line, type=Header)
    except (msgspec.DecodeError, UnicodeDecodeError):
        cause = "this is not the first line of a corefmap journal, in UTF-8"
        raise CorefmapError(cause, "restore the file, or move it away", path, 1) from None


def upgraded(content: bytes) -> bytes:
    """A journal in the present format. Format 1 is a part of it, so only one digit changes."""
    if found := _VERSION_1.match(content, 0, HEADER_BYTES):
        return b"%b%d%b" % (content[: found.start(1)], VERSION, content[found.end(1) :])
    return content


def read_header(path: Path) -> Header:
    with path.open("rb") as file:
        line = file.readline(HEADER_BYTES)
        return parse_header(
            file.readline(HEADER_BYTES) if line.startswith(b"<<<<<<<") else line, path
        )


def is_adjudication(
    header: Header, stamps: Iterable[Stamp], import_line: Callable[[], ImportLine | None]
) -> bool:
    """Where the header does not say, open disputes show it: unsettled chains, but no proposals."""
    if header.adjudicated or any(stamp.how == "adjudication" for stamp in stamps):
        return True
    if header.adjudicated is not None or header.source or header.annotator or header.machine_made:
        return False
    given = import_line()
    unsettled = given and not all(entity.settled for entity in given.entities)
    return bool(given and unsettled and not any(mention.proposed for mention in given.mentions))


def first_lines(
    header: Header, snapshot: Snapshot, deleted: Sequence[tuple[Span, ...]] = ()
) -> bytes:
    """The lines with which a journal begins: all that came with the source."""
    document, tokens = snapshot.document, snapshot.document.tokens
    speakers, zeros = list(document.speakers), list(document.zeros)
    lines = [header, TextLine(document.text, document.lang, speakers, zeros, document.source)]
    if len(tokens):
        columns = tokens.starts.tolist(), tokens.ends.tolist(), tokens.sentences.tolist()
        scores = document.head_scores.tolist()
        chunk = Chunk(document.analysed, *columns, document.trees, head_scores=scores)
        lines.append(AnalysisLine(0, chunk))
    if snapshot.mentions or deleted:
        lines.append(
            ImportLine(
                stamp_now("", "import"),
                list(snapshot.mentions),
                list(snapshot.entities),
                list(snapshot.different),
                list(snapshot.non_referring),
                list(snapshot.relations),
                dict(snapshot.unsure),
                list(deleted),
                {id: dict(values) for id, values in snapshot.attributes.items()},
                [(*key, id) for key, id in snapshot.voices.items()],
            )
        )
    if snapshot.letters:
        lines.append(Letters([(letter, *given) for letter, given in snapshot.letters.items()]))
    return b"".join(map(encode, lines))
