"""The heaviest one-to-one matching in a sparse bipartite graph.

Only a large one goes to SciPy, since importing that takes longer than scoring a whole corpus.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping
from heapq import heappop, heappush
from math import inf
from operator import itemgetter

_FEW_EDGES = 5000


def best_matching(weights: Mapping[tuple[int, int], float]) -> dict[int, int]:
    """Map rows to columns, both numbered from 0. A row may stay unmatched."""
    rows, columns = Counter(map(itemgetter(0), weights)), Counter(map(itemgetter(1), weights))
    uncontested = {row: column for row, column in weights if rows[row] == columns[column] == 1}
    rest = {pair: weight for pair, weight in weights.items() if pair[0] not in uncontested}
    return uncontested | (_hungarian if len(rest) <= _FEW_EDGES else _by_scipy)(rest)


def _by_scipy(weights: Mapping[tuple[int, int], float]) -> dict[int, int]:
    from scipy.sparse import csr_array, eye_array, hstack
    from scipy.sparse.csgraph import min_weight_full_bipartite_matching

    # Each row must get a column, so it is given one of its own, and every edge a weight above zero.
    graph = csr_array(
        ([1.0 + weight for weight in weights.values()], [*zip(*weights, strict=True)])
    )
    height, width = graph.shape
    rows, columns = min_weight_full_bipartite_matching(hstack([graph, eye_array(height)]), True)
    return {r: c for r, c in zip(rows.tolist(), columns.tolist(), strict=True) if c < width}


def _hungarian(weights: Mapping[tuple[int, int], float]) -> dict[int, int]:
    """By shortest augmenting paths, so that each search sees only the edges near its row."""
    edges: dict[int, list[tuple[int, float]]] = defaultdict(list)
    for (row, column), weight in weights.items():
        edges[row].append((column, weight))
    for row, own in edges.items():
        own.append((~row, 0.0))  # a column of its own, which stands for staying unmatched

    column_of: dict[int, int] = {}
    row_of: dict[int, int] = {}
    price: dict[int, float] = defaultdict(float)
    profit: dict[int, float] = {}
    for start, own in edges.items():
        profit[start] = max(weight - price[column] for column, weight in own)
        reached: dict[int, float] = {}
        tentative: dict[int, float] = {}
        came_from: dict[int, int] = {}
        queue: list[tuple[float, bool, int]] = []
        row, distance = start, 0.0
        while True:
            for column, weight in edges[row]:
                through = distance + profit[row] + price[column] - weight
                if column not in reached and through < tentative.get(column, inf):
                    tentative[column], came_from[column] = through, row
                    # Among equals a free column comes first, since it ends the search.
                    heappush(queue, (through, column in row_of, column))
            distance, taken, column = heappop(queue)
            while column in reached:
                distance, taken, column = heappop(queue)
            if not taken:
                break
            reached[column], row = distance, row_of[column]

        profit[start] -= distance
        for passed, at in reached.items():
            price[passed] += distance - at
            profit[row_of[passed]] -= distance - at
        while True:
            row = row_of[column] = came_from[column]
            column_of[row], column = column, column_of.get(row, 0)
            if row == start:
                break
    return {row: column for row, column in column_of.items() if column >= 0}
