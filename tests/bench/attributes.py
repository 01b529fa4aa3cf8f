"""Processor time of the attribute keys, from the key to the painted frame, on a novel.

python -m tests.bench.attributes
"""

import asyncio
import re
import tempfile
import time
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import numpy as np

from corefmap.core import formats
from corefmap.core.annotation.snapshot import Entity, Snapshot
from corefmap.core.document import Document, Mention
from corefmap.core.formats.token_grid import all_tokens
from tests.bench import novels
from tests.tui.driving import opened

TOKENS, MENTIONS = 200_000, 30_000
SETTINGS = """\
[attributes.role]
values = ["subject", "object", "other"]
required = true

[attributes.fictional]
on = "entity"
values = ["yes", "no"]
required = true
"""


def journal(folder):
    """Every fifth word is a settled mention, and those of one word are an entity with a type."""
    text = novels.raw_text(folder, TOKENS).read_text("utf-8")
    words, chains = list(re.finditer(r"\w+", text))[::5][:MENTIONS], defaultdict(list)
    for id, word in enumerate(words):
        chains[word[0]].append(id)
    mentions = [Mention(id, (word.span(),)) for id, word in enumerate(words)]
    entities = [Entity(tuple(ids), type="person") for ids in chains.values()]
    path = folder / "novel.coref.jsonl"
    bare = Document("novel", text, lang="en")
    document = replace(bare, tokens=all_tokens(bare), analysed=len(text))
    formats.write([Snapshot(document, mentions, entities)], path)
    return path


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
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "corefmap.toml").write_text(SETTINGS)
        asyncio.run(measure(journal(Path(folder))))
