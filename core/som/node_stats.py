"""What each node of a map holds: in numbers, as planes and in words."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from corefmap.core.annotation.cells import Cell
from corefmap.core.language.features.links import FEATURES
from corefmap.core.som.som import NODES
from corefmap.core.som.trained_map import NAMES, TrainedMap

Values = NDArray[np.float64]
"""One for each node, from 0 to 1; NaN where a node has none."""

CONFIDENCE = "resolver's confidence"
FOLDER_SHARE = "share of same in the folder"
_HIGH = 0.8  # of a plane's highest value
_MOST, _FEW = 0.85, 0.15  # a feature's mean above or below these describes a node


class PlaneTerm(NamedTuple):
    """One value by which the nodes are coloured, or its opposite."""

    name: str  # of a feature, or one of the two above
    wanted: bool = True  # False stands for its opposite

    def __str__(self) -> str:
        return self.name if self.wanted else f"no {self.name}"


Plane = tuple[PlaneTerm, ...]


@dataclass(frozen=True, eq=False)
class NodeStats:
    """The link counts and the mean features of each node."""

    trained_map: TrainedMap
    means: Values  # one row a node and one column a feature
    state_counts: NDArray[np.intp]  # one row a node; the columns are Cell.OPEN, SAME and DIFFERENT
    extras: Mapping[str, Values] = field(default_factory=dict)  # planes that are not features

    @property
    def sizes(self) -> NDArray[np.intp]:
        return self.state_counts.sum(axis=1)

    @property
    def opens(self) -> NDArray[np.intp]:
        return self.state_counts[:, Cell.OPEN]

    @property
    def share_of_same(self) -> Values:
        """Among the links that are no longer open."""
        same, different = self.state_counts[:, Cell.SAME], self.state_counts[:, Cell.DIFFERENT]
        with np.errstate(invalid="ignore"):
            return same / (same + different)

    def values(self, plane: Plane) -> Values:
        """Several terms together are high only where each of them is."""
        values = np.where(self.sizes > 0, 1.0, np.nan)
        for name, wanted in plane:
            if name in NAMES:
                own = self.means[:, NAMES.index(name)]
            else:
                own = self.extras.get(name, np.full(NODES, np.nan))
            values = np.minimum(values, own if wanted else 1 - own)
        return values

    def high(self, plane: Plane) -> set[int]:
        values = np.nan_to_num(self.values(plane))
        return set(np.flatnonzero((values > 0) & (values >= _HIGH * values.max())).tolist())

    def by_height(self, plane: Plane) -> list[int]:
        """All nodes, highest first; without a plane, in reading order."""
        values = np.nan_to_num(self.values(plane)) if plane else np.zeros(NODES)
        return np.argsort(-values, kind="stable").tolist()

    def words(self, node: int) -> list[str]:
        """What nearly all of a node's links have in common, the most unusual first."""
        means, filled = self.means[node], ~np.isnan(self.means[:, 0])
        if not filled[node]:
            return []
        unusual = np.abs(means - self.means[filled].mean(axis=0))
        phrases = (
            FEATURES[i].high if means[i] > _MOST else FEATURES[i].low if means[i] < _FEW else ""
            for i in np.argsort(-unusual, kind="stable")
        )
        return list(filter(None, phrases))
