"""The regions of a map: its nodes, grouped by the type of link that each mostly holds."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from corefmap.core.som.link_types import LINK_TYPES, PRONOUN_BANDS, LinkType
from corefmap.core.som.link_vectors import CONFIDENCE, TYPE_COLUMNS, column
from corefmap.core.som.som import NODES, TOUCHING, Som

_SURE, _SURE_IF_MIXED = 0.9, 0.97  # a node's mean confidence
_HELD_BACK = 0.4  # of the pronouns' likely links, the least likely first
# By the least mean of the feature "sentence closeness".
_DISTANCES = (0.95, "same sentence"), (0.7, "last sentence"), (0.3, ""), (0, "far back")


@dataclass(frozen=True)
class Region:
    """The nodes of one type of link. On a map that was trained without types, in any shape."""

    names: tuple[str, ...]  # the longest first
    band: str
    nodes: frozenset[int]
    sure: frozenset[int]  # those whose links are nearly all coreferent, by their confidence

    @property
    def name(self) -> str:
        return self.names[0]


def regions_of(som: Som, means: NDArray[np.float64], sizes: NDArray[np.intp]) -> tuple[Region, ...]:
    """Each node is in one region, unless there is no link at all."""
    if not sizes.any():
        return ()
    types = _main_types(som, means, sizes > 0) if som.classes is None else som.classes
    regions, sure = [], _sure(np.nan_to_num(column(means, CONFIDENCE)), sizes, types)
    for number in np.unique(types).tolist():
        nodes, link_type = np.arange(NODES)[types == number], LINK_TYPES[number]
        closeness = np.nan_to_num(column(means[nodes], "sentence closeness"))
        mean = closeness @ sizes[nodes] / sizes[nodes].sum() if sizes[nodes].any() else 0.5
        own = frozenset(nodes.tolist())
        regions.append(Region(_names(link_type, mean), link_type.band, own, own & sure))
    return tuple(regions)


def node_name(means: NDArray[np.float64]) -> str:
    """By the means of a node that has links."""
    link_type = LINK_TYPES[means[TYPE_COLUMNS].argmax()]
    return _names(link_type, float(column(means, "sentence closeness")))[0]


def _names(link_type: LinkType, closeness: float) -> tuple[str, ...]:
    distance = next(words for least, words in _DISTANCES if closeness >= least)
    longer = [f"{link_type.name}, {distance}"] * bool(distance and link_type.by_distance)
    return *longer, *link_type.names


def _sure(
    confidence: NDArray[np.float64], sizes: NDArray[np.intp], types: NDArray[np.intp]
) -> set[int]:
    """The nodes with a high confidence, less the lower ones among those of the pronouns.

    Where a model is sure of nearly every pronoun, it is too sure.
    """
    pronouns = np.array([each.band in PRONOUN_BANDS for each in LINK_TYPES])[types]
    likely = pronouns & (confidence >= 0.5)
    ranked = np.flatnonzero(likely)[np.argsort(confidence[likely])]
    below = sizes[ranked].cumsum() < sizes[ranked].sum() * _HELD_BACK
    least = np.where([each.mixed for each in LINK_TYPES], _SURE_IF_MIXED, _SURE)[types]
    return set(np.flatnonzero(confidence >= least).tolist()) - set(ranked[below].tolist())


def _main_types(
    som: Som, means: NDArray[np.float64], filled: NDArray[np.bool_]
) -> NDArray[np.intp]:
    """The type that each node mostly holds. An empty node joins its most similar neighbour."""
    types = np.where(filled, np.nan_to_num(means[:, TYPE_COLUMNS]).argmax(axis=1), -1)
    apart = np.linalg.norm(som.weights[:, None] - som.weights, axis=2)
    while (empty := types < 0).any():
        reach = np.where((TOUCHING > 0) & ~empty, apart, np.inf)
        joins = empty & np.isfinite(reach.min(axis=1))
        types[joins] = types[reach.argmin(axis=1)[joins]]
    return types
