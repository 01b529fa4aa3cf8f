"""A document with its annotation, its journal and its suggestions."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import structs

from corefmap.core.annotation import Annotation
from corefmap.core.annotation.annotation import stamp_now
from corefmap.core.annotation.edits import Action, Event, How, Redo, Undo
from corefmap.core.annotation.rows import MentionOrder
from corefmap.core.annotation.snapshot import Snapshot
from corefmap.core.document import Chunk, Document, Mention, Span
from corefmap.core.document.heads import head_word
from corefmap.core.document.quoting import quote
from corefmap.core.errors import CorefmapError, Problem
from corefmap.core.formats.journal.lines import AnalysisLine, Sitting
from corefmap.core.resolvers.interface import Ranking, Resolver, ResolverSettings

if TYPE_CHECKING:
    from corefmap.core.formats.journal.writer import JournalWriter
    from corefmap.core.language.features.table import MentionTable


@dataclass(frozen=True)
class SessionOptions:
    """How a person asked to work."""

    annotator: str | None = None
    read_only: bool = False
    blind: bool = False
    pipeline: str | None = None
    resolver: ResolverSettings = field(
        default_factory=ResolverSettings
    )  # holds the language and the scheme too
    scheme_asked: bool = False  # otherwise a journal's own scheme goes before the one above
    proposals: bool | None = None  # whether raw text gets them; None leaves it to the journal

    def of_analysis(self) -> dict[str, str]:
        """What decides the trees and the proposals, besides the language. Paths stay private."""
        files = {"pipeline": self.pipeline, "suggest-from": self.resolver.suggest_from}
        names = {option: Path(file).name for option, file in files.items() if file}
        if self.proposals is False:
            names["proposals"] = "off"
        return {"scheme": self.resolver.scheme, **names}


@dataclass(frozen=True, eq=False)
class Suggestions:
    """What features and suggestions are drawn from. Its rows are those of `order`."""

    order: MentionOrder
    table: "MentionTable"
    ranking: Ranking
    document: Document


class Session:
    def __init__(
        self,
        document: Document,
        annotation: Annotation,
        options: SessionOptions | None = None,
        journal: "JournalWriter | None" = None,
        machine_made: bool = False,
        resolver: Resolver | None = None,
    ) -> None:
        self.options = options or SessionOptions()
        self.document = replace(document, lang=self.options.resolver.lang or document.lang)
        self.annotation = annotation
        self.journal = journal
        self.machine_made = machine_made
        self.title = document.name
        self.locked = "it was opened with --read-only" if self.options.read_only else ""
        self.notices: list[str] = []  # what the person should be told on opening
        self.problems: list[Problem] = []  # what the reader found wrong in the source
        self.proposes = True  # whether analysis adds mentions: not to a file that has its own
        self.suggestions: Suggestions | None = None  # the latest, which may be behind the document
        self.suggestions_failed = (
            False  # analysis or the resolver failed: work goes on without them
        )
        self.name_ranks: dict[Mention, int] = {}  # how well each names its entity, once asked
        self._resolver = resolver
        self._sitting_recorded = False
        annotation.record = self._record

    def __len__(self) -> int:
        return len(self.annotation.order)

    def id(self, row: int) -> int:
        return self.annotation.order.mentions[row].id

    def row(self, id: int | None) -> int | None:
        """None for a mention that does not exist (any more)."""
        known = id is not None and id in self.annotation.facts.mentions
        return int(self.annotation.order.row_of[id]) if known else None

    def wording(self, row: int) -> str:
        return self.document.wording(self.annotation.order.mentions[row])

    def quoted(self, row: int) -> str:
        return quote(self.wording(row))

    def head(self, row: int) -> Span:
        """The head word that a file or a person named, or else the one that is found."""
        return head_word(self.document, self.annotation.order.mentions[row])

    def head_word(self, row: int) -> str:
        return self.document.text[slice(*self.head(row))]

    def snapshot(self) -> Snapshot:
        return self.annotation.snapshot(self.document, self.machine_made)

    @contextmanager
    def act(self, what: str, row: int | None = None, how: How = "typed") -> Iterator[Annotation]:
        """One undo step, which is in the journal by the time the block ends."""
        self._require_writable()
        with self.annotation.action(what, how, None if row is None else self.id(row)):
            yield self.annotation

    def undo(self) -> Action | None:
        self._require_writable()
        return self.annotation.undo()

    def redo(self) -> Action | None:
        self._require_writable()
        return self.annotation.redo()

    def extend(self, chunk: Chunk, lang: str) -> None:
        """Take in the next chunk of analysis."""
        # Proposals go first: if the program dies in between, the chunk is simply analysed again.
        if self.proposes:
            self.annotation.propose(chunk.proposals)
        kept = structs.replace(chunk, proposals=[])
        self._record(AnalysisLine(self.document.analysed, kept, lang, self.options.of_analysis()))
        self.document = replace(self.document.with_analysis([kept]), lang=lang)
        self.name_ranks.clear()

    @property
    def suggestions_current(self) -> bool:
        """Whether the advice is up to date."""
        suggestions = self.suggestions
        return bool(
            suggestions
            and suggestions.order is self.annotation.order
            and suggestions.document is self.document
        )

    def suggestions_job(self, near: int | None = None) -> Callable[[], Suggestions]:
        """The work of bringing `suggestions` up to date, which may be done in another thread.

        A resolver is slowest on its first answer, so it is asked about the row `near` there too.
        """
        chains = self.annotation.rows.chain
        document, order, previous = self.document, self.annotation.order, self.suggestions

        def work() -> Suggestions:
            from corefmap.core import resolvers
            from corefmap.core.language.features.table import describe
            from corefmap.core.language.languages import language_of

            known = document if document.lang else replace(document, lang=language_of(document))
            if self._resolver is None:
                settings = replace(self.options.resolver, lang=known.lang)
                self._resolver = resolvers.load(settings)
            table = describe(known, order.mentions, previous.table if previous else None)
            ranking = self._resolver.prepare(table)
            if near is not None and order.ends[near] <= document.analysed:
                ranking.rank(near, chains)
            return Suggestions(order, table, ranking, document)

        return work

    def current_suggestions(self) -> Suggestions:
        if self.suggestions is None or not self.suggestions_current:
            self.suggestions = self.suggestions_job()()
        return self.suggestions

    def close(self) -> None:
        if self.journal:
            self.journal.close()

    def _require_writable(self) -> None:
        if self.locked:
            raise CorefmapError("this document is read-only", self.locked)

    def _record(self, event: Event) -> None:
        if self.journal is None:
            return
        if isinstance(event, Action):
            self.journal.want()
        if isinstance(event, Action | Undo | Redo) and not self._sitting_recorded:
            self._sitting_recorded = True
            self.journal.append(
                Sitting(stamp_now(self.annotation.annotator, "typed"), self.options.blind)
            )
        self.journal.append(event)
