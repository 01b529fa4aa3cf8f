"""The speed of the rule resolvers and of projection, on a tenth of a novel and on the whole.

python -m tests.bench.rules
"""

import os
import time
from dataclasses import replace
from pathlib import Path

import numpy as np

from corefmap.core import formats, resolvers
from corefmap.core.annotation.snapshot import Entity, Snapshot
from corefmap.core.language.features.table import describe
from corefmap.core.language.resolved_text import resolved
from corefmap.core.project.projection import projected
from corefmap.core.resolvers.interface import ResolverSettings
from tests.language.builders import analyser


def timed(work, *arguments):
    """The result, and the milliseconds of processor time."""
    start = time.process_time()
    return work(*arguments), 1000 * (time.process_time() - start)


def measure(document, mentions):
    print(f"{len(document.tokens):,} tokens, {len(mentions):,} mentions")
    table = describe(document, mentions)
    for name in ("nearest", "names", "salience", "sieve"):
        resolver = resolvers.load(ResolverSettings(name))
        chains, whole = timed(resolver.prepare(table).resolve)
        edited = describe(document, mentions[:-1], table)
        ranking, prepare = timed(resolver.prepare, edited)
        rows = np.linspace(len(edited) - 1, 0, 200, dtype=int).tolist()
        first, *ranks = (timed(ranking.rank, row, chains[:-1])[1] for row in rows)
        print(
            f"  {name}: resolve {whole:.0f} ms; after an edit {prepare + first:.1f} ms; "
            f"rank {np.median(ranks):.2f} ms, 99th percentile {np.percentile(ranks, 99):.2f} ms"
        )
    members = {}
    for mention, chain in zip(mentions, chains.tolist(), strict=True):
        members.setdefault(chain, []).append(mention.id)
    snapshot = Snapshot(document, mentions, [Entity(tuple(ids)) for ids in members.values()])
    print(f"  rewriting: {timed(resolved, snapshot)[1]:.0f} ms")
    onto_itself = timed(projected, snapshot, Snapshot(document, mentions), None)
    print(f"  aligning and projecting onto itself: {onto_itself[1]:.0f} ms")


def main():
    (novel,) = formats.read(Path(os.environ["COREFMAP_DATA"], "long/pride_and_prejudice.txt"))
    text = novel.document.text
    for size in (len(text) // 10, len(text)):
        measure(*analyser("en").analyse(replace(novel.document, text=text[:size])))


if __name__ == "__main__":
    main()
