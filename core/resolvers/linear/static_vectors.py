"""Each mention's words as vectors, and its place in its sentence's tree, for learned resolvers."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from corefmap.core.document import IntArray
from corefmap.core.language.features.phrases import NONE
from corefmap.core.language.features.table import MentionTable
from corefmap.core.language.languages import bundled_languages
from corefmap.core.language.lexicon.word_vectors import DIMENSIONS, embed, unit
from corefmap.core.language.tree import Tree
from corefmap.core.resolvers.arrays import Floats, LazyRows


class StaticVectors:
    """Vectors have length one, or are zero in a language that the vector table does not cover."""

    def __init__(self, table: MentionTable) -> None:
        self.table = table
        self.has_vectors = table.discourse.lang in bundled_languages()
        self._codes = LazyRows((len(table.strings), DIMENSIONS), self._embedded)
        self.phrases = LazyRows((len(table), DIMENSIONS), self._phrases)

    def heads(self, rows: IntArray) -> Floats:
        return self._codes[self.table.word[rows]]

    @cached_property
    def lemma_counts(self) -> IntArray:
        return np.bincount(self.table.lemma).astype(np.int32)

    def _embedded(self, codes: IntArray) -> Floats:
        if not self.has_vectors:
            return np.zeros((len(codes), DIMENSIONS), np.float32)
        return embed([self.table.strings[code] for code in codes.tolist()])

    def _phrases(self, rows: IntArray) -> Floats:
        return unit(self.heads(rows) + self._codes[self.table.words[rows]].sum(1))


def tree_positions(table: MentionTable, rows: IntArray) -> Iterator[tuple[Tree, int, int, int]]:
    """The tree of each head's sentence, and the mention's first, stop and head tokens in it."""
    document, last = table.discourse.divided, NONE
    columns = (table.sentence, table.first, table.stop, table.head)
    for sentence, first, stop, head in zip(*(each[rows].tolist() for each in columns), strict=True):
        if sentence != last:
            tree, last = Tree(document, document.tokens.sentence(sentence)), sentence
        offset = tree.offset
        yield tree, max(0, first - offset), min(stop - offset, len(tree)), head - offset
