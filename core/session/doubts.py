"""Where the resolver's confidence says to look: open links, and annotations that it doubts."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from corefmap.core.annotation import cells
from corefmap.core.annotation.cells import Cell
from corefmap.core.resolvers.antecedents import Antecedents
from corefmap.core.resolvers.interface import Suggestion
from corefmap.core.session.links import Link
from corefmap.core.session.session import Session

_STRETCH = 200  # mentions whose links are compared at a time
_LEAST_MARGIN = 0.2


def open_link(session: Session, near: int, certain: bool) -> Link | None:
    """The open link that is likeliest to be coreferent, or else nearest to even odds.

    Links are compared within a stretch of the text, starting with that of `near`.
    """
    suggestions, unsettled = (
        session.current_suggestions(),
        np.flatnonzero(~session.annotation.rows.settled),
    )
    antecedents = Antecedents(suggestions.table)
    stretches = np.union1d(unsettled // _STRETCH, [near // _STRETCH])
    for stretch in np.roll(stretches, -int(stretches.searchsorted(near // _STRETCH))).tolist():
        rows = range(stretch * _STRETCH, min((stretch + 1) * _STRETCH, len(session)))
        earlier, later = antecedents.links(rows)
        is_open = cells.verdicts(session.annotation, earlier, later) == Cell.OPEN
        if is_open.any():
            earlier, later = earlier[is_open], later[is_open]
            confidence = suggestions.ranking.link_confidence(earlier, later)
            best = np.argmin(-confidence if certain else abs(confidence - 0.5))
            return int(earlier[best]), int(later[best])
    return None


@dataclass(frozen=True)
class Doubt:
    """A settled mention that the resolver would give to another entity. Mentions are ids."""

    mention: int
    rather: int | None  # None for a new entity
    margin: float  # its confidence in that, less its confidence in the annotation
    reason: str


def doubt_search(session: Session, go_on: Callable[[float], bool]) -> Callable[[], list[Doubt]]:
    """The work of finding doubts, strongest first, which may be done in another thread.

    `go_on` is told the share that is done, and can stop the work.
    """
    ranking, rows, ids = (
        session.current_suggestions().ranking,
        session.annotation.rows,
        session.annotation.order.ids,
    )

    def agrees(row: int, suggestion: Suggestion) -> bool:
        chain = row if suggestion.antecedent is None else rows.chain[suggestion.antecedent]
        return bool(chain == rows.chain[row])

    def work() -> list[Doubt]:
        found = []
        for row in np.flatnonzero(rows.settled & (rows.chain >= 0)).tolist():
            if not go_on(row / len(ids)):
                break
            ranked = ranking.rank(row, rows.chain)
            best, own = ranked[0], next((s.confidence for s in ranked if agrees(row, s)), 0)
            if best.confidence - own >= _LEAST_MARGIN:
                rather = None if best.antecedent is None else int(ids[best.antecedent])
                found.append(Doubt(int(ids[row]), rather, best.confidence - own, best.reason))
        return sorted(found, key=lambda doubt: -doubt.margin)

    return work
