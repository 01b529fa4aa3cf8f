"""The links that a map holds, by mention id, each with its feature vector."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from corefmap.core.document import IntArray, Mention
from corefmap.core.language.features.links import FEATURES, link_features
from corefmap.core.som.som import Vectors, distinct

if TYPE_CHECKING:
    from corefmap.core.language.features.table import MentionTable

SHORT = 400  # up to this many mentions, a document's own map holds every link
_NEAR = 20  # in a longer text, the mentions just before one that are all among its candidates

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
    complete: bool  # all links, and not only the candidates

    def __len__(self) -> int:
        return len(self.earlier)

    def counts(self) -> NDArray[np.intp]:
        """How many links have each vector."""
        return np.bincount(self.vector, minlength=len(self.vectors))


def build_pool(table: "MentionTable", complete: bool) -> LinkPool:
    """All links, or for each mention the near, like-worded and likely ones."""
    ids = _ids(table)
    parts = [_described(table, ids, *block) for block in _links(table, complete)]
    return _joined(parts, {mention.id: mention for mention in table.mentions}, complete)


def extend_pool(pool: LinkPool, table: "MentionTable") -> tuple[LinkPool, NDArray[np.bool_]]:
    """Take in new and resized mentions. The links that the mask keeps come first, in order."""
    fresh = np.array([_differs(m, pool.known.get(m.id)) for m in table.mentions], np.bool_)
    if not fresh.any():
        return pool, np.ones(len(pool), np.bool_)
    ids = _ids(table)
    kept = ~(np.isin(pool.earlier, ids[fresh]) | np.isin(pool.later, ids[fresh]))
    parts = [(pool.earlier[kept], pool.later[kept], pool.vector[kept], pool.vectors)]
    for earlier, later in _links(table, pool.complete):
        if (new := fresh[earlier] | fresh[later]).any():
            parts.append(_described(table, ids, earlier[new], later[new]))
    known = pool.known | {mention.id: mention for mention in table.mentions}
    return _joined(parts, known, pool.complete), kept


def _differs(mention: Mention, old: Mention | None) -> bool:
    return mention is not old and (
        not old or (mention.spans, mention.head) != (old.spans, old.head)
    )


def _ids(table: "MentionTable") -> Numbers:
    return _compact(np.array([mention.id for mention in table.mentions], np.intp))


def _compact(numbers: Numbers) -> Numbers:
    return numbers.astype(np.min_scalar_type(numbers.max(initial=0)))


def _links(table: "MentionTable", complete: bool) -> Iterable[tuple[IntArray, IntArray]]:
    from corefmap.core.resolvers.antecedents import Antecedents  # not needed for the first paint

    if not complete:
        return Antecedents(table, _NEAR).blocks()
    later, earlier = np.tril_indices(len(table), -1)
    return [(earlier.astype(np.int32), later.astype(np.int32))]


def _described(table: "MentionTable", ids: Numbers, earlier: IntArray, later: IntArray) -> _Part:
    vectors = link_features(table, earlier, later)
    rows, place = distinct(vectors)
    return ids[earlier], ids[later], _compact(place), vectors[rows]


def _joined(parts: list[_Part], known: dict[int, Mention], complete: bool) -> LinkPool:
    none = np.empty(0, np.uint8)
    parts = parts or [(none, none, none, np.empty((0, len(FEATURES)), np.float32))]
    earlier, later, places, palettes = zip(*parts, strict=True)
    vectors = np.vstack(palettes)
    rows, place = distinct(vectors)
    moved = np.split(_compact(place), np.cumsum([len(each) for each in palettes[:-1]]))
    vector = np.hstack([new.take(old) for new, old in zip(moved, places, strict=True)])
    return LinkPool(np.hstack(earlier), np.hstack(later), vector, vectors[rows], known, complete)
