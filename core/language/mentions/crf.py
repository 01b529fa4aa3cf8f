"""A conditional random field over nested BIO labels, after Guha et al. (2015)."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import pairwise
from pathlib import Path

import pycrfsuite

from corefmap.core.document import Document
from corefmap.core.language.tree import Extent, Tree

_DEEPEST = 3  # levels of nesting; the outermost mentions of a deeper nest go unlabelled


def labels_of(extents: Collection[Extent], size: int) -> list[str]:
    """The level that a token starts at, then a "(" for each mention that it opens and a ")" for
    each that it closes: "his old mill" is "0(()", "1", "1)". A crossing mention is left out."""
    levels, opens, closes = [0] * size, [0] * size, [0] * size
    heights = [0] * size
    for first, stop in sorted(extents, key=lambda extent: (extent[1] - extent[0], extent)):
        height = max(heights[first:stop]) + 1
        if height <= _DEEPEST and not levels[first] and not (stop < size and levels[stop]):
            opens[first] += 1
            closes[stop - 1] += 1
            heights[first:stop] = [height] * (stop - first)
            levels[first + 1 : stop] = [level + 1 for level in levels[first + 1 : stop]]
    return [f"{n}{'(' * a}{')' * b}" for n, a, b in zip(levels, opens, closes, strict=True)]


def extents_of(labels: Sequence[str], offset: int = 0) -> Iterator[Extent]:
    opened: list[int] = []
    for token, label in enumerate(labels, offset):
        opened += [token] * label.count("(")
        for _ in range(min(label.count(")"), len(opened))):
            yield opened.pop(), token + 1


def attributes(
    tree: Tree, facts: Mapping[str, list[str]], ruled: Collection[Extent]
) -> list[list[str]]:
    """Of each token: the paper's word, tag, class and relation; neighbours; the rules' label."""
    pos, words = ["", *tree.pos, ""], ["", *tree.lower, ""]
    ruling = ["", *labels_of(ruled, len(tree)), ""]
    return [
        [
            f"w{word}",
            f"v{words[t]}",
            f"x{words[t + 2]}",
            f"p{pos[t]} {pos[t + 1]}",
            f"q{pos[t + 1]} {pos[t + 2]}",
            f"l{label} {pos[t + 1]} {again}",
            f"g{label} {tree.lower[head]}",
            f"c{semantic} {label}",
            f"s{shape}",
            f"r{ruling[t + 1]}",
            f"e{ruling[t + 1][1:]} {label}",
            f"n{ruling[t + 1][1:]} {words[t + 2]}",
            f"k{ruling[t + 1][1:]} {semantic}",
        ]
        for t, (word, label, head, semantic, shape, again) in enumerate(
            zip(
                tree.lower,
                tree.labels,
                tree.heads,
                facts["class"],
                facts["shape"],
                facts["again"],
                strict=True,
            )
        )
    ]


def sentence_extents(document: Document) -> Iterator[Extent]:
    return pairwise([*document.tokens.sentences.tolist(), len(document.tokens)])


class Crf:
    """A trained CRF, which labels one sentence at a time."""

    def __init__(self, path: Path) -> None:
        self._tagger = pycrfsuite.Tagger()
        self._tagger.open(str(path))

    def extents(self, document: Document, items: list[list[str]]) -> set[Extent]:
        return {
            extent
            for first, stop in sentence_extents(document)
            for extent in extents_of(self._tagger.tag(items[first:stop]), first)
        }
