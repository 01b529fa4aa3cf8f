"""The regions of a map: its nodes, grouped by the type of link that each mostly holds."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from corefmap.core.som.link_types import LINK_TYPES
from corefmap.core.som.link_vectors import CONFIDENCE, TYPE_COLUMNS, column
from corefmap.core.som.som import NODES, TOUCHING, Som

# By the least mean of the feature "sentence closeness".
_DISTANCES = (0.95, "same sentence"), (0.7, "last sentence"), (0.3, ""), (0, "far back")


@dataclass(frozen=True)
class Region:
    """The nodes of one type of link. They mostly lie together."""

    names: tuple[str, ...]  # the longest first
    nodes: frozenset[int]
    sure: frozenset[int]  # those whose links are nearly all coreferent, by their confidence

    @property
    def name(self) -> str:
        return self.names[0]


def regions_of(som: Som, means: NDArray[np.float64], sizes: NDArray[np.intp]) -> tuple[Region, ...]:
    """Each node is in one region, unless there is no link at all."""
    filled = sizes > 0
    if not filled.any():
        return ()
    types = np.where(filled, np.nan_to_num(means[:, TYPE_COLUMNS]).argmax(axis=1), -1)
    apart = np.linalg.norm(som.weights[:, None] - som.weights, axis=2)
    while (empty := types < 0).any():  # an empty node joins its most similar neighbour
        reach = np.where((TOUCHING > 0) & ~empty, apart, np.inf)
        joins = empty & np.isfinite(reach.min(axis=1))
        types[joins] = types[reach.argmin(axis=1)[joins]]
    regions = []
    for number in np.unique(types).tolist():
        nodes, link_type = np.arange(NODES)[types == number], LINK_TYPES[number]
        closeness = np.nan_to_num(column(means[nodes], "sentence closeness"))
        mean = np.average(closeness, weights=sizes[nodes])
        distance = next(words for least, words in _DISTANCES if mean >= least)
        longer = [f"{link_type.name}, {distance}"] * bool(distance and link_type.by_distance)
        sure = nodes[column(means[nodes], CONFIDENCE) >= link_type.sure]
        names = (*longer, *link_type.names)
        regions.append(Region(names, frozenset(nodes.tolist()), frozenset(sure.tolist())))
    return tuple(regions)
