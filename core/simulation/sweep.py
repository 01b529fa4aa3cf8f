"""Sweep the map's likely nodes before reading, and measure how pure its nodes are."""

import numpy as np

from corefmap.core.document import IntArray
from corefmap.core.session import Session, sweeps
from corefmap.core.session.document_map import DocumentMap
from corefmap.core.session.links import LinkSet
from corefmap.core.session.sweeps import LinkOutcome
from corefmap.core.simulation.effort import Effort, Purity
from corefmap.core.simulation.oracle import Oracle
from corefmap.core.simulation.reading_pass import SimulatedReader
from corefmap.core.som.node_stats import CONFIDENCE, PlaneTerm
from corefmap.core.som.som import NODES

_LIKELY = 0.5  # of the highest confidence on the map: a node from which it is worth a look
_LEAST_OPEN = 3  # links; fewer are quicker to read
_PAGE = 8  # links that the list shows at 80×24
_PURE = 0.9
_TO_THE_PLANE_AND_BACK = 4  # s, p and Enter; t at the end
_OPEN_AND_CLOSE = 2  # y; then Enter or Esc


def sweep_then_read(session: Session, oracle: Oracle, effort: Effort) -> None:
    """Go down the nodes by the confidence plane with `o`, and preview a sweep of each with `y`."""
    if len(session) > 1:
        mapping, gold = DocumentMap(session), oracle.chains(session)
        mapping.update()
        mapping.confidence_work()()
        effort.purity += _purity(mapping, gold)
        effort.keys["map"] += _TO_THE_PLANE_AND_BACK
        node_stats, plane = mapping.update(), (PlaneTerm(CONFIDENCE),)
        confidence = np.nan_to_num(node_stats.values(plane))
        for node in node_stats.by_height(plane)[: (confidence > _LIKELY * confidence.max()).sum()]:
            opens = mapping.update().opens[node]
            effort.keys["map"] += bool(opens)
            if opens >= _LEAST_OPEN:
                effort.keys["map"] += _sweep(session, mapping.links([node]), gold)
    SimulatedReader(session, oracle, effort).read()


def _purity(mapping: DocumentMap, gold: IntArray) -> Purity:
    nodes = [mapping.links([node]) for node in range(NODES)]
    sizes = np.array([len(links) for links in nodes])
    same = np.array([(gold[links.earlier] == gold[links.later]).sum() for links in nodes])
    counts = sizes, same, np.maximum(same, sizes - same), same[same >= _PURE * sizes]
    return Purity(*(int(each.sum()) for each in counts))


def _sweep(session: Session, links: LinkSet, gold: IntArray) -> int:
    """The keys to open a preview and give up, or to leave wrong links out, read on and label."""
    wrong = gold[links.earlier] != gold[links.later]
    sweep = sweeps.preview(session, links, same=True)
    listed = sweeps.doubtful_first(session, sweep)
    if wrong[listed[:_PAGE]].sum() > _PAGE // 4:
        return _OPEN_AND_CLOSE
    keys, at, left_out = _OPEN_AND_CLOSE, 0, set()
    while len(faults := np.flatnonzero((wrong & (sweep.outcomes == LinkOutcome.JUDGED))[listed])):
        keys += sum(divmod(abs(int(faults[0]) - at), _PAGE)) + 1
        at = int(faults[0]) + 1
        left_out.add(int(listed[faults[0]]))
        sweep = sweeps.preview(session, links, True, left_out)
    sweeps.apply(session, sweep)
    return keys + max(len(sweep.judgements) + len(left_out) - at - 1, 0) // _PAGE
