"""The links of a map that a reviewer should see first."""

import numpy as np
from numpy.typing import NDArray

from corefmap.core.annotation.cells import Cell, RowArray
from corefmap.core.document import IntArray
from corefmap.core.session.node_counts import States
from corefmap.core.som.node_stats import Values


def same_in(chains: IntArray, earlier: RowArray, later: RowArray) -> NDArray[np.bool_]:
    """`chains` holds a number for each row, and -1 for a mention that is in no chain."""
    return (chains[earlier] == chains[later]) & (chains[later] >= 0)


def oddness(
    states: States, leaning: Values, confidence: NDArray[np.float32], machine_made: bool
) -> Values:
    """0 for a link that agrees with its node or is open; up to 1 for one that goes against it.

    `leaning` is that of each link's node. In a machine's output, an open link counts as different.
    """
    same = states == Cell.SAME
    different = (states == Cell.DIFFERENT) | ((states == Cell.OPEN) & machine_made)
    odd = np.where(leaning > 0, different, same & (leaning < 0))
    # A pair alone often looks unlikely though its chain is right, so such a link counts for less.
    clearness = np.abs(leaning) + np.where(same, 1 - confidence, confidence)
    return odd * clearness * np.where(same, 0.25, 0.5)


def mentions_in_turn(odd: Values, later: RowArray, support: NDArray[np.float32]) -> Values:
    """Lower the links of a mention with `support` in its own chain, and all but its oddest link."""
    odd = odd * (1.05 - support[later])
    order = np.flatnonzero(odd)
    order = order[np.argsort(-odd[order], kind="stable")]
    odd[np.delete(order, np.unique(later[order], return_index=True)[1])] /= 100
    return odd
