"""Time the simulated annotator on ever longer parts of one play, to see how its work grows.

python -m tests.bench.simulation
"""

import os
import time
from dataclasses import replace
from pathlib import Path

from corefmap.core import formats
from corefmap.core.annotation.snapshot import Entity
from corefmap.core.simulation.strategies import Simulation


def beginning(gold, end):
    """Its annotation up to an offset."""
    mentions = [mention for mention in gold.mentions if mention.end <= end]
    ids = {mention.id for mention in mentions}
    chains = (tuple(filter(ids.__contains__, entity.mentions)) for entity in gold.entities)
    return replace(gold, mentions=mentions, entities=[Entity(each) for each in chains if each])


def main():
    [gold] = formats.read(next((Path(os.environ["COREFMAP_DATA"]) / "long").glob("*.conll")))
    document, detected = Simulation(detect=True).analysed(gold.document)
    print(f"{'mentions':>9}{'keys':>9}{'seconds':>9}{'ms a key':>10}")
    for share in (16, 8, 4, 2):
        simulation, end = Simulation(detect=True), len(document.text) // share
        start = time.process_time()
        proposals = [mention for mention in detected if mention.end <= end]
        simulation.play_analysed(beginning(gold, end), document, proposals)
        seconds, effort = time.process_time() - start, simulation.efforts["reading"]
        keys = effort.keys.total()
        print(f"{effort.mentions:>9,}{keys:>9,}{seconds:>9.1f}{1000 * seconds / keys:>10.2f}")


if __name__ == "__main__":
    main()
