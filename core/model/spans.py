"""The spans that the span head scores, and the choice among them."""

import numpy as np
from numpy.typing import NDArray

from corefmap.core.document import Tokens

WIDEST = 100  # tokens
Indices = NDArray[np.int64]


def all_spans(tokens: Tokens, part: range) -> tuple[Indices, Indices]:
    """The first and last token of every span of each sentence, counted from the start of `part`."""
    firsts = np.arange(part.start, part.stop)
    edges = tokens.sentences[slice(*tokens.sentences.searchsorted([part.start, part.stop]))]
    stops = np.hstack([edges, part.stop])[edges.searchsorted(firsts, "right")]
    counts = np.minimum(stops - firsts, WIDEST)
    first = np.arange(len(part)).repeat(counts)
    return first, first + np.arange(len(first)) - (counts.cumsum() - counts).repeat(counts)


def without_crossing(first: Indices, last: Indices, scores: NDArray[np.float32]) -> list[int]:
    """The places of the likeliest spans that nest or lie apart, in text order."""
    size = int(last.max(initial=0)) + 2
    # For each gap before a token, the edges of the smallest chosen span that covers it.
    starts, stops = [0] * size, [size] * size
    order = np.argsort(-scores, kind="stable")
    chosen = []
    for place, start, end in zip(
        *(a.tolist() for a in (order, first[order], last[order])), strict=True
    ):
        if stops[start] <= end or starts[end + 1] > start:
            continue
        chosen.append((start, -end, place))
        for gap in range(start + 1, end + 1):
            starts[gap], stops[gap] = max(starts[gap], start), min(stops[gap], end + 1)
    return [place for _, _, place in sorted(chosen)]


def without_halves(first: Indices, last: Indices, scores: NDArray[np.float32]) -> list[int]:
    """The places that are left if no span may be made of exactly two others.

    "Her nephew Jonas" is one mention or two, and never three. The least likely of them is dropped.
    """
    spans = zip(first.tolist(), last.tolist(), strict=True)
    kept = {span: place for place, span in enumerate(spans)}
    for start, end in list(kept):
        for middle in range(start, end):
            three = (start, middle), (middle + 1, end), (start, end)
            if all(span in kept for span in three):
                del kept[min(three, key=lambda span: scores[kept[span]])]
    return list(kept.values())
