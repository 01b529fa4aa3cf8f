"""Krippendorff's alpha with Passonneau's MASI distance, as sums that add up over documents.

Each mention is a unit, and an annotator's value for it is the set of mentions in its chain. Two
such sets are at distance 1 unless they overlap, so only overlaps of chains are visited.
"""

from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from itertools import combinations
from operator import itemgetter

from corefmap.core.evaluation.additive import Additive


@dataclass(frozen=True)
class Alpha(Additive):
    """The sums from which Krippendorff's alpha follows."""

    values: int = 0  # one for each unit and reader
    observed: float = 0.0  # distance between the values of one unit
    similarity: float = 0.0  # between all ordered pairs of values, each with itself included

    @classmethod
    def of(cls, labels: Sequence[Sequence[Hashable]]) -> "Alpha":
        """For each of two or more annotators, the chain of every unit.

        None is a unit that they have not read. Two chains are compared on the units that both
        annotators have read, and each unit has at least two readers.
        """
        sizes = [Counter(chain for chain in chains if chain is not None) for chains in labels]
        readers = [len(unit) - unit.count(None) for unit in zip(*labels, strict=True)]
        observed = 0.0
        similarity = float(sum(size * size for own in sizes for size in own.values()))
        for (one, ours), (other, theirs) in combinations(zip(labels, sizes, strict=True), 2):
            units = [unit for unit in zip(one, other, readers, strict=True) if None not in unit]
            left, right = (Counter(map(itemgetter(side), units)) for side in (0, 1))
            alike = {
                (a, b): _masi(overlap, left[a], right[b])
                for (a, b), overlap in Counter(map(itemgetter(0, 1), units)).items()
            }
            observed += sum(2 * (1 - alike[a, b]) / (count - 1) for a, b, count in units)
            similarity += sum(2 * ours[a] * theirs[b] * share for (a, b), share in alike.items())
        return cls(sum(readers), observed, similarity)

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
