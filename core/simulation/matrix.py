"""The two ways to work in the matrix alone."""

import numpy as np

from corefmap.core.annotation import cells, linking
from corefmap.core.annotation.cells import Cell
from corefmap.core.session import Session, row_scan
from corefmap.core.simulation.effort import Effort
from corefmap.core.simulation.oracle import Oracle


def scan_rows(session: Session, oracle: Oracle, effort: Effort) -> None:
    """Burkovski and Heidemann's scan: `o` to each cell that is still open, and `y` or `n`."""
    gold, ids = oracle.chains(session).tolist(), session.annotation.order.ids.tolist()
    for row, id in enumerate(ids):
        with session.act("scan a row", row) as annotation:
            for column in range(row + 1, len(ids)):
                if annotation.chains.verdict(id, ids[column]) is None:
                    same = gold[row] == gold[column]
                    linking.judge(annotation, id, ids[column], same)
                    effort.keys["y" if same else "n"] += 1
                    effort.keys["o"] += 1


def follow_chains(session: Session, oracle: Oracle, effort: Effort) -> None:
    """`o` along a row to the next mention of the entity, Enter there, and `.` after its last."""
    gold = oracle.chains(session)
    for first in range(len(session)):
        if session.annotation.rows.settled[first]:
            continue
        row = first
        for column in np.flatnonzero(gold == gold[first])[1:].tolist():
            passed = np.arange(row + 1, column)
            states = cells.verdicts(session.annotation, np.full(len(passed), row), passed)
            effort.keys["o"] += int((states == Cell.OPEN).sum())
            row_scan.link_after_scan(session, (row, column), row + 1)
            effort.keys["Enter"] += 1
            row = column
        row_scan.close_row(session, row)
        effort.keys["."] += 1
