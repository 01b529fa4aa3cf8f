"""The heaviest one-to-one matching in a sparse bipartite graph."""

from collections import Counter, defaultdict
from collections.abc import Mapping

_ROUNDS = 8  # of taking out clear cases; more are seldom of use

Weights = Mapping[tuple[int, int], float]
"""Above zero, by row and column."""


def best_matching(weights: Weights) -> dict[int, int]:
    """Map rows to columns. A row may stay unmatched.

    Importing SciPy takes as long as scoring a corpus, so it gets only what is left in doubt.
    """
    matching: dict[int, int] = {}
    for _ in range(_ROUNDS):
        clear = _clear_winners(weights)
        matching |= clear
        taken = set(clear.values())
        weights = {(r, c): w for (r, c), w in weights.items() if r not in clear and c not in taken}
        if not weights:
            return matching
        weights = _without_clear_losers(weights)
    return matching | _by_scipy(weights)


def _clear_winners(weights: Weights) -> dict[int, int]:
    """The edges that weigh as much as their best rivals in the row and in the column together."""
    in_row: dict[int, list[float]] = defaultdict(list)
    in_column: dict[int, list[float]] = defaultdict(list)
    heaviest_first = sorted(weights.items(), key=lambda edge: -edge[1])
    for (row, column), weight in heaviest_first:
        in_row[row].append(weight)
        in_column[column].append(weight)
    winners = {}
    for (row, column), weight in heaviest_first:
        ours, theirs = in_row.get(row), in_column.get(column)
        if ours and theirs and ours[0] == theirs[0] == weight >= sum(ours[1:2] + theirs[1:2]):
            winners[row] = column
            del in_row[row], in_column[column]
    return winners


def _without_clear_losers(weights: Weights) -> Weights:
    """An edge loses if its row and its column do as well with partners that nobody else wants."""
    rows, columns = map(Counter, zip(*weights, strict=True))
    for_row: dict[int, float] = defaultdict(float)
    for_column: dict[int, float] = defaultdict(float)
    for (row, column), weight in weights.items():
        if columns[column] == 1:
            for_row[row] = max(for_row[row], weight)
        if rows[row] == 1:
            for_column[column] = max(for_column[column], weight)
    return {
        (row, column): weight
        for (row, column), weight in weights.items()
        if 1 in (rows[row], columns[column]) or weight > for_row[row] + for_column[column]
    }


def _by_scipy(weights: Weights) -> dict[int, int]:
    import numpy as np
    from scipy.sparse import csr_array, eye_array, hstack
    from scipy.sparse.csgraph import min_weight_full_bipartite_matching

    (rows, row_numbers), (columns, column_numbers) = (
        np.unique(side, return_inverse=True) for side in zip(*weights, strict=True)
    )
    # SciPy matches every row. So each gets a spare column of weight 1, and all edges weigh 1 more.
    ends = row_numbers.astype(np.int32), column_numbers.astype(np.int32)
    graph = csr_array((1 + np.fromiter(weights.values(), float), ends))
    _, chosen = min_weight_full_bipartite_matching(hstack([graph, eye_array(len(rows))]), True)
    real = chosen < len(columns)
    return dict(zip(rows[real].tolist(), columns[chosen[real]].tolist(), strict=True))
