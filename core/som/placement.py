"""Which node each link of a pool lies in."""

from dataclasses import dataclass

import numpy as np

from corefmap.core.document import IntArray
from corefmap.core.som.node_stats import Values
from corefmap.core.som.pool import LinkPool
from corefmap.core.som.regions import Region, regions_of
from corefmap.core.som.som import NODES, Nodes
from corefmap.core.som.trained_map import TrainedMap


@dataclass(frozen=True, eq=False)
class Placement:
    """The node of each link of a pool."""

    trained_map: TrainedMap
    nodes: Nodes  # of each link
    members: list[IntArray]  # the links of each node, in the order of the pool
    means: Values  # one row a node and one column a feature
    regions: tuple[Region, ...]

    @classmethod
    def of(cls, pool: LinkPool, trained_map: TrainedMap) -> "Placement":
        by_vector, counts = trained_map.nodes_of(pool.vectors), pool.counts()
        nodes = by_vector.take(pool.vector)
        sizes = np.bincount(by_vector, counts, NODES)[:NODES].astype(np.intp)
        members = np.split(np.argsort(nodes, kind="stable").astype(np.int32), sizes.cumsum())
        sums = [np.bincount(by_vector, each * counts, NODES)[:NODES] for each in pool.vectors.T]
        means = (sums / np.where(sizes, sizes, np.nan)).T
        regions = regions_of(trained_map.som, means, sizes)
        return cls(trained_map, nodes, members[:NODES], means, regions)
