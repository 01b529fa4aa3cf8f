"""Adjudication by vote. A tie never adds a mention, a link, a name or a type."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice

from corefmap.core.adjudication.merging import (
    MergedChain,
    by_annotator,
    merged_snapshot,
    problem_at,
)
from corefmap.core.adjudication.relations import relation_votes
from corefmap.core.annotation.snapshot import Snapshot
from corefmap.core.errors import Problem
from corefmap.core.evaluation.opinions import (
    ABSENT,
    NON_REFERRING,
    UNREAD,
    Opinions,
    TeamMention,
    groups,
)

_CANDIDATES = 32  # of the chains into which one annotator's chain has fallen, the first so many

_Vote = tuple[int, int]
"""An annotator, and their chain for a mention."""


@dataclass(eq=False)
class _VotedChain:
    """A chain of the result so far, with what each annotator says about its mentions."""

    mentions: list[TeamMention] = field(default_factory=list)
    marked: Counter[int] = field(default_factory=Counter)  # mentions, by annotator
    given: Counter[_Vote] = field(default_factory=Counter)

    def margin(self, votes: list[_Vote]) -> int:
        """Votes for minus votes against, over the links from one more mention to each of these."""
        return sum(2 * self.given[who, chain] - self.marked[who] for who, chain in votes)


def majority(opinions: Opinions) -> Snapshot:
    """Its `problems` name the notes, names, types and relations that it does not hold."""
    kept = [m for m in opinions.mentions if 2 * len(m.marked_by) > len(m.votes)]
    non_referring = {m: None for m in kept if 2 * m.votes.count(NON_REFERRING) > len(m.marked_by)}
    chains = _voted_chains([mention for mention in kept if mention not in non_referring])
    problems = [problem for chain in chains for problem in _describe(opinions, chain)]
    votes = relation_votes(opinions, chains)
    relations = [v.relation for v in votes if v.possible and 2 * len(v.makers) > v.voters]
    if left_out := len(votes) - len(relations):
        message = f"bridges and split antecedents left out for want of a majority: {left_out}"
        problems.append(Problem(f"{opinions.document.name}: {message}"))
    return merged_snapshot(opinions, chains, list(non_referring), relations, problems)


def _voted_chains(mentions: list[TeamMention]) -> list[MergedChain]:
    """Majorities on single links can contradict each other, so groups vote on whole chains.

    Each group, the largest first, joins the chain for which it has the widest margin of votes.
    """
    chains: list[_VotedChain] = []
    holding: dict[_Vote, dict[_VotedChain, None]] = defaultdict(dict)
    for group in groups(mentions):
        votes = [vote for vote in enumerate(group[0].chains) if vote[1] not in (ABSENT, UNREAD)]
        linking = [vote for vote in votes if vote[1] != NON_REFERRING]
        for part in [group] if 2 * len(linking) > len(votes) else [[each] for each in group]:
            candidates = (each for vote in linking for each in islice(holding[vote], _CANDIDATES))
            margins = {chain: chain.margin(votes) for chain in candidates}
            best = max(margins, key=margins.__getitem__, default=None)
            if best is None or margins[best] <= 0:
                chains.append(best := _VotedChain())
            best.mentions += part
            best.marked.update({who: len(part) for who, _ in votes})
            best.given.update(dict.fromkeys(linking, len(part)))
            for vote in linking:
                holding[vote][best] = None
    return [MergedChain(chain.mentions) for chain in chains]


def _describe(opinions: Opinions, chain: MergedChain) -> Iterator[Problem]:
    """Give a chain the name and the type that more give than any other, and report each tie."""
    entities = chain.entities(opinions)
    for label in ("name", "type"):
        said = {who: value for who, each in entities.items() if (value := getattr(each, label))}
        if not said:
            continue
        (value, count), *rivals = Counter(map(str.casefold, said.values())).most_common(2)
        if rivals and rivals[0][1] == count:
            message = f"gets no {label}, for want of a majority ({by_annotator(said)})"
            yield problem_at(opinions, chain.mentions[0], message)
        else:
            setattr(chain, label, next(v for v in said.values() if v.casefold() == value))
