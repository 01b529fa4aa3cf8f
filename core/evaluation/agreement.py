"""How far annotators agree: on spans, on links between the mentions they share, and overall."""

from dataclasses import dataclass, field

from corefmap.core.evaluation.additive import Additive
from corefmap.core.evaluation.alpha import Alpha
from corefmap.core.evaluation.metrics import Counts, Scores
from corefmap.core.evaluation.scoring import Comparison
from corefmap.core.evaluation.version import Version


@dataclass(frozen=True)
class PairAgreement(Additive):
    """Adds up over documents. The first annotator stands as the key."""

    documents: int = 0
    scores: Scores = field(default_factory=Scores)  # as `corefmap score` gives them
    heads: Counts = field(default_factory=Counts)  # mentions matched by their head
    links: Scores = field(default_factory=Scores)  # among those mentions
    alpha: Alpha = field(default_factory=Alpha)  # among those mentions

    @classmethod
    def of(cls, one: Version, other: Version) -> "PairAgreement":
        shared = Comparison.of(one, other, match="head").among_shared()
        labels = [
            [chain for _, chain in sorted((id, n) for n, ids in enumerate(side) for id in ids)]
            for side in (shared.key_chains, shared.response_chains)
        ]
        exact = Comparison.of(one, other).scores()
        both, marked = len(labels[0]), exact.mentions
        heads = Counts(both, marked.in_key, both, marked.in_response)
        return cls(1, exact, heads, shared.scores(), Alpha.of(labels))
