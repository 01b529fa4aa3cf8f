"""Play each way of working on gold documents."""

from collections import defaultdict
from collections.abc import Callable, Collection
from dataclasses import dataclass, field, replace

from core import resolvers
from core.annotation import Annotation
from core.annotation.snapshot import Entity, Snapshot
from core.document import Document, Mention, Trees
from core.evaluation.simulation.effort import Effort
from core.evaluation.simulation.oracle import Oracle
from core.evaluation.simulation.reading import Reader
from core.evaluation.simulation.scanning import follow_chains, scan_rows
from core.evaluation.simulation.sweeping import sweep_then_read
from core.language.analysis import Analyser
from core.language.languages import language_of
from core.resolvers.interface import Resolver
from core.workbench import Options, Workbench

MATRIX_MENTIONS = 500
"""Work on links grows with the square of a text, so it is played on this many first mentions."""


def _read(bench: Workbench, oracle: Oracle, effort: Effort) -> None:
    Reader(bench, oracle, effort).read()


STRATEGIES: dict[str, Callable[[Workbench, Oracle, Effort], None]] = {
    "rows": scan_rows,
    "chains": follow_chains,
    "sweeps": sweep_then_read,
    "reading": _read,
}


@dataclass
class Simulation:
    """Holds the totals of the documents played so far."""

    options: Options = field(default_factory=Options)
    strategies: Collection[str] = ("reading",)
    detect: bool = False  # the reading pass starts from detected mentions, and mends them
    reparse: bool = False  # ignore the trees and heads that came with the gold
    efforts: dict[str, Effort] = field(default_factory=lambda: defaultdict(Effort))
    _resolvers: dict[str | None, Resolver] = field(default_factory=dict)

    def play(self, gold: Snapshot) -> None:
        oracle = Oracle(gold)
        document, detected = self._analysed(gold.document)
        given = [Mention(m.id, m.spans, None if self.reparse else m.head) for m in oracle.mentions]
        for strategy in self.strategies:
            if strategy == "reading":
                wanted, mentions = oracle, detected if self.detect else given
            else:
                wanted, mentions = oracle.first(MATRIX_MENTIONS), given[:MATRIX_MENTIONS]
            effort = Effort(len(wanted.mentions))
            STRATEGIES[strategy](self._opened(document, mentions), wanted, effort)
            self.efforts[strategy] += effort

    def _analysed(self, document: Document) -> tuple[Document, list[Mention]]:
        settings = self.options.resolver
        if self.reparse:
            document = replace(document, trees=Trees())
        if self.reparse or self.detect:
            document = replace(document, analysed=0)
        lang = language_of(document, settings.lang)
        return Analyser(lang, self.options.pipeline, settings.scheme, self.detect).analyse(document)

    def _opened(self, document: Document, mentions: list[Mention]) -> Workbench:
        """With these mentions, all unsettled."""
        if document.lang not in self._resolvers:
            settings = replace(self.options.resolver, lang=document.lang)
            self._resolvers[document.lang] = resolvers.load(settings)
        start = Snapshot(document, mentions, [Entity((m.id,), settled=False) for m in mentions])
        resolver = self._resolvers[document.lang]
        return Workbench(document, Annotation.imported(start), self.options, resolver=resolver)
