"""Work in the matrix: single judgements, and the row scan of Burkovski and Heidemann."""

import numpy as np

from corefmap.core.annotation import cells, linking
from corefmap.core.annotation.cells import Cell
from corefmap.core.session import entities
from corefmap.core.session.confidences import Confidences
from corefmap.core.session.links import Link, LinkSet
from corefmap.core.session.session import Session

_LIKELY, _NEARBY = 0.4, 24  # a link's confidence; open cells


def judge(session: Session, link: Link, same: bool | None) -> None:
    """None retracts the cell's judgement."""
    with session.act(_description(session, link, same), link[1]):
        _judge(session, link, same)


def move(session: Session, row: int, to: int) -> None:
    """Give a mention to the entity of another. Its own chain stays behind."""
    moved, other = session.id(row), session.id(to)
    with session.act(f"{session.quoted(row)} is {entities.quoted(session, to)}", row) as annotation:
        if not annotation.chains.verdict(other, moved):
            linking.judge(annotation, other, moved, None)
            linking.detach(annotation, moved)
        linking.pick(annotation, moved, other)


def link_after_scan(session: Session, link: Link, since: int) -> None:
    """Mark a cell same, and the open cells of its row from column `since` up to it different."""
    row, column = link
    with session.act(_description(session, link, True), column) as annotation:
        id = session.id(row)
        _judge(session, link, True)
        for other in annotation.order.ids[max(since, row + 1) : column].tolist():
            if annotation.chains.verdict(id, other) is None:
                linking.judge(annotation, id, other, False)


def close_row(session: Session, row: int) -> None:
    """Nothing further corefers with this mention: settle its chain.

    The last mention has no row, so it is settled along with the last row that was open.
    """
    with session.act(f"settle {entities.quoted(session, row)}", row) as annotation:
        if not annotation.chains.settled(session.id(row)):
            linking.settle(annotation, session.id(row))
        unsettled = np.flatnonzero(~annotation.rows.settled).tolist()
        if unsettled == [len(session) - 1] and session.document.fully_analysed:
            linking.settle(annotation, session.id(unsettled[0]))


def open_in_row(session: Session, row: int, after: int) -> int | None:
    """The first open column past `after`."""
    columns = np.arange(max(after, row) + 1, len(session))
    found = columns[
        cells.verdicts(session.annotation, np.full(len(columns), row), columns) == Cell.OPEN
    ]
    return int(found[0]) if len(found) else None


def next_likely(
    session: Session, link: Link, confidences: Confidences, likely: LinkSet | None
) -> int | None:
    """The next open column of a row that is likely to be its entity, wrapping around.

    The columns nearby are asked about. Further on, those with a likely link into the chain count.
    """
    (row, after), chain = link, session.annotation.rows.number
    columns = np.arange(row + 1, len(session))
    states = cells.verdicts(session.annotation, np.full(len(columns), row), columns)
    columns = columns[states == Cell.OPEN]
    at = int(columns.searchsorted(after, "right"))
    near = columns[at : at + _NEARBY].tolist()
    asked = zip(near, confidences.of([(row, column) for column in near]), strict=False)
    found = [column for column, confidence in asked if confidence >= _LIKELY]
    if likely:
        into = (likely.confidence >= _LIKELY) & (chain[likely.earlier] == chain[row])
        found += np.intersect1d(likely.later[into], columns).tolist()
    others = (column for column in found if column != after)
    return min(others, key=lambda column: (column < after, column), default=None)


def next_open(session: Session, link: Link) -> Link | None:
    """The next open cell in reading order, wrapping around."""
    rows = session.annotation.rows
    unsettled = np.flatnonzero(~rows.marked)
    if not len(unsettled):
        return None
    if (column := open_in_row(session, *link)) is not None:
        return link[0], column
    # An open cell has an unsettled end, so no row past the last of those can hold one.
    candidates = np.flatnonzero(rows.chain[: unsettled[-1] + 1] >= 0)
    for row in np.roll(candidates, -int(candidates.searchsorted(link[0], "right"))).tolist():
        if (column := open_in_row(session, row, row)) is not None:
            return row, column
    return None


def along_chain(session: Session, row: int, step: int) -> int | None:
    """The next (1) or the previous (-1) mention of a chain."""
    members = session.annotation.rows.members(row)
    index = int(members.searchsorted(row)) + step
    return int(members[index]) if 0 <= index < len(members) else None


def _judge(session: Session, link: Link, same: bool | None) -> None:
    """To call a machine's link the same is to have seen it."""
    annotation, (earlier, later) = session.annotation, map(session.id, link)
    agrees = same and annotation.chains.verdict(earlier, later)
    linking.judge(annotation, earlier, later, same)
    if agrees and later in annotation.facts.machine_mentions:
        linking.confirm(annotation, later)


def _description(session: Session, link: Link, same: bool | None) -> str:
    rows = session.annotation.rows
    a, b = link
    if same and rows.marked[a] and rows.marked[b] and rows.chain[a] != rows.chain[b]:
        return f"merge {entities.quoted(session, a)} with {entities.quoted(session, b)}"
    pair = f"{session.quoted(a)} and {session.quoted(b)}"
    return (
        f"retract {pair}" if same is None else f"{pair} are {'the same' if same else 'different'}"
    )
