"""Another system's output as suggestions. It is matched to the document by its text."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path

import numpy as np
from msgspec import structs
from numpy.typing import NDArray

from corefmap.core import formats
from corefmap.core.annotation.snapshot import Snapshot
from corefmap.core.document import Chunk, Document, IntArray, Mention, Span
from corefmap.core.document.pairing import pair_documents
from corefmap.core.document.same_text import line_up_loosely
from corefmap.core.errors import CorefmapError
from corefmap.core.formats.losses import without_proposals
from corefmap.core.formats.recognition import listed_format
from corefmap.core.formats.registry import stem
from corefmap.core.language.features.phrases import NONE
from corefmap.core.language.features.table import MentionTable, describe
from corefmap.core.language.schemes import Scheme, scheme_named
from corefmap.core.resolvers.entity_ranking import allowed_antecedents, with_first_choice
from corefmap.core.resolvers.interface import ResolverSettings, Suggestion
from corefmap.core.resolvers.rules.fallback import FallbackRanking

# A file states no confidence. These only keep its choice first, and mark its silence as doubtful.
_STATED, _UNSTATED = 0.85, 0.55
# The last mentions of the file's chain, which an annotator may have spread over several.
_VOTERS = 5


@dataclass(frozen=True, eq=False)
class ExternalOutput:
    """A system's mentions in the document's own offsets, in text order, with the chain of each."""

    mentions: list[Mention]
    chains: IntArray

    @cached_property
    def extents(self) -> NDArray[np.int64]:
        return np.array([each.start << 32 | each.end for each in self.mentions], np.int64)


@lru_cache(4)
def _read(file: Path, modified: int) -> list[Snapshot]:
    return list(map(without_proposals, formats.read_suggestions(file)))


def _counterpart(path: Path, document: Document) -> Snapshot:
    """In a folder, files named like the document are tried first."""
    files = [path]
    if path.is_dir():
        known = (
            f
            for f in path.rglob("*")
            if f.is_file() and (kind := listed_format(f)) and not kind.raw
        )
        files = sorted(known, key=lambda file: (stem(file) != document.name, file))
    for file in files:
        snapshots = _read(file, file.stat().st_mtime_ns)
        if pairs := pair_documents([document], [each.document for each in snapshots]):
            return snapshots[pairs[0]]
        if file == path and len(snapshots) == 1:
            return snapshots[0]
    remedy = "name the other system's output for this text"
    raise CorefmapError(f"there is no document like {document.name!r} here", remedy, path)


def output_for(path: Path, document: Document) -> ExternalOutput:
    snapshot = _counterpart(path, document)
    if not snapshot.mentions and not snapshot.machine_made:
        raise CorefmapError("there are no mentions to suggest", "name an annotated file", path)
    alignment = line_up_loosely(document, snapshot.document, (document.name, str(path)))
    chain = {id: n for n, entity in enumerate(snapshot.entities) for id in entity.mentions}
    moved = (Mention(each.id, alignment.spans(each.spans)) for each in snapshot.mentions)
    mentions = sorted((m for m in moved if m.spans and m.id in chain), key=lambda m: m.order)
    return ExternalOutput(mentions, np.array([chain[each.id] for each in mentions], np.int32))


class ExternalMentions:
    """Proposes a file's mentions too, in place of our own versions of them."""

    def __init__(self, document: Document, path: Path) -> None:
        self._output, self._start = output_for(path, document), document.analysed

    def added_to(self, chunk: Chunk) -> Chunk:
        """The chunks come in order."""
        low, high = self._output.extents.searchsorted([self._start << 32, chunk.end << 32])
        self._start = chunk.end
        theirs = {mention.spans[0] for mention in self._output.mentions[low:high]}
        edges = {edge for span in theirs.difference(chunk.proposals) for edge in _edges(span)}
        ours = (span for span in chunk.proposals if edges.isdisjoint(_edges(span)))
        proposals = sorted(theirs.union(ours), key=lambda span: (span[0], -span[1]))
        return structs.replace(chunk, proposals=proposals)


def _edges(span: Span) -> tuple[int, int]:
    return span[0], -span[1]


class ExternalRanking:
    """The file's choice first, and then the fallback ranking."""

    def __init__(self, table: MentionTable, scheme: Scheme, output: ExternalOutput) -> None:
        self._table, self._output, self._plain = table, output, FallbackRanking(table, scheme)

    @cached_property
    def _chains(self) -> IntArray:
        """The file's chain for each row, or NONE: by the same span, or else by the same head."""
        table, output = self._table, self._output
        chains = np.full(len(table) + 1, NONE, np.int32)  # the last place is for NONE
        extents = table.start.astype(np.int64) << 32 | table.end
        _, rows, exact = np.intersect1d(extents, output.extents, return_indices=True)
        tokenised = output.extents >> 32 < table.document.tokens.ends.max(initial=0)
        others = np.setdiff1d(np.flatnonzero(tokenised), exact, assume_unique=True)
        heads = describe(table.document, [output.mentions[n] for n in others], table).head
        chains[table.rows_headed_by(heads)] = output.chains[others]
        chains[rows] = output.chains[exact]
        return chains[:-1]

    def rank(self, row: int, chains: IntArray, barred: Collection[int] = ()) -> list[Suggestion]:
        choice = Suggestion(None, _UNSTATED, "not in the file")
        if self._chains[row] != NONE:
            choice = Suggestion(None, _STATED, "new in the file")
            earlier = np.flatnonzero(self._chains[:row] == self._chains[row]).astype(np.int32)
            voters = earlier[allowed_antecedents(earlier, chains, barred)][::-1][:_VOTERS]
            for chain, _ in Counter(chains[voters].tolist()).most_common(1):
                nearest = int(np.flatnonzero(chains[:row] == chain)[-1])
                choice = Suggestion(nearest, _STATED, "linked in the file")
        return with_first_choice(choice, self._plain.rank(row, chains, barred))

    def link_confidence(self, earlier: IntArray, later: IntArray) -> NDArray[np.float32]:
        linked = (self._chains[earlier] == self._chains[later]) & (self._chains[later] != NONE)
        doubt = (1 - _STATED) * self._plain.link_confidence(earlier, later)
        return (doubt + _STATED * linked).astype(np.float32)

    def resolve(self) -> IntArray:
        firsts: dict[int, int] = {}
        chains = enumerate(self._chains.tolist())
        found = [row if chain == NONE else firsts.setdefault(chain, row) for row, chain in chains]
        return np.array(found, np.int32)


class ExternalResolver:
    """The resolver that follows a file."""

    def __init__(self, path: Path, scheme: Scheme) -> None:
        self._path, self._scheme = path, scheme
        self._last: tuple[str, str, ExternalOutput] | None = None

    def prepare(self, table: MentionTable) -> ExternalRanking:
        document = table.document
        if self._last is None or self._last[:2] != (document.name, document.text):
            self._last = document.name, document.text, output_for(self._path, document)
        return ExternalRanking(table, self._scheme, self._last[2])


def load(settings: ResolverSettings) -> ExternalResolver:
    assert settings.suggest_from
    return ExternalResolver(settings.suggest_from, scheme_named(settings.scheme))
