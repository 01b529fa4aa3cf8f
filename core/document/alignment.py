"""Carry offsets from one copy of a text to another.

Formats space and split the same text differently, and annotators' copies differ by a stray token,
so copies are aligned by their letters: every character that is neither blank nor an empty node.
An accent counts as a letter of its own, so "é" is the same as "e" with a combining accent.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from unicodedata import normalize

import numpy as np
from numpy.typing import NDArray

from corefmap.core.document import Document, Span
from corefmap.core.document.document import ZERO

_WINDOWS = (24, 200, 2000)  # words searched for the place where two copies agree again
_AGREEING_RUN = 3
_WORD = re.compile(r"[\w\u0300-\u036f]+|\S")  # with its combining accents

Spans = tuple[Span, ...]
_Offsets = NDArray[np.int64]


@dataclass(frozen=True)
class Difference:
    """Stretches that stand for each other, in code points. One of them may be empty."""

    base: Span
    other: Span


class Alignment:
    """Takes the offsets of `other` to those of `base`. Letters agree outside `differences`."""

    def __init__(self, base: Document, other: Document, differences: Sequence[Difference] = ()):
        self.base, self.other, self.differences = base, other, differences
        self._identical = base.text == other.text and list(base.zeros) == list(other.zeros)
        if not self._identical:
            self._starts, self._ends = _offset_tables(base, other, differences)

    def offset(self, offset: int) -> int | None:
        """Where a character is in the base, if it is there."""
        spans = self.spans(((offset, offset + 1),))
        return spans[0][0] if spans else None

    def spans(self, spans: Spans) -> Spans:
        """Without the parts that the base lacks, and joined where only blanks lie between."""
        if not self._identical:
            moved = ((self._starts.item(start), self._ends.item(end - 1)) for start, end in spans)
            spans = tuple(span for span in moved if span[0] < span[1])
        if len(spans) < 2:
            return spans
        joined = [spans[0]]
        for start, end in spans[1:]:
            if self.base.text[joined[-1][1] : start].strip():
                joined.append((start, end))
            else:
                joined[-1] = joined[-1][0], end
        return tuple(joined)


def without_empty_nodes(document: Document) -> str:
    """The text with its empty nodes blanked out."""
    pieces, done = [], 0
    for start, end in _zero_spans(document):
        pieces += [document.text[done:start], " " * (end - start)]
        done = end
    return "".join([*pieces, document.text[done:]])


def _zero_spans(document: Document) -> Iterator[Span]:
    if document.zeros and not len(document.tokens):  # a journal's text, read without its analysis
        return (found.span() for found in re.finditer(ZERO, document.text))
    return map(document.tokens.word, document.zeros)


def letters(document: Document) -> str:
    return normalize("NFD", "".join(without_empty_nodes(document).split()))


def differences(base: Document, other: Document) -> Iterator[Difference]:
    """Where the words differ, in order. The last is all the rest if they never agree again."""
    texts = without_empty_nodes(base), without_empty_nodes(other)
    ours, theirs = ([normalize("NFD", word) for word in _WORD.findall(text)] for text in texts)
    our_starts, their_starts = (
        [*(word.start() for word in _WORD.finditer(text)), len(text)] for text in texts
    )
    i = j = 0
    while i < len(ours) or j < len(theirs):
        if i < len(ours) and j < len(theirs) and ours[i] == theirs[j]:
            i, j = i + 1, j + 1
            continue
        for equal, taken, given in _edits_until_agreement(ours, theirs, i, j):
            if not equal and "".join(ours[i : i + taken]) != "".join(theirs[j : j + given]):
                yield Difference(
                    (our_starts[i], our_starts[i + taken]),
                    (their_starts[j], their_starts[j + given]),
                )
            i, j = i + taken, j + given


def _edits_until_agreement(
    ours: list[str], theirs: list[str], i: int, j: int
) -> list[tuple[bool, int, int]]:
    """Runs of words from `i` and `j` on: whether they are equal, and their two lengths."""
    for window in _WINDOWS:
        matcher = SequenceMatcher(None, ours[i : i + window], theirs[j : j + window], False)
        edits: list[tuple[bool, int, int]] = []
        for tag, start, end, other_start, other_end in matcher.get_opcodes():
            if tag == "equal" and end - start >= _AGREEING_RUN and edits:
                return edits
            edits.append((tag == "equal", end - start, other_end - other_start))
        if i + window >= len(ours) and j + window >= len(theirs):
            return edits
    return [(False, len(ours) - i, len(theirs) - j)]


def _letter_offsets(document: Document) -> _Offsets:
    """The offset of each letter. That of "é" comes twice."""
    characters = np.frombuffer(
        without_empty_nodes(document).encode("utf-32-le", "surrogatepass"), "<U1"
    )
    counts = np.where(np.strings.isspace(characters), 0, 1)
    wide = np.flatnonzero((characters >= "À") & (counts > 0))
    distinct, places = np.unique(characters[wide], return_inverse=True)
    counts[wide] = np.array([len(normalize("NFD", each)) for each in distinct.tolist()])[places]
    return np.repeat(np.arange(len(characters)), counts)


def _offset_tables(
    base: Document, other: Document, differences: Sequence[Difference]
) -> tuple[_Offsets, _Offsets]:
    """For each character of `other`: where a span starts that it opens, and ends that it closes."""
    ours, theirs = _letter_offsets(base), _letter_offsets(other)
    first, last = np.empty_like(theirs), np.empty_like(theirs)  # letters of the base
    done = shift = 0
    for difference in differences:
        start, end = ours.searchsorted(difference.base).tolist()
        begin, stop = theirs.searchsorted(difference.other).tolist()
        first[done:stop] = last[done:stop] = np.arange(done, stop) + shift
        first[begin:stop] = np.minimum(first[begin:stop], max(start, end - 1))
        last[begin:stop] = np.minimum(last[begin:stop], end - 1)
        if stop > begin:
            last[stop - 1] = end - 1
        done, shift = stop, end - stop
    first[done:] = last[done:] = np.arange(done, len(theirs)) + shift

    # A blank opens a span at the letter after it and closes one at the letter before it.
    counts = np.bincount(theirs, minlength=len(other.text))
    passed = counts.cumsum()
    starts = np.hstack([ours, len(base.text)])[np.hstack([first, len(ours)])[passed - counts]]
    ends = np.hstack([ours + 1, 0])[np.hstack([last, -1])[passed - 1]]

    our_zeros = dict(_zeros(base, ours, np.arange(len(ours))))
    for slot, (start, end) in _zeros(other, theirs, last):
        if slot in our_zeros:
            starts[start:end], ends[start:end] = our_zeros[slot]
    return starts, ends


def _zeros(
    document: Document, offsets: _Offsets, in_base: _Offsets
) -> Iterator[tuple[tuple[int, int], Span]]:
    """Each empty node's span, under the base's letter before it and its rank after that letter."""
    slot = (-2, 0)
    for span in _zero_spans(document):
        passed = int(offsets.searchsorted(span[0]))
        letter = int(in_base[passed - 1]) if passed else -1
        slot = letter, slot[1] + 1 if slot[0] == letter else 0
        yield slot, span
