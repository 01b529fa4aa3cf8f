"""Pride and Prejudice cut or repeated to a size, raw and as a journal in mid-work."""

import os
import re
from pathlib import Path

import numpy as np
from msgspec import structs

from corefmap.core.annotation import linking
from corefmap.core.annotation.edits import Note
from corefmap.core.document import Document
from corefmap.core.project.opening import open_session
from corefmap.core.session import SessionOptions
from corefmap.core.session.session import AnalysisResult
from tests.language.builders import analyser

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
    session = open_session(raw_text(folder, tokens), SessionOptions())
    parts = analyser().parts(Document("novel", session.document.text), lambda: 0)
    chunks = [part.chunk for part in parts]
    share = MENTIONS_PER_TOKEN * tokens / sum(len(chunk.proposals) for chunk in chunks)
    chance = np.random.default_rng(0)
    for chunk in chunks:
        kept = [span for span in chunk.proposals if chance.random() < share]
        session.extend(AnalysisResult("en", chunks=[structs.replace(chunk, proposals=kept)]))
    last, ids = {}, session.annotation.order.ids.tolist()
    settled = len(ids) * 4 // 5
    for row, id in enumerate(ids[:settled]):
        entity = "long" if row % 5 == 0 or row % 100 == 1 else session.head_word(row).lower()
        with session.act(f"settle {session.quoted(row)}", row) as annotation:
            if entity in last:
                linking.judge(annotation, last[entity], id, True)
            else:
                linking.settle(annotation, id)
        last[entity] = id
    for number in range(int(ACTIONS_PER_TOKEN * tokens) - settled):
        with session.act("note", number // 2) as annotation:
            annotation.edit(Note(ids[number // 2], "unsure", None if number % 2 else "check"))
    session.close()
    return path
