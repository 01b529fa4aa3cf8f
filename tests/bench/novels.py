"""Pride and Prejudice cut or repeated to a size, raw and as a journal in mid-work."""

import os
import re
from pathlib import Path

import numpy as np

from core.annotation import linking
from core.annotation.edits import Note
from core.document import Document
from core.language.analysis import Analyser
from core.workbench import Options
from core.workbench.opening import open_workbench

MENTIONS_PER_TOKEN = 0.15
ACTIONS_PER_TOKEN = 0.25


def raw_text(folder, tokens):
    novel = (Path(os.environ["COREFMAP_DATA"]) / "long" / "pride_and_prejudice.txt").read_text(
        "utf-8"
    )
    text = novel * (tokens // 100_000 + 1)
    ends = [word.end() for word in re.finditer(r"\w+|--|\S", text)]
    path = folder / f"raw{tokens}.txt"
    path.write_text(text[: text.index("\n\n", ends[tokens])] + "\n", "utf-8")
    return path


def journal(folder, tokens):
    """Four fifths are settled, one action each; every fifth mention of those is in one chain."""
    path = folder / f"raw{tokens}.coref.jsonl"
    if path.exists():
        return path
    bench = open_workbench(raw_text(folder, tokens), Options())
    chunks = list(Analyser("en").chunks(Document("novel", bench.document.text), jobs=2))
    share = MENTIONS_PER_TOKEN * tokens / sum(len(chunk.proposals) for chunk in chunks)
    chance = np.random.default_rng(0)
    for chunk in chunks:
        bench.annotation.propose([span for span in chunk.proposals if chance.random() < share])
        bench.extend(
            type(chunk)(chunk.end, chunk.starts, chunk.ends, chunk.sentences, chunk.trees), "en"
        )
    last, ids = {}, bench.annotation.order.ids.tolist()
    settled = len(ids) * 4 // 5
    for row, id in enumerate(ids[:settled]):
        entity = "long" if row % 5 == 0 or row % 100 == 1 else bench.head_word(row).lower()
        with bench.act(f"settle {bench.quoted(row)}", row) as annotation:
            if entity in last:
                linking.judge(annotation, last[entity], id, True)
            else:
                linking.settle(annotation, id)
        last[entity] = id
    for number in range(int(ACTIONS_PER_TOKEN * tokens) - settled):
        with bench.act("note", number // 2) as annotation:
            annotation.edit(Note(ids[number // 2], "unsure", None if number % 2 else "check"))
    bench.close()
    return path
