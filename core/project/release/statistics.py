"""How much a corpus holds, counted without loading any model."""

from collections import Counter
from dataclasses import dataclass, field, fields

from corefmap.core.annotation.snapshot import Snapshot
from corefmap.core.evaluation.additive import Additive
from corefmap.core.formats.losses import without_proposals
from corefmap.core.formats.token_grid import all_tokens


@dataclass(frozen=True)
class CorpusStatistics(Additive):
    """The counts of one or more documents. Untouched proposals count only as `proposed`."""

    documents: int = 0
    sentences: int = 0
    tokens: int = 0  # written words, so no zeros
    mentions: int = 0
    nested_mentions: int = 0  # those that lie inside another
    entities: int = 0
    singletons: int = 0
    non_referring: int = 0
    unsettled_chains: int = 0
    proposed: int = 0
    chain_lengths: Counter[int] = field(default_factory=Counter)

    @classmethod
    def of(cls, given: Snapshot) -> "CorpusStatistics":
        snapshot, tokens = without_proposals(given), all_tokens(given.document)
        lengths = Counter(len(entity.mentions) for entity in snapshot.entities)
        return cls(
            1,
            len(tokens.sentences),
            len(tokens) - len(snapshot.document.zeros),
            len(snapshot.mentions),
            _nested(snapshot),
            len(snapshot.entities),
            lengths[1],
            len(snapshot.non_referring),
            sum(not entity.settled for entity in snapshot.entities),
            len(given.mentions) - len(snapshot.mentions),
            lengths,
        )

    @property
    def mention_density(self) -> float:
        """Mentions a token."""
        return self.mentions / self.tokens if self.tokens else 0.0

    def as_json(self) -> dict[str, object]:
        counts = {each.name: getattr(self, each.name) for each in fields(self)}
        lengths = dict(sorted(counts.pop("chain_lengths").items()))
        return counts | {"mention_density": self.mention_density, "chain_lengths": lengths}

    def histogram(self) -> list[tuple[range, int]]:
        """Entities by length: 1, 2, 3, 4, 5 to 8, 9 to 16, and so on up to the longest."""
        bins, low = [], 1
        while low <= max(self.chain_lengths, default=0):
            lengths = range(low, low + 1 if low <= 4 else 2 * low - 1)
            bins.append(
                (lengths, sum(n for size, n in self.chain_lengths.items() if size in lengths))
            )
            low = lengths.stop
        return bins


def _nested(snapshot: Snapshot) -> int:
    spans = sorted({(start, -end) for m in snapshot.mentions for start, end in m.spans})
    inside, reach = set(), -1
    for start, back in spans:
        if -back <= reach:
            inside.add((start, -back))
        reach = max(reach, -back)
    return sum(inside.issuperset(mention.spans) for mention in snapshot.mentions)
