"""Tokens for a text that comes without any, where no pipeline may be loaded."""

import re
import unicodedata
from collections.abc import Iterable

import numpy as np

from corefmap.core.document import IntArray, Span, Tokens
from corefmap.core.document.paragraphs import paragraph_starts

_NO_TITLE = r"(?<!\b[A-Z])(?<!\b[DMS][rst])(?<!\bMrs)"
_SENTENCE_END = re.compile(rf"{_NO_TITLE}[.!?…][\"'”’»)\]]*\s+(?![\sa-z])|[。！？]")


def split_text(text: str, offset: int = 0) -> Tokens:
    """Split at white space and punctuation, from `offset` on.

    A sentence ends at a full stop or the like, and with its paragraph.
    """
    marks = re.escape("".join(c for c in {*text, "."} if unicodedata.category(c)[0] in "PS"))
    words = re.compile(rf"[^\s{marks}]+|\S").finditer(text, offset)
    edges = np.fromiter((edge for word in words for edge in word.span()), np.int32)
    starts, ends = edges[::2].copy(), edges[1::2].copy()
    stops = (found.end() for found in _SENTENCE_END.finditer(text, offset))
    firsts = np.unique(starts.searchsorted([*paragraph_starts(text, True), *stops]))
    return Tokens(starts, ends, firsts[firsts < len(starts)].astype(np.int32))


def split_tokens(text: str, tokens: Tokens, edges: Iterable[int]) -> tuple[Tokens, IntArray]:
    """Cut tokens at the offsets that lie inside them. Also says which token each piece is from."""
    cuts = np.unique(np.fromiter(edges, np.int32))
    cuts = cuts[tokens.starts.searchsorted(cuts) > tokens.ends.searchsorted(cuts, "right")]
    if not len(cuts):
        return tokens, np.arange(len(tokens), dtype=np.int32)
    starts, ends = np.union1d(tokens.starts, cuts), np.union1d(tokens.ends, cuts)
    for piece in np.flatnonzero(np.isin(starts, cuts) | np.isin(ends, cuts)).tolist():
        starts[piece], ends[piece] = _trimmed(text, starts[piece], ends[piece])
    starts, ends = starts[starts < ends], ends[starts < ends]
    origins = (tokens.starts.searchsorted(starts, "right") - 1).astype(np.int32)
    return Tokens(starts, ends, origins.searchsorted(tokens.sentences).astype(np.int32)), origins


def _trimmed(text: str, start: int, end: int) -> Span:
    """A span without the white space at its edges, which may leave it empty."""
    covered = text[start:end]
    start += len(covered) - len(covered.lstrip())
    return start, start + len(covered.strip())
