"""The links that a map holds, by mention id, each with its feature vector."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from corefmap.core.document import Mention
from corefmap.core.som.link_source import LinkScope, LinkSource, ScoredLinks
from corefmap.core.som.link_vectors import CONFIDENCE, WIDTH, column, link_vectors, pronominal
from corefmap.core.som.som import Vectors, distinct

if TYPE_CHECKING:
    from corefmap.core.language.features.table import MentionTable

Numbers = NDArray[np.integer[Any]]
"""In the smallest type that holds them, since a novel has a million links."""
_Part = tuple[Numbers, Numbers, Numbers, Vectors]


@dataclass(frozen=True, eq=False)
class LinkPool:
    """The links that a map holds, with their feature vectors.

    A deleted mention keeps its links here, so that they are back as soon as it is.
    """

    earlier: Numbers
    later: Numbers
    vector: Numbers  # each link's row in `vectors`
    vectors: Vectors  # distinct
    known: dict[int, Mention]  # the mentions as they were when their links were described
    scope: LinkScope

    def __len__(self) -> int:
        return len(self.earlier)

    def counts(self) -> NDArray[np.intp]:
        """How many links have each vector."""
        return np.bincount(self.vector, minlength=len(self.vectors))

    def confidence(self, links: Numbers | slice) -> Vectors:
        return column(self.vectors, CONFIDENCE)[self.vector[links]]

    def pronominal(self, links: Numbers) -> NDArray[np.bool_]:
        return self._pronominal[self.vector[links]]

    @cached_property
    def _pronominal(self) -> NDArray[np.bool_]:
        return pronominal(self.vectors)


def build_pool(source: LinkSource) -> LinkPool:
    table = source.table
    ids = _ids(table)
    parts = [_described(table, ids, links) for links in source.blocks()]
    return _joined(parts, {mention.id: mention for mention in table.mentions}, source.scope)


def extend_pool(pool: LinkPool, source: LinkSource) -> tuple[LinkPool, NDArray[np.bool_]]:
    """Take in new and resized mentions. The links that the mask keeps come first, in order."""
    table = source.table
    fresh = np.array([_differs(m, pool.known.get(m.id)) for m in table.mentions], np.bool_)
    if not fresh.any():
        return pool, np.ones(len(pool), np.bool_)
    ids = _ids(table)
    kept = ~(np.isin(pool.earlier, ids[fresh]) | np.isin(pool.later, ids[fresh]))
    parts = [(pool.earlier[kept], pool.later[kept], pool.vector[kept], pool.vectors)]
    parts += [_described(table, ids, links) for links in source.blocks(fresh)]
    known = pool.known | {mention.id: mention for mention in table.mentions}
    return _joined(parts, known, pool.scope), kept


def _differs(mention: Mention, old: Mention | None) -> bool:
    return mention is not old and (
        not old or (mention.spans, mention.head) != (old.spans, old.head)
    )


def _ids(table: "MentionTable") -> Numbers:
    return _compact(np.array([mention.id for mention in table.mentions], np.intp))


def _compact(numbers: Numbers) -> Numbers:
    return numbers.astype(np.min_scalar_type(numbers.max(initial=0)))


def _described(table: "MentionTable", ids: Numbers, links: ScoredLinks) -> _Part:
    vectors = link_vectors(table, *links)
    rows, place = distinct(vectors)
    return ids[links.earlier], ids[links.later], _compact(place), vectors[rows]


def _joined(parts: list[_Part], known: dict[int, Mention], scope: LinkScope) -> LinkPool:
    none = np.empty(0, np.uint8)
    parts = parts or [(none, none, none, np.empty((0, WIDTH), np.float32))]
    earlier, later, places, palettes = zip(*parts, strict=True)
    vectors = np.vstack(palettes)
    rows, place = distinct(vectors)
    moved = np.split(_compact(place), np.cumsum([len(each) for each in palettes[:-1]]))
    vector = np.hstack([new.take(old) for new, old in zip(moved, places, strict=True)])
    return LinkPool(np.hstack(earlier), np.hstack(later), vector, vectors[rows], known, scope)
