"""Play each way of working on gold documents."""

from collections import defaultdict
from collections.abc import Callable, Collection
from dataclasses import dataclass, field, replace

from corefmap.core import resolvers
from corefmap.core.annotation import Annotation
from corefmap.core.annotation.snapshot import Entity, Snapshot
from corefmap.core.document import Document, Mention, Trees
from corefmap.core.language.languages import language_of
from corefmap.core.parallel import cores
from corefmap.core.resolvers.interface import Resolver
from corefmap.core.resolvers.resolving import analyser_for
from corefmap.core.session import Session, SessionOptions
from corefmap.core.session.learning import Learning
from corefmap.core.simulation.effort import Effort
from corefmap.core.simulation.matrix import follow_chains, scan_rows
from corefmap.core.simulation.oracle import Oracle
from corefmap.core.simulation.reading_pass import SimulatedReader
from corefmap.core.simulation.sweep import sweep_then_read

MATRIX_MENTIONS = 500
"""Work on links grows with the square of a text, so it is played on this many first mentions."""


ON_LINKS: dict[str, Callable[[Session, Oracle, Effort], None]] = {
    "rows": scan_rows,
    "chains": follow_chains,
    "sweeps": sweep_then_read,
}


@dataclass
class Simulation:
    """Holds the totals of the documents played so far."""

    options: SessionOptions = field(default_factory=SessionOptions)
    strategies: Collection[str] = ("reading",)
    detect: bool = False  # the reading pass starts from detected mentions, and mends them
    reparse: bool = False  # ignore the trees and heads that came with the gold
    raw: bool = False  # besides those two, ignore the gold's tokens, sentences and speakers
    efforts: dict[str, Effort] = field(default_factory=lambda: defaultdict(Effort))
    documents: list[tuple[str, Effort]] = field(default_factory=list)  # the reading pass in each
    _resolvers: dict[str | None, Resolver] = field(default_factory=dict)
    _learning: Learning | None = None  # it goes on from one document to the next

    def play(self, gold: Snapshot) -> None:
        self.play_analysed(gold, *self.analysed(gold.document))

    def play_analysed(self, gold: Snapshot, document: Document, detected: list[Mention]) -> None:
        oracle = Oracle(gold)
        given = [Mention(m.id, m.spans, None if self.reparse else m.head) for m in oracle.mentions]
        for strategy in self.strategies:
            proposes = self.detect and strategy == "reading"
            wanted = oracle if strategy == "reading" else oracle.first(MATRIX_MENTIONS)
            session = self._opened(
                document, detected if proposes else given[: len(wanted.mentions)]
            )
            session.proposes = proposes
            effort = Effort(len(wanted.mentions))
            if strategy == "reading":
                self._learning = Learning(session, self._learning)
                SimulatedReader(session, wanted, effort, self._learning).read()
                self.documents.append((gold.document.name, effort))
            else:
                ON_LINKS[strategy](session, wanted, effort)
            self.efforts[strategy] += effort

    def analysed(self, document: Document) -> tuple[Document, list[Mention]]:
        """With the word vectors that the resolver needs, and the detected mentions."""
        settings = self.options.resolver
        if self.raw:
            document = Document(document.name, document.text, lang=document.lang)
        if self.reparse:
            document = replace(document, trees=Trees())
        if self.reparse or self.detect:
            document = replace(document, analysed=0)
        settings = replace(settings, lang=language_of(document, settings.lang))
        analyser = analyser_for(settings, self.options.pipeline, self.detect, settings.neural)
        return analyser.analyse(document, cores())

    def _opened(self, document: Document, mentions: list[Mention]) -> Session:
        """With these mentions, all unsettled."""
        if document.lang not in self._resolvers:
            settings = replace(self.options.resolver, lang=document.lang)
            self._resolvers[document.lang] = resolvers.load(settings)
        start = Snapshot(document, mentions, [Entity((m.id,), settled=False) for m in mentions])
        resolver = self._resolvers[document.lang]
        return Session(document, Annotation.imported(start), self.options, resolver=resolver)
