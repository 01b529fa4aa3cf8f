"""Sweep the map's likely nodes before reading, and measure how pure its nodes are."""

import numpy as np

from core.annotation import cells
from core.annotation.cells import Cell
from core.document import IntArray
from core.evaluation.simulation.effort import Effort, Purity
from core.evaluation.simulation.oracle import Oracle
from core.evaluation.simulation.reading import Reader
from core.som.census import CONFIDENCE, Term
from core.som.som import COLUMNS, NODES
from core.workbench import Workbench, sweeping
from core.workbench.links import LinkSet
from core.workbench.mapping import Mapping

_LIKELY = 0.5  # of the highest confidence on the map: a node from which it is worth a look
_LEAST_OPEN = 3  # links; fewer are quicker to read
_PAGE = 8  # links that the list shows at 80×24
_PURE = 0.9


def sweep_then_read(bench: Workbench, oracle: Oracle, effort: Effort) -> None:
    """Walk to each node that the confidence plane lights, and list its links."""
    if len(bench) > 1:
        mapping, gold = Mapping(bench), oracle.chains(bench)
        mapping.draw()
        mapping.weighing()()
        effort.purity += _purity(mapping, gold)
        confidence = np.nan_to_num(mapping.draw().values((Term(CONFIDENCE),)))
        lit = set(np.flatnonzero(confidence > _LIKELY * confidence.max()).tolist())
        at = 0
        effort.keys["map"] += 2  # s, and t at the end
        while lit := {n for n in lit if mapping.draw().tallies[n, Cell.OPEN] >= _LEAST_OPEN}:
            steps, at = min((_steps(at, node), node) for node in lit)
            lit.remove(at)
            effort.keys["map"] += steps + _sweep(bench, mapping.links([at]), gold)
    Reader(bench, oracle, effort).read()


def _purity(mapping: Mapping, gold: IntArray) -> Purity:
    nodes = [mapping.links([node]) for node in range(NODES)]
    sizes = np.array([len(links) for links in nodes])
    same = np.array([(gold[links.earlier] == gold[links.later]).sum() for links in nodes])
    counts = sizes, same, np.maximum(same, sizes - same), same[same >= _PURE * sizes]
    return Purity(*(int(each.sum()) for each in counts))


def _steps(node: int, other: int) -> int:
    return abs(node // COLUMNS - other // COLUMNS) + abs(node % COLUMNS - other % COLUMNS)


def _sweep(bench: Workbench, links: LinkSet, gold: IntArray) -> int:
    """The keys to read a node's open links page by page, and to label them if all are right."""
    is_open = cells.verdicts(bench.annotation, links.earlier, links.later) == Cell.OPEN
    wrong = np.flatnonzero(gold[links.earlier[is_open]] != gold[links.later[is_open]])
    if len(wrong):
        return 2 + int(wrong[0]) // _PAGE  # Enter, the pages up to the first wrong link, Esc
    sweeping.apply(bench, sweeping.preview(bench, links, same=True))
    return 2 + (int(is_open.sum()) - 1) // _PAGE  # y, the pages, Enter
