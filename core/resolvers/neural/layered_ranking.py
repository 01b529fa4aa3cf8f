"""The neural ranking under a layer that changes while someone works."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from corefmap.core.document import IntArray
from corefmap.core.model.layer import LearnedLayer
from corefmap.core.resolvers.arrays import Floats
from corefmap.core.resolvers.interface import Suggestion
from corefmap.core.resolvers.neural.resolver import NeuralRanking


@dataclass(frozen=True, eq=False)
class LayeredRanking:
    """Another layer costs nothing, since the work of the heads stays in `neural`.

    The rows `kept` get the answers of an `earlier` ranking, whose mentions differ only after them.
    """

    neural: NeuralRanking
    layer: LearnedLayer | None
    kept: range = range(0)
    earlier: "LayeredRanking | None" = None

    def rank(self, row: int, chains: IntArray, barred: Collection[int] = ()) -> list[Suggestion]:
        if not (self.earlier and row in self.kept):
            return self.neural.rank_with(self.layer, row, chains, barred)
        size = len(self.earlier.neural)
        own = np.hstack([chains[:size], np.arange(len(chains), size, dtype=np.int32)])
        return self.earlier.rank(row, own, barred)

    def link_confidence(self, earlier: IntArray, later: IntArray) -> Floats:
        return self.neural.link_confidence(earlier, later)

    def resolve(self) -> IntArray:
        return self.neural.resolve()
