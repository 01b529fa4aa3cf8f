"""Mutates a small file of each container of raw text, and prints every unclean failure.

The members of an archive and the commands of a PDF's page are mutated, and so are the bytes.

    python -m tests.bench.fuzz_texts [SECONDS_A_FORMAT] [SEED]
"""

import os
import random
import sys
import tempfile
from collections import Counter
from pathlib import Path

from corefmap.core import formats
from corefmap.core.formats.export import render
from corefmap.core.formats.losses import Losses
from corefmap.core.project.files import sources_in
from tests.bench.fuzz import WRITERS, counted_trial, mutated
from tests.formats.raw.containers import CONTAINED, EPUB, PAGE, WORD, parquet, pdf, put, zipped

SEEDS = CONTAINED | {
    "talk.vtt": "WEBVTT\n\n00:01.000 --> 00:02.000\n<v Ana>I row.\n- BO: [sighs] I swim.\n",
    "rows.csv": 'Title;\nid;text;n\n1;"Bo said ""no"".\nHe left.";2\n2;Al <br> swam far.;3\n',
    "rows.json": '[{"id": 1, "text": "Bo rowed.", "by": {"a": [1.5]}}, {"text": ["Al", "swam"]}]',
    "rows.parquet": parquet({"id": [1, 2], "text": ["Bo rowed.", None], "tags": [["a"], []]}),
}
MEMBERS = {"mill.docx": WORD, "mill.epub": EPUB}
SLOW = 0.5  # seconds for one small file, once its libraries are loaded


def _clock() -> float:
    """Processor seconds, with those of the process that reads a PDF."""
    return sum(os.times()[:4])


def variant(name: str, chance: random.Random) -> bytes:
    content = SEEDS[name]
    if isinstance(content, str):
        return mutated(content, chance).encode(chance.choice(["utf-8"] * 9 + ["cp1250"]), "replace")
    if name in MEMBERS and chance.random() < 0.8:
        member = chance.choice(list(members := MEMBERS[name]))
        return zipped(members | {member: mutated(members[member], chance)})
    if name == "mill.pdf" and chance.random() < 0.6:
        return pdf(*(mutated(PAGE.decode(), chance).encode() for _ in range(3)))
    data = bytearray(content)
    for _ in range(chance.choice([1, 2, 8])):
        data[chance.randrange(len(data))] = chance.randrange(256)
    return bytes(data)


def exercise(path: Path, chance: random.Random) -> None:
    sources_in(path.parent)
    snapshots = formats.read(path)
    for document in (each.document for each in snapshots):
        offsets = [offset for offset, _ in document.file_lines]
        assert offsets == sorted(offsets) and all(0 <= at <= len(document.text) for at in offsets)
        assert all(t.start < t.speech <= t.end <= len(document.text) for t in document.turns)
    render(snapshots[:1], chance.choice(WRITERS), Losses(""))


def main(seconds: float = 3, seed: float = 0) -> None:
    chance = random.Random(seed)
    for name in SEEDS:
        outcomes = Counter[str]()
        with tempfile.TemporaryDirectory() as folder:
            put(Path(folder), "other.txt", "Bo rowed.")
            formats.read(put(Path(folder), name, SEEDS[name]))
            stop = _clock() + seconds
            while (start := _clock()) < stop:
                path = put(Path(folder), name, data := variant(name, chance))
                if failure := counted_trial(exercise, path, chance, outcomes):
                    print(f"{failure} in {data!r:.300}")
                outcomes["SLOW"] += _clock() - start > SLOW
        print(name, dict(+outcomes), flush=True)


if __name__ == "__main__":
    main(*map(float, sys.argv[1:]))
