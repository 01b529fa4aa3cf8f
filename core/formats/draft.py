"""What every reader does with what it finds: words become a text, and mentions a snapshot."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal

import numpy as np
from msgspec import Struct

from corefmap.core.annotation.snapshot import Entity, Relation, Snapshot
from corefmap.core.document import Document, Mention, Span, Tokens
from corefmap.core.errors import CorefmapError, Problem
from corefmap.core.formats.mention_fields import CAST, ENTITY_PREFIX, Fields, is_of_entity

MAX_TOKENS = 2_000_000
MAX_CHARACTERS = 20 * MAX_TOKENS
REPEATED_SPAN = "repeated span"  # how such a problem begins


def refuse_too_many(tokens: int, path: Path | None, line: int | None = None) -> None:
    if tokens > MAX_TOKENS:
        cause = f"the document is past the limit of {MAX_TOKENS:,} tokens"
        raise CorefmapError(cause, "split it into shorter documents", path, line)


def refuse_too_many_rows(content: str, path: Path | None, line: int) -> None:
    """For a format with a token a line."""
    if len(content) > MAX_TOKENS:
        others = content.count("\n#") + content.count("\n\n")
        refuse_too_many(content.count("\n") + 1 - others, path, line)


def refuse_oversize(text: str, path: Path) -> None:
    if len(text) > MAX_TOKENS:
        too_long = len(text) > MAX_CHARACTERS
        refuse_too_many(len(text) if too_long else len(text.split(maxsplit=MAX_TOKENS)), path)


def lay_out(
    words: Sequence[str], sentences: Sequence[int], gaps: dict[int, str] | None = None
) -> tuple[str, Tokens]:
    """Join words into a text, a sentence a line. `gaps` overrides what follows single words."""
    pieces = [" "] * (2 * len(words))  # each word, and what follows it
    pieces[::2] = words
    for first in sentences:
        pieces[2 * first - 1] = "\n"
    for token, gap in (gaps or {}).items():
        pieces[2 * token + 1] = gap
    lengths = np.fromiter(map(len, pieces), np.int32, len(pieces))
    ends = lengths.cumsum(dtype=np.int32)[::2].copy()
    return "".join(pieces), Tokens(ends - lengths[::2], ends, np.array(sentences, np.int32))


def with_problems(snapshots: list[Snapshot], problems: Sequence[Problem]) -> list[Snapshot]:
    """The problems of a whole file are reported once, with its first document."""
    first, *others = snapshots
    return [replace(first, problems=[*problems, *first.problems]), *others]


def repeated_span(wording: str) -> str:
    return f'{REPEATED_SPAN}: "{wording}" is marked more than once'


class DraftMention(Struct, eq=False, gc=False):
    """A mention as a file gives it. It gets its id when all are known."""

    spans: tuple[Span, ...]
    chain: Hashable  # None if it is non-referring
    line: int | None = None
    head: int | None = None
    type: str = ""
    name: str = ""
    note: str | None = None
    label: str = ""  # how the file writes it, for the writer of the same format
    id: int = -1
    fields: Fields | None = None  # its attributes and those of its entity


@dataclass
class Draft:
    """What a reader has found in one document so far."""

    path: Path | None
    found: list[DraftMention] = field(default_factory=list)
    relations: list[tuple[Literal["split", "bridge"], DraftMention, DraftMention, str]] = field(
        default_factory=list
    )
    different: list[tuple[DraftMention, DraftMention]] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    machine_made: bool = False
    made_with: str = ""
    with_attributes: bool = True  # false for a journal that began without them
    # Where a text's lines are not those of its file: the line of the file on which it starts.
    first_line: int | None = None

    def report(self, message: str, line: int | None) -> None:
        self.problems.append(Problem(message, self.path, line))

    def add(self, found: DraftMention, span: Span | None) -> bool:
        """For inline markup, which may enclose no word."""
        if span is None:
            self.report("this mention covers no text; left out", found.line)
        else:
            found.spans = (span,)
            self.found.append(found)
        return span is not None

    def finish(self, document: Document) -> Snapshot:
        """Ids count from 0 in text order, so reading a source again gives the same ids.

        Mentions that repeat a span keep the order in which they were found.
        """
        self.found.sort(key=lambda found: (found.spans[0][0], -found.spans[-1][1], found.spans))
        mentions: list[Mention] = []
        chains: dict[Hashable, list[DraftMention]] = {}
        for number, found in enumerate(self.found):
            found.id = number
            if not self.with_attributes:
                found.fields = None
            if mentions and mentions[-1].spans == found.spans:
                self.report(repeated_span(document.wording(mentions[-1])), found.line)
            mentions.append(Mention(number, found.spans, found.head))
            chains.setdefault(found.chain, []).append(found)
        non_referring = [found.id for found in chains.pop(None, [])]
        names = set[str]().union(*[found.fields for found in self.found if found.fields])
        shared = sorted(filter(is_of_entity, names))
        if self.first_line:
            marked = ((found.spans[0][0], found.line) for found in self.found if found.line)
            document = replace(
                document, file_lines=[*dict([(0, self.first_line), *marked]).items()]
            )
        return Snapshot(
            document,
            mentions,
            [self._entity(members, shared) for members in chains.values()],
            different=[(a.id, b.id) for a, b in self.different],
            non_referring=non_referring,
            relations=[Relation(kind, a.id, b.id, label) for kind, a, b, label in self.relations],
            unsure={found.id: found.note for found in self.found if found.note is not None},
            machine_made=self.machine_made,
            made_with=self.made_with if self.machine_made else "",
            lines={found.id: found.line for found in self.found if found.line},
            problems=sorted(self.problems, key=lambda problem: problem.line or 0),
            attributes=self._attributes(shared),
        )

    def _attributes(self, shared: list[str]) -> dict[int, Fields]:
        """Of the mentions themselves. `shared` names the fields of their entities."""
        given = {found.id: found.fields for found in self.found if found.fields}
        if not shared:
            return given
        own = {id: {k: v for k, v in each.items() if k not in shared} for id, each in given.items()}
        return {id: fields for id, fields in own.items() if fields}

    def _entity(self, members: list[DraftMention], shared: list[str]) -> Entity:
        name = kind = ""
        for found in members:
            name, kind = name or found.name, kind or found.type
        ids = tuple([found.id for found in members])
        if not shared:
            return Entity(ids, not self.machine_made, name, kind)
        said = {k: v for found in reversed(members) for k, v in (found.fields or {}).items()}
        cast = said.pop(CAST, "")
        attributes = tuple((k.removeprefix(ENTITY_PREFIX), said[k]) for k in shared if k in said)
        return Entity(ids, not self.machine_made, name, kind, cast, attributes)
