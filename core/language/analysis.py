"""From text to tokens, sentences and trees. What a file gives is kept."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from msgspec import structs

from corefmap.core.document import Chunk, Document, Tokens, Trees
from corefmap.core.language.languages import bundled_languages
from corefmap.core.language.mentions.crf_detector import trained_detector
from corefmap.core.language.mentions.proposals import proposed_from_trees
from corefmap.core.language.pipeline.imports import import_spacy
from corefmap.core.language.pipeline.sections import Section, sections
from corefmap.core.language.schemes import DEFAULT_SCHEME, scheme_named
from corefmap.core.parallel import spread
from corefmap.core.progress import ProgressReporter, silently


@dataclass(frozen=True)
class Parser:
    """Cheap to make and to send to another process: a pipeline loads on first use."""

    lang: str
    pipeline: str | None = None  # spaCy's name or folder, or a CRF's folder, which names its own
    scheme: str = DEFAULT_SCHEME
    detector: str | None = None  # one that proposes mentions from the trees: the rules or the CRF

    def chunks(
        self, document: Document, jobs: int = 1, progress: ProgressReporter = silently
    ) -> Iterator[Chunk]:
        """The rest of the analysis, in order. The result does not depend on `jobs`."""
        document = replace(document, lang=self.lang)
        count = int(document.tokens.starts.searchsorted(np.int32(document.analysed)))
        parts = list(sections(document))
        for chunk in progress(spread(self._chunk, parts, jobs), "Parsing", len(parts)):
            yield structs.replace(chunk, sentences=[count + first for first in chunk.sentences])
            count += len(chunk.starts)

    def parse(self, document: Document, jobs: int = 1) -> Document:
        """The whole document, with its language set."""
        return replace(document.with_analysis(list(self.chunks(document, jobs))), lang=self.lang)

    def _chunk(self, section: Section) -> Chunk:
        """Its sentences count tokens from the start of the section."""
        given = section.document
        own = trained_detector(Path(self.pipeline)) if self.pipeline else None
        done = self._parsed(given, own.info.pipeline if own else self.pipeline)
        spans = []
        if self.detector:
            scheme = scheme_named(self.scheme)
            spans = proposed_from_trees(done, scheme, self.detector, own, section.surroundings)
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
        import_spacy()
        from corefmap.core.language.pipeline import parser

        return parser.parsed(parser.load(self.lang, pipeline), given)
