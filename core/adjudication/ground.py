"""Where adjudication starts."""

from corefmap.core.adjudication.merging import merged
from corefmap.core.annotation.snapshot import Snapshot
from corefmap.core.evaluation.opinions import NON_REFERRING, Item, Opinions, groups


def common_ground(opinions: Opinions) -> Snapshot:
    """Everybody's mentions, linked where all link them and settled where all keep them apart.

    Of the groups that somebody merges, the largest is settled and each other is one dispute. So is
    each mention that not all mark alike.
    """
    settled: list[list[Item]] = []
    unsettled: list[list[Item]] = []
    idle, referring = [], []
    for item in opinions.items:
        if item.unanimous and min(item.chains) >= 0:
            referring.append(item)
        elif item.unanimous and max(item.chains) == NON_REFERRING:
            idle.append(item)
        else:
            unsettled.append([item])
    taken: set[tuple[int, int]] = set()
    for group in groups(referring):
        chains = set(enumerate(group[0].chains))
        if taken.isdisjoint(chains):
            taken |= chains
            settled.append(group)
        else:
            unsettled.append(group)
    return merged(opinions, settled, unsettled, idle)
