"""From text to tokens, sentences, trees and proposed mentions. What a file gives is kept."""

import multiprocessing
import sys
from collections.abc import Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace
from itertools import chain, islice
from pathlib import Path

import numpy as np

from core.document import Chunk, Document, Mention, Trees
from core.language.languages import MODELS
from core.language.mentions.detector import detector_in
from core.language.mentions.proposing import propose
from core.language.pieces import Piece, pieces
from core.language.schemes import DEFAULT_SCHEME, scheme_named

_ALONE = 3  # pieces; a text with no more than these is done before a pool has started


@dataclass(frozen=True)
class Analyser:
    """Cheap to make and to send to another process: models load on first use, once a process."""

    lang: str
    pipeline: str | None = None  # spaCy's name or folder, or a detector's, which names its own
    scheme: str = DEFAULT_SCHEME
    proposes: bool = True  # False where the mentions are given

    def __post_init__(self) -> None:
        scheme_named(self.scheme)

    def chunks(self, document: Document, jobs: int = 1) -> Iterator[Chunk]:
        """The rest of the analysis, in order. The result does not depend on `jobs`."""
        document = replace(document, lang=self.lang)
        count = int(document.tokens.starts.searchsorted(np.int32(document.analysed)))
        for chunk in self._each(pieces(document), jobs):
            yield Chunk(
                chunk.end,
                chunk.starts,
                chunk.ends,
                [count + first for first in chunk.sentences],
                chunk.trees,
                chunk.proposals,
            )
            count += len(chunk.starts)

    def analyse(self, document: Document, jobs: int = 1) -> tuple[Document, list[Mention]]:
        """The whole document with its language set, and its proposals in text order."""
        chunks = list(self.chunks(document, jobs))
        spans = chain.from_iterable(chunk.proposals for chunk in chunks)
        mentions = [Mention(id, (span,), proposed=True) for id, span in enumerate(spans)]
        return replace(document.with_analysis(chunks), lang=self.lang), mentions

    def _each(self, remaining: Iterable[Piece], jobs: int) -> Iterator[Chunk]:
        if jobs == 1 or len(remaining := list(remaining)) <= _ALONE:
            yield from map(self._chunk, remaining)
            return
        # The first piece loads the models, which forked workers then share.
        yield self._chunk(remaining[0])
        context = multiprocessing.get_context("fork" if sys.platform == "linux" else None)
        pool = ProcessPoolExecutor(jobs, context)
        try:
            yield from pool.map(self._chunk, islice(remaining, 1, None))
        finally:
            pool.shutdown(cancel_futures=True)

    def _chunk(self, piece: Piece) -> Chunk:
        """Its sentences count tokens from the start of the piece."""
        given = done = piece.document
        own = detector_in(Path(self.pipeline)) if self.pipeline else None
        if not len(given.trees) and given.text.strip():
            from core.language import parsing

            pipeline = own.index.pipeline if own else self.pipeline
            done = parsing.parsed(parsing.load(self.lang, pipeline), given)
        spans = []
        if self.proposes:
            detector = own or detector_in(MODELS / self.lang / "mentions")
            spans = propose(done, scheme_named(self.scheme), detector, piece.surroundings)
        new = given.tokens.of() if len(given.tokens) else done.tokens
        return Chunk(
            piece.start + len(given.text),
            (new.starts + piece.start).tolist(),
            (new.ends + piece.start).tolist(),
            new.sentences.tolist(),
            Trees() if len(given.trees) else done.trees,
            [(piece.start + start, piece.start + end) for start, end in spans],
        )
