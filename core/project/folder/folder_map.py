"""One map over the documents of a folder, so that finished ones show which regions corefer."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from corefmap.core.annotation import Annotation
from corefmap.core.annotation.cells import Cell, RowArray
from corefmap.core.annotation.rows import MentionOrder
from corefmap.core.document import Document, IntArray, Span
from corefmap.core.errors import CorefmapError
from corefmap.core.language.features.table import describe
from corefmap.core.language.languages import language_of
from corefmap.core.project.folder.folder import DocumentKey, Folder, FolderEntry
from corefmap.core.session.links import LinkSet
from corefmap.core.session.node_counts import States, count_states, states_of
from corefmap.core.session.odd_links import oddness
from corefmap.core.som.link_source import LinkScope, LinkSource
from corefmap.core.som.link_vectors import WIDTH
from corefmap.core.som.node_stats import NodeStats, Values
from corefmap.core.som.placement import Placement
from corefmap.core.som.pool import LinkPool, build_pool
from corefmap.core.som.regions import regions_of
from corefmap.core.som.som import NODES, distinct
from corefmap.core.som.trained_map import MapSettings, TrainedMap

MOST_LINKS = 30_000_000  # on one map, at about eight bytes each
_SAMPLE = 40  # documents that a map is trained on
_SAMPLE_MENTIONS = 20_000  # or fewer documents, once they have this many


@dataclass(frozen=True, eq=False)
class MappedDocument:
    """A document on the map, with enough of it to show its links. Mentions are rows."""

    entry: FolderEntry  # as it was then
    text: str
    starts: IntArray
    ends: IntArray
    earlier: RowArray  # node by node, like `later` and `states`
    later: RowArray
    states: States
    confidence: NDArray[np.float16]
    pronominal: NDArray[np.bool_]
    machine_made: bool
    state_counts: NDArray[np.intp]
    sums: NDArray[np.float32]  # of each feature in each node

    def places(self, nodes: Collection[int]) -> NDArray[np.intp]:
        wanted = np.isin(np.arange(NODES), list(nodes))
        return np.flatnonzero(np.repeat(wanted, self.state_counts.sum(axis=1)))

    def may_be_swept(self, nodes: list[int], same: bool) -> bool:
        """Whether some nodes hold an open link, or a machine's link that a sweep may confirm."""
        tally = self.state_counts[nodes].sum(axis=0)
        return bool(tally[Cell.OPEN] or (same and self.machine_made and tally[Cell.SAME]))

    def oddness(self, places: NDArray[np.intp], node_stats: NodeStats) -> Values:
        nodes = self.state_counts.sum(axis=1).cumsum().searchsorted(places, "right")
        confidence = self.confidence[places].astype(np.float32)
        return oddness(
            self.states[places], node_stats.leaning[nodes], confidence, self.machine_made
        )

    def links(self, nodes: Collection[int], order: MentionOrder) -> LinkSet:
        """`order` is that of the document as it was mapped."""
        places = self.places(nodes)
        earlier, later = (rows[places].astype(np.int32) for rows in (self.earlier, self.later))
        return LinkSet(
            order,
            earlier,
            later,
            self.confidence[places].astype(np.float32),
            self.pronominal[places],
        )

    def spans(self, place: int) -> list[Span]:
        rows = self.earlier[place], self.later[place]
        return [(int(self.starts[row]), int(self.ends[row])) for row in rows]


def mappable(folder: Folder, entries: Sequence[FolderEntry]) -> list[FolderEntry]:
    """Those with links: first a sample from all over the folder, and then the others."""
    found = [e for e in entries if folder.own(e).progress.mentions > 1 and not folder.own(e).error]
    step = len(found) // _SAMPLE + 1
    return [*found[::step], *(entry for place, entry in enumerate(found) if place % step)]


def train(folder: Folder, entries: Sequence[FolderEntry], settings: MapSettings) -> TrainedMap:
    """On the first of the `mappable` entries."""
    vectors, counts, mentions = [np.empty((0, WIDTH), np.float32)], [np.empty(0, np.intp)], 0
    for entry in entries[:_SAMPLE]:
        try:
            pool = _pool(folder, *folder.load(entry), settings)
        except (OSError, CorefmapError):
            continue  # placing it meets the same error, and reports it
        vectors.append(pool.vectors)
        counts.append(pool.counts())
        if (mentions := mentions + len(pool.known)) > _SAMPLE_MENTIONS:
            break
    together = np.vstack(vectors)
    rows, place = distinct(together)
    totals = np.bincount(place, np.hstack(counts), len(rows)).astype(np.intp)
    return TrainedMap.trained(settings, together[rows], totals)


def place(folder: Folder, entry: FolderEntry, trained_map: TrainedMap) -> MappedDocument:
    document, annotation = folder.load(entry)
    pool, order = _pool(folder, document, annotation, trained_map.settings), annotation.order
    placement = Placement.of(pool, trained_map)
    links = np.concatenate(placement.members, dtype=np.intp)
    states = states_of(annotation, pool, links)
    state_counts = count_states(placement.nodes[links], states)
    sums = (np.nan_to_num(placement.means) * state_counts.sum(axis=1, keepdims=True)).astype(
        np.float32
    )
    row_of = order.row_of.astype(np.min_scalar_type(len(order)))
    ends = row_of[pool.earlier[links]], row_of[pool.later[links]]
    return MappedDocument(
        entry,
        document.text,
        order.starts,
        order.ends,
        *ends,
        states,
        pool.confidence(links).astype(np.float16),
        pool.pronominal(links),
        bool(annotation.facts.machine_mentions),
        state_counts,
        sums,
    )


def _pool(
    folder: Folder, document: Document, annotation: Annotation, settings: MapSettings
) -> LinkPool:
    """Reading every document with the neural model would take too long, so the ranker judges."""
    known = replace(document, lang=language_of(document, folder.options.resolver.lang))
    table = describe(known, annotation.order.mentions)
    scope: LinkScope = "likely" if settings.likely_only else "candidate"
    if folder.options.blind:
        return build_pool(LinkSource(table, scope))
    return build_pool(
        LinkSource(table, scope, folder.options.resolver.scheme, None, [annotation.rows.chain])
    )


class FolderMap:
    """The documents that have been placed so far, and what they add up to."""

    def __init__(self, trained_map: TrainedMap) -> None:
        self.trained_map = trained_map
        self.placed: dict[DocumentKey, MappedDocument] = {}
        self._node_counts = np.zeros((NODES, 3), np.intp)
        self._unlinked = np.zeros(NODES, np.intp)
        self._sums: Values = np.zeros((NODES, WIDTH))
        self._node_stats: NodeStats | None = None

    def put(self, placed: MappedDocument) -> None:
        self.remove(placed.entry.key)
        self.placed[placed.entry.key] = placed
        self._count(placed, 1)

    def remove(self, key: DocumentKey) -> None:
        if old := self.placed.pop(key, None):
            self._count(old, -1)

    def node_stats(self) -> NodeStats:
        """The same object until a document is put or removed."""
        if self._node_stats is None:
            sizes = self._node_counts.sum(axis=1, keepdims=True)
            means = self._sums / np.where(sizes, sizes, np.nan)
            regions = regions_of(self.trained_map.som, means, sizes[:, 0])
            self._node_stats = NodeStats(
                self.trained_map, means, regions, self._node_counts, self._unlinked
            )
        return self._node_stats

    def _count(self, placed: MappedDocument, sign: int) -> None:
        self._node_counts = self._node_counts + sign * placed.state_counts
        self._unlinked = (
            self._unlinked + sign * placed.machine_made * placed.state_counts[:, Cell.OPEN]
        )
        self._sums += sign * placed.sums
        self._node_stats = None
