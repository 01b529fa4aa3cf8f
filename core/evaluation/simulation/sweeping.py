"""Sweep the map's likely nodes before reading, and measure how pure its nodes are."""

import numpy as np

from core.document import IntArray
from core.evaluation.simulation.effort import Effort, Purity
from core.evaluation.simulation.oracle import Oracle
from core.evaluation.simulation.reading import Reader
from core.som.census import CONFIDENCE, Term
from core.som.som import NODES
from core.workbench import Workbench, sweeping
from core.workbench.links import LinkSet
from core.workbench.mapping import Mapping
from core.workbench.sweeping import Outcome

_LIKELY = 0.5  # of the highest confidence on the map: a node from which it is worth a look
_LEAST_OPEN = 3  # links; fewer are quicker to read
_PAGE = 8  # links that the list shows at 80×24
_PURE = 0.9
_TO_THE_PLANE_AND_BACK = 4  # s, p and Enter; t at the end
_OPEN_AND_CLOSE = 2  # y; then Enter or Esc


def sweep_then_read(bench: Workbench, oracle: Oracle, effort: Effort) -> None:
    """Go down the nodes by the confidence plane with `o`, and preview a sweep of each with `y`."""
    if len(bench) > 1:
        mapping, gold = Mapping(bench), oracle.chains(bench)
        mapping.draw()
        mapping.weighing()()
        effort.purity += _purity(mapping, gold)
        effort.keys["map"] += _TO_THE_PLANE_AND_BACK
        census, plane = mapping.draw(), (Term(CONFIDENCE),)
        confidence = np.nan_to_num(census.values(plane))
        for node in census.by_height(plane)[: (confidence > _LIKELY * confidence.max()).sum()]:
            opens = mapping.draw().opens[node]
            effort.keys["map"] += bool(opens)
            if opens >= _LEAST_OPEN:
                effort.keys["map"] += _sweep(bench, mapping.links([node]), gold)
    Reader(bench, oracle, effort).read()


def _purity(mapping: Mapping, gold: IntArray) -> Purity:
    nodes = [mapping.links([node]) for node in range(NODES)]
    sizes = np.array([len(links) for links in nodes])
    same = np.array([(gold[links.earlier] == gold[links.later]).sum() for links in nodes])
    counts = sizes, same, np.maximum(same, sizes - same), same[same >= _PURE * sizes]
    return Purity(*(int(each.sum()) for each in counts))


def _sweep(bench: Workbench, links: LinkSet, gold: IntArray) -> int:
    """The keys to open a preview and give up, or to leave wrong links out, read on and label."""
    wrong = gold[links.earlier] != gold[links.later]
    sweep = sweeping.preview(bench, links, same=True)
    listed = sweeping.doubtful_first(bench, sweep)
    if wrong[listed[:_PAGE]].sum() > _PAGE // 4:
        return _OPEN_AND_CLOSE
    keys, at, left_out = _OPEN_AND_CLOSE, 0, set()
    while len(faults := np.flatnonzero((wrong & (sweep.outcomes == Outcome.JUDGED))[listed])):
        keys += sum(divmod(abs(int(faults[0]) - at), _PAGE)) + 1
        at = int(faults[0]) + 1
        left_out.add(int(listed[faults[0]]))
        sweep = sweeping.preview(bench, links, True, left_out)
    sweeping.apply(bench, sweep)
    return keys + max(len(sweep.judgements) + len(left_out) - at - 1, 0) // _PAGE
