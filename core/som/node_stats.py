"""What each node of a map holds: in numbers, as planes and in words."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from corefmap.core.annotation.cells import Cell
from corefmap.core.language.features.links import FEATURES
from corefmap.core.som.link_types import BANDS
from corefmap.core.som.link_vectors import CONFIDENCE, NAMES, column
from corefmap.core.som.regions import Region
from corefmap.core.som.som import NODES, TOUCHING
from corefmap.core.som.trained_map import TrainedMap

Values = NDArray[np.float64]
"""One for each node, from 0 to 1; NaN where a node has none."""
Counts = NDArray[np.intp]

ODD = "odd links"
AGAINST_KEY = "differences from the key"
FOLDER_SHARE = "share of same in the folder"
_HIGH = 0.8  # of a plane's highest value
_MOST, _FEW = 0.85, 0.15  # a feature's mean above or below these describes a node
_CLEAR = 0.6  # the leaning of a node in which four links of five agree
_PRIOR = 16  # links that a node's confidence is worth at least
_NEIGHBOURS = 4  # links that its neighbours are worth at most


class PlaneTerm(NamedTuple):
    """One value by which the nodes are coloured, or its opposite."""

    name: str  # of a feature, or one of those above
    wanted: bool = True  # False stands for its opposite

    def __str__(self) -> str:
        return self.name if self.wanted else f"no {self.name}"


Plane = tuple[PlaneTerm, ...]
LIKELIHOOD_PLANE: Plane = (PlaneTerm(CONFIDENCE),)


@dataclass(frozen=True, eq=False)
class NodeStats:
    """The link counts and the mean features of each node."""

    trained_map: TrainedMap
    means: Values  # one row a node and one column a feature
    regions: tuple[Region, ...]
    state_counts: Counts  # one row a node; the columns are Cell.OPEN, SAME and DIFFERENT
    unlinked: Counts  # of the open links, those that a machine's output keeps apart
    key_counts: Counts | None = None  # one row a node: the links missed, and those wrongly made
    extras: Mapping[str, Values] = field(default_factory=dict)  # planes that came with the map

    @cached_property
    def sizes(self) -> Counts:
        return self.state_counts.sum(axis=1)

    @property
    def opens(self) -> Counts:
        return self.state_counts[:, Cell.OPEN]

    @cached_property
    def confidence(self) -> Values:
        """0 throughout where there are no suggestions."""
        return np.nan_to_num(column(self.means, CONFIDENCE))

    @property
    def share_of_same(self) -> Values:
        """Among the links that are no longer open."""
        same, different = self.state_counts[:, Cell.SAME], self.state_counts[:, Cell.DIFFERENT]
        with np.errstate(invalid="ignore"):
            return same / (same + different)

    @cached_property
    def leaning(self) -> Values:
        """From -1, where a node's links are all different, to 1, where they are all same.

        It is 0 for a node that is mixed, since no link is odd there. In a short text a node
        has few links, so its neighbours in the region have a say.
        """
        same, different = self._annotated
        region = np.zeros(NODES, np.intp)
        for number, each in enumerate(self.regions):
            region[list(each.nodes)] = number
        neighbours = TOUCHING * (region[:, None] == region)
        say = np.minimum(1, _NEIGHBOURS / np.maximum(neighbours @ (same + different), 1))
        same, different = (own + say * (neighbours @ own) for own in (same, different))
        prior = np.where(self.confidence > 0, 2 * self.confidence - 1, 0)
        weight = np.where(self.confidence > 0, np.maximum(_PRIOR, same + different), _NEIGHBOURS)
        leaning = (same - different + weight * prior) / (same + different + weight)
        return leaning * (np.abs(leaning) >= _CLEAR)

    @cached_property
    def odd(self) -> Counts:
        """The links that differ from the key or, with no key, go against their node's leaning."""
        if self.key_counts is not None:
            return self.key_counts.sum(axis=1)
        same, different = self._annotated
        return different * (self.leaning > 0) + same * (self.leaning < 0)

    @property
    def odd_plane(self) -> Plane:
        return (PlaneTerm(ODD if self.key_counts is None else AGAINST_KEY),)

    def region_of(self, node: int) -> Region:
        return next(region for region in self.regions if node in region.nodes)

    @property
    def sure(self) -> set[int]:
        return {node for region in self.regions for node in region.sure}

    def sweepable(self) -> list[Region]:
        """Each band that has sure nodes, as one region.

        Names come first, since they help a person to judge the later groups of pronouns.
        """
        found = []
        for band in BANDS:
            own = [region for region in self.regions if region.band == band]
            if sure := frozenset(node for region in own for node in region.sure):
                nodes = frozenset(node for region in own for node in region.nodes)
                found.append(Region((band,), band, nodes, sure))
        return found

    def values(self, plane: Plane) -> Values:
        """Several terms together are high only where each of them is."""
        values = np.where(self.sizes > 0, 1.0, np.nan)
        for name, wanted in plane:
            own = self._values_of(name)
            values = np.minimum(values, own if wanted else 1 - own)
        return values

    def high(self, plane: Plane) -> set[int]:
        """Of the likelihood, the sure nodes; of the odd links, every node that has one."""
        if plane == LIKELIHOOD_PLANE:
            return self.sure
        values = np.nan_to_num(self.values(plane))
        least = 0 if plane == self.odd_plane else _HIGH * values.max()
        return set(np.flatnonzero((values > 0) & (values >= least)).tolist())

    def by_height(self, plane: Plane) -> list[int]:
        """All nodes, highest first; without a plane, in reading order."""
        values = np.nan_to_num(self.values(plane)) if plane else np.zeros(NODES)
        return np.argsort(-values, kind="stable").tolist()

    def words(self, node: int) -> list[str]:
        """What nearly all of a node's links have in common, the most unusual first."""
        features = self.means[:, : len(FEATURES)]
        means, filled = features[node], ~np.isnan(features[:, 0])
        if not filled[node]:
            return []
        unusual = np.abs(means - features[filled].mean(axis=0))
        phrases = (
            FEATURES[i].high if means[i] > _MOST else FEATURES[i].low if means[i] < _FEW else ""
            for i in np.argsort(-unusual, kind="stable")
        )
        return list(filter(None, phrases))

    @property
    def _annotated(self) -> tuple[Counts, Counts]:
        """The links that the annotation joins, and those that it keeps apart."""
        return self.state_counts[:, Cell.SAME], self.state_counts[:, Cell.DIFFERENT] + self.unlinked

    def _values_of(self, name: str) -> Values:
        if name in NAMES:
            return column(self.means, name)
        # A likely link that is missing says more than an unlikely one that is there.
        if name == ODD:
            clearness = (np.abs(self.leaning) - _CLEAR + 0.01) / (1 - _CLEAR + 0.01)
            return clearness * np.where(self.leaning > 0, 1, 0.5) * (self.odd > 0)
        if name == AGAINST_KEY:  # a share, which a single link cannot bring to the top
            return self.odd / (self.sizes + 1)
        return self.extras.get(name, np.full(NODES, np.nan))
