"""The state of links, a few at a time or summed up: never all n² of them. Mentions are rows."""

from collections.abc import Collection
from dataclasses import dataclass
from enum import IntEnum
from itertools import chain, pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from corefmap.core.annotation.annotation import Annotation
from corefmap.core.annotation.edits import Stamp
from corefmap.core.annotation.snapshot import Pair

RowArray = NDArray[np.integer[Any]]


class Cell(IntEnum):
    """The state of one link, as a cell of the matrix shows it."""

    OPEN = 0
    SAME = 1  # deduced
    DIFFERENT = 2  # deduced
    JUDGED_SAME = 3
    JUDGED_DIFFERENT = 4
    CONFLICT = 5  # a *different* judgement inside a chain
    CONFLICT_PATH = 6  # a *same* judgement that it contradicts


def verdicts(annotation: Annotation, earlier: RowArray, later: RowArray) -> NDArray[np.uint8]:
    """OPEN, SAME or DIFFERENT, whether judged or deduced, for rows that broadcast together.

    A conflict lies inside a chain, so it counts as SAME.
    """
    rows = annotation.rows
    one, other = rows.number[earlier], rows.number[later]
    different = rows.marked[earlier] & rows.marked[later]
    if annotation.facts.flags["non_referring"]:
        different |= (rows.chain[earlier] < 0) | (rows.chain[later] < 0)
    same = one == other
    apart = annotation.chains.apart
    if apart:
        undecided = ~(same | different)
        low, high = np.minimum(one, other)[undecided], np.maximum(one, other)[undecided]
        different[undecided] = _among(low, high, apart)
    states = different.astype(np.uint8) * np.uint8(Cell.DIFFERENT)
    states[same] = Cell.SAME
    return states


def _among(low: RowArray, high: RowArray, apart: Collection[Pair]) -> NDArray[np.bool_]:
    """Which pairs of chains are apart. A hash table first rules out most of very many pairs."""
    maybe = np.arange(len(low))
    if len(low) > 2 * len(apart) + 500:
        known = np.fromiter(chain.from_iterable(apart), np.int32, 2 * len(apart))
        table = np.zeros(1 << 20, np.bool_)
        table[(known[::2] * 40503 + known[1::2]) & 0xFFFFF] = True
        maybe = np.flatnonzero(table.take((low * 40503 + high) & 0xFFFFF))
    found = np.zeros(len(low), np.bool_)
    pairs = zip(low[maybe].tolist(), high[maybe].tolist(), strict=True)
    found[maybe] = np.fromiter(map(apart.__contains__, pairs), np.bool_, len(maybe))
    return found


def block(annotation: Annotation, rows: RowArray, columns: RowArray) -> NDArray[np.uint8]:
    """Every `Cell` of some rows by some columns."""
    states = verdicts(annotation, rows[:, None], columns[None, :])
    ids, facts = annotation.order.ids, annotation.facts
    row_at = {id: index for index, id in enumerate(ids[rows].tolist())}
    column_at = {id: index for index, id in enumerate(ids[columns].tolist())}
    for id, index in row_at.items():
        for other in facts.same[id].keys() & column_at.keys():
            states[index, column_at[other]] = Cell.JUDGED_SAME
        for other in facts.different[id].keys() & column_at.keys():
            inside = states[index, column_at[other]] == Cell.SAME
            states[index, column_at[other]] = Cell.CONFLICT if inside else Cell.JUDGED_DIFFERENT
    for pair in annotation.chains.conflict_links():
        for a, b in (pair, pair[::-1]):
            if a in row_at and b in column_at and b in facts.same[a]:
                states[row_at[a], column_at[b]] = Cell.CONFLICT_PATH
    return states


def cell(annotation: Annotation, row: int, column: int) -> Cell:
    return Cell(block(annotation, np.array([row]), np.array([column]))[0, 0])


def conflicts(annotation: Annotation) -> list[tuple[int, int]]:
    """The conflicting cells, as (earlier row, later row), in order."""
    row_of = annotation.order.row_of
    pairs = ((int(row_of[a]), int(row_of[b])) for a, b in annotation.chains.conflicts)
    return sorted((min(pair), max(pair)) for pair in pairs)


@dataclass(frozen=True)
class ExplanationStep:
    """One step of an explanation: a judgement, or the mark on `a` where `same` is None."""

    a: int
    b: int
    same: bool | None
    stamp: Stamp | None = None


def why(annotation: Annotation, row: int, column: int) -> list[ExplanationStep]:
    """What a cell's state rests on, from its row's mention to its column's. Empty if open."""
    facts, chains, order = annotation.facts, annotation.chains, annotation.order
    a, b = order.mentions[row].id, order.mentions[column].id

    def reason(x: int, y: int) -> ExplanationStep:
        return ExplanationStep(int(order.row_of[x]), int(order.row_of[y]), *facts.judgement(x, y))

    def walk(x: int, y: int) -> list[ExplanationStep]:
        return [reason(*pair) for pair in pairwise(chains.path(x, y))]

    def mark(x: int) -> ExplanationStep:
        return ExplanationStep(int(order.row_of[x]), int(order.row_of[x]), None)

    judged_apart = [reason(a, b)] if b in facts.different[a] else []
    if chains.of[a] == chains.of[b]:
        return judged_apart + walk(a, b)
    if judged_apart or chains.verdict(a, b) is None:
        return judged_apart
    if non_referring := [id for id in (a, b) if id in facts.flags["non_referring"]]:
        return [mark(id) for id in non_referring]
    for x in annotation.in_text_order(chains.chain(a)):
        for y in facts.different[x]:
            if chains.of[y] == chains.of[b]:
                return [*walk(a, x), reason(x, y), *walk(y, b)]
    x, y = (annotation.in_text_order(chains.chain(id) & facts.flags["mark"])[0] for id in (a, b))
    return [*walk(a, x), mark(x), mark(y), *walk(y, b)]


@dataclass(frozen=True)
class BlockCounts:
    """Counts of links for blocks of rows by blocks of columns.

    A link is counted once for each way round, and a mention is not linked with itself.
    """

    links: NDArray[np.float64]
    same: NDArray[np.float64]
    different: NDArray[np.float64]
    conflict: NDArray[np.bool_]


def overview(annotation: Annotation, row_block: RowArray, column_block: RowArray) -> BlockCounts:
    """Each argument gives the block of every mention, or -1 to leave it out."""
    rows, chains = annotation.rows, annotation.chains
    shape = int(row_block.max()) + 1, int(column_block.max()) + 1
    in_both = (row_block >= 0) & (column_block >= 0)

    def pairs_among(chosen: NDArray[np.bool_]) -> NDArray[np.float64]:
        down = np.bincount(row_block[chosen & (row_block >= 0)], minlength=shape[0])
        across = np.bincount(column_block[chosen & (column_block >= 0)], minlength=shape[1])
        return np.outer(down, across) - selves(chosen)

    def selves(chosen: NDArray[np.bool_]) -> NDArray[np.float64]:
        flat = row_block[chosen & in_both] * shape[1] + column_block[chosen & in_both]
        return np.bincount(flat, minlength=shape[0] * shape[1]).reshape(shape).astype(np.float64)

    def pairs_between(one: RowArray, other: RowArray) -> NDArray[np.float64]:
        """Links from the chains numbered `one` to those numbered `other`, pair by pair."""
        total = np.zeros(shape)
        for start in range(0, len(one), 8192):
            part = slice(start, start + 8192)
            down = spread(rows.number, row_block, one[part], shape[0])
            total += down.T @ spread(rows.number, column_block, other[part], shape[1])
        return total

    def pairs_within(chosen: NDArray[np.bool_]) -> NDArray[np.float64]:
        chosen = chosen & (rows.size > 1)
        numbers = np.unique(rows.number[chosen])
        return pairs_between(numbers, numbers) - selves(chosen)

    everyone, referring = np.ones(len(rows.chain), np.bool_), rows.chain >= 0
    marked = rows.marked & referring
    same_settled = pairs_within(marked)
    links = pairs_among(everyone)
    different = links - pairs_among(referring) + pairs_among(marked) - same_settled
    apart = np.fromiter(chain.from_iterable(chains.apart), np.int32).reshape(-1, 2)
    standing = np.zeros(rows.number.max() + 1, np.int8)
    standing[rows.number] = marked + 2 * ~referring
    apart = apart[standing[apart].sum(axis=1) < 2]  # the others are counted already
    different += pairs_between(apart.ravel(), apart[:, ::-1].ravel())
    conflict = np.zeros(shape, np.bool_)
    for row, column in conflicts(annotation):
        if row_block[row] >= 0 and column_block[column] >= 0:
            conflict[row_block[row], column_block[column]] = True
    return BlockCounts(links, same_settled + pairs_within(~rows.marked), different, conflict)


def spread(number: RowArray, block: RowArray, wanted: RowArray, blocks: int) -> NDArray[np.float32]:
    """For each wanted chain, how many of its mentions lie in each block."""
    distinct, index = np.unique(wanted, return_inverse=True)
    slot = np.full(number.max() + 1, -1)
    slot[distinct] = np.arange(len(distinct))
    chosen = (slot[number] >= 0) & (block >= 0)
    counts = np.zeros((len(distinct), blocks), np.float32)
    np.add.at(counts, (slot[number[chosen]], block[chosen]), np.float32(1))
    return counts[index]
