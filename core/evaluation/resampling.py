"""How far scores depend on which documents were chosen: intervals, and a paired test.

Documents are resampled whole, since the errors within one hang together. The seed is fixed, so the
same files give the same figures.
"""

from collections.abc import Iterator, Sequence
from dataclasses import astuple, dataclass
from typing import NamedTuple

import numpy as np

from corefmap.core.evaluation.metrics import METRICS, Counts, Scores

MEASURES = (*METRICS, "conll")
_TAILS = 2.5, 97.5  # percentiles
_AT_A_TIME = 250  # samples
_TIE = 1e-12


class Interval(NamedTuple):
    """Holds 95% of the bootstrap samples."""

    low: float
    high: float


@dataclass(frozen=True)
class PairedDifference:
    """One response's F1 less another's, on the same documents."""

    difference: float
    interval: Interval
    p: float  # two-sided: the chance of as large a difference if the two were equally good


class Bootstrap:
    """The F1 scores of one response over samples of its documents, drawn with replacement.

    Responses with as many documents get the same samples.
    """

    def __init__(self, documents: Sequence[Scores], samples: int) -> None:
        self._counts = np.array([astuple(each) for each in documents], float).reshape(
            len(documents), -1
        )
        self._f1 = _f1_scores(self._counts.sum(0, keepdims=True))[0]
        size, chance = len(documents), np.random.default_rng(0)
        draws = (chance.multinomial(size, np.full(size, 1 / size), n) for n in _batches(samples))
        self._samples = np.vstack([_f1_scores(times @ self._counts) for times in draws])

    def intervals(self) -> dict[str, Interval]:
        """By measure."""
        return dict(zip(MEASURES, _intervals(self._samples), strict=True))

    def less(self, other: "Bootstrap") -> dict[str, PairedDifference]:
        """By measure. The test swaps the two responses in some documents."""
        observed, gaps = self._f1 - other._f1, other._counts - self._counts
        ours, theirs = self._counts.sum(0), other._counts.sum(0)
        size, samples = len(gaps), len(self._samples)
        exact = 2**size <= samples
        as_large = np.full(len(MEASURES), 0 if exact else 1)  # the observed one is a sample too
        for swapped in _every_swap(size) if exact else _random_swaps(size, samples):
            moved = swapped @ gaps
            differences = _f1_scores(ours + moved) - _f1_scores(theirs - moved)
            as_large += (abs(differences) >= abs(observed) - _TIE).sum(0)
        p = as_large / (2**size if exact else samples + 1)
        columns = observed.tolist(), _intervals(self._samples - other._samples), p.tolist()
        return dict(zip(MEASURES, map(PairedDifference, *columns), strict=True))


def _f1_scores(sums: np.ndarray) -> np.ndarray:
    """A column for each of `MEASURES`, from rows of summed counts."""
    fields = len(astuple(Counts()))
    # Subtraction leaves traces, and a trace of a denominator would count as a kind of link.
    rows = sums.round(9).reshape(len(sums), -1, fields).tolist()
    totals = (Scores(*(Counts(*counts) for counts in row)) for row in rows)
    return np.array([[*(getattr(t, name).f1 for name in METRICS), t.conll] for t in totals])


def _intervals(samples: np.ndarray) -> list[Interval]:
    return [Interval(*ends) for ends in np.percentile(samples, _TAILS, axis=0).T.tolist()]


def _batches(samples: int) -> Iterator[int]:
    return (min(_AT_A_TIME, samples - done) for done in range(0, samples, _AT_A_TIME))


def _every_swap(size: int) -> Iterator[np.ndarray]:
    yield np.arange(2**size)[:, None] >> np.arange(size) & 1


def _random_swaps(size: int, samples: int) -> Iterator[np.ndarray]:
    chance = np.random.default_rng(0)
    return (chance.integers(2, size=(n, size)) for n in _batches(samples))
