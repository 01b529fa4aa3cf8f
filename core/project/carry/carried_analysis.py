"""Keep the tokens and trees of a raw text that has changed, and analyse only the new sentences."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from corefmap.core.document import Chunk, Document, Span
from corefmap.core.document.alignment import Alignment
from corefmap.core.language.pipeline.sections import part_of
from corefmap.core.resolvers.interface import ResolverSettings


def carried_analysis(
    alignment: Alignment, settings: ResolverSettings | None
) -> tuple[Document, list[Span]]:
    """The new text, analysed as far as the old one was, and the proposals in its new sentences.

    With no `settings`, or with only tokens to keep, the analysis ends at the first change. The app
    goes on from there.
    """
    old, new = alignment.other, replace(alignment.base, lang=alignment.other.lang)
    runs = list(_unchanged_runs(alignment))
    if old.fully_analysed:
        runs.append((len(new.text), range(0), []))
    chunks: list[Chunk] = []
    proposals: list[Span] = []
    done = count = 0
    for start, tokens, spans in runs:
        if new.text[done:start].strip():
            if settings is None or not any(_columns(old)):
                break
            part, proposed = _analysed(part_of(new, done, start), settings)
            if _columns(part) != _columns(old):
                break
            words = zip(part.tokens.starts + done, part.tokens.ends + done, strict=True)
            chunks.append(_chunk(part, start, [(int(a), int(b)) for a, b in words], count))
            proposals += [(done + a, done + b) for a, b in proposed]
            count += len(part.tokens)
        if not spans:
            chunks.append(Chunk(start))
            break
        done = spans[-1][1]
        chunks.append(_chunk(part_of(old, *old.tokens.span(tokens)), done, spans, count))
        count += len(spans)
    return new.with_analysis(chunks), proposals


def _unchanged_runs(alignment: Alignment) -> Iterator[tuple[int, range, list[Span]]]:
    """Whole sentences in a row: where they start now, their old tokens, and their new spans.

    The words beside a change count as changed, since a sentence may end elsewhere now.
    """
    tokens = alignment.other.tokens
    kept = np.ones(len(tokens.sentences) + 2, bool)  # with one more at each end
    kept[[0, -1]] = False
    for difference in alignment.differences:
        inside = tokens.covering(difference.other)
        first, last = (tokens.sentence_of(t) for t in (max(inside.start - 1, 0), inside.stop))
        kept[first + 1 : last + 2] = False
    for sentence in np.flatnonzero(kept[1:-1]).tolist():  # only the spacing may have changed
        span = tokens.span(tokens.sentence(sentence))
        now = (alignment.base.text[slice(*each)].split() for each in alignment.spans((span,)))
        kept[sentence + 1] = next(now, None) == alignment.other.text[slice(*span)].split()
    for first, stop in np.flatnonzero(np.diff(kept)).reshape(-1, 2).tolist():
        run = range(tokens.sentence(first).start, tokens.sentence(stop - 1).stop)
        spans = [alignment.spans((tokens.word(token),))[0] for token in run]
        yield spans[0][0], run, spans


def _columns(document: Document) -> tuple[bool, bool]:
    """Whether it has trees, and whether it has head scores."""
    return len(document.trees) > 0, len(document.head_scores) > 0


def _analysed(part: Document, settings: ResolverSettings) -> tuple[Document, list[Span]]:
    from corefmap.core.resolvers.resolving import analyser_for

    done, proposals = analyser_for(settings, None, True, encodes=False).analyse(part)
    return done, [mention.spans[0] for mention in proposals]


def _chunk(part: Document, end: int, spans: list[Span], tokens_before: int) -> Chunk:
    return Chunk(
        end,
        [span[0] for span in spans],
        [span[1] for span in spans],
        (part.tokens.sentences + tokens_before).tolist(),
        part.trees,
        head_scores=part.head_scores.tolist(),
    )
