"""Time the keys for reviewing on a novel: doubts, the two other passes, and key against response.

    python -m tests.bench.review [--tokens 200000] [--folder FOLDER]

The times are the main thread's processor time from a key to its frame. So that no time goes to
the model, the first doubts are random, and those after an edit come from the resolver `nearest`.
"""

import argparse
import asyncio
import random
import tempfile
import time
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from unittest.mock import patch

import numpy as np
from msgspec import structs

from corefmap.core import formats
from corefmap.core.doubts.doubt import Doubt
from corefmap.core.doubts.search import DoubtSearch
from corefmap.core.evaluation.diff import diff
from corefmap.core.formats import journal
from corefmap.core.formats.losses import without_proposals
from corefmap.core.resolvers.interface import ResolverSettings
from corefmap.core.session import SessionOptions
from corefmap.tui.screens.diff import DiffScreen
from tests.bench import novels
from tests.tui.driving import opened, showing

SIZE = 200, 50


async def timed(person, name, keys, lead="", title=""):
    await person.press(lead)
    times = []
    for key in keys.split():
        start = time.thread_time()
        person.app.press(key)
        person.app.redraw()
        times.append(1000 * (time.thread_time() - start))
        await person.rest()
        assert title in person.display, f"{name}: the keys have left the list"
    print(f"{name:<36}{np.median(times):>8.1f}{np.percentile(times, 95):>8.1f}", flush=True)


def random_doubts(search):
    mentions, chance = search._state.mentions, random.Random(0)
    yield (
        1.0,
        [Doubt("link", b.spans, chance.random() ** 0.5, a.spans) for a, b in pairwise(mentions)],
    )


@patch.object(DoubtSearch, "stretches", random_doubts)
async def reviewing(path):
    async with opened(path, SIZE, resolver=ResolverSettings("nearest"), learns=False) as person:
        await timed(person, "doubts: move", "j " * 30, "A", "Doubts")
        await timed(person, "doubts: mend, keep, undo", "y n u " * 10, "", "Doubts")
        await timed(person, "by doubt", "enter J " * 15, "escape b 1")
        await timed(
            person, "by chain: move, page, next chain", "j space tab " * 10, "b 2", "By chain"
        )


async def comparing(key):
    """In the response, every chain is cut after each twenty of its mentions."""
    cut = [
        structs.replace(entity, mentions=entity.mentions[start : start + 20])
        for entity in key.entities
        for start in range(0, len(entity.mentions), 20)
    ]
    start = time.process_time()
    found = diff(key, replace(key, entities=cut))
    middle, screen = time.process_time(), DiffScreen([found], SessionOptions())
    print(f"{len(found.errors):,} errors in {middle - start:.1f} s,", end=" ")
    print(f"and {time.process_time() - middle:.1f} s more to the view")
    async with showing(screen, SIZE) as person:
        await timed(person, "view: next difference", "enter " * 40)
        await timed(person, "view: list", "! j j j escape " * 4)


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("--tokens", type=int, default=200_000)
    parser.add_argument("--folder", type=Path, help="keeps the novel for the next run")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        key = formats.read(novels.journal(arguments.folder or Path(scratch), arguments.tokens))[0]
        output = Path(scratch, "output.coref.jsonl")
        output.write_bytes(journal.dumps(without_proposals(key).as_machine_made()))
        print(f"{'key, ms':<36}{'median':>8}{'95%':>8}")
        asyncio.run(comparing(key))
        asyncio.run(reviewing(output))


if __name__ == "__main__":
    main()
