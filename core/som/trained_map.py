"""A trained map, and what it is trained on: which links, which features, and with what weight."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from corefmap.core.som.layout import types_of_nodes
from corefmap.core.som.link_vectors import CONFIDENCE, NAMES, TYPE, column, types_of, weighted
from corefmap.core.som.som import NODES, Nodes, Som, Vectors, distinct, train, train_in_classes

MappedKinds = Literal["all", "nominal–nominal", "nominal–pronoun"]
OFF_MAP = NODES  # the node of a link that is not of the map's kind

# Few links are coreferent, and by their number alone they would get hardly a node. So the links
# that are likely, or have one of these features, get at least a fixed share of the pull.
_MATCH_FEATURES = (
    *("string match", "head match", "no new words", "alias"),
    *("reflexive", "apposition", "predicate nominal", "speaker match"),
)
_SHARE_OF_MATCHES = 0.4
_AGREEMENT_FEATURES = *_MATCH_FEATURES, "number agreement", "gender agreement", "sentence closeness"


@dataclass(frozen=True)
class MapSettings:
    """Which links and features a map is trained on."""

    kind: MappedKinds = "all"
    features: tuple[str, ...] = NAMES
    seed: int = 0
    likely_only: bool = True  # or else all links, as far as the text is short enough

    def admits(self, vectors: Vectors) -> NDArray[np.bool_]:
        if self.kind == "all":
            return np.ones(len(vectors), np.bool_)
        pronouns = _columns(vectors, ("earlier is a pronoun", "later is a pronoun")).sum(axis=1)
        return pronouns == (self.kind == "nominal–pronoun")


@dataclass(frozen=True, eq=False)
class TrainedMap:
    """A trained map. It places the links of any document."""

    settings: MapSettings
    som: Som

    @classmethod
    def trained(
        cls, settings: MapSettings, vectors: Vectors, counts: NDArray[np.intp]
    ) -> "TrainedMap":
        """`vectors` hold all the features, and `counts` say how many links have each."""
        chosen = settings.admits(vectors) & (counts > 0)
        vectors, counts = vectors[chosen], counts[chosen]
        seen, types = weighted(vectors, settings.features), types_of(vectors)
        by_type = TYPE in settings.features and len(seen) > 0
        rows, place = distinct(np.column_stack([seen, types * by_type]))
        pull = np.bincount(place, _rebalanced(vectors, counts), len(rows)).astype(np.float64)
        if not by_type:
            return cls(settings, train(seen[rows], pull, settings.seed))
        kept_for = types_of_nodes(np.bincount(types[rows], pull).astype(np.float64))
        order = np.argsort(_promise(vectors[rows]), kind="stable")
        rows, pull = rows[order], pull[order]
        som = train_in_classes(seen[rows], pull, types[rows], kept_for, settings.seed)
        return cls(settings, som)

    def nodes_of(self, vectors: Vectors) -> Nodes:
        nodes = self.som.nodes_of(weighted(vectors, self.settings.features), types_of(vectors))
        nodes[~self.settings.admits(vectors)] = OFF_MAP
        return nodes


def _columns(vectors: Vectors, names: tuple[str, ...]) -> Vectors:
    return vectors.take([NAMES.index(name) for name in names], axis=1)


def _promise(vectors: Vectors) -> Vectors:
    """The confidence or, in blind work, how many of the features speak for the link."""
    confidence = column(vectors, CONFIDENCE)
    return confidence if confidence.any() else _columns(vectors, _AGREEMENT_FEATURES).sum(axis=1)


def _rebalanced(vectors: Vectors, counts: NDArray[np.intp]) -> NDArray[np.float64]:
    pull = np.sqrt(counts)
    matching = (_columns(vectors, _MATCH_FEATURES) == 1).any(axis=1)
    matching &= column(vectors, "nesting") == 0  # a part shares the words of its whole
    matching |= column(vectors, CONFIDENCE) >= 0.5
    if 0 < (share := pull[matching].sum() / max(pull.sum(), 1)) < _SHARE_OF_MATCHES:
        pull[matching] *= _SHARE_OF_MATCHES / share * (1 - share) / (1 - _SHARE_OF_MATCHES)
    return pull
