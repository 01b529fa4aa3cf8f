"""Raw text to tokens, and the places where a sentence must, may or may not start."""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from corefmap.core.document import Document, IntArray
from corefmap.core.language.lexicon.word_lists import lexicon

MUST, MAY, NEVER = 1, 0, -1  # spaCy's values for the start of a sentence

_BREAK = r"(?:\r\n|\r(?!\n)|[\n\x0b\x85\u2028])"
LINE_BREAK = re.compile(_BREAK)
PARAGRAPH_BREAK = re.compile(rf"(?:{_BREAK}[^\S\r\n]*{_BREAK}|[\f\u2029])\s*")
_BLANK = re.compile("[\\s\x00-\x1f\x7f-\x9f\u200b\u2060\ufeff]")
_IDEOGRAPH = "\u3000-\u30ff\u3400-\u9fff\uff01-\uff0f\uff1a-\uff1f"
# Dashes, quotes, footnote numbers and emphasis, which spaCy leaves inside "yes)--no" or "it.[1]".
_APART = re.compile(rf"--+|[—―]+|[“”„«»]|\[\d+\]|(?<![^\W_])[_*]+|[_*]+(?![^\W_])|[{_IDEOGRAPH}]")
_OVERLONG = re.compile(r"\S{300}")  # spaCy's affix search is quadratic in a word's length
_ACCENT = re.compile("[\u0300-\u036f\xad]")
_ENDING = re.compile(
    r"""([.!?…:;؟।]|--|—)["'“”‘’«»)\]_*]*(?:\s?\[\w{1,4}\])*(?:\s?[”’)](?=\s))?\s+"""
    r"""|([。！？])[」』”）]*\s*"""
)
_LIST_ITEM = re.compile(r"[ \t]*(?:[-*•]|\d\d?[.)])[ \t]")
_LETTER = re.compile(r"\w(?<!_)")
_HEADING_SHARE = 0.6  # of the paragraph's longest line
WIDEST_WRAP = 130  # code points; a longer line is a paragraph
_IMPLAUSIBLE_MEAN = 100  # tokens a sentence


def token_spans(text: str, lengths: Callable[[str], IntArray]) -> tuple[IntArray, IntArray]:
    """`lengths` gives the tokens of a text that has single spaces only."""
    # A letter stands in for a combining accent, after which spaCy would not split a full stop off.
    masked = _ACCENT.sub("e", _BLANK.sub(" ", text))
    spaced = _OVERLONG.sub(r"\g<0> ", _APART.sub(r" \g<0> ", masked))
    sizes = lengths(" ".join(spaced.split()))
    points = np.frombuffer(masked.encode("utf-32-le", "surrogatepass"), np.uint32)
    written = np.flatnonzero(points != ord(" ")).astype(np.int32)
    stops = sizes.cumsum()
    return written[stops - sizes], written[stops - 1] + 1


def paragraph_starts(text: str, starts: IntArray) -> IntArray:
    """The first token of each paragraph."""
    offsets = [0, *(match.end() for match in PARAGRAPH_BREAK.finditer(text))]
    firsts = np.unique(starts.searchsorted(offsets))
    return firsts[firsts < len(starts)].astype(np.int32)


def sentence_marks(
    text: str, starts: IntArray, words: Sequence[str], titles: Collection[str], parsed: bool
) -> IntArray:
    """MUST, MAY or NEVER for each token. Only a parser, if there is one, is left a choice."""
    marks = np.full(len(starts) + 1, NEVER, np.int32)
    for ending in _ENDING.finditer(text):
        token = int(starts.searchsorted(np.int32(ending.start()), "right")) - 1
        letter = _LETTER.search(text, ending.end(), ending.end() + 8)
        mark = _mark(words, token, ending[1] or ending[2], letter[0] if letter else "", titles)
        if mark == MAY and not parsed:
            plain_end = words[token][0] in ".!?…" and not (letter and letter[0].islower())
            mark = MUST if plain_end else NEVER
        marks[starts.searchsorted(np.int32(ending.end()))] = mark
    for offset, mark in _after_short_lines(text):
        token = int(starts.searchsorted(np.int32(offset)))
        if parsed or mark == MUST:
            marks[token] = max(marks[token], mark)
    marks[paragraph_starts(text, starts)] = MUST
    return marks[:-1]


def with_sentences(document: Document) -> Document:
    """For use within this package, where a file gives tokens but no sentence breaks."""
    tokens = document.tokens
    if len(tokens) <= _IMPLAUSIBLE_MEAN * len(tokens.sentences):
        return document
    text, titles = document.text[: tokens.ends[-1]], lexicon(document.lang).titles
    marks = sentence_marks(text, tokens.starts, document.words, titles, parsed=False)
    sentences = np.union1d(tokens.sentences, np.flatnonzero(marks == MUST)).astype(np.int32)
    return replace(document, tokens=replace(tokens, sentences=sentences))


def _mark(words: Sequence[str], token: int, sign: str, letter: str, titles: Collection[str]) -> int:
    """For the place after the `sign` that ends `token`; `letter` is the next in the text."""
    if sign in "。！？؟।":
        return MUST
    before = words[token - 1] if words[token] == sign and token else words[token][:-1]
    if sign != ".":
        return NEVER if letter.islower() else MAY
    if words[token] != sign and before.lower() in titles:
        return NEVER
    ordinary = words[token] == sign and len(before) > 3 and before.isalpha() and before.islower()
    return MUST if ordinary and letter.isupper() else MAY


def _after_short_lines(text: str) -> Iterator[tuple[int, int]]:
    """Line breaks that wrapping does not explain, each with its mark."""
    for start, stop in pairwise([0, *(m.end() for m in PARAGRAPH_BREAK.finditer(text)), len(text)]):
        edges = [start, *(match.end() for match in LINE_BREAK.finditer(text, start, stop)), stop]
        longest = max(b - a for a, b in pairwise(edges))
        for line, edge in pairwise(edges):
            short = edge - line < _HEADING_SHARE * min(longest, WIDEST_WRAP)
            following = text[edge : edge + 20].lstrip()
            if _LIST_ITEM.match(following) and (short or _LIST_ITEM.match(text, line)):
                yield edge, MUST
            elif (short or longest > WIDEST_WRAP) and not following[:1].islower():
                yield edge, MUST if short and longest > WIDEST_WRAP else MAY
