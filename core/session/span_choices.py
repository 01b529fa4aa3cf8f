"""The spans of a sentence that the model knows besides its mentions, and its doubt in those."""

from collections.abc import Hashable
from typing import NamedTuple

import numpy as np
from cachetools import LRUCache
from numpy.typing import NDArray

from corefmap.core.document import Document, Mention, Span
from corefmap.core.document.heads import head_token
from corefmap.core.session import model_scores
from corefmap.core.session.session import Session

RUNNERS_UP = 9
_OTHER_SPANS = 5
_ALIKE = 0.4  # the overlap from which other words may be meant for the same mention
_LONGEST = 160  # tokens; a longer sentence is taken in parts of this length
_REMEMBERED = 32  # sentences


class SpanChoice(NamedTuple):
    """Words that are no mention so far, with the chance that they should be one."""

    span: Span
    confidence: float


def sentence_at(document: Document, offset: int) -> range:
    """The tokens of the sentence at an offset. Of an endless one, a part. Empty without tokens."""
    tokens = document.tokens
    if not len(tokens):
        return range(0)
    token = min(tokens.covering((offset, offset + 1)).start, len(tokens) - 1)
    sentence = tokens.sentence_around(token)
    return sentence[(token - sentence.start) // _LONGEST * _LONGEST :][:_LONGEST]


def is_pause(document: Document, word: Span) -> bool:
    """No mention starts with such a mark, and few end with one."""
    return document.text[slice(*word)] in (",", ";", ".")


def overlap(one: Mention, other: Mention) -> float:
    """The share of the text from the first start to the last end that lies in both."""
    starts, ends = (one.start, other.start), (one.end, other.end)
    return (min(ends) - max(starts)) / (max(ends) - min(starts))


class SpanChoices:
    """Answers from the span head's scores, which it keeps for the latest sentences."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._scored: LRUCache[Hashable, NDArray[np.float32] | None] = LRUCache(_REMEMBERED)

    def confidence(self, span: Span) -> float | None:
        """That some words are a mention. None where the model cannot say."""
        document = self._session.document
        sentence, tokens = sentence_at(document, span[0]), document.tokens.covering(span)
        if not tokens or tokens.stop > sentence.stop:
            return None
        scores = self._scores(sentence)
        if scores is None:
            return None
        return scores.item(tokens[0] - sentence.start, tokens[-1] - sentence.start)

    def runners_up(self, sentence: range) -> list[SpanChoice]:
        """The likeliest spans of a sentence that are not marked."""
        scores = self._unmarked(sentence)
        return [] if scores is None else self._best(sentence, scores, RUNNERS_UP)

    def other_spans(self, row: int) -> list[SpanChoice]:
        """The likeliest other words for a mention. They have its head, or much of its words.

        Left out are words that somebody has deleted or corrected, those that are rather another
        mention's, and "Ada and Bo" for "Ada".
        """
        document, mention = self._session.document, self._session.annotation.order.mentions[row]
        sentence = sentence_at(document, mention.start)
        scores = self._unmarked(sentence)
        if scores is None or (head := head_token(document, mention)) not in sentence:
            return []
        scores[head - sentence.start + 1 :] = scores[:, : head - sentence.start] = 0
        annotation, found = self._session.annotation, []
        for choice in self._best(sentence, scores, 3 * _OTHER_SPANS):
            other = Mention(0, (choice.span,))
            if (own_head := head_token(document, other)) == head:
                alike = other.end <= mention.end or not _adds_conjunct(document, mention, other)
            else:
                alike = overlap(mention, other) >= _ALIKE and not self._heads_any(own_head)
            if alike and other.spans not in annotation.facts.ever_marked:
                found.append(choice)
        return found[:_OTHER_SPANS]

    def replaced_by(self, span: Span) -> int | None:
        """The row of an untouched proposal for which some words are a correction, if there is one.

        It is a proposal that they cross, or one with their head. "Ada and Bo" leaves "Ada" alone.
        """
        document, annotation = self._session.document, self._session.annotation
        marked, found = Mention(0, (span,)), {}
        for row in annotation.order.overlapping(*span).tolist():
            other = annotation.order.mentions[row]
            if other.spans == marked.spans:
                return None
            if annotation.facts.untouched(other.id) and _are_rivals(document, marked, other):
                found[row] = overlap(marked, other)
        return max(found, key=found.__getitem__, default=None)

    def _heads_any(self, token: int) -> bool:
        document, order = self._session.document, self._session.annotation.order
        around = order.overlapping(*document.tokens.word(token)).tolist()
        return any(head_token(document, order.mentions[row]) == token for row in around)

    def _scores(self, sentence: range) -> NDArray[np.float32] | None:
        key = sentence, model_scores.scores_version(self._session, sentence.start)
        if key not in self._scored:
            self._scored[key] = (
                model_scores.span_confidences(self._session, sentence) if sentence else None
            )
        return self._scored[key]

    def _unmarked(self, sentence: range) -> NDArray[np.float32] | None:
        """A copy of the scores, with zeros for the spans that are mentions or cannot be."""
        if (scores := self._scores(sentence)) is None:
            return None
        document, order = self._session.document, self._session.annotation.order
        scores, tokens = scores.copy(), document.tokens
        scores[[is_pause(document, tokens.word(token)) for token in sentence]] = 0
        for row in range(*map(order.starting_from, tokens.span(sentence))):
            covered = tokens.covering(order.mentions[row].spans[0])
            if covered and covered.stop <= sentence.stop:
                scores[covered[0] - sentence.start, covered[-1] - sentence.start] = 0
        return scores

    def _best(self, sentence: range, scores: NDArray[np.float32], count: int) -> list[SpanChoice]:
        flat, tokens = scores.ravel(), self._session.document.tokens
        places = np.argpartition(-flat, min(count, len(flat) - 1))[:count]
        found = []
        for place in places[np.argsort(-flat[places], kind="stable")].tolist():
            first, last = divmod(place, len(sentence))
            if flat[place] > 0:
                found.append(SpanChoice(tokens.span(sentence[first : last + 1]), flat.item(place)))
        return found


def _are_rivals(document: Document, one: Mention, other: Mention) -> bool:
    """Whether two overlapping mentions can hardly both be right."""
    outer, inner = sorted((one, other), key=lambda mention: mention.order)
    if inner.end > outer.end:
        return True
    if head_token(document, outer) != head_token(document, inner):
        return False
    rest = document.tokens.covering((inner.end, outer.end))
    if rest.stop > len(document.trees):  # without a tree, any later words may be a conjunct
        return not rest
    return not _adds_conjunct(document, inner, outer)


def _adds_conjunct(document: Document, inner: Mention, outer: Mention) -> bool:
    trees, head = document.trees, head_token(document, inner)
    rest = document.tokens.covering((inner.end, outer.end))
    parsed = range(rest.start, min(rest.stop, len(trees)))
    return any(trees.deps[t] == "conj" and t + trees.heads[t] == head for t in parsed)
