"""How many mentions the first five sweeps of `]` settle, and how many of them rightly.

    python -m tests.bench.sweeps [CORPUS ...]

Each document starts with its gold mentions and no links, and has the default settings. Nothing is
left out of a preview. A settled mention is right if it belongs to the gold entity that most of its
chain belongs to after the last sweep. So a chain that mixes two entities loses all of the smaller.
"""

import argparse
import os
from collections import Counter
from pathlib import Path

import numpy as np

from corefmap.core.annotation import Annotation
from corefmap.core.annotation.snapshot import Entity, Snapshot
from corefmap.core.document import Mention
from corefmap.core.project.files import documents
from corefmap.core.session import Session, sweeps
from corefmap.core.session.document_map import DocumentMap
from corefmap.core.simulation.oracle import Oracle
from corefmap.core.simulation.strategies import Simulation
from corefmap.core.simulation.sweep import SWEEPS

CORPORA = "nl/openboek/dev", "en/litbank/dev", "en/gum/dev"


def unlinked(gold):
    """A session with the mentions of a gold document, analysed as in the app."""
    document, _ = Simulation().analysed(gold.document)
    mentions = [Mention(m.id, m.spans, m.head) for m in Oracle(gold).mentions]
    start = Snapshot(document, mentions, [Entity((m.id,), settled=False) for m in mentions])
    return Session(document, Annotation.imported(start))


def swept(session, gold):
    """The counts of mentions: all, settled, and rightly settled."""
    mapping, annotation = DocumentMap(session), session.annotation
    regions = filter(mapping.has_work, mapping.update().sweepable() * 2)  # `]` wraps around
    for _, region in zip(range(SWEEPS), regions, strict=False):
        groups = sweeps.preview(annotation, mapping.links(region.sure), True)().groups
        sweeps.apply(session, groups, True)
    entities, rows, right = Oracle(gold).chains(session), annotation.rows, 0
    for chain in np.unique(rows.number[rows.settled]):
        members = rows.number == chain
        meant = Counter(entities[members].tolist()).most_common(1)[0][0]
        right += (entities[members & rows.settled] == meant).sum()
    return np.array([len(session), rows.settled.sum(), right])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", nargs="*", default=CORPORA, metavar="CORPUS")
    print(f"{'':<20}{'mentions':>9}{'settled':>9}{'rightly':>9}")
    for corpus in parser.parse_args().corpora:
        found = documents(Path(os.environ["COREFMAP_DATA"], "coref", corpus))
        mentions, settled, right = sum(swept(unlinked(gold), gold) for _, gold in found)
        print(f"{corpus:<20}{mentions:>9,}{settled / mentions:>9.1%}{right / settled:>9.1%}")


if __name__ == "__main__":
    main()
