"""The spans of single sentences, scored once by the model and then again by each new layer."""

from collections.abc import Collection

import numpy as np
from cachetools import LRUCache

from corefmap.core.document import Span
from corefmap.core.learning.examples import LONGEST_SENTENCE
from corefmap.core.model.layer import LayerPart
from corefmap.core.model.proposals import ScoredSpans, SpanCandidates, scored_spans
from corefmap.core.session.lone_proposals import can_tell, is_lone
from corefmap.core.session.session import Session

_LOOK_AHEAD = 800  # unseen tokens in which proposals may change at one time
_LONGEST_PAGE = 2500  # tokens after the cursor that may have been seen
_LONE_AT_A_TIME = 8
_SENTENCES_AHEAD = 2  # with a proposal


class SentenceSpans:
    """Keeps the model's scores near the cursor, and brings the proposals ahead of it up to date."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._scored: LRUCache[range, tuple[ScoredSpans, SpanCandidates]] = LRUCache(
            2 * _LOOK_AHEAD, lambda each: len(each[0].tokens)
        )
        self._seen: set[int] = set()  # the first tokens of sentences
        self.lone: dict[Span, bool] = {}  # proposals, and whether each was dropped as a singleton

    def rows(self, sentence: range) -> range:
        """Of the mentions that start in it."""
        start, end = self._session.document.tokens.span(sentence)
        return range(*map(self._session.annotation.order.starting_from, (start, end)))

    def is_read(self, sentence: range) -> bool:
        """Whether the encoder has given its vectors."""
        vectors = self._session.document.vectors
        ends = np.array([sentence[0], sentence[-1]])
        return bool(vectors and vectors.of(ends).any(1).all())

    def see(self, tokens: range) -> None:
        """The proposals in the sentences of these tokens have been shown, so they stay."""
        all_tokens = self._session.document.tokens
        first, last = map(all_tokens.sentence_of, (tokens[0], tokens[-1]))
        self._seen.update(all_tokens.sentences[first : last + 1].tolist())

    def candidates(self, sentence: range, also: Collection[tuple[int, int]] = ()) -> SpanCandidates:
        scored, candidates = self._of(sentence)
        if set(also) <= set(candidates.extents):
            return candidates
        return scored.candidates(self._session.document, sentence, also)

    def wanted(
        self, token: int, part: LayerPart | None, at_once: bool
    ) -> dict[range, list[Span]] | None:
        """The proposals that the next unseen sentences should have, from a token on.

        Unless all is to be done `at_once`, the model scores one new sentence and None says "again".
        """
        document, found = self._session.document, dict[range, list[Span]]()
        tokens, fresh = document.tokens, False
        stop = min(len(tokens), token + _LONGEST_PAGE + _LOOK_AHEAD)
        while token < stop and sum(map(bool, found.values())) < _SENTENCES_AHEAD:
            sentence = tokens.sentence_around(token)
            token = sentence.stop
            if sentence.start in self._seen or len(sentence) > LONGEST_SENTENCE:
                continue
            far = sum(map(len, found)) + len(sentence) > _LOOK_AHEAD
            if far or not self.is_read(sentence) or not self._is_open(sentence):
                break
            if sentence not in self._scored:
                if fresh and not at_once:
                    return None
                fresh = True
            scored, candidates = self._of(sentence)
            scored = scored.rescored([candidates], part)
            spans = scored.spans(document, scored.chosen())
            found[sentence] = [span for span in spans if not self.lone.get(span)]
        return found

    def propose(self, wanted: dict[range, list[Span]]) -> None:
        annotation = self._session.annotation
        spans = [span for each in wanted.values() for span in each]
        present = [annotation.order.mentions[row] for each in wanted for row in self.rows(each)]
        annotation.withdraw([each.id for each in present if each.spans[0] not in spans])
        annotation.propose(spans)

    def find_lone(self, sentences: list[range]) -> bool:
        """Look at a few more of their proposals, and say whether there were any left."""
        suggestions = self._session.current_suggestions()
        rows = (row for sentence in sentences for row in self.rows(sentence))
        spans = ((row, suggestions.order.mentions[row].spans[0]) for row in rows)
        new = [(row, s) for row, s in spans if s not in self.lone and can_tell(suggestions, row)]
        self.lone |= {span: is_lone(suggestions, row) for row, span in new[:_LONE_AT_A_TIME]}
        return bool(new)

    def _is_open(self, sentence: range) -> bool:
        """Whether nobody has worked in it, or passed over it to work on the next mention."""
        annotation, rows = self._session.annotation, self.rows(sentence)
        ids = annotation.order.ids[rows.start : max(rows.stop, rows.start + 1)].tolist()
        return all(map(annotation.facts.withdrawable, ids))

    def _of(self, sentence: range) -> tuple[ScoredSpans, SpanCandidates]:
        if sentence not in self._scored:
            document, settings = self._session.document, self._session.options.resolver
            scored = scored_spans(document, sentence, settings.scheme, None, settings.mention_types)
            self._scored[sentence] = scored, scored.candidates(document, sentence)
        return self._scored[sentence]
