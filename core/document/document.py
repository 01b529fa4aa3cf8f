"""A text with its tokens, sentences, speakers and trees. None of it is ever edited."""

import re
import sys
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, reduce
from operator import iadd
from typing import Any

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from corefmap.core.document.mention import Mention, Span

IntArray = NDArray[np.int32]

PLAIN_WORD = re.compile(r"\w+|\S")
"""Stands in for a token where a text has none."""


def _ints(values: Iterable[int]) -> IntArray:
    return np.fromiter(values, np.int32)


@dataclass(frozen=True, eq=False)
class Tokens:
    """Words as code-point spans: in order, never empty and never overlapping."""

    starts: IntArray
    ends: IntArray
    sentences: IntArray  # the first token of each sentence

    @classmethod
    def of(
        cls, starts: Iterable[int] = (), ends: Iterable[int] = (), sentences: Iterable[int] = ()
    ) -> "Tokens":
        return cls(_ints(starts), _ints(ends), _ints(sentences))

    def __len__(self) -> int:
        return len(self.starts)

    def covering(self, span: Span) -> range:
        """The tokens that overlap a span."""
        # A needle of the array's own type spares numpy a copy of the whole array.
        first = self.ends.searchsorted(np.int32(span[0]), "right")
        return range(int(first), int(self.starts.searchsorted(np.int32(span[1]), "left")))

    def sentence_of(self, token: int) -> int:
        return int(self.sentences.searchsorted(np.int32(token), "right")) - 1

    def sentence(self, index: int) -> range:
        """The tokens of a sentence."""
        last = index + 1 == len(self.sentences)
        stop = len(self) if last else int(self.sentences[index + 1])
        return range(int(self.sentences[index]), stop)

    def sentence_around(self, token: int) -> range:
        return self.sentence(self.sentence_of(token))

    def word(self, token: int) -> Span:
        return int(self.starts[token]), int(self.ends[token])

    def span(self, tokens: range) -> Span:
        return int(self.starts[tokens.start]), int(self.ends[tokens.stop - 1])


class Trees(Struct, frozen=True):
    """Universal Dependencies columns, one entry a token, from the first token on."""

    lemmas: list[str] = []
    pos: list[str] = []  # UPOS
    tags: list[str] = []  # XPOS
    morph: list[str] = []  # "Case=Nom|Number=Sing", or ""
    heads: list[int] = []  # the head's token minus this token; 0 for a root
    deps: list[str] = []

    def __len__(self) -> int:
        return len(self.heads)

    def share_strings(self) -> None:
        """A decoder makes a new string for every cell, which is most of a novel's memory."""
        for column in (self.lemmas, self.pos, self.tags, self.morph, self.deps):
            column[:] = map(sys.intern, column)

    @classmethod
    def joined(cls, parts: Sequence["Trees"]) -> "Trees":
        columns = ([getattr(part, name) for part in parts] for name in cls.__struct_fields__)
        return cls(*(reduce(iadd, column, []) for column in columns))


class Chunk(Struct, frozen=True, omit_defaults=True):
    """The analysis of the text from the end of the chunk before it up to `end`, in whole sentences.

    Token fields stay empty where the document came with tokens, and `trees` where the language
    has no pipeline.
    """

    end: int
    starts: list[int] = []
    ends: list[int] = []
    sentences: list[int] = []  # first tokens, counted from the start of the document
    trees: Trees = Trees()
    proposals: list[Span] = []


@dataclass(frozen=True, eq=False)
class Document:
    name: str
    text: str
    tokens: Tokens = field(default_factory=Tokens.of)  # raw text gets them chunk by chunk
    trees: Trees = field(default_factory=Trees)
    analysed: int = 0  # the offset up to which no analysis is left to do
    lang: str | None = None
    speakers: Sequence[str] = ()  # one a sentence ("" if unknown), or none at all
    zeros: Sequence[int] = ()  # tokens that stand for an empty node, not for a written word
    format: str = "text"  # the format of the source
    source: dict[str, Any] = field(default_factory=dict)  # JSON that its writer needs back

    @cached_property
    def words(self) -> list[str]:
        spans = zip(self.tokens.starts.tolist(), self.tokens.ends.tolist(), strict=True)
        return [self.text[start:end] for start, end in spans]

    @property
    def fully_analysed(self) -> bool:
        return self.analysed >= len(self.text)

    def wording(self, mention: Mention) -> str:
        """A mention's text on one line."""
        return " … ".join(" ".join(self.text[start:end].split()) for start, end in mention.spans)

    def with_analysis(self, chunks: Sequence[Chunk]) -> "Document":
        if not chunks:
            return self
        starts, ends, sentences = (
            np.append(
                getattr(self.tokens, name), _ints(n for c in chunks for n in getattr(c, name))
            )
            for name in ("starts", "ends", "sentences")
        )
        return replace(
            self,
            tokens=Tokens(starts, ends, sentences),
            trees=Trees.joined([self.trees, *(chunk.trees for chunk in chunks)]),
            analysed=chunks[-1].end,
        )
