"""Sieve, ranker and projection for German, on ParCorFull's news.

python -m tests.bench.projection
"""

import os
from pathlib import Path

from corefmap.core import formats
from corefmap.core.annotation.snapshot import Snapshot
from corefmap.core.evaluation.metrics import Scores
from corefmap.core.evaluation.scoring import score
from corefmap.core.project.projection import Projection, projected
from corefmap.core.resolvers.interface import ResolverSettings
from corefmap.core.resolvers.resolving import Resolving

UNSEEN = ("03", "05", "09", "13")  # nobody looked at the errors in these while setting constants


def systems(english, german, given):
    """`german` has its mentions only if they are `given`."""
    for name in ("sieve", "ranker", "default"):
        yield name, Resolving(ResolverSettings(name, "de"), given_mentions=given).of(german)
    projection = Projection(Resolving(ResolverSettings(lang="en")), "de")
    target = projection.target(german)
    for name, source in (("resolved", Snapshot(english.document)), ("gold", english)):
        yield (
            f"projection from {name} English",
            projected(projection.source(source), target, None)[0],
        )


def main():
    folder = Path(os.environ["COREFMAP_DATA"], "parallel")
    totals = {}
    for path in sorted((folder / "DE").glob("*.mmax")):
        (english,), (key,) = formats.read(folder / "EN" / path.name), formats.read(path)
        for given in (True, False):
            german = key if given else Snapshot(key.document)
            for name, response in systems(english, german, given):
                # The corpus marks no singletons, so none count on either side.
                scores = score(key, response, singletons=False)
                for part in ("all", *(["unseen"] if path.stem in UNSEEN else [])):
                    row = part, "given" if given else "detected", name
                    totals[row] = totals.get(row, Scores()) + scores
    print("documents | mentions | system | MUC | B³ | mention F1")
    for row, scores in sorted(totals.items(), key=lambda item: item[0][:2]):
        figures = (f"{100 * each.f1:.1f}" for each in (scores.muc, scores.bcub, scores.mentions))
        print(*row, *figures, sep=" | ")


if __name__ == "__main__":
    main()
