"""Time the simulated annotator on ever longer parts of one play, to see how its work grows.

python -m tests.bench.simulation [--mentions 500 2000 8000]
"""

import argparse
import os
import time
from dataclasses import replace
from pathlib import Path

from corefmap.core import formats
from corefmap.core.annotation.snapshot import Entity
from corefmap.core.document import Document
from corefmap.core.simulation.strategies import Simulation


def beginning(gold, count):
    """Its bare text and its annotation, up to the end of the sentence of a mention."""
    tokens, last = gold.document.tokens, sorted(gold.mentions, key=lambda m: m.order)[:count][-1]
    end = tokens.span(tokens.sentence_around(tokens.covering(last.spans[0]).start))[1]
    mentions = [mention for mention in gold.mentions if mention.end <= end]
    ids = {mention.id for mention in mentions}
    chains = (tuple(filter(ids.__contains__, entity.mentions)) for entity in gold.entities)
    return replace(
        gold,
        document=Document("play", gold.document.text[:end], lang="de"),
        mentions=mentions,
        entities=[Entity(each) for each in chains if each],
    )


def played(gold):
    """The effort, and the processor's seconds for it without the analysis."""
    simulation = Simulation(detect=True, reparse=True, raw=True)
    analysed = simulation.analysed(gold.document)
    start = time.process_time()
    simulation.play_analysed(gold, *analysed)
    return simulation.efforts["reading"], time.process_time() - start


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("--mentions", type=int, nargs="+", default=[500, 2_000, 8_000])
    sizes = parser.parse_args().mentions
    [gold] = formats.read(next((Path(os.environ["COREFMAP_DATA"]) / "long").glob("*.conll")))
    played(beginning(gold, 10))  # imports and loading are no part of any size
    print(f"{'mentions':>9}{'keys':>9}{'seconds':>9}{'ms a key':>10}")
    for size in sizes:
        effort, seconds = played(beginning(gold, size))
        keys = effort.keys.total()
        print(f"{effort.mentions:>9,}{keys:>9,}{seconds:>9.1f}{1000 * seconds / keys:>10.2f}")


if __name__ == "__main__":
    main()
