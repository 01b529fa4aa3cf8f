"""The encoder's input: runs of whole sentences as word pieces, with some of the text before."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, pairwise
from math import ceil

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from corefmap.core.document import Document
from corefmap.core.language.features.quotations import quotation_spans
from corefmap.core.language.pipeline.spelling import TREEBANK_SPELLINGS, plain_spelling

START, END, UNKNOWN = 0, 2, 3  # the ids of <s>, </s> and <unk>, in RoBERTa and XLM-R alike
_BODY, _OVERLAP = 430, 72  # word pieces; with the two marks they stay within 512 positions
_SLACK = 50  # by which a window may exceed its even share, so that it ends with a sentence
_PIECES_PER_WORD = 8
_LONGEST_WORD = 40  # code points that are looked at
_CLOSING = frozenset(".,;:!?)]%-")
_OPENING = frozenset("([$-")
_CLITICS = frozenset({"'s", "n't", "'ll", "'d", "'m", "'re", "'ve", "..."})


@dataclass(frozen=True)
class Window:
    """What the encoder reads at once."""

    tokens: range  # of the document; the overlap before them gives no vectors
    ids: NDArray[np.int64]
    first_pieces: NDArray[np.int64]  # for each token, a place in `ids`
    last_pieces: NDArray[np.int64]


def windows(document: Document, tokens: range, tokenizer: Tokenizer) -> Iterator[Window]:
    """They cover `tokens`, and depend on nothing after them."""
    if not tokens:
        return
    read = range(max(0, tokens.start - _OVERLAP), tokens.stop)
    sentences = document.tokens.sentences
    numbers = range(*sentences.searchsorted([read.start, read.stop]).tolist())
    words = _spelled(document, read)
    # What goes before a word's own pieces: the end of a heading, or the name of a new speaker.
    leads = {
        place: [END]
        for place in (sentences[numbers] - read.start).tolist()
        if place and words[place - 1][-1].isalnum()
    }
    for number in numbers if document.speakers else ():
        if not number or document.speakers[number] != document.speakers[number - 1]:
            place = int(sentences[number]) - read.start
            if not document.names_speaker(number):
                leads[place] = leads.get(place, []) + _speaker(document, number, tokenizer)
    distinct = list(set(words))
    known = dict(zip(distinct, _pieces(distinct, tokenizer), strict=True))
    pieces = [leads.get(place, []) + known[word] for place, word in enumerate(words)]
    offsets = np.cumsum([0, *map(len, pieces)])
    own = np.array([len(known[word]) for word in words])
    ids = np.fromiter(chain.from_iterable(pieces), np.int64)

    cuts = _cuts(offsets, tokens.start - read.start, sentences[numbers] - read.start)
    for start, stop in pairwise(cuts):
        low = int(offsets.searchsorted(offsets[start] - _OVERLAP))
        sentence = document.tokens.sentence_of(read.start + low)
        lead = [START, *([] if low in leads else _speaker(document, sentence, tokenizer))]
        ends = offsets[start + 1 : stop + 1] - offsets[low] + len(lead)
        yield Window(
            read[start:stop],
            np.concatenate([lead, ids[offsets[low] : offsets[stop]], [END]]),
            ends - own[start:stop],
            ends - 1,
        )


def _cuts(offsets: NDArray[np.int64], start: int, sentences: NDArray[np.int32]) -> list[int]:
    """Words at which windows of about equal length start, and last the number of words."""
    cuts, count = [start], len(offsets) - 1
    while (left := offsets[-1] - offsets[cuts[-1]]) > _BODY:
        share = left / ceil(left / (_BODY - _SLACK / 2))
        limit = offsets[cuts[-1]] + min(share + _SLACK / 2, _BODY)
        word = int(offsets.searchsorted(limit, "right")) - 1
        fitting = sentences[(sentences > cuts[-1]) & (sentences <= word)]
        cuts.append(int(fitting[-1]) if len(fitting) else word)
    return [*cuts, count]


def _pieces(words: list[str], tokenizer: Tokenizer) -> list[list[int]]:
    """Each word by itself. A batch would start a pool of threads, which stops us from forking."""
    encoding = tokenizer.encode(words, is_pretokenized=True, add_special_tokens=False)
    pieces: list[list[int]] = [[] for _ in words]
    for word, id in zip(encoding.word_ids, encoding.ids, strict=True):
        assert word is not None  # only a special token has no word
        pieces[word].append(id)
    return [ids[:_PIECES_PER_WORD] or [UNKNOWN] for ids in pieces]


def _speaker(document: Document, sentence: int, tokenizer: Tokenizer) -> list[int]:
    name = document.speakers[sentence] if sentence < len(document.speakers) else ""
    if not (name := name.replace("_", " ").strip("# ")):
        return []
    spelled = f" {name[0].upper()}{name[1:_LONGEST_WORD]}"
    own, colon = (tokenizer.encode(text, add_special_tokens=False).ids for text in (spelled, ":"))
    return own[:4] + colon[-1:]


def _spelled(document: Document, tokens: range) -> list[str]:
    """Each word, after a space where prose would have one. Corpora put spaces everywhere."""
    text = document.text
    starts = document.tokens.starts[tokens.start : tokens.stop].tolist()
    ends = document.tokens.ends[tokens.start : tokens.stop].tolist()
    # A straight mark shows which way it faces only by its partner, or by the spaces around it.
    quotations = quotation_spans(text[starts[0] : ends[-1]])
    opens = {starts[0] + start for start, _ in quotations}
    closes = {starts[0] + end for _, end in quotations}
    found, joined, last_end = [], False, -1
    for start, end in zip(starts, ends, strict=True):
        written = text[start : min(end, start + _LONGEST_WORD)]
        word = plain_spelling(TREEBANK_SPELLINGS.get(written, written))
        spaced = not (text[start - 1 : start] + text[end : end + 1]).strip()
        quote = spaced and word in ('"', "'")
        closing = quote and (end in closes or written in ("”", "’", "''"))
        attached = joined or closing or start == last_end or word in _CLOSING or word in _CLITICS
        found.append(word if attached else f" {word}")
        joined, last_end = word in _OPENING or (quote and start in opens and not closing), end
    return found
