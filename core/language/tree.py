"""A stretch of whole sentences as plain lists, which Python walks faster than arrays."""

from functools import cache, cached_property

from corefmap.core.document import Document
from corefmap.core.document.heads import head_among
from corefmap.core.language.pipeline.spelling import plain_spelling

Extent = tuple[int, int]
"""Tokens of a tree; the end is exclusive."""


@cache
def features_of(morph: str) -> dict[str, str]:
    return dict(feature.partition("=")[::2] for feature in morph.split("|"))


@cache
def _base(label: str) -> str:
    return label.partition(":")[0]


class Tree:
    """The words and dependency trees of one or more sentences.

    Tokens count from `offset`. Without trees, every token is an untagged root.
    """

    def __init__(self, document: Document, tokens: range) -> None:
        part, size = slice(tokens.start, tokens.stop), len(tokens)
        self.document, self.offset = document, tokens.start
        self.starts: list[int] = document.tokens.starts[part].tolist()
        self.ends: list[int] = document.tokens.ends[part].tolist()
        spans = zip(self.starts, self.ends, strict=True)
        text = document.text
        self.words = [
            word if (word := text[start:end]).isascii() else plain_spelling(word)
            for start, end in spans
        ]
        self.lower = list(map(str.lower, self.words))
        trees = document.trees
        self.parsed = len(trees) >= tokens.stop
        self.lemmas = trees.lemmas[part] if self.parsed else self.lower
        self.pos = trees.pos[part] if self.parsed else [""] * size
        self.morph = trees.morph[part] if self.parsed else self.pos
        self.labels = trees.deps[part] if self.parsed else self.pos  # "nmod:poss"
        self.deps = list(map(_base, self.labels))  # "nmod"
        self.heads = list(range(size))  # a root names itself
        self.children: list[list[int]] = [[] for _ in tokens]
        for token, distance in enumerate(trees.heads[part] if self.parsed else ()):
            if distance and 0 <= token + distance < size:
                self.heads[token] += distance
                self.children[token + distance].append(token)

    def __len__(self) -> int:
        return len(self.words)

    def lemma(self, token: int) -> str:
        """In lower case; the word itself where a treebank gives none."""
        lemma = self.lemmas[token]
        return self.lower[token] if lemma in ("", "_") else lemma.lower()

    def child(self, token: int, *deps: str) -> int | None:
        """The first child in the first of these relations that the token has."""
        for dep in deps:
            if (child := self._first_children.get((token, dep))) is not None:
                return child
        return None

    @cached_property
    def _first_children(self) -> dict[tuple[int, str], int]:
        """A list may hang thousands of tokens on one head, and each of them asks about it."""
        heads, deps = self.heads, self.deps
        return {(heads[t], deps[t]): t for t in reversed(range(len(heads))) if heads[t] != t}

    def head_of(self, first: int, stop: int) -> int:
        """The head of a stretch, both counted from `offset`."""
        return (
            head_among(self.document, range(self.offset + first, self.offset + stop)) - self.offset
        )

    @cached_property
    def top_down(self) -> list[int]:
        order = [token for token, head in enumerate(self.heads) if head == token]
        for token in order:
            order += self.children[token]
        return order

    @cached_property
    def reach(self) -> tuple[list[int], list[int]]:
        """The first and last token under each token, leaving out punctuation at the edges."""
        left, right = list(range(len(self))), list(range(len(self)))
        for token in reversed(self.top_down):
            if self.deps[token] != "punct":
                head = self.heads[token]
                if left[token] < left[head]:
                    left[head] = left[token]
                if right[token] > right[head]:
                    right[head] = right[token]
        return left, right
