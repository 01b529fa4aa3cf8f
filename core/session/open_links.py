"""Where the resolver's confidence says to look for an open link."""

import numpy as np

from corefmap.core.annotation import cells
from corefmap.core.annotation.cells import Cell
from corefmap.core.resolvers.antecedents import Antecedents
from corefmap.core.session.links import Link
from corefmap.core.session.session import Session

_STRETCH = 200  # mentions whose links are compared at a time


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
