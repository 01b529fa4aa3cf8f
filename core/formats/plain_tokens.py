"""Tokens for a text that comes without any, where no pipeline may be loaded."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate, chain

import numpy as np

from corefmap.core.annotation.snapshot import Snapshot
from corefmap.core.document import IntArray, Span, Tokens
from corefmap.core.document.paragraphs import paragraph_starts

_NO_TITLE = r"(?<!\b[A-Z])(?<!\b[DMS][rst])(?<!\bMrs)"
_SENTENCE_END = re.compile(rf"{_NO_TITLE}[.!?…][\"'”’»)\]]*\s+(?![\sa-z])|[。！？]")
_CLITIC = r"(?:s|d|m|re|ve|ll)\b"
# Tokens with punctuation in them, as treebanks have them: Mr., U.S., 3.5, did|n't, Ada|'s, l'|aube.
_WITH_MARKS = (
    r"(?:Mrs|[DMS][rst])\.|(?:[A-Z]\.){2,}|\d+(?:[.,:]\d+)+(?!\w)"
    rf"|[A-Za-z]{{2,6}}(?=n['’]t\b)|n['’]t\b|(?<=[\w\u0300-\u036f])['’]{_CLITIC}"
    rf"|(?i:[cdjlmnst]|qu)['’](?!{_CLITIC})(?=\w)"
)
_CLOSERS = {*")]”’»", "''", "-RRB-"}


def split_text(text: str, offset: int = 0) -> Tokens:
    """Split at white space and punctuation, from `offset` on.

    A sentence ends at a full stop or the like, and with its paragraph.
    """
    marks = re.escape("".join(c for c in {*text, "."} if unicodedata.category(c)[0] in "PS"))
    token = rf"(?=\w*+['’.,:]\S|[A-Z]\w\w?\.)(?:{_WITH_MARKS})|[^\s{marks}]+|\S"
    words = re.compile(token).finditer(text, offset)
    edges = np.fromiter((edge for word in words for edge in word.span()), np.int32)
    starts, ends = edges[::2].copy(), edges[1::2].copy()
    stops = (found.end() for found in _SENTENCE_END.finditer(text, offset))
    firsts = np.unique(starts.searchsorted([*paragraph_starts(text, True), *stops]))
    return Tokens(starts, ends, firsts[firsts < len(starts)].astype(np.int32))


def sentences_of_words(words: Sequence[str]) -> list[int]:
    """The first token of each sentence, for words that come without sentences."""
    firsts, ended, quoting = [], True, False
    for token, word in enumerate(words):
        closes = word in _CLOSERS or (word == '"' and quoting)
        quoting ^= word == '"'
        stops = not word.strip(".!?…。！？")
        if ended and not (token and (closes or stops or word[0].islower())):
            firsts.append(token)
        ended = stops or (ended and closes and token > 0)
    return firsts


def with_plain_tokens(snapshot: Snapshot) -> Snapshot:
    """For a text that has mentions and no tokens. No sentence starts inside a mention."""
    text, mentions = snapshot.document.text, snapshot.mentions
    edges = chain.from_iterable(chain.from_iterable(m.spans for m in mentions))
    tokens, _ = split_tokens(text, split_text(text), np.fromiter(edges, np.int32))
    starts = np.array([mention.start for mention in mentions], np.int32)
    reach = np.array([0, *accumulate((mention.end for mention in mentions), max)])
    breaks = tokens.starts[tokens.sentences]
    free = reach[starts.searchsorted(breaks)] <= breaks
    tokens = replace(tokens, sentences=tokens.sentences[free])
    return replace(snapshot, document=replace(snapshot.document, tokens=tokens))


def split_tokens(text: str, tokens: Tokens, edges: IntArray) -> tuple[Tokens, IntArray]:
    """Cut tokens at the offsets that lie inside them. Also says which token each piece is from."""
    cuts = edges[tokens.starts.searchsorted(edges) > tokens.ends.searchsorted(edges, "right")]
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
