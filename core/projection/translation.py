"""Align two texts with no outside help, and tell whether one translates the other at all."""

import numpy as np

from corefmap.core.document import Document, IntArray
from corefmap.core.errors import CorefmapError
from corefmap.core.language.pipeline.tokens import with_sentences
from corefmap.core.projection.sentence_alignment import Passage, align_sentences
from corefmap.core.projection.vocabulary import Vocabulary
from corefmap.core.projection.word_alignment import align_words
from corefmap.core.resolvers.arrays import row_dots

_SHORTEST_WORD = 4  # letters; shorter words find a partner in any text
_LOPSIDED = 4  # times as many tokens
_ALIKE = 0.7
_LEAST_SHARED, _LEAST_SHARED_BY_SPELLING = 0.15, 0.06
_FEWEST_SENTENCES, _LEAST_IN_STEP, _LEAST_CORRELATION = 8, 0.75, 0.85


def shared_words(source: Vocabulary, target: Vocabulary, links: IntArray) -> float:
    """The share of longer words whose partner is alike, in whichever text it is higher.

    A few words find partners in any long text on their subject, so there the lower share counts.
    """
    ours, theirs = source.entries[links[:, 0]], target.entries[links[:, 1]]
    meaning = row_dots(source.meaning[ours], target.meaning[theirs])
    spelling = row_dots(source.spelling[ours], target.spelling[theirs])
    alike = links[np.maximum(meaning, spelling) > _ALIKE]
    shares = []
    for side, tokens in enumerate((source.document.tokens, target.document.tokens)):
        long = tokens.ends - tokens.starts >= _SHORTEST_WORD
        shares.append(long[np.unique(alike[:, side])].sum() / long.sum() if long.any() else 1.0)
    shorter, longer = sorted(len(side.document.tokens) for side in (source, target))
    return float(min(shares) if longer > _LOPSIDED * shorter else max(shares))


def _single(document: Document, tokens: range) -> bool:
    return document.tokens.sentence_of(tokens[0]) == document.tokens.sentence_of(tokens[-1])


def sentences_correspond(source: Document, target: Document, passages: list[Passage]) -> bool:
    """Whether most sentences have one partner, long for long and short for short."""
    sentences = max(len(source.tokens.sentences), len(target.tokens.sentences))
    passages = [
        each for each in passages if _single(source, each.source) and _single(target, each.target)
    ]
    if len(passages) < max(_FEWEST_SENTENCES, _LEAST_IN_STEP * sentences):
        return False
    lengths = np.diff(
        [(source.tokens.span(each.source), target.tokens.span(each.target)) for each in passages]
    )[..., 0]
    return bool(lengths.std(axis=0).all() and np.corrcoef(lengths.T)[0, 1] > _LEAST_CORRELATION)


def align(source: Document, target: Document) -> IntArray:
    """Rows of a source token and a target token."""
    source, target = with_sentences(source), with_sentences(target)
    sides = Vocabulary.of(source), Vocabulary.of(target)
    passages = align_sentences(*sides)
    links = align_words(*sides, passages) if passages else np.empty((0, 2), np.int32)
    shared = shared_words(*sides, links)
    if all(side.understood for side in sides):
        translates = shared >= _LEAST_SHARED
    else:
        translates = shared >= _LEAST_SHARED_BY_SPELLING or sentences_correspond(
            source, target, passages
        )
    if not translates:
        raise CorefmapError(
            f"{target.name!r} does not look like a translation of {source.name!r}: "
            f"only {shared:.0%} of the words have a counterpart",
            "check the two files, or give word alignments with --alignments",
        )
    return links
