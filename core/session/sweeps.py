"""Label many links at once. A sweep never overrides what is judged or deduced."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from enum import IntEnum
from operator import add

import numpy as np
from numpy.typing import NDArray

from corefmap.core.annotation import Annotation, cells, linking
from corefmap.core.annotation.cells import Cell
from corefmap.core.annotation.edits import Judge
from corefmap.core.annotation.snapshot import Pair
from corefmap.core.document.messages import counted
from corefmap.core.errors import CorefmapError
from corefmap.core.session.links import LinkSet
from corefmap.core.session.session import Session

MOST_OPEN = 100_000  # links in one sweep of one document
_RATED = 5_000  # judgements up to which the resolver is asked which of them it doubts

Places = NDArray[np.intp]
Mask = NDArray[np.bool_]
Outcomes = NDArray[np.uint8]


class LinkOutcome(IntEnum):
    """What a sweep does to one link."""

    JUDGED = 0  # open at its turn: the sweep labels it
    FOLLOWS = 1  # deduced from those
    LEFT_OUT = 2  # by the annotator, or because it would decide a link that is left out
    OTHERWISE = 3  # it has the opposite label, now or after the links before it
    ALREADY = 4  # it has this label


@dataclass(frozen=True)
class SweepEffect:
    """A sweep in numbers. Those of several documents add up."""

    labelled: int = 0  # links that are open now, and would not be
    left_out: int = 0
    otherwise: int = 0
    already: int = 0
    merges: int = 0  # each makes one chain of two
    conflicts: int = 0  # new ones
    longest: int = 0  # mentions in the longest chain that it makes

    def __add__(self, other: "SweepEffect") -> "SweepEffect":
        sums = SweepEffect(*map(add, vars(self).values(), vars(other).values()))
        return replace(sums, longest=max(self.longest, other.longest))


@dataclass(frozen=True, eq=False)
class Sweep:
    """What labelling some links would do. It holds until the annotation changes."""

    links: LinkSet
    same: bool
    outcomes: Outcomes  # one a link
    judgements: list[Pair]  # mention ids, in turn
    longest: int = 0
    conflicts: int = 0

    @property
    def effect(self) -> SweepEffect:
        counts = np.bincount(self.outcomes, minlength=len(LinkOutcome)).tolist()
        judged, follows, left_out, otherwise, already = counts
        merges = judged * self.same
        return SweepEffect(
            judged + follows, left_out, otherwise, already, merges, self.conflicts, self.longest
        )


def preview(session: Session, links: LinkSet, same: bool, left_out: Collection[int] = ()) -> Sweep:
    """`left_out` holds places in `links`. Those links stay open, even against deduction."""
    before = cells.verdicts(session.annotation, links.earlier, links.later)
    turns = np.flatnonzero(before == Cell.OPEN)
    if len(turns) > MOST_OPEN:
        cause = f"a sweep takes up to {MOST_OPEN:,} open links, and these are {len(turns):,}"
        raise CorefmapError(cause, "select fewer nodes")
    # Near links go first: they are likelier right, and a wrong one then meets what they settled.
    later = links.later[turns]
    turns = turns[np.lexsort((later, later - links.earlier[turns]))]
    outcomes = np.full(len(links), LinkOutcome.OTHERWISE, np.uint8)
    outcomes[before == (Cell.SAME if same else Cell.DIFFERENT)] = LinkOutcome.ALREADY
    spared = np.isin(turns, list(left_out))
    return (_joining if same else _separating)(session.annotation, links, turns, spared, outcomes)


def apply(session: Session, sweep: Sweep) -> None:
    links = counted(sweep.effect.labelled, "link")
    what = f"sweep {links} as {'same' if sweep.same else 'different'}"
    label(session, sweep.judgements, sweep.same, what)


def label(session: Session, judgements: list[Pair], same: bool, what: str, batch: str = "") -> None:
    """One undo step."""
    with session.act(what, how="sweep", batch=batch) as annotation:
        for a, b in judgements:
            annotation.edit(Judge(a, b, same))


def doubtful_first(session: Session, sweep: Sweep) -> Places:
    """The links that an annotator should see: by outcome, and the judged ones by their risk.

    Asking the resolver can take a moment, and may be done in another thread.
    """
    links, outcomes = sweep.links, sweep.outcomes
    risk = np.zeros(len(links), np.float32)
    judged = np.flatnonzero(outcomes == LinkOutcome.JUDGED)
    suggestions = None if session.options.blind else session.suggestions
    if suggestions and suggestions.order is links.order and 0 < len(judged) <= _RATED:
        ends = links.earlier[judged].astype(np.int32), links.later[judged].astype(np.int32)
        confidence = suggestions.ranking.link_confidence(*ends)
        risk[judged] = 1 - confidence if sweep.same else confidence
    shown = np.flatnonzero(outcomes != LinkOutcome.ALREADY)
    return shown[np.lexsort((links.later[shown], -risk[shown], outcomes[shown]))]


def _pairs(links: LinkSet, places: Places) -> list[Pair]:
    ids = links.order.ids
    ends = ids[links.earlier[places]].tolist(), ids[links.later[places]].tolist()
    return list(zip(*ends, strict=True))


def _joining(
    annotation: Annotation, links: LinkSet, turns: Places, spared: Mask, outcomes: Outcomes
) -> Sweep:
    chains = annotation.chains
    pairs, kept_apart = _pairs(links, turns), _pairs(links, turns[spared])
    judged, conflicts = [], len(chains.conflicts)
    with annotation.trial():
        # For the time being the spared links count as different, so that no other link fuses them.
        for pair in kept_apart:
            linking.judge(annotation, *pair, False)
        for turn, (a, b) in enumerate(pairs):
            if chains.verdict(a, b) is None:
                annotation.edit(Judge(a, b, True))
                judged.append(turn)
        for pair in kept_apart:
            linking.judge(annotation, *pair, None)
        after = cells.verdicts(annotation, links.earlier[turns], links.later[turns])
        longest = int(annotation.rows.size[links.later[turns[judged]]].max(initial=0))
        conflicts = len(chains.conflicts) - conflicts
    outcomes[turns[after == Cell.OPEN]] = LinkOutcome.LEFT_OUT
    outcomes[turns[after == Cell.SAME]] = LinkOutcome.FOLLOWS
    outcomes[turns[judged]] = LinkOutcome.JUDGED
    return Sweep(links, True, outcomes, [pairs[turn] for turn in judged], longest, conflicts)


def _separating(
    annotation: Annotation, links: LinkSet, turns: Places, spared: Mask, outcomes: Outcomes
) -> Sweep:
    """No chain changes, so no trial is needed: the first link between two chains separates them."""
    number = annotation.rows.number.astype(np.int64)
    one, other = number[links.earlier[turns]], number[links.later[turns]]
    between = np.minimum(one, other) << 32 | np.maximum(one, other)
    spared = np.isin(between, between[spared])
    outcomes[turns] = np.where(spared, LinkOutcome.LEFT_OUT, LinkOutcome.FOLLOWS)
    judged = turns[~spared][np.sort(np.unique(between[~spared], return_index=True)[1])]
    outcomes[judged] = LinkOutcome.JUDGED
    return Sweep(links, False, outcomes, _pairs(links, judged))
