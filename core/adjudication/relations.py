"""Which annotators make the same bridge or split antecedent."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from corefmap.core.adjudication.merging import MergedChain
from corefmap.core.evaluation.opinions import UNREAD, Opinions, TeamMention, TeamRelation


@dataclass
class RelationVotes:
    """A relation between two merged chains, and the annotators who make it."""

    relation: TeamRelation
    source: MergedChain | None  # None where the result lacks that end
    target: MergedChain | None
    makers: set[int] = field(default_factory=set)

    @property
    def possible(self) -> bool:
        return bool(self.source and self.target and self.source is not self.target)

    @property
    def voters(self) -> int:
        """Those who make it, or have read its anaphor."""
        chains = enumerate(self.relation.anaphor.chains)
        return sum(who in self.makers or chain != UNREAD for who, chain in chains)


def relation_votes(opinions: Opinions, chains: Sequence[MergedChain]) -> list[RelationVotes]:
    """A relation ties entities, and an annotator's entity is the chain that holds most of it.

    Only the anaphor of a bridge is one mention.
    """
    if not any(opinions.relations):
        return []
    chain_of = {mention: chain for chain in chains for mention in chain.mentions}
    holders: dict[tuple[int, int], Counter[MergedChain]] = defaultdict(Counter)
    for mention, chain in chain_of.items():
        for who, own in enumerate(mention.chains):
            if own >= 0:
                holders[who, own][chain] += 1
    home = {entity: held.most_common(1)[0][0] for entity, held in holders.items()}

    def in_entity(end: TeamMention, who: int) -> TeamMention:
        chain = home.get((who, end.opinions[who].chain))
        return end if chain is None or chain is chain_of.get(end) else chain.mentions[0]

    votes: dict[object, RelationVotes] = {}
    for who, relations in enumerate(opinions.relations):
        for kind, anaphor, antecedent, label in relations:
            start = anaphor if kind == "bridge" else in_entity(anaphor, who)
            moved = TeamRelation(kind, start, in_entity(antecedent, who), label)
            source, target = chain_of.get(start), chain_of.get(moved.antecedent)
            key = kind, label, start if kind == "bridge" else source, target
            votes.setdefault(key, RelationVotes(moved, source, target)).makers.add(who)
    return list(votes.values())
