"""Work in the matrix: single judgements, and the row scan of Burkovski and Heidemann."""

import numpy as np

from core.annotation import cells, linking
from core.annotation.cells import Cell
from core.workbench import entities
from core.workbench.links import Link
from core.workbench.workbench import Workbench


def judge(bench: Workbench, link: Link, same: bool | None) -> None:
    """None retracts the cell's judgement."""
    with bench.act(_description(bench, link, same), link[1]) as annotation:
        linking.judge(annotation, bench.id(link[0]), bench.id(link[1]), same)


def link_after_scan(bench: Workbench, link: Link, since: int) -> None:
    """Mark a cell same, and the open cells of its row from column `since` up to it different."""
    row, column = link
    with bench.act(_description(bench, link, True), column) as annotation:
        id = bench.id(row)
        linking.judge(annotation, id, bench.id(column), True)
        for other in annotation.order.ids[max(since, row + 1) : column].tolist():
            if annotation.chains.verdict(id, other) is None:
                linking.judge(annotation, id, other, False)


def close_row(bench: Workbench, row: int) -> None:
    """Nothing further corefers with this mention: settle its chain.

    The last mention has no row, so it is settled along with the last row that was open.
    """
    with bench.act(f"settle {entities.quoted(bench, row)}", row) as annotation:
        if not annotation.chains.settled(bench.id(row)):
            linking.settle(annotation, bench.id(row))
        unsettled = np.flatnonzero(~annotation.rows.settled).tolist()
        if unsettled == [len(bench) - 1] and bench.document.fully_analysed:
            linking.settle(annotation, bench.id(unsettled[0]))


def open_in_row(bench: Workbench, row: int, after: int) -> int | None:
    """The first open column past `after`."""
    columns = np.arange(max(after, row) + 1, len(bench))
    found = columns[
        cells.verdicts(bench.annotation, np.full(len(columns), row), columns) == Cell.OPEN
    ]
    return int(found[0]) if len(found) else None


def next_open(bench: Workbench, link: Link) -> Link | None:
    """The next open cell in reading order, wrapping around."""
    rows = bench.annotation.rows
    unsettled = np.flatnonzero(~rows.settled)
    if not len(unsettled):
        return None
    if (column := open_in_row(bench, *link)) is not None:
        return link[0], column
    # An open cell has an unsettled end, so no row past the last of those can hold one.
    candidates = np.flatnonzero(rows.chain[: unsettled[-1] + 1] >= 0)
    for row in np.roll(candidates, -int(candidates.searchsorted(link[0], "right"))).tolist():
        if (column := open_in_row(bench, row, row)) is not None:
            return row, column
    return None


def along_chain(bench: Workbench, row: int, step: int) -> int | None:
    """The next (1) or the previous (-1) mention of a chain."""
    members = bench.annotation.rows.members(row)
    index = int(members.searchsorted(row)) + step
    return int(members[index]) if 0 <= index < len(members) else None


def _description(bench: Workbench, link: Link, same: bool | None) -> str:
    rows = bench.annotation.rows
    a, b = link
    if same and rows.settled[a] and rows.settled[b] and rows.chain[a] != rows.chain[b]:
        return f"merge {entities.quoted(bench, a)} with {entities.quoted(bench, b)}"
    pair = f"{bench.quoted(a)} and {bench.quoted(b)}"
    return (
        f"retract {pair}" if same is None else f"{pair} are {'the same' if same else 'different'}"
    )
