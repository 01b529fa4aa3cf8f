"""From text to tokens, sentences, trees and proposed mentions. What a file gives is kept."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path

import numpy as np
from msgspec import structs

from corefmap.core.document import Chunk, Document, Mention, Tokens, Trees
from corefmap.core.language.languages import MODELS, bundled_languages
from corefmap.core.language.mentions.detector import detector_in
from corefmap.core.language.mentions.proposing import propose
from corefmap.core.language.pipeline.sections import Section, sections
from corefmap.core.language.schemes import DEFAULT_SCHEME, scheme_named
from corefmap.core.parallel import spread

Watcher = Callable[[Iterable[Chunk]], Iterable[Chunk]]
"""Passes chunks through, as a progress bar does."""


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
        for chunk in spread(self._chunk, list(sections(document)), jobs):
            yield structs.replace(chunk, sentences=[count + first for first in chunk.sentences])
            count += len(chunk.starts)

    def analyse(
        self, document: Document, jobs: int = 1, watched: Watcher = iter
    ) -> tuple[Document, list[Mention]]:
        """The whole document with its language set, and its proposals in text order."""
        chunks = list(watched(self.chunks(document, jobs)))
        spans = chain.from_iterable(chunk.proposals for chunk in chunks)
        mentions = [Mention(id, (span,), proposed=True) for id, span in enumerate(spans)]
        return replace(document.with_analysis(chunks), lang=self.lang), mentions

    def _chunk(self, section: Section) -> Chunk:
        """Its sentences count tokens from the start of the piece."""
        given = section.document
        own = detector_in(Path(self.pipeline)) if self.pipeline else None
        done = self._parsed(given, own.index.pipeline if own else self.pipeline)
        spans = []
        if self.proposes:
            detector = own or detector_in(MODELS / self.lang / "mentions")
            spans = propose(done, scheme_named(self.scheme), detector, section.surroundings)
        new = Tokens.of() if len(given.tokens) else done.tokens
        return Chunk(
            section.start + len(given.text),
            (new.starts + section.start).tolist(),
            (new.ends + section.start).tolist(),
            new.sentences.tolist(),
            Trees() if len(given.trees) else done.trees,
            [(section.start + start, section.start + end) for start, end in spans],
        )

    def _parsed(self, given: Document, pipeline: str | None) -> Document:
        """spaCy is loaded only if it has something to add."""
        parses = pipeline is not None or self.lang in bundled_languages()
        if len(given.trees) or not given.text.strip() or (len(given.tokens) and not parses):
            return given
        from corefmap.core.language.pipeline import parser

        return parser.parsed(parser.load(self.lang, pipeline), given)
