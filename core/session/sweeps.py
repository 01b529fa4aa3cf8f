"""Label many links at once. A sweep never overrides what is judged or deduced."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from corefmap.core.annotation import Annotation, cells, linking
from corefmap.core.annotation.cells import Cell
from corefmap.core.annotation.edits import Judge
from corefmap.core.annotation.rows import ChainRows
from corefmap.core.annotation.snapshot import Pair
from corefmap.core.document import Span
from corefmap.core.document.messages import counted
from corefmap.core.errors import CorefmapError
from corefmap.core.session.links import LinkSet
from corefmap.core.session.session import Session

MOST_OPEN = 100_000  # links in one sweep of one document
_VERY_LIKELY = 0.96


class GroupMember(NamedTuple):
    """One mention of a group."""

    id: int
    span: Span
    settles: bool  # it is unsettled now, and would not be


class Group(NamedTuple):
    """Mentions that a *same* sweep makes one entity, or two that a *different* sweep parts."""

    members: list[GroupMember]  # in text order
    links: int  # that it decides or confirms
    confidence: float  # of the link that speaks most against the label; 0 with no suggestions
    chains: list[int]  # a mention's id for each chain that brings along mentions not listed here
    others: int  # those mentions

    def without(self, left_out: Collection[int]) -> "Group | None":
        """Less the mentions with some ids; None if fewer than two stay."""
        kept = [member for member in self.members if member.id not in left_out]
        if len(kept) < 2:
            return None
        if kept[0] is not self.members[0]:  # a group's first mention is still asked in the text
            kept[0] = kept[0]._replace(settles=False)
        return self._replace(members=kept)

    @property
    def settles(self) -> int:
        return sum(member.settles for member in self.members)


@dataclass(frozen=True)
class Sweep:
    """What labelling some links would do. It holds until the annotation changes."""

    groups: list[Group]  # the largest first
    otherwise: int = 0  # links with the opposite label, now or after the likelier ones
    already: int = 0  # links that need nothing more
    withheld: int = 0  # pronouns' links that would join two groups
    machine_made: bool = False  # it confirms a machine's links, so each mention must be shown


def preview(annotation: Annotation, links: LinkSet, same: bool) -> Callable[[], Sweep]:
    """The work of planning a sweep, which may be done in another thread."""
    states, rows = cells.verdicts(annotation, links.earlier, links.later), annotation.rows
    if (opens := int((states == Cell.OPEN).sum())) > MOST_OPEN:
        cause = f"a sweep takes up to {MOST_OPEN:,} open links, and these are {opens:,}"
        raise CorefmapError(cause, "select fewer nodes")
    due, agree = states == Cell.OPEN, states == (Cell.SAME if same else Cell.DIFFERENT)
    if same:  # a machine's links are there, but nobody has seen them
        due |= agree & ~rows.settled[links.later]
    already, apart = int((agree & ~due).sum()), list(annotation.chains.apart)
    machine_made = same and bool(annotation.facts.machine_mentions)

    def work() -> Sweep:
        chosen = links.at(np.flatnonzero(due))
        groups, withheld = _joining(chosen, rows, apart) if same else (_separating(chosen, rows), 0)
        groups.sort(key=lambda group: (-len(group.members), -group.links, group.members[0].span))
        otherwise = len(links) - already - withheld - sum(group.links for group in groups)
        return Sweep(groups, otherwise, already, withheld, machine_made)

    return work


def may_settle(annotation: Annotation, links: LinkSet) -> bool:
    """Whether a *same* sweep has anything to do. This is much quicker than its preview."""
    rows, earlier, later = annotation.rows, links.earlier, links.later
    states = cells.verdicts(annotation, earlier, later)
    long = np.minimum(rows.size[earlier], rows.size[later]) >= _long_runs(links)
    withheld = (states == Cell.OPEN) & links.pronominal & (long | (rows.chain[later] < later))
    return bool((~rows.settled[later] & (states != Cell.DIFFERENT) & ~withheld).any())


def apply(
    session: Session, groups: Collection[Group], same: bool, what: str = "", batch: str = ""
) -> None:
    """One undo step. A *same* sweep settles each mention that follows another of its group."""
    what = what or f"sweep {summary(groups, same)}"
    with session.act(what, how="sweep", batch=batch) as annotation:
        for group in groups:
            for a, b in pairwise(member.id for member in group.members):
                if annotation.chains.verdict(a, b) is None:
                    annotation.edit(Judge(a, b, same))
                if same and annotation.chains.verdict(a, b):
                    linking.confirm(annotation, b)


def summary(groups: Collection[Group], same: bool) -> str:
    if not same:
        return f"{counted(sum(group.links for group in groups), 'link')} as different"
    mentions = counted(sum(len(group.members) for group in groups), "mention")
    return f"{mentions} in {counted(len(groups), 'group')}"


def _long_runs(links: LinkSet) -> NDArray[np.intp]:
    """For each pronoun's link, the size of two groups that it may no longer join.

    One wrong pronoun would make a whole run of mentions wrong, so the reading pass asks about it.
    For the same reason, such a link is never a mention's second link back.
    """
    return np.where(links.confidence > _VERY_LIKELY, 3, 2)


class _Merging:
    """Chains by their numbers, as a sweep joins them. The annotation is not touched."""

    def __init__(self, rows: ChainRows, apart: Iterable[Pair]) -> None:
        self.marked = set(rows.number[rows.marked].tolist())
        self.sizes: list[int] = np.bincount(rows.number).tolist()
        self._parents: dict[int, int] = {}
        self._apart: dict[int, set[int]] = defaultdict(set)
        for a, b in apart:
            self._apart[a].add(b)
            self._apart[b].add(a)

    def root(self, chain: int) -> int:
        parents = self._parents
        while (parent := parents.get(chain, chain)) != chain:
            parents[chain] = parents.get(parent, parent)
            chain = parents[chain]
        return chain

    def join(self, a: int, b: int) -> bool:
        """Two roots. False if they are different by now."""
        if a == b:
            return True
        if len(self._apart[a]) > len(self._apart[b]):
            a, b = b, a
        if b in self._apart[a] or (a in self.marked and b in self.marked):
            return False
        self._parents[a] = b
        self.sizes[b] += self.sizes[a]
        if a in self.marked:
            self.marked.add(b)
        for other in self._apart.pop(a):
            self._apart[other].add(b)
            self._apart[b].add(other)
        return True


def _joining(links: LinkSet, rows: ChainRows, apart: list[Pair]) -> tuple[list[Group], int]:
    """The groups, and how many links are withheld."""
    # Likely and near links go first, so that a wrong one meets what they have decided.
    links = links.at(np.lexsort((links.later, links.later - links.earlier, -links.confidence)))
    merging = _Merging(rows, apart)
    numbers = rows.number[links.earlier].tolist(), rows.number[links.later].tolist()
    taken: list[tuple[int, int, int]] = []
    best: dict[int, float] = {}  # the confidence of each later mention's likeliest link
    ends = links.earlier.tolist(), links.later.tolist(), links.confidence.tolist()
    limits, withheld = (_long_runs(links) * links.pronominal).tolist(), 0
    for a, b, earlier, later, confidence, limit in zip(*numbers, *ends, limits, strict=True):
        a, b = merging.root(a), merging.root(b)
        linked = later in best or rows.chain.item(later) < later
        if limit and a != b and (linked or min(merging.sizes[a], merging.sizes[b]) >= limit):
            withheld += 1
        elif merging.join(a, b):
            taken.append((a, earlier, later))
            best.setdefault(later, confidence)
    found: dict[int, list[tuple[int, int]]] = defaultdict(list)
    for chain, earlier, later in taken:
        found[merging.root(chain)].append((earlier, later))
    groups = []
    for root, own in found.items():
        members = sorted({row for link in own for row in link})
        settles = [not rows.settled[row] for row in members]
        settles[0] &= root in merging.marked and not rows.marked[members[0]]
        confidence = min(best[later] for _, later in own)
        groups.append(_group(links, rows, members, settles, len(own), confidence))
    return groups, withheld


def _separating(links: LinkSet, rows: ChainRows) -> list[Group]:
    """The likeliest link between two chains parts them, and the others follow."""
    links = links.at(np.lexsort((links.later - links.earlier, -links.confidence)))
    one, other = (rows.number[ends].astype(np.int64) for ends in (links.earlier, links.later))
    between = np.minimum(one, other) << 32 | np.maximum(one, other)
    _, firsts, counts = np.unique(between, return_index=True, return_counts=True)
    links = links.at(firsts)
    columns = (each.tolist() for each in (links.earlier, links.later, counts, links.confidence))
    return [
        _group(links, rows, [earlier, later], [False, False], count, confidence)
        for earlier, later, count, confidence in zip(*columns, strict=True)
    ]


def _group(
    links: LinkSet,
    rows: ChainRows,
    members: list[int],
    settles: list[bool],
    count: int,
    confidence: float,
) -> Group:
    listed, chains = [], defaultdict(list)
    for row, settled in zip(members, settles, strict=True):
        mention = links.order.mentions[row]
        listed.append(GroupMember(mention.id, (mention.start, mention.end), settled))
        chains[rows.number.item(row)].append(row)
    rest = {
        links.order.ids.item(own[0]): rows.size.item(own[0]) - len(own) for own in chains.values()
    }
    return Group(listed, count, confidence, [id for id in rest if rest[id]], sum(rest.values()))
