"""Processor time of the attribute keys, from the key to the painted frame, on a long journal.

python -m tests.bench.attributes JOURNAL
"""

import argparse
import asyncio
import shutil
import tempfile
import time
from pathlib import Path

import numpy as np

from tests.tui.driving import opened

SETTINGS = """\
[attributes.role]
values = ["subject", "object", "other"]
required = true

[attributes.fictional]
on = "entity"
values = ["yes", "no"]
required = true
"""


def timed(screen, key):
    start = time.thread_time()
    screen.press(key)
    screen.sync()
    screen.paint(120, 40)
    return 1000 * (time.thread_time() - start)


async def measure(path):
    async with opened(path, (120, 40), blind=True, keys="g") as person:
        screen = person.screen
        times = {"@": [], "its value": [], "a": [], "an answer in the pass": []}
        for _ in range(50):
            times["@"].append(timed(screen, "@"))
            times["its value"].append(timed(screen, "4"))
            timed(screen, "j")
        for _ in range(3):
            times["a"].append(timed(screen, "a"))
            for _ in range(100):
                key = "1" if screen.dialog.item.name == "role" else "5"
                times["an answer in the pass"].append(timed(screen, key))
            timed(screen, "escape")
        print(f"{len(person.session):,} mentions")
        for name, each in times.items():
            print(
                f"{name:24}median {np.median(each):6.1f} ms   p95 {np.percentile(each, 95):6.1f} ms"
            )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("journal", type=Path, help="one with settled mentions; it is copied")
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "corefmap.toml").write_text(SETTINGS)
        asyncio.run(measure(Path(shutil.copy(parser.parse_args().journal, folder))))
