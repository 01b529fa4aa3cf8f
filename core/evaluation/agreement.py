"""How far annotators agree: on spans, on links between the mentions they share, and overall."""

from dataclasses import dataclass, field

from corefmap.core.evaluation.additive import Additive
from corefmap.core.evaluation.aligned_annotation import AlignedAnnotation
from corefmap.core.evaluation.alpha import Alpha
from corefmap.core.evaluation.metrics import Counts, Scores
from corefmap.core.evaluation.scoring import MatchedChains


@dataclass(frozen=True)
class PairAgreement(Additive):
    """How far two annotators agree. It adds up over documents, and the first is the key."""

    documents: int = 0
    scores: Scores = field(default_factory=Scores)  # as `corefmap score` gives them
    heads: Counts = field(default_factory=Counts)  # mentions matched by their head
    links: Scores = field(default_factory=Scores)  # among those mentions
    alpha: Alpha = field(default_factory=Alpha)  # among those mentions
    typed: int = 0  # of those mentions, the ones to whose entity both give a type
    same_type: int = 0

    @property
    def types(self) -> float | None:
        return self.same_type / self.typed if self.typed else None

    @classmethod
    def of(cls, one: AlignedAnnotation, other: AlignedAnnotation) -> "PairAgreement":
        shared = MatchedChains.of(one, other, match="head").among_shared()
        labels = [
            [chain for _, chain in sorted((id, n) for n, ids in enumerate(side) for id in ids)]
            for side in (shared.key_chains, shared.response_chains)
        ]
        exact = MatchedChains.of(one, other).scores()
        both, marked = len(labels[0]), exact.mentions
        heads = Counts(both, marked.in_key, both, marked.in_response)
        ours, theirs = _types(one), _types(other)
        types = [
            ours[our] == theirs[their]
            for their, our in shared.matched.items()
            if our in ours and their in theirs
        ]
        return cls(1, exact, heads, shared.scores(), Alpha.of(labels), len(types), sum(types))


def _types(version: AlignedAnnotation) -> dict[int, str]:
    entities = version.snapshot.entities
    return {id: each.type.casefold() for each in entities if each.type for id in each.mentions}
