"""Time the keys of the matrix and the map on a novel, and count the bytes that each sends.

    python -m tests.bench.panes [--tokens 200000] [--resolver default] [--folder FOLDER]

A time is the main thread's processor time from a key to the escape codes of its frame. Each key
comes alone, after all background work is done. `tests.bench.app` times keys through a terminal.
"""

import argparse
import asyncio
import gc
import tempfile
import time
from pathlib import Path

import numpy as np

from corefmap.core.resolvers.interface import ResolverSettings
from tests.bench import novels
from tests.bench.app import copy_of
from tests.tui.driving import Person, opened

SIZES = (80, 24), (200, 50)
CURSOR = "l l l l l l j j j j j j " * 4 + "h h h h k k k k " * 2

# A name, keys that lead there untimed, and the keys that are timed.
SCRIPTS = [
    ("matrix: cursor", "t J m", CURSOR),
    ("matrix: next likely link", "", "f j " * 15),
    ("matrix: judge, undo", "", "y u n u l " * 6),
    ("matrix: cut the long chain, undo", "t g " + "] " * 40 + "m", "x u " * 12),
    ("matrix: change the view", "", "v e p escape Z escape " * 4),
    ("whole text: cursor", "Z", CURSOR),
    ("by chain: cursor", "escape v", CURSOR),
    ("by chain: next stray", "", "f " * 20),
    ("by chain: move a stray, undo", "", "f > u " * 8),
    ("by chain, close up: cursor", "z", CURSOR),
    ("chains: cursor", "e g", CURSOR),
    ("chains: next two", "", "f " * 20),
    ("chains: merge, undo", "", "f y u " * 8),
    ("who appears where: cursor", "p", CURSOR),
    ("map: cursor", "escape s g", CURSOR),
    ("map: labels, select", "", "v space space " * 8),
    ("map: next odd node", "", "d " * 20),
    ("map: list the links, close", "", "enter escape d " * 8),
    ("map, links: cursor", "enter", "j " * 24),
    ("map: regions, planes", "escape", "i j j escape p j j escape " * 3),
    ("map: offer a sweep, preview", "", "] y escape " * 8),
    ("preview: cursor", "] y", "j " * 24),
    ("map: sweep, undo", "escape", "] y y u " * 6),
]


async def timed(person, key):
    """Milliseconds and bytes."""
    app, sent = person.app, []
    start = time.thread_time()
    app.press(key)
    app.frame_widget.show(app.shown.paint(*app.size), sent.append)
    spent = time.thread_time() - start
    await person.rest()
    return 1000 * spent, len("".join(sent).encode())


async def on_a_novel(path, resolver, only):
    async with opened(path, SIZES[0], resolver=resolver) as person:
        gc.freeze()  # as the app does
        for size in SIZES:
            await person.pilot.resize_terminal(*size)
            print(
                f"{'{}×{}'.format(*size):<36}{'median':>8}{'95%':>8}{'bytes':>8}{'95%':>8}{'most':>8}"
            )
            for name, lead, keys in SCRIPTS:
                await person.press(lead)
                if only in name:
                    times, sizes = np.array([await timed(person, key) for key in keys.split()]).T
                    figures = (f"{each:>8.1f}" for each in np.percentile(times, [50, 95]))
                    counts = (f"{each:>8.0f}" for each in np.percentile(sizes, [50, 95, 100]))
                    print(f"{name:<36}", *figures, *counts, sep="", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tokens", type=int, default=200_000)
    parser.add_argument("--resolver", default="default")
    parser.add_argument("--only", default="", help="the rows with these words in their name")
    parser.add_argument("--folder", type=Path, help="keep the generated novel here between runs")
    asked, Person.patience = parser.parse_args(), None  # the model reads the whole novel first
    with tempfile.TemporaryDirectory() as scratch:
        journal = novels.journal(asked.folder or Path(scratch), asked.tokens)
        path = Path(copy_of(journal, Path(scratch)))
        asyncio.run(on_a_novel(path, ResolverSettings(asked.resolver), asked.only))


if __name__ == "__main__":
    main()
