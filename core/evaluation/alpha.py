"""Krippendorff's alpha with Passonneau's MASI distance, as sums that add up over documents.

Each mention is a unit, and an annotator's value for it is the set of mentions in its chain. Two
such sets are at distance 1 unless they overlap, so only overlaps of chains are visited.
"""

from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from itertools import combinations

from corefmap.core.evaluation.additive import Additive


@dataclass(frozen=True)
class Alpha(Additive):
    values: int = 0  # units times annotators
    observed: float = 0.0  # distance between the values of one unit
    similarity: float = 0.0  # between all ordered pairs of values, each with itself included

    @classmethod
    def of(cls, labels: Sequence[Sequence[Hashable]]) -> "Alpha":
        """For each of two or more annotators, the chain of every unit."""
        sizes = [Counter(chains) for chains in labels]
        observed = 0.0
        similarity = float(sum(size * size for own in sizes for size in own.values()))
        for (one, ours), (other, theirs) in combinations(zip(labels, sizes, strict=True), 2):
            for (a, b), overlap in Counter(zip(one, other, strict=True)).items():
                alike = _masi(overlap, ours[a], theirs[b])
                observed += 2 * overlap * (1 - alike) / (len(labels) - 1)
                similarity += 2 * ours[a] * theirs[b] * alike
        return cls(sum(map(len, labels)), observed, similarity)

    @property
    def value(self) -> float | None:
        """None with no units."""
        if not self.observed:
            return 1.0 if self.values else None
        return 1 - self.observed * (self.values - 1) / (self.values**2 - self.similarity)


def _masi(overlap: int, size: int, other_size: int) -> float:
    """The Jaccard index, times 1 for equal sets, 2/3 for a subset and 1/3 otherwise."""
    monotonicity = 1 + (overlap == size) + (overlap == other_size)
    return overlap / (size + other_size - overlap) * monotonicity / 3
