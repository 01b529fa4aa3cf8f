"""Sweep the map's sure nodes before reading, and measure how pure its nodes are."""

from collections import Counter

import numpy as np

from corefmap.core.document import IntArray
from corefmap.core.session import Session, sweeps
from corefmap.core.session.document_map import DocumentMap
from corefmap.core.session.sweeps import Group
from corefmap.core.simulation.effort import Effort, Purity
from corefmap.core.simulation.oracle import Oracle
from corefmap.core.simulation.reading_pass import SimulatedReader
from corefmap.core.som.som import NODES

SWEEPS = 5
_PAGE = 11  # lines that the preview shows at 80×24
_PURE = 0.9
_THERE_AND_BACK = 2  # s, and t at the end
_SELECT_AND_PREVIEW = 2  # ] and y


def sweep_then_read(session: Session, oracle: Oracle, effort: Effort) -> None:
    """Take the first sweeps that `]` offers, and leave the wrong mentions out of each."""
    if len(session) > 1:
        mapping, gold = DocumentMap(session), oracle.chains(session)
        node_stats = mapping.update()
        effort.purity += _purity(mapping, gold)
        effort.keys["map"] += _THERE_AND_BACK
        for region in node_stats.sweepable()[:SWEEPS]:
            groups = sweeps.preview(session.annotation, mapping.links(region.sure), True)().groups
            effort.keys["map"] += _SELECT_AND_PREVIEW + _sweep(session, groups, gold)
    SimulatedReader(session, oracle, effort).read()


def _purity(mapping: DocumentMap, gold: IntArray) -> Purity:
    nodes = [mapping.links([node]) for node in range(NODES)]
    sizes = np.array([len(links) for links in nodes])
    same = np.array([(gold[links.earlier] == gold[links.later]).sum() for links in nodes])
    counts = sizes, same, np.maximum(same, sizes - same), same[same >= _PURE * sizes]
    return Purity(*(int(each.sum()) for each in counts))


def _sweep(session: Session, groups: list[Group], gold: IntArray) -> int:
    """The keys to go through a preview: Enter for each page, and more for each wrong mention."""
    keys, kept, row_of = max(1, -(-len(groups) // _PAGE)), [], session.annotation.order.row_of
    for place, group in enumerate(groups):
        entities = {member.id: int(gold[row_of[member.id]]) for member in group.members}
        meant = Counter(entities.values()).most_common(1)[0][0]
        wrong = [id for id in entities if entities[id] != meant]
        if wrong:  # j to the group, l, j to the last wrong mention, Space on each, and h
            keys += place % _PAGE + list(entities).index(wrong[-1]) + 3
        if right := group.without(wrong):
            kept.append(right)
    sweeps.apply(session, kept, True)
    return keys
