"""Heads and paragraphs against those of GUM dev.

python -m tests.bench.text_structure
"""

import os
import textwrap
from dataclasses import replace
from itertools import accumulate
from pathlib import Path

from corefmap.core import formats
from corefmap.core.document import Document, Trees
from corefmap.core.document.heads import head_among
from corefmap.core.language.analysis import Parser

LAYOUTS = {
    "a blank line between paragraphs": (None, "\n\n"),
    "a paragraph a line": (None, "\n"),
    "wrapped, with blank lines": (72, "\n\n"),
    "wrapped, without blank lines": (72, "\n"),
}


def gold_heads(snapshot):
    """Mentions of several words that have one word whose parent lies outside, with that word."""
    trees = snapshot.document.trees
    for mention in snapshot.mentions:
        tokens = snapshot.document.tokens.covering((mention.start, mention.end))
        words = (token for token in tokens if trees.pos[token] != "PUNCT")
        tops = [t for t in words if not trees.heads[t] or t + trees.heads[t] not in tokens]
        if len(tokens) > 1 and len(tops) == 1:
            yield tokens, tops[0]


def head_agreement(snapshots, prepare):
    exact = same_name = total = 0
    for snapshot in snapshots:
        document, gold = prepare(snapshot.document), snapshot.document.trees
        for tokens, head in gold_heads(snapshot):
            found = head_among(document, tokens)
            in_name = gold.deps[found].startswith("flat") and found + gold.heads[found] == head
            exact += found == head
            same_name += found == head or in_name
            total += 1
    return f"{exact / total:.1%} exact, {same_name / total:.1%} in the same name, of {total:,}"


def paragraph_f1(snapshots, width, between):
    right = total = 0
    for snapshot in snapshots:
        parts = [" ".join(each.split()) for each in snapshot.document.text.split("\n\n")]
        parts = [textwrap.fill(each, width) if width else each for each in parts]
        gold = set(accumulate(len(each + between) for each in parts[:-1]))
        found = set(Document("", between.join(parts)).paragraphs[1:].tolist())
        right, total = right + len(gold & found), total + len(gold) + len(found)
    return f"{200 * right / total:.1f}"


def bare(document):
    return replace(document, trees=Trees(), analysed=0, lang="en")


def parsed(document):
    return Parser("en").parse(bare(document))


def main():
    files = sorted(Path(os.environ["COREFMAP_DATA"], "coref/en/gum/dev").glob("*.conllu"))
    snapshots = [snapshot for path in files for snapshot in formats.read(path)]
    for name, prepare in (("gold trees", replace), ("our trees", parsed), ("no trees", bare)):
        print(f"heads, {name}: {head_agreement(snapshots, prepare)}")
    for name, layout in LAYOUTS.items():
        print(f"paragraphs, {name}: F1 {paragraph_f1(snapshots, *layout)}")


if __name__ == "__main__":
    main()
