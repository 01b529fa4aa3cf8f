"""What `corefmap train resolver` learns from a team's documents: a linear layer on each head."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from corefmap.core.model.spans import Indices

Vector = NDArray[np.float32]


@dataclass(frozen=True, eq=False)
class TeamLayer:
    """Its scores are added to the model's own. With all weights zero, nothing changes."""

    spans: Vector  # for the columns of `span_features`
    entities: Vector  # [kind of anaphor, feature], for the features that the resolver gives

    def span_scores(self, first: Indices, last: Indices, edges: Vector, hidden: Vector) -> Vector:
        """The same as `span_features(...) @ self.spans`, without a long row for every span."""
        width = edges.shape[1] // 2
        starts, ends, rest, bias = np.split(self.spans, [width, 2 * width, -1])
        at_edges = (edges[:, :width] @ starts)[first] + (edges[:, width:] @ ends)[last]
        return at_edges + hidden @ rest + bias


def span_features(first: Indices, last: Indices, edges: Vector, hidden: Vector) -> Vector:
    width = edges.shape[1] // 2
    ones = np.ones((len(first), 1), np.float32)
    return np.hstack([edges[first, :width], edges[last, width:], hidden, ones])
