"""Projection of whole files and folders: pair the documents, analyse them, align and project."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from corefmap.core.annotation.snapshot import Snapshot
from corefmap.core.document import IntArray
from corefmap.core.errors import CorefmapError
from corefmap.core.formats.export import refuse_conflicts
from corefmap.core.formats.losses import counted, without_proposals
from corefmap.core.formats.registry import stem
from corefmap.core.language.analysis import Analyser
from corefmap.core.language.languages import language_of
from corefmap.core.project.files import InputDocument
from corefmap.core.projection.transfer import project
from corefmap.core.projection.translation import align
from corefmap.core.resolvers.resolving import Resolving, analysed


def paired(
    sources: Sequence[InputDocument], targets: Sequence[InputDocument], target: Path
) -> list[InputDocument]:
    """The source of each target: the one with its file's name or its own name, or else by order."""
    for name in (lambda each: stem(each.source), lambda each: each.snapshot.document.name):
        named = {name(each): each for each in sources}
        wanted = list(map(name, targets))
        unique = len(named) == len(sources) and len(set(wanted)) == len(wanted)
        if unique and named.keys() >= set(wanted):
            return [named[each] for each in wanted]
    if len(sources) == len(targets):
        return list(sources)
    cause = (
        f"{counted(len(targets), 'document')} cannot be paired with {len(sources)} in the source"
    )
    raise CorefmapError(cause, "give each translation the file name of its source", target)


@dataclass(frozen=True)
class Projection:
    """The settings with which a source and its translation are prepared for projection."""

    resolving: Resolving  # for the source; its scheme holds for the target too
    lang: str | None = None  # of the target
    pipeline: str | None = None
    jobs: int = 1

    def source(self, snapshot: Snapshot) -> Snapshot:
        """Analysed, and resolved if it has no chains."""
        _require_text(snapshot)
        refuse_conflicts(snapshot)
        snapshot = without_proposals(snapshot)
        if all(len(entity.mentions) == 1 for entity in snapshot.entities):
            resolving = replace(self.resolving, given_mentions=bool(snapshot.mentions))
            return resolving.of(snapshot, self.jobs)
        lang = language_of(snapshot.document, self.resolving.settings.lang)
        analyser = Analyser(lang, self.resolving.pipeline, proposes=False)
        return replace(snapshot, document=analysed(snapshot.document, analyser, self.jobs)[0])

    def target(self, snapshot: Snapshot) -> Snapshot:
        """Analysed, with its own mentions or else with proposals. Its chains are dropped."""
        _require_text(snapshot)
        lang, scheme = language_of(snapshot.document, self.lang), self.resolving.settings.scheme
        analyser = Analyser(lang, self.pipeline, scheme, proposes=not snapshot.mentions)
        document, proposals = analysed(snapshot.document, analyser, self.jobs)
        return Snapshot(document, snapshot.mentions or proposals)


def projected(source: Snapshot, target: Snapshot, links: IntArray | None) -> tuple[Snapshot, int]:
    """With the number of source mentions that were lost. `links` default to our own alignment."""
    links = align(source.document, target.document) if links is None else links
    return project(source, target.document, target.mentions, links)


def _require_text(snapshot: Snapshot) -> None:
    if not snapshot.document.text.strip():
        cause = f"there is no text in {snapshot.document.name!r}"
        raise CorefmapError(cause, "name a text and its translation")
