"""Where adjudication starts: all that the annotators agree on."""

from collections import defaultdict
from collections.abc import Collection, Iterable

from corefmap.core.adjudication.merging import MergedChain, merged_snapshot
from corefmap.core.adjudication.relations import relation_votes
from corefmap.core.annotation.snapshot import Snapshot
from corefmap.core.evaluation.label_values import has_rivals, rival_values, uncontradicted
from corefmap.core.evaluation.opinions import NON_REFERRING, UNREAD, Opinions, TeamMention, groups

_Votes = tuple[int, ...]
"""A chain for each annotator."""


def common_ground(opinions: Opinions, settled_before: Collection[TeamMention] = ()) -> Snapshot:
    """Everybody's mentions, linked where all link them and settled where all keep them apart.

    "All" are those who have read them. Of the groups that somebody merges, one is settled and each
    other is a dispute: the settled one has most of `settled_before`, or else is the largest.
    A mention that not all mark alike is a dispute, and so is a chain with rival names, types, cast
    ids, attributes or relations.
    """
    chains: list[MergedChain] = []
    non_referring, referring = [], []
    for mention in opinions.mentions:
        votes, unanimous = mention.votes, mention.unanimous
        if unanimous and min(votes) >= 0:
            referring.append(mention)
        elif unanimous and max(votes) == NON_REFERRING:
            non_referring.append(mention)
        else:
            chains.append(_described(opinions, [mention], settled=False))

    def precedence(group: tuple[_Votes, list[TeamMention]]) -> tuple[int, int]:
        return -sum(map(settled_before.__contains__, group[1])), -len(group[1])

    taken: set[tuple[int, int]] = set()
    agreed = []
    for chain_of, group in sorted(_agreed_groups(referring), key=precedence):
        theirs = {vote for vote in enumerate(chain_of) if vote[1] != UNREAD}
        if settled := taken.isdisjoint(theirs):
            taken |= theirs
        agreed.append(_described(opinions, group, settled))
    chains = agreed + chains

    relations = []
    for each in relation_votes(opinions, chains):
        if each.possible and len(each.makers) == each.voters:
            relations.append(each.relation)
        elif each.source:
            each.source.settled = False
    return merged_snapshot(opinions, chains, non_referring, relations)


def _described(opinions: Opinions, mentions: list[TeamMention], settled: bool) -> MergedChain:
    """With the notes that nobody contradicts.

    A disputed group gets no name and no cast id, which may be those of the entity that somebody
    merges it with.
    """
    chain = MergedChain(mentions, settled)
    values = rival_values(entity.notes().items() for entity in chain.entities(opinions).values())
    if not settled:
        values = {label: own for label, own in values.items() if label not in ("name", "cast")}
    chain.notes, chain.settled = uncontradicted(values), settled and not has_rivals(values)
    return chain


def _agreed_groups(mentions: Iterable[TeamMention]) -> list[tuple[_Votes, list[TeamMention]]]:
    """A group that somebody has not read joins the largest with which all its readers link it."""
    by_readers: dict[tuple[bool, ...], list[list[TeamMention]]] = defaultdict(list)
    for group in groups(mentions):
        by_readers[_readers(group[0].chains)].append(group)
    votes: list[_Votes] = []
    found: list[list[TeamMention]] = []
    for readers in sorted(by_readers, key=sum, reverse=True):
        hosts: dict[_Votes, int] = {}
        for number, chains in enumerate(votes):
            hosts.setdefault(_only(readers, chains), number)
        common_readers = sorted(filter(any, set(map(_readers, hosts))), key=lambda r: (-sum(r), r))
        for group in by_readers[readers]:
            own = group[0].chains
            keys = (_only(common, own) for common in common_readers)
            if (key := next(filter(hosts.__contains__, keys), None)) is None:
                votes.append(own)
                found.append(group)
            else:
                host = hosts.pop(key)  # a second group differs from this one for some reader
                votes[host] = tuple(map(max, votes[host], own))
                found[host] += group
    return list(zip(votes, found, strict=True))


def _readers(chains: _Votes) -> tuple[bool, ...]:
    return tuple([chain != UNREAD for chain in chains])


def _only(readers: tuple[bool, ...], chains: _Votes) -> _Votes:
    return tuple([chain if read else UNREAD for read, chain in zip(readers, chains, strict=True)])
