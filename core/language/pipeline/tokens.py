"""Raw text to tokens, and the places where a sentence must, may or may not start."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from corefmap.core.document import Document, IntArray
from corefmap.core.document.paragraphs import lines_of, paragraph_starts
from corefmap.core.language.lexicon.word_lists import Lexicon, lexicon

MUST, MAY, NEVER = 1, 0, -1  # spaCy's values for the start of a sentence

_BLANK = re.compile("[\\s\x00-\x1f\x7f-\x9f\u200b\u2060\ufeff]")
_IDEOGRAPH = "\u3000-\u30ff\u3400-\u9fff\uff01-\uff0f\uff1a-\uff1f"
# Dashes, quotes, footnote numbers and emphasis, which spaCy leaves inside "yes)--no" or "it.[1]".
_APART = re.compile(
    rf"--+|[—―]+|[“”„«»]|\[\d+\]|(?<![^\W_])[_*]+|[_*]+(?![^\W_])|[{_IDEOGRAPH}]"
    r"|(?<=[a-z] I)\.(?! [A-Z]\.)"  # the "I." of "so am I." is no initial
)
_OVERLONG = re.compile(r"\S{300}")  # spaCy's affix search is quadratic in a word's length
_ACCENT = re.compile("[\u0300-\u036f\xad]")
_ENDING = re.compile(
    r"""([.!?…:;؟।]|--|—)["'“”‘’«»)\]_*]*(?:\s?\[\w{1,4}\])*(?:\s?[”’)](?=\s))?\s+"""
    r"""|([。！？])[」』”）]*\s*"""
)
_LIST_ITEM = re.compile(r"[ \t]*(?:[-*•]|\d\d?[.)])[ \t]")
_LETTER = re.compile(r"\w(?<!_)")
_HEADING_SHARE = 0.6  # of the longest line between two blank lines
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


def paragraph_tokens(document: Document) -> IntArray:
    """The first token of each paragraph."""
    firsts = np.unique(document.tokens.starts.searchsorted(document.paragraphs))
    return firsts[firsts < len(document.tokens)].astype(np.int32)


def sentence_marks(document: Document, parsed: bool) -> IntArray:
    """MUST, MAY or NEVER for each token. Only a parser, if there is one, is left a choice."""
    starts, words, lists = document.tokens.starts, document.words, lexicon(document.lang)
    text = document.text[: document.tokens.ends[-1]] if words else ""
    marks = np.full(len(starts) + 1, NEVER, np.int32)
    for ending in _ENDING.finditer(text):
        token = int(starts.searchsorted(np.int32(ending.start()), "right")) - 1
        letter = _LETTER.search(text, ending.end(), ending.end() + 8)
        mark = _mark(words, token, ending[1] or ending[2], letter[0] if letter else "", lists)
        if mark == MAY and not parsed:
            plain_end = words[token][0] in ".!?…" and not (letter and letter[0].islower())
            mark = MUST if plain_end else NEVER
        marks[starts.searchsorted(np.int32(ending.end()))] = mark
    for offset, mark in _after_short_lines(text):
        token = int(starts.searchsorted(np.int32(offset)))
        if parsed or mark == MUST:
            marks[token] = max(marks[token], mark)
    marks[paragraph_tokens(document)] = MUST
    for turn in document.turns:  # a label belongs to the first sentence of its turn
        if turn.start >= 0:
            label = document.tokens.covering((turn.start, turn.speech))
            marks[label.start + 1 : label.stop + 1] = NEVER
    return marks[:-1]


def with_sentences(document: Document) -> Document:
    """With sentences by punctuation, where a file gives tokens but no sentence breaks."""
    tokens = document.tokens
    if len(tokens) <= _IMPLAUSIBLE_MEAN * len(tokens.sentences):
        return document
    marks = sentence_marks(document, parsed=False)
    sentences = np.union1d(tokens.sentences, np.flatnonzero(marks == MUST)).astype(np.int32)
    given = (tokens.sentences.searchsorted(sentences, "right") - 1).tolist()
    speakers = [document.speakers[number] for number in given] if document.speakers else ()
    return replace(document, tokens=replace(tokens, sentences=sentences), speakers=speakers)


def _mark(words: Sequence[str], token: int, sign: str, letter: str, lists: Lexicon) -> int:
    """For the place after the `sign` that ends `token`; `letter` is the next in the text."""
    if sign in "。！？؟।":
        return MUST
    before = words[token - 1] if words[token] == sign and token else words[token][:-1]
    if sign != ".":
        return NEVER if letter.islower() else MAY
    if before in lists.abbreviations or (words[token] != sign and before.lower() in lists.titles):
        return NEVER
    surely_word = len(before) > (1 if lists.abbreviations and before not in lists.titles else 3)
    ordinary = words[token] == sign and surely_word and before.isalpha() and before.islower()
    return MUST if ordinary and letter.isupper() else MAY


def _after_short_lines(text: str) -> Iterator[tuple[int, int]]:
    """The line breaks before list items and after possible headings, each with its mark."""
    for start, stop in pairwise([*paragraph_starts(text, raw=False), len(text)]):
        lines = list(lines_of(text[start:stop]))
        longest = max((len(line) for _, line in lines), default=0)
        for (_, line), (offset, following) in pairwise(lines):
            short = len(line) < _HEADING_SHARE * longest
            if _LIST_ITEM.match(following) and (short or _LIST_ITEM.match(line)):
                yield start + offset, MUST
            elif short and not following.lstrip()[:1].islower():
                yield start + offset, MAY
