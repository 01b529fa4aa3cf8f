"""From text to trees, word vectors and proposed mentions."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from itertools import chain, pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np
from msgspec import structs

from corefmap.core.document import Chunk, Document, Mention, Span, Trees
from corefmap.core.document.vectors import Quantised, WordVectors
from corefmap.core.language.analysis import Parser
from corefmap.core.language.mentions.detectors import MODEL, RULES
from corefmap.core.language.pipeline.tokens import with_sentences
from corefmap.core.language.schemes import DEFAULT_SCHEME
from corefmap.core.model.graphs import load_model
from corefmap.core.model.layer import LearnedLayer
from corefmap.core.model.proposals import scored_spans
from corefmap.core.model.windows import Window, windows
from corefmap.core.progress import ProgressReporter, silently

# When a document is opened again, in tokens: what is read first around the cursor, the size of the
# other parts, and how near the cursor a part must be to go before new analysis.
_BEFORE, _AFTER, _PART, NEAR = 240, 60, 900, 2500
_HEAD_STEPS = 4  # to one unit of a head score, which is saved as a whole number


class AnalysedPart(NamedTuple):
    """The vectors of some tokens in a row, and the chunk that they belong to if it is new."""

    first: int
    words: Quantised | None
    chunk: Chunk | None = None
    proposals: Sequence[Span] = ()  # in text that was analysed before


@dataclass(frozen=True)
class Analyser:
    """Cheap to make and to send to another process: models load on first use, once a process."""

    lang: str
    model: Path | None  # its folder; None where no model knows the language, or none is needed
    pipeline: str | None = None
    scheme: str = DEFAULT_SCHEME
    detector: str | None = MODEL  # None where the mentions are given
    layer: LearnedLayer | None = None
    types: tuple[str, ...] = ()  # only mentions of these are proposed

    def analyse(
        self, document: Document, jobs: int = 1, progress: ProgressReporter = silently
    ) -> tuple[Document, list[Mention]]:
        """The whole document, and the proposals for what had not been analysed, in text order.

        The result does not depend on `jobs`.
        """
        document = replace(document, lang=self.lang)
        chunks = list(self._parser.chunks(document, jobs, progress))
        done = document.with_analysis(chunks)
        if self.model:
            edges = done.tokens.starts.searchsorted([document.analysed, *(c.end for c in chunks)])
            parts = [range(*pair) for pair in pairwise([0, *edges.tolist()])]
            read, covered = self._encoded(with_sentences(done), parts, jobs, progress)
            pairs, headless = zip(chunks, covered[1:], strict=True), _lacks_heads(document)
            chunks = [self._with_spans(*pair, read, headless) for pair in pairs]
            done = replace(document.with_analysis(chunks), vectors=read.vectors)
        spans = chain.from_iterable(chunk.proposals for chunk in chunks)
        return done, [Mention(id, (span,), proposed=True) for id, span in enumerate(spans)]

    def parts(
        self, document: Document, cursor: Callable[[], int], proposes_from: int | None = None
    ) -> Iterator[AnalysedPart]:
        """The rest of the analysis in order, and the vectors of what was analysed before.

        `cursor` gives the token at which someone is working. What lies near it comes first.
        From the token `proposes_from` on, text that was analysed with no model gets proposals.
        """
        document = replace(document, lang=self.lang)
        chunks = self._parser.chunks(document)
        if not self.model:
            yield from (AnalysedPart(0, None, chunk) for chunk in chunks)
            return
        read = replace(with_sentences(document), trees=Trees())
        unread, headless = _parts_around(read, cursor()), _lacks_heads(document)
        while unread or not read.fully_analysed:
            # Late proposals come in text order, so that an interruption leaves no gap.
            at, chunk, proposals = cursor() if proposes_from is None else proposes_from, None, []
            tokens = min(unread, key=lambda part: _distance(part, at), default=None)
            if tokens and (read.fully_analysed or _distance(tokens, at) < NEAR):
                unread.remove(tokens)
                read, [covered] = self._encoded(read, [tokens])
                if proposes_from is not None:
                    late = [each[max(0, proposes_from - each.start) :] for each in covered]
                    proposals = self._with_spans(
                        Chunk(0), filter(None, late), read, False
                    ).proposals
            else:
                first, chunk = int(read.tokens.starts.searchsorted(read.analysed)), next(chunks)
                read = read.with_analysis([structs.replace(chunk, trees=Trees())])
                tokens = range(first, read.tokens.starts.searchsorted(chunk.end))
                read, [covered] = self._encoded(read, [tokens])
                chunk = self._with_spans(chunk, covered, read, headless)
            assert read.vectors
            words = read.vectors.values[tokens.start : tokens.stop].copy()
            read = replace(read, vectors=None)  # they are the caller's to keep
            yield AnalysedPart(tokens.start, words, chunk, proposals)

    def with_vectors(self, document: Document, parts: Iterable[range]) -> Document:
        """Only these tokens are read."""
        return replace(document, vectors=self._encoded(with_sentences(document), parts)[0].vectors)

    @property
    def _parser(self) -> Parser:
        detector = self.detector
        if detector == MODEL:
            detector = None if self.model else RULES
        return Parser(self.lang, self.pipeline, self.scheme, detector)

    def _encoded(
        self,
        document: Document,
        parts: Iterable[range],
        jobs: int = 1,
        progress: ProgressReporter = silently,
    ) -> tuple[Document, list[list[range]]]:
        """With the vectors of some parts, and for each part the tokens of its windows."""
        assert self.model
        encoder = load_model(self.model).encoder
        cut: list[list[Window]] = [
            list(windows(document, each, encoder.tokenizer)) for each in parts
        ]
        every = list(chain.from_iterable(cut))
        vectors = document.vectors or WordVectors.with_room(self.model, len(document.tokens))
        pool = ThreadPoolExecutor(jobs)  # the encoder does not hold the interpreter's lock
        try:
            encoded = progress(pool.map(encoder.words, every), "Reading", len(every))
            for words, window in zip(encoded, every, strict=True):
                vectors = vectors.with_words(window.tokens.start, words)
        finally:
            pool.shutdown(cancel_futures=True)
        return replace(document, vectors=vectors), [[w.tokens for w in each] for each in cut]

    def _with_spans(
        self, chunk: Chunk, covered: Iterable[range], document: Document, headless: bool
    ) -> Chunk:
        """With the model's proposals, and with its head words where there is no parser."""
        proposes, headless = self.detector == MODEL, headless and not chunk.trees
        proposals, heads = list(chunk.proposals), []
        for tokens in covered if proposes or headless else ():
            scored = scored_spans(document, tokens, self.scheme, self.layer, self.types)
            if proposes:
                proposals += scored.spans(document, scored.chosen())
            if headless:
                heads += np.rint(scored.head_scores * _HEAD_STEPS).astype(int).tolist()
        return structs.replace(chunk, proposals=proposals, head_scores=heads)


def _lacks_heads(document: Document) -> bool:
    """Whether it has no trees, and its head scores go as far as its analysis."""
    analysed = document.tokens.starts.searchsorted(document.analysed)
    return not document.trees and len(document.head_scores) == analysed


def _parts_around(document: Document, token: int) -> list[range]:
    """The analysed tokens, cut where sentences start. The part around `token` is short."""
    tokens = document.tokens
    count = int(tokens.starts.searchsorted(document.analysed))
    places = np.array(
        [*range(token - _BEFORE, 0, -_PART), *range(token + _AFTER, count, _PART)], int
    )
    starts = np.hstack([tokens.sentences, count])[tokens.sentences.searchsorted(places)]
    cuts = np.where(starts - places < _AFTER, starts, places)
    return [range(*pair) for pair in pairwise(sorted({0, *cuts[cuts < count].tolist(), count}))]


def _distance(part: range, token: int) -> int:
    return max(part.start - token, token - part.stop + 1, 0)
