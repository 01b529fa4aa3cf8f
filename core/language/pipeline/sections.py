"""Cut a document into pieces that can be analysed apart, each a small document of its own."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from corefmap.core.document import Document, Tokens, Trees
from corefmap.core.language.pipeline.tokens import with_sentences

_AROUND = 6000  # code points either side, in which the detector looks for a word again
_FIRST_SIZE = 1500  # code points: about a screen, so that the app can show something at once
_FULL_SIZE = 12_000
_LONGEST_SENTENCE = 100_000
_SURE_END = re.compile(r"""(?<=[^\W\d_A-Z]{5})[.!?]["”’]?\s+(?=["“‘]?[A-Z])|[。！？][」』”）]*""")
_SPACE = re.compile(r"\s+")


@dataclass(frozen=True)
class Section:
    """A part of a document, in whole sentences, as a document of its own."""

    start: int  # of its text in the whole
    document: Document
    surroundings: tuple[str, str] = ("", "")  # the text before and after


def sections(
    document: Document, size: int = _FIRST_SIZE, full_size: int = _FULL_SIZE
) -> Iterator[Section]:
    """From `document.analysed` on, in whole sentences, growing from a screenful."""
    start = document.analysed
    tokenised = len(document.tokens) > 0 and document.tokens.ends[-1] > start
    if tokenised:
        document = with_sentences(document)
    cuts = np.hstack([document.tokens.starts[document.tokens.sentences[1:]], len(document.text)])
    while start < len(document.text):
        target = min(start + size, len(document.text))
        end = int(cuts[cuts.searchsorted(target)]) if tokenised else _cut(document, target)
        around = document.text[max(0, start - _AROUND) : start], document.text[end : end + _AROUND]
        yield Section(start, part_of(document, start, end), around)
        start, size = end, min(2 * size, full_size)


def _cut(document: Document, target: int) -> int:
    """The end of a paragraph soon after `target`, or failing that of a sentence, or of a word."""
    text, paragraphs = document.text, document.paragraphs
    following = paragraphs.searchsorted(np.int32(target))
    end = int(paragraphs[following]) if following < len(paragraphs) else len(text)
    if end <= target + _FULL_SIZE:
        return end
    if match := _SURE_END.search(text, target, target + _LONGEST_SENTENCE):
        return match.end()
    if end <= target + _LONGEST_SENTENCE:
        return end
    space = _SPACE.search(text, target, target + _FULL_SIZE)
    return space.end() if space else target


def part_of(document: Document, start: int, end: int) -> Document:
    tokens = document.tokens
    inside = tokens.covering((start, end))
    first, stop = inside.start, inside.stop
    numbers = slice(*tokens.sentences.searchsorted([first, stop]))
    sentences = tokens.sentences[numbers]
    columns = (getattr(document.trees, name)[first:stop] for name in Trees.__struct_fields__)
    turns = document.turns
    low = bisect_right(turns, start, key=lambda turn: turn.end)
    high = bisect_left(turns, end, key=lambda turn: turn.start)
    return Document(
        document.name,
        document.text[start:end],
        Tokens(
            tokens.starts[first:stop] - start, tokens.ends[first:stop] - start, sentences - first
        ),
        Trees(*columns),
        lang=document.lang,
        speakers=document.speakers[numbers],
        format=document.format,
        zeros=[zero - first for zero in document.zeros if first <= zero < stop],
        head_scores=document.head_scores[first:stop],
        outer_turns=[turn.shifted(-start) for turn in turns[low:high]],
    )
