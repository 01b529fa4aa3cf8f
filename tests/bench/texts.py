"""Reads a novel, and one ten times as long, from each container of raw text.

The times are processor seconds of a fresh process, with the imports of the container's library.
The last column is the share of the novel's words that came back in their order.

    python -m tests.bench.texts [COPIES...]
"""

import csv
import html
import io
import json
import re
import subprocess
import sys
import tempfile
import textwrap
from collections import Counter
from itertools import pairwise
from pathlib import Path

from tests.bench.scoring import DATA
from tests.formats.raw import containers as make

PROGRAM = """import os, sys, pathlib
from corefmap.core import formats
start = sum(os.times()[:4])
found = formats.read(pathlib.Path(sys.argv[1]))
print(sum(os.times()[:4]) - start, *(each.document.text for each in found))"""
LINES_A_PAGE, PARAGRAPHS_A_CHAPTER = 50, 40


def novel() -> list[str]:
    text = (DATA / "long/pride_and_prejudice.txt").read_text(encoding="utf-8")
    plain = re.sub(r"[_*\[\]]", "", text).encode("cp1252", "ignore").decode("cp1252")
    return [" ".join(each.split()) for each in re.split(r"\n\s*\n", plain) if each.strip()]


def in_groups(items: list, size: int) -> list[list]:
    return [items[first : first + size] for first in range(0, len(items), size)]


def files(paragraphs: list[str]) -> dict[str, str | bytes]:
    text, escaped = "\n\n".join(paragraphs), list(map(html.escape, paragraphs))
    tagged = [f"<p>{each}</p>\n" for each in escaped]
    lines = [
        line
        for each in paragraphs
        for line in [*textwrap.wrap(each, 80, break_on_hyphens=False), ""]
    ]
    pages = (
        make.printed([(50, 750 - 12 * number, line) for number, line in enumerate(page)])
        for page in in_groups(lines, LINES_A_PAGE)
    )
    times = (f"{n // 3600:02}:{n // 60 % 60:02}:{n % 60:02}" for n in range(len(lines)))
    cues = enumerate(zip(times, filter(None, lines), strict=False), 1)
    csv.writer(table := io.StringIO()).writerows([("id", "text"), *enumerate(paragraphs)])
    body = "".join(f"<w:p>{make.run(each)}</w:p>" for each in escaped)
    chapters = map("".join, in_groups(tagged, PARAGRAPHS_A_CHAPTER))
    return {
        "plain.txt": text,
        "gutenberg.txt": f"*** START OF THE PROJECT GUTENBERG EBOOK ***\n{text}",
        "a.md": text,
        "a.html": "".join(tagged),
        "a.docx": make.zipped(make.word_members(body)),
        "a.epub": make.zipped(make.epub_members(*chapters)),
        "a.pdf": make.pdf(*pages),
        "a.srt": "".join(f"{n}\n{at},000 --> {at},900\n{line}\n\n" for n, (at, line) in cues),
        "a.csv": table.getvalue(),
        "a.jsonl": "".join(json.dumps({"text": each}) + "\n" for each in paragraphs),
        "a.parquet": make.parquet({"text": paragraphs}),
    }


def main(*sizes: int) -> None:
    for copies in sizes or (1, 10):
        words = " ".join(paragraphs := novel() * copies).split()
        pairs = Counter(pairwise(words))
        print(f"{len(words):,} words in {len(paragraphs):,} paragraphs")
        with tempfile.TemporaryDirectory() as folder:
            for name, content in files(paragraphs).items():
                program = [sys.executable, "-X", "utf8", "-c", PROGRAM]
                path = make.put(Path(folder), name, content)
                seconds, *read = subprocess.check_output([*program, path]).decode().split()
                kept = (pairs & Counter(pairwise(read))).total() / pairs.total()
                print(f"  {name:14} {float(seconds):6.2f} s {kept:8.2%}", flush=True)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
