"""The coreference metrics, as counts that add up over documents.

All of them follow from the sizes of the chains and of their overlaps, so none visits a link.
"""

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from corefmap.core.evaluation.additive import Additive
from corefmap.core.evaluation.assignment import best_matching

Chains = Sequence[Sequence[Hashable]]
"""Non-empty chains of mentions; no mention occurs twice."""


@dataclass(frozen=True)
class Score:
    """Recall, precision and F1, from 0 to 1."""

    recall: float
    precision: float
    f1: float


@dataclass(frozen=True)
class Counts(Additive):
    """The numerators and denominators of one recall and one precision."""

    recalled: float = 0
    in_key: float = 0
    correct: float = 0
    in_response: float = 0

    @property
    def recall(self) -> float:
        return self.recalled / self.in_key if self.in_key else 0.0

    @property
    def precision(self) -> float:
        return self.correct / self.in_response if self.in_response else 0.0

    @property
    def f1(self) -> float:
        both = self.recall + self.precision
        return 2 * self.recall * self.precision / both if both else 0.0


@dataclass(frozen=True)
class Scores(Additive):
    """The counts of all metrics. Their sum over documents scores a corpus."""

    muc: Counts = Counts()
    bcub: Counts = Counts()
    ceafm: Counts = Counts()
    ceafe: Counts = Counts()
    lea: Counts = Counts()
    mentions: Counts = Counts()
    same_links: Counts = Counts()
    different_links: Counts = Counts()

    @property
    def blanc(self) -> Score:
        """The mean over the kinds of link that the key has."""
        kinds = [kind for kind in (self.same_links, self.different_links) if kind.in_key]
        share = 1 / max(len(kinds), 1)
        return Score(
            share * sum(kind.recall for kind in kinds),
            share * sum(kind.precision for kind in kinds),
            share * sum(kind.f1 for kind in kinds),
        )

    @property
    def conll(self) -> float:
        return (self.muc.f1 + self.bcub.f1 + self.ceafe.f1) / 3

    def as_json(self) -> dict[str, Any]:
        return {name: recall_precision_f1(getattr(self, name)) for name in METRICS} | {
            "conll": self.conll
        }


METRICS = {
    "muc": "MUC",
    "bcub": "B³",
    "ceafm": "CEAF-m",
    "ceafe": "CEAF-e",
    "lea": "LEA",
    "blanc": "BLANC",
    "mentions": "mentions",
}
"""The attribute of `Scores` and the name in print."""


def recall_precision_f1(metric: Counts | Score) -> dict[str, float]:
    return {"recall": metric.recall, "precision": metric.precision, "f1": metric.f1}


def score_chains(key: Chains, response: Chains) -> Scores:
    """Mentions match where they are equal."""
    chain_of = {mention: number for number, chain in enumerate(response) for mention in chain}
    overlaps = Counter(
        (number, chain_of[mention])
        for number, chain in enumerate(key)
        for mention in chain
        if mention in chain_of
    )
    keys, responses = [len(chain) for chain in key], [len(chain) for chain in response]
    in_key, in_response, shared = sum(keys), sum(responses), overlaps.total()
    cells = [(count, keys[k], responses[r]) for (k, r), count in overlaps.items()]

    spanning = shared - len(overlaps)
    aligned = _heaviest(overlaps)
    similar = _heaviest(
        {(k, r): 2 * n / (keys[k] + responses[r]) for (k, r), n in overlaps.items()}
    )
    same = _links(overlaps.values())
    apart = _links([shared]) - _links_within(overlaps, 0) - _links_within(overlaps, 1) + same
    return Scores(
        muc=Counts(spanning, in_key - len(keys), spanning, in_response - len(responses)),
        bcub=Counts(
            sum(n * n / k for n, k, _ in cells),
            in_key,
            sum(n * n / r for n, _, r in cells),
            in_response,
        ),
        ceafm=Counts(aligned, in_key, aligned, in_response),
        ceafe=Counts(similar, len(keys), similar, len(responses)),
        lea=Counts(
            sum(_resolved(n, k, r) for n, k, r in cells),
            in_key,
            sum(_resolved(n, r, k) for n, k, r in cells),
            in_response,
        ),
        mentions=Counts(shared, in_key, shared, in_response),
        same_links=Counts(same, _links(keys), same, _links(responses)),
        different_links=Counts(
            apart, _links([in_key]) - _links(keys), apart, _links([in_response]) - _links(responses)
        ),
    )


def _heaviest(weights: Mapping[tuple[int, int], float]) -> float:
    return sum(weights[pair] for pair in best_matching(weights).items())


def _links(sizes: Iterable[int]) -> int:
    return sum(size * (size - 1) for size in sizes) // 2


def _links_within(overlaps: Mapping[tuple[int, int], int], side: int) -> int:
    """Links between shared mentions that one side puts in one chain."""
    shared: Counter[int] = Counter()
    for pair, count in overlaps.items():
        shared[pair[side]] += count
    return _links(shared.values())


def _resolved(overlap: int, size: int, other_size: int) -> float:
    """A chain's size times the share of its links in an overlap. A singleton links to itself."""
    return overlap * (overlap - 1) / (size - 1) if size > 1 else float(other_size == 1)
