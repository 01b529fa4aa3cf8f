"""Rebuild a document, its annotation and its undo history from a journal's lines."""

import io
from dataclasses import dataclass, field, replace
from pathlib import Path

import msgspec

from corefmap.core.annotation import Annotation
from corefmap.core.annotation.annotation import stamp_now
from corefmap.core.annotation.edits import (
    Action,
    Judge,
    Letters,
    Place,
    Proposals,
    Redo,
    Remove,
    Stamp,
    Undo,
    Withdrawal,
)
from corefmap.core.annotation.facts import Facts
from corefmap.core.annotation.history import History, perform
from corefmap.core.annotation.snapshot import Snapshot
from corefmap.core.document import Chunk, Document, Mention
from corefmap.core.errors import CorefmapError, Problem
from corefmap.core.formats.input_files import read_bytes
from corefmap.core.formats.journal.branches import ForkedJournal, branches_of
from corefmap.core.formats.journal.lines import (
    AnalysisLine,
    Carried,
    Compared,
    Header,
    ImportLine,
    JournalLine,
    Sitting,
    TextLine,
    decode,
    is_adjudication,
    parse_header,
)
from corefmap.core.formats.journal.source_attributes import with_source_attributes
from corefmap.core.formats.mention_fields import WITH_ATTRIBUTES

_MOST_IDS = 50_000_000


@dataclass
class LoadedJournal:
    """A journal after replay: its document, its annotation, and what could not be read."""

    path: Path
    header: Header
    document: Document
    annotation: Annotation = field(init=False)
    import_line: ImportLine | None = None
    compared: list[Compared] = field(default_factory=list)
    carried: Carried | None = None
    analysed_with: dict[str, str] = field(default_factory=dict)  # options, by name
    sittings: list[Sitting] = field(default_factory=list)
    stamps: list[Stamp] = field(default_factory=list)  # of every action, undo and redo
    sitting_starts: list[int] = field(default_factory=list)  # places in `stamps`
    lines: dict[int, int] = field(default_factory=dict)  # where each mention was last acted on
    readable: bytes = b""  # the file without its damaged lines and its torn end
    torn: bytes = b""  # a last line that was cut short
    damage: list[Problem] = field(default_factory=list)

    def snapshot(self) -> Snapshot:
        problems = list(self.damage)
        if self.torn:
            line = self.readable.count(b"\n") + len(self.damage) + 1
            problems.append(
                Problem("the last line is cut short, and was left out", self.path, line)
            )
        snapshot = self.annotation.snapshot(self.document, self.header.machine_made)
        return replace(
            snapshot,
            lines=self.lines,
            problems=problems,
            made_with=self.header.made_with,
            scheme=self.scheme,
            adjudicated=bool(self.compared)
            or is_adjudication(self.header, self.stamps, lambda: self.import_line),
        )

    @property
    def imported(self) -> bool:
        """Whether it began with mentions."""
        return self.import_line is not None

    @property
    def blind(self) -> bool:
        """Whether all its edits were made with --blind."""
        return bool(self.sittings) and all(each.blind for each in self.sittings)

    @property
    def takes_proposals(self) -> bool:
        """Analysis adds no mentions to a source that has its own."""
        header = self.header
        return not self.imported or (
            header.carried and bool(header.source) and header.format == "text"
        )

    @property
    def scheme(self) -> str:
        """Under which its mentions were found; empty if that is unknown."""
        found_here = "" if self.imported else self.analysed_with.get("scheme", "")
        return found_here or self.header.scheme or self.analysed_with.get("scheme", "")


def load(path: Path, data: bytes | None = None, branch: int | None = None) -> LoadedJournal:
    """Never changes the file. A line that cannot be used is left out and named in `damage`.

    A forked journal is refused, unless one `branch` is asked for.
    """
    data = read_bytes(path) if data is None else data
    lines = io.BytesIO(data).readlines()
    branches = branches_of(lines)
    places = branches[branch or 0].lines
    first, second, *_ = [*(lines[place] for place in places[:2]), b"", b""]
    header = parse_header(first, path)
    if len(branches) > 1 and branch is None:
        raise ForkedJournal(path, branches[1].forked_at + 1, len(branches), header)
    replay = _Replay(LoadedJournal(path, header, document_of(header, second, path)))
    loaded, lost = replay.loaded, set[int]()
    last = next(place for place in reversed(range(len(lines))) if not lines[place].isspace())
    for place in places[2:]:
        try:
            if not lines[place].isspace():
                replay.follow(decode(lines[place]), place + 1)
        except (msgspec.DecodeError, UnicodeDecodeError, LookupError) as error:
            unfit = isinstance(error, LookupError)
            if place == last and not unfit:
                loaded.torn = lines[place].rstrip(b"\r\n")
                lost.update(range(place, len(lines)))
            else:
                cause = "rests on a lost line" if unfit else "is damaged"
                message = f"this line {cause}, and was left out"
                loaded.damage.append(Problem(message, path, place + 1))
                lost.add(place)
    if lost or len(branches) > 1:
        kept = places if len(branches) > 1 else range(len(lines))
        data = b"".join(lines[place] for place in kept if place not in lost)
    loaded.readable = data if data.endswith(b"\n") else data + b"\n"
    return replay.finish()


def document_of(header: Header, line: bytes, path: Path) -> Document:
    """From a journal's first two lines."""
    try:
        text = msgspec.json.decode(line, type=TextLine)
    except (msgspec.DecodeError, UnicodeDecodeError):
        cause = "the line that holds the text is damaged"
        raise CorefmapError(cause, "restore the journal from a backup", path, 2) from None
    return Document(
        header.name,
        text.text,
        lang=text.lang,
        speakers=text.speakers,
        zeros=text.zeros,
        format=header.format,
        source=text.source,
    )


class _Replay:
    """Follows the lines of a journal on bare facts. Chains are derived once, at the end."""

    def __init__(self, loaded: LoadedJournal) -> None:
        self.loaded = loaded
        self._facts = Facts()
        self._history = History()
        self._chunks: list[Chunk] = []
        self._lang = loaded.document.lang

    def follow(self, line: JournalLine, number: int) -> None:
        """A `LookupError` says that the line does not fit what came before, and changed nothing."""
        loaded, history, apply = self.loaded, self._history, self._facts.apply
        match line:
            case Action():
                for edit in line.edits:
                    if isinstance(edit, Place):
                        self._check([edit.mention])
                    elif isinstance(edit, Judge) and edit.a == edit.b:
                        raise KeyError(edit.a)
                history.add(perform(line, apply))
                if (loaded.sittings[-1] if loaded.sittings else loaded.header).version == 1:
                    self._facts.machine_mentions.clear()  # there a mark settled the whole chain
                loaded.stamps.append(line.stamp)
                if line.mention is not None:
                    loaded.lines[line.mention] = number
            case Undo():
                # Where another undo's line was lost, this one takes that action back too.
                if not any(step.action.number == line.number for step in reversed(history.done)):
                    raise KeyError(line.number)
                while history.undo(apply).number != line.number:
                    pass
                loaded.stamps.append(line.stamp)
            case Redo():
                if history.undone[-1].number != line.number:
                    raise KeyError(line.number)
                history.redo(apply)
                loaded.stamps.append(line.stamp)
            case Proposals() if line.first_id >= self._facts.next_id:
                for mention in self._check(line.mentions()):
                    self._facts.place(mention)
                    loaded.lines[mention.id] = number
            case Withdrawal():
                stamp = stamp_now("", "import")
                for id in filter(self._facts.withdrawable, line.ids):
                    apply(self._facts.withdrawal(id), stamp)
            case AnalysisLine() if line.start == (self._chunks[-1].end if self._chunks else 0):
                line.chunk.trees.share_strings()
                self._chunks.append(line.chunk)
                self._lang = line.lang or self._lang
                if line.options:
                    loaded.analysed_with = {"lang": self._lang or "", **line.options}
            case ImportLine() if not self._facts.next_id:
                self._check(line.mentions)
                given = line.snapshot(loaded.document)
                given = replace(given, machine_made=loaded.header.machine_made)
                self._facts = Facts.imported(given, line.stamp)
                loaded.import_line = line
                self._facts.ever_marked.update(line.deleted)
                loaded.lines.update(dict.fromkeys(self._facts.mentions, number))
            case Proposals() if all((span,) in self._facts.ever_marked for span in line.spans):
                pass  # two machines analysed the same stretch, and both lines were kept
            case AnalysisLine() if self._chunks and line.chunk.end <= self._chunks[-1].end:
                pass
            case Compared():
                loaded.compared.append(line)
            case Carried():
                loaded.carried = line
            case Letters():
                self._facts.give_letters(line)
            case Sitting():
                if line.version > 1:
                    self._complete_import()
                loaded.sittings.append(line)
                loaded.sitting_starts.append(len(loaded.stamps))
            case _:
                raise KeyError(number)

    def finish(self) -> LoadedJournal:
        self._complete_import()
        loaded = self.loaded
        loaded.document = replace(loaded.document.with_analysis(self._chunks), lang=self._lang)
        loaded.annotation = Annotation(self._facts, self._history)
        return loaded

    def _complete_import(self) -> None:
        """Only after the actions of format 1: they remove a mention and clear no values."""
        loaded, given = self.loaded, self.loaded.import_line
        if given and loaded.document.source and WITH_ATTRIBUTES not in loaded.document.source:
            edits = (edit for action in self._history.undone for edit in action.edits)
            to_remove = {edit.id for edit in edits if isinstance(edit, Remove)}
            begun = given.snapshot(loaded.document)
            loaded.document = with_source_attributes(begun, self._facts, given.stamp, to_remove)

    def _check(self, mentions: list[Mention]) -> list[Mention]:
        length = len(self.loaded.document.text)
        for mention in mentions:
            if not (0 <= mention.start < mention.end <= length and 0 <= mention.id < _MOST_IDS):
                raise KeyError(mention.id)
        return mentions
