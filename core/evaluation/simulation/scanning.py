"""The two ways to work in the matrix alone."""

import numpy as np

from core.annotation import cells, linking
from core.annotation.cells import Cell
from core.evaluation.simulation.effort import Effort
from core.evaluation.simulation.oracle import Oracle
from core.workbench import Workbench, scanning


def scan_rows(bench: Workbench, oracle: Oracle, effort: Effort) -> None:
    """Burkovski and Heidemann's scan: `o` to each cell that is still open, and `y` or `n`."""
    gold, ids = oracle.chains(bench).tolist(), bench.annotation.order.ids.tolist()
    for row, id in enumerate(ids):
        with bench.act("scan a row", row) as annotation:
            for column in range(row + 1, len(ids)):
                if annotation.chains.verdict(id, ids[column]) is None:
                    same = gold[row] == gold[column]
                    linking.judge(annotation, id, ids[column], same)
                    effort.keys["y" if same else "n"] += 1
                    effort.keys["o"] += 1


def follow_chains(bench: Workbench, oracle: Oracle, effort: Effort) -> None:
    """`o` along a row to the next mention of the entity, Enter there, and `.` after its last."""
    gold = oracle.chains(bench)
    for first in range(len(bench)):
        if bench.annotation.rows.settled[first]:
            continue
        row = first
        for column in np.flatnonzero(gold == gold[first])[1:].tolist():
            passed = np.arange(row + 1, column)
            states = cells.verdicts(bench.annotation, np.full(len(passed), row), passed)
            effort.keys["o"] += int((states == Cell.OPEN).sum())
            scanning.link_after_scan(bench, (row, column), row + 1)
            effort.keys["Enter"] += 1
            row = column
        scanning.close_row(bench, row)
        effort.keys["."] += 1
