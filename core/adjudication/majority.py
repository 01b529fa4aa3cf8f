"""Adjudication by vote. A tie never adds a mention or a link."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

from corefmap.core.adjudication.merging import merged
from corefmap.core.annotation.snapshot import Snapshot
from corefmap.core.evaluation.opinions import ABSENT, NON_REFERRING, Item, Opinions, groups


@dataclass(eq=False)
class _Chain:
    items: list[Item] = field(default_factory=list)
    marked: Counter[int] = field(default_factory=Counter)  # items, by annotator
    given: Counter[tuple[int, int]] = field(default_factory=Counter)  # by annotator and their chain

    def margin(self, votes: list[tuple[int, int]]) -> int:
        """Votes for minus votes against, over the links from one more item to each of these."""
        return sum(2 * self.given[who, chain] - self.marked[who] for who, chain in votes)


def majority(opinions: Opinions) -> Snapshot:
    """Majorities on single links can contradict each other, so groups vote on whole chains.

    Each group, the largest first, joins the chain for which it has the widest margin of votes.
    """
    kept = [i for i in opinions.items if 2 * len(i.marked_by) > opinions.voters(i)]
    idle = {i: None for i in kept if 2 * i.chains.count(NON_REFERRING) > len(i.marked_by)}
    chains: list[_Chain] = []
    holding: dict[tuple[int, int], dict[_Chain, None]] = defaultdict(dict)
    for group in groups([item for item in kept if item not in idle]):
        votes = [vote for vote in enumerate(group[0].chains) if vote[1] != ABSENT]
        linking = [vote for vote in votes if vote[1] != NON_REFERRING]
        for part in [group] if 2 * len(linking) > len(votes) else [[item] for item in group]:
            margins = {chain: chain.margin(votes) for vote in linking for chain in holding[vote]}
            best = max(margins, key=margins.__getitem__, default=None)
            if best is None or margins[best] <= 0:
                chains.append(best := _Chain())
            best.items += part
            best.marked.update({who: len(part) for who, _ in votes})
            best.given.update(dict.fromkeys(linking, len(part)))
            for vote in linking:
                holding[vote][best] = None
    return merged(opinions, [chain.items for chain in chains], [], list(idle))
