"""Break a text into screen lines, a few paragraphs at a time.

Room is kept for every mention's brackets and letter, so that lines break at the same words
wherever the cursor is and whatever is linked.
"""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from corefmap.core.annotation.rows import MentionOrder
from corefmap.core.document import Document, Span
from corefmap.tui.panes.crossings import bracket_kinds
from corefmap.tui.render.line import width_of

_LONGEST_BLOCK = 4000  # code points, which bounds the work of one key
_KEPT_BLOCKS = 500
_SHORT_TEXT = 20_000  # code points in which letters of one character are the rule
_WORD = re.compile(r"\S+")
INDENT = "  "

Position = tuple[int, int]
"""A block, and a line of it."""
Marked = tuple[tuple[tuple[Span, ...], bool], ...]
"""The spans of a block's mentions, each with whether it crosses another."""


class WrappedLine(NamedTuple):
    """One screen line of the text, from an offset to an offset (exclusive)."""

    position: Position
    start: int
    end: int
    prefix: str  # an indent, or who speaks


def _blocks(document: Document) -> dict[int, str]:
    """The offset at which each paragraph or turn starts, with its prefix."""
    text = document.text
    blocks = dict.fromkeys(document.paragraphs.tolist(), INDENT) | {0: ""}
    starts, before = document.tokens.starts[document.tokens.sentences].tolist(), ""
    for sentence, (start, speaker) in enumerate(zip(starts, document.speakers, strict=False)):
        if speaker != before and not document.names_speaker(sentence):
            blocks[start] = f"{speaker[:16]}: " if speaker else INDENT
        before = speaker
    edges = sorted(blocks)
    for start, end in zip(edges, [*edges[1:], len(text)], strict=True):
        while end - start > _LONGEST_BLOCK:
            low, high = start + _LONGEST_BLOCK // 2, start + _LONGEST_BLOCK
            cuts = (text.rfind(mark, low, high) + len(mark) for mark in (". ", "\n", " "))
            start = next((cut for cut in cuts if cut > low), high)
            blocks[start] = ""
    return dict(sorted(blocks.items()))


class LineWrapper:
    """Finds the screen lines of a text at one width. A block is wrapped when it is needed."""

    def __init__(self, document: Document) -> None:
        self._text = document.text
        blocks = _blocks(document)
        self._starts, self._prefixes = [*blocks, len(document.text)], list(blocks.values())
        self._letters = 1 if len(document.text) < _SHORT_TEXT else 2
        self._order: MentionOrder | None = None
        self._width = 0
        self._block = lru_cache(_KEPT_BLOCKS)(self._wrapped_block)
        self._kinds = lru_cache(_KEPT_BLOCKS)(self._bracket_kinds)
        self._wrapped = lru_cache(_KEPT_BLOCKS)(lambda *inputs: list(self._wrap(*inputs)))

    def prepare(self, order: MentionOrder, width: int) -> None:
        if order is not self._order or width != self._width:
            self._order, self._width = order, width
            self._block.cache_clear()
            self._kinds.cache_clear()

    def line_at(self, offset: int) -> WrappedLine:
        lines = self._block(self._block_at(offset))
        return lines[max(0, bisect_right(lines, offset, key=lambda line: line.start) - 1)]

    def lines(self, first: Position, count: int) -> list[WrappedLine]:
        block, line = first
        found = self._block(block)[line:]
        while len(found) < count and (block := block + 1) < len(self._prefixes):
            found += self._block(block)
        return found[:count]

    def moved(self, position: Position, lines: int) -> WrappedLine:
        """So many lines further on, or back, but not past either end."""
        block, line = position[0], position[1] + lines
        while line < 0 and block > 0:
            block -= 1
            line += len(self._block(block))
        while line >= len(self._block(block)) and block + 1 < len(self._prefixes):
            line -= len(self._block(block))
            block += 1
        return self._block(block)[max(0, min(line, len(self._block(block)) - 1))]

    def block_around(self, offset: int) -> Span:
        block = self._block_at(offset)
        return self._starts[block], self._starts[block + 1]

    def bracket_kind(self, row: int) -> int | None:
        """None for a mention that crosses no other. See `bracket_kinds`."""
        assert self._order is not None
        return self._kinds(self._block_at(self._order.mentions[row].start)).get(row)

    def _block_at(self, offset: int) -> int:
        return min(bisect_right(self._starts, offset), len(self._prefixes)) - 1

    def _bracket_kinds(self, block: int) -> dict[int, int]:
        assert self._order is not None
        rows = self._order.overlapping(self._starts[block], self._starts[block + 1])
        return bracket_kinds(self._order, rows.tolist())

    def _wrapped_block(self, block: int) -> list[WrappedLine]:
        """An edit of the mentions leaves the lines of all other blocks as they are."""
        assert self._order is not None
        rows = self._order.overlapping(self._starts[block], self._starts[block + 1]).tolist()
        crossing, mentions = self._kinds(block), self._order.mentions
        marked = tuple([(mentions[row].spans, row in crossing) for row in rows])
        return self._wrapped(block, self._width, marked)

    def _wrap(self, block: int, width: int, marked: Marked) -> Iterator[WrappedLine]:
        prefix, count = self._prefixes[block][: width // 2], 0
        start = end = self._starts[block]
        used = None  # until the line has a word
        for first, last, size in self._words(start, self._starts[block + 1], width, marked):
            if used is not None and used + (first > end) + size > width:
                yield WrappedLine((block, count), start, end, prefix)
                prefix, count, used = "", count + 1, None
            if used is None:
                start, used = first, width_of(prefix) + size
            else:
                used += (first > end) + size
            end = last
        yield WrappedLine((block, count), start, end, prefix)

    def _words(
        self, start: int, end: int, width: int, marked: Marked
    ) -> Iterator[tuple[int, int, int]]:
        """With the width that each needs. One too wide for a line comes in single characters."""
        marks: Counter[int] = Counter()
        for spans, crosses in marked:
            for first, last in spans:
                marks[first] += 1
                marks[last - 1] += 1 + self._letters + crosses
        offsets = sorted((offset for offset in marks if offset >= start), reverse=True)
        for word in _WORD.finditer(self._text, start, end):
            size = width_of(word[0])
            while offsets and offsets[-1] < word.end():
                size += marks[offsets.pop()]
            if size <= width * 2 // 3:
                yield *word.span(), size
            else:
                for offset in range(*word.span()):
                    yield offset, offset + 1, width_of(self._text[offset]) + marks[offset]
