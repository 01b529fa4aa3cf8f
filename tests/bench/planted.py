"""Plant errors in gold files, and see how many the first stops in the matrix and the map show.

    python -m tests.bench.planted [CORPUS ...]

In each document, four anaphors are moved to an entity nearby, and one long chain is cut in two.
"""

import argparse
import os
import random
from dataclasses import replace
from pathlib import Path

import numpy as np

from corefmap.core.annotation import Annotation
from corefmap.core.annotation.snapshot import Entity
from corefmap.core.project.files import documents
from corefmap.core.session import Session, chain_links
from corefmap.core.session.document_map import DocumentMap
from corefmap.core.simulation.strategies import Simulation
from corefmap.core.som.som import NODES

CORPORA = "en/gum/dev", "en/litbank/dev"
MOVED, STOPS, NEARBY = 4, 10, 8


def with_errors(gold, chance):
    """The changed annotation, the ids of the moved mentions, and those of the two pieces."""
    order = [mention.id for mention in sorted(gold.mentions, key=lambda each: each.order)]
    chains = [list(entity.mentions) for entity in gold.entities]
    long = chance.choice(sorted(chains, key=len)[-3:])
    chains.append(long[len(long) // 2 :])
    del long[len(long) // 2 :]
    chain_of, moved = {id: chain for chain in chains for id in chain}, set()
    while len(moved) < MOVED:
        row = chance.randrange(NEARBY, len(order))
        id, other = order[row], chain_of[order[row - chance.randint(1, NEARBY)]]
        own, pieces = chain_of[id], (long, chains[-1])
        same_entity = other is own or (own in pieces and other in pieces)
        if id != own[0] and id not in moved and not same_entity:
            own.remove(id)
            other[:] = sorted([*other, id], key=order.index)
            chain_of[id] = other
            moved.add(id)
    entities = [Entity(tuple(chain)) for chain in chains]
    return replace(gold, entities=entities), moved, {long[0], chains[-1][0]}


def found(gold, document, chance):
    """The moved mentions among the first strays and odd links, and whether the cut is offered."""
    snapshot, moved, pieces = with_errors(replace(gold, document=document), chance)
    session = Session(document, Annotation.imported(snapshot))
    mapping, rows, ids = DocumentMap(session), session.annotation.rows, session.annotation.order.ids
    mapping.update()
    _, strays = chain_links.strays(mapping.likely_links(), rows)
    odd, _ = mapping.odd_first(range(NODES))
    alike = chain_links.between_chains(mapping.likely_links(), rows)
    firsts = (ids[rows.chain[ends[:STOPS]]].tolist() for ends in (alike.earlier, alike.later))
    return np.array(
        [
            len(moved & {*ids[strays[:STOPS]]}) / MOVED,
            len(moved & {*ids[odd.earlier[:STOPS]], *ids[odd.later[:STOPS]]}) / MOVED,
            pieces in map(set, zip(*firsts, strict=True)),
        ]
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", nargs="*", default=CORPORA, metavar="CORPUS")
    parser.add_argument("--rounds", type=int, default=5)
    asked, chance = parser.parse_args(), random.Random(0)
    print(f"{f'in the first {STOPS}':<20}{'strays':>10}{'odd links':>10}{'chains':>10}")
    for corpus in asked.corpora:
        shares = []
        for _, gold in documents(Path(os.environ["COREFMAP_DATA"], "coref", corpus)):
            document, _ = Simulation().analysed(gold.document)
            shares += [found(gold, document, chance) for _ in range(asked.rounds)]
        print(f"{corpus:<20}", *(f"{share:>9.0%}" for share in np.mean(shares, axis=0)))


if __name__ == "__main__":
    main()
