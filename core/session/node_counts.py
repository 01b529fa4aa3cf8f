"""How many open, same and different links each node of the map holds, kept up with every edit."""

from collections.abc import Collection

import numpy as np
from numpy.typing import NDArray

from corefmap.core.annotation import Annotation, cells
from corefmap.core.som.pool import LinkPool
from corefmap.core.som.som import NODES, Nodes

GONE = 3  # beside OPEN, SAME and DIFFERENT: an end is deleted, or the link is not counted yet
_STATES = 4
_SLICE = 32_768  # links counted at a time

States = NDArray[np.uint8]
Links = NDArray[np.intp]
"""Places in a pool."""


def states_of(annotation: Annotation, pool: LinkPool, links: Links | slice) -> States:
    row_of = annotation.order.row_of
    earlier, later = row_of.take(pool.earlier[links]), row_of.take(pool.later[links])
    gone = (earlier | later) < 0
    if gone.all():
        return np.full(len(gone), GONE, np.uint8)
    states = cells.verdicts(annotation, earlier, later)
    states[gone] = GONE
    return states


def count_states(nodes: Nodes, states: States) -> NDArray[np.intp]:
    """One row a node, and one column for each of OPEN, SAME and DIFFERENT."""
    counts = np.bincount(nodes.astype(np.intp) * _STATES + states, None, (NODES + 1) * _STATES)
    return counts.reshape(-1, _STATES)[:NODES, :GONE]


class LinksByMention:
    """Finds the links of a pool that end at some mentions, without looking at the others."""

    def __init__(self, pool: LinkPool) -> None:
        self._by_end = [
            (
                np.argsort(ids, kind="stable").astype(np.int32),
                np.hstack([0, np.bincount(ids).cumsum()]),
            )
            for ids in (pool.earlier, pool.later)
        ]

    def links_at(self, ids: Collection[int]) -> Links:
        """A link between two of the mentions comes twice."""
        wanted, found = np.fromiter(ids, np.intp, len(ids)), []
        for links, bounds in self._by_end:
            starts, stops = bounds.take(wanted, mode="clip"), bounds.take(wanted + 1, mode="clip")
            sizes = stops - starts
            found.append(
                links.take(np.arange(sizes.sum()) + np.repeat(stops - sizes.cumsum(), sizes))
            )
        return np.concatenate(found, dtype=np.intp)


class NodeCounts:
    """The number of open, same and different links in each node, counted a part at a time."""

    def __init__(self, annotation: Annotation, pool: LinkPool, nodes: Nodes, known: States) -> None:
        """`known` holds the states of the first links; `count_more` finds the rest."""
        self._annotation, self._pool, self._nodes = annotation, pool, nodes
        self.states = np.hstack([known, np.full(len(pool) - len(known), GONE, np.uint8)])
        self.counts = np.zeros((NODES, GONE), np.intp)  # of the links up to `_summed`
        self._known, self._summed = len(known), 0

    @property
    def counted(self) -> bool:
        return self._summed == len(self._pool)

    def count_more(self) -> None:
        """A slice that is small enough to go between two keys."""
        if self._summed < self._known:
            part = slice(self._summed, min(self._summed + 8 * _SLICE, self._known))
        else:
            part = slice(self._summed, min(self._summed + _SLICE, len(self._pool)))
            self.states[part] = states_of(self._annotation, self._pool, part)
        self.counts = self.counts + count_states(self._nodes[part], self.states[part])
        self._summed = part.stop

    def recount(self, links: Links) -> None:
        states = states_of(self._annotation, self._pool, links)
        differs = states != self.states.take(links)
        changed, first = np.unique(links[differs], return_index=True)
        summed = changed[: changed.searchsorted(self._summed)]
        before = count_states(self._nodes[summed], self.states[summed])
        self.states[changed] = states[differs][first]
        if len(summed):
            self.counts = (
                self.counts - before + count_states(self._nodes[summed], self.states[summed])
            )
