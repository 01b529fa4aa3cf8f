"""Adjudication by vote. A tie never adds a mention, a link, a name, a type or a value."""

from collections import Counter, defaultdict
from collections.abc import Mapping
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
from corefmap.core.evaluation.label_values import label_name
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
    """Its `problems` name the notes, names, types, values and relations that it does not hold."""
    kept = [m for m in opinions.mentions if 2 * len(m.marked_by) > len(m.votes)]
    non_referring = {m: None for m in kept if 2 * m.votes.count(NON_REFERRING) > len(m.marked_by)}
    chains = _voted_chains([mention for mention in kept if mention not in non_referring])
    problems: list[Problem] = []
    for chain in chains:
        notes = {name: entity.notes() for name, entity in chain.entities(opinions).items()}
        chain.notes = _voted_labels(opinions, chain.mentions[0], notes, problems)
    attributes = {}
    for mention in kept:
        said = zip(opinions.annotators, mention.opinions, strict=True)
        given = {name: dict(opinion.attributes) for name, opinion in said}
        attributes[mention] = _voted_labels(opinions, mention, given, problems)
    votes = relation_votes(opinions, chains)
    relations = [v.relation for v in votes if v.possible and 2 * len(v.makers) > v.voters]
    if left_out := len(votes) - len(relations):
        message = f"bridges and split antecedents left out for want of a majority: {left_out}"
        problems.append(Problem(f"{opinions.document.name}: {message}"))
    return merged_snapshot(opinions, chains, list(non_referring), relations, problems, attributes)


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


def _voted_labels(
    opinions: Opinions,
    mention: TeamMention,
    given: Mapping[str, Mapping[str, str]],
    problems: list[Problem],
) -> dict[str, str]:
    """For each label, the value that more annotators give than any other. A tie is a problem."""
    voted = {}
    for label in dict.fromkeys(label for own in given.values() for label in own):
        said = {name: own[label] for name, own in given.items() if label in own}
        (value, count), *rivals = Counter(map(str.casefold, said.values())).most_common(2)
        if rivals and rivals[0][1] == count:
            message = f"gets no {label_name(label)}, for want of a majority ({by_annotator(said)})"
            problems.append(problem_at(opinions, mention, message))
        else:
            voted[label] = next(each for each in said.values() if each.casefold() == value)
    return voted
