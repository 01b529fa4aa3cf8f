"""Mentions from the span head: those that are proposed, and a sentence's runners-up."""

from bisect import bisect_left
from collections.abc import Collection
from dataclasses import dataclass
from itertools import pairwise
from operator import attrgetter
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from corefmap.core.document import Document, Span, Tokens
from corefmap.core.model.conventions import conventions_for
from corefmap.core.model.graphs import load_model
from corefmap.core.model.spans import Indices, all_spans, without_crossing, without_halves
from corefmap.core.model.team_layer import TeamLayer

_RUNNERS_UP = 9
_CERTAIN = 5  # log odds
_LONGEST = 800  # tokens that are scored at once
_AROUND = 200  # tokens of an endless sentence, on each side, in which runners-up are sought


class RunnerUp(NamedTuple):
    """A span that is no mention so far, with the chance that it should be one."""

    span: Span
    confidence: float


@dataclass(frozen=True)
class ScoredSpans:
    """Every span of some sentences. `first` and `last` count from the start of `tokens`."""

    tokens: range
    first: Indices
    last: Indices
    scores: NDArray[np.float32]  # log odds minus the threshold: above 0, a span is proposed
    head_scores: NDArray[np.float32]  # of each token
    edges: NDArray[np.float32]  # of each token
    hidden: NDArray[np.float32]

    def spans(self, document: Document, places: Collection[int]) -> list[Span]:
        firsts, lasts = (each[list(places)] + self.tokens.start for each in (self.first, self.last))
        starts, ends = document.tokens.starts[firsts], document.tokens.ends[lasts]
        return list(zip(starts.tolist(), ends.tolist(), strict=True))

    def chosen(self) -> list[int]:
        """The places of the proposals, in text order."""
        kept = np.flatnonzero(self.scores > 0)
        for choose in (without_crossing, without_halves):
            kept = kept[choose(self.first[kept], self.last[kept], self.scores[kept])]
        return kept.tolist()


def sentence_runs(tokens: Tokens, stop: int) -> list[range]:
    """The tokens before `stop` in runs that are short enough to be scored at once."""
    starts = tokens.sentences[tokens.sentences < stop]
    _, firsts = np.unique(starts // (_LONGEST // 2), return_index=True)
    runs = pairwise([*starts[firsts].tolist(), stop])
    return [range(a, b)[n : n + _LONGEST] for a, b in runs for n in range(0, b - a, _LONGEST)]


def scored_spans(
    document: Document, tokens: range, scheme: str, layer: TeamLayer | None = None
) -> ScoredSpans:
    """From the document's word vectors. The encoder is not run."""
    assert document.vectors
    model = load_model(document.vectors.model)
    first, last = all_spans(document.tokens, tokens)
    words = document.vectors.of(np.array(tokens))
    scores, *rest = model.spans(words, first, last, conventions_for(scheme, document.lang))
    scores -= model.info.least_odds
    for name in _speaker_names(document, tokens):
        scores[(first == name[0] - tokens.start) & (last == name[-1] - tokens.start)] = _CERTAIN
    if layer:
        scores += layer.span_scores(first, last, *rest[1:])
    return ScoredSpans(tokens, first, last, scores, *rest)


def _speaker_names(document: Document, tokens: range) -> list[range]:
    """The "Ana" of "Ana: Hello", which is what her "I" refers to. A "Q" or an "A" is no name."""
    turns, key = document.turns, attrgetter("start")
    low, high = (bisect_left(turns, edge, key=key) for edge in document.tokens.span(tokens))
    names = (turn.name for turn in turns[low:high])
    return [document.tokens.covering((start, end)) for start, end in names if end - start > 1]


def runners_up(
    document: Document,
    token: int,
    marked: Collection[Span],
    scheme: str,
    layer: TeamLayer | None = None,
) -> list[RunnerUp]:
    """The likeliest spans of a token's sentence that are not among the `marked` ones."""
    if not document.vectors:
        return []
    sentence = document.tokens.sentence_around(token)
    near = range(max(sentence.start, token - _AROUND), min(sentence.stop, token + _AROUND))
    scored = scored_spans(document, near, scheme, layer)
    best = np.argsort(-scored.scores, kind="stable")[: _RUNNERS_UP + len(marked)]
    odds = np.exp(scored.scores[best] + load_model(document.vectors.model).info.least_odds)
    found = map(RunnerUp, scored.spans(document, best), (odds / (1 + odds)).tolist())
    return [each for each in found if each.span not in marked][:_RUNNERS_UP]
