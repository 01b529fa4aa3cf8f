"""Boosted trees, which give a second opinion on the entities that the networks like best.

They see much the same evidence but err in other places, so the mean of the two beats either.
"""

from collections.abc import Mapping

import numpy as np

from corefmap.core.resolvers.arrays import Floats

SHORTLIST = 5  # entities
DEPTH = 6
NODES = 48  # of a tree at most
ARRAY = "forest"  # [tree, node, 4]: feature, threshold, left child, value
SHARE = 0.5


class Forest:
    """A right child follows the left one. A leaf is its own left child and never goes right."""

    def __init__(self, arrays: Mapping[str, Floats]) -> None:
        trees = arrays.get(ARRAY, np.zeros((0, NODES, 4), np.float32))
        features, self._thresholds, lefts, self._values = trees.reshape(-1, 4).T.copy()
        self._roots = np.arange(len(trees)) * NODES
        self._features = features.astype(np.intp)
        self._lefts = lefts.astype(np.intp) + self._roots.repeat(NODES)

    def scores(self, evidence: np.ndarray) -> Floats:
        """Log odds against "new entity", for rows of values from 0 to 255."""
        nodes, flat = self._roots[None].repeat(len(evidence), 0), evidence.ravel()
        starts = np.arange(len(evidence))[:, None] * evidence.shape[1]
        for _ in range(DEPTH):
            right = flat.take(self._features.take(nodes) + starts) > self._thresholds.take(nodes)
            nodes = self._lefts.take(nodes) + right
        return self._values.take(nodes).sum(1)
