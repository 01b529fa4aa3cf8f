"""Projection of whole files and folders: pair the documents, analyse them, align and project."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from corefmap.core.annotation.snapshot import Snapshot
from corefmap.core.document import IntArray
from corefmap.core.document.messages import counted
from corefmap.core.errors import CorefmapError
from corefmap.core.formats.export import refuse_undecided
from corefmap.core.formats.losses import without_proposals
from corefmap.core.formats.registry import stem
from corefmap.core.language.analysis import Parser
from corefmap.core.language.languages import language_of
from corefmap.core.project.files import InputDocument
from corefmap.core.projection.transfer import project
from corefmap.core.projection.translation import align
from corefmap.core.resolvers.resolving import Resolving, analysed, analyser_for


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
        refuse_undecided(snapshot)
        snapshot = without_proposals(snapshot)
        if all(len(entity.mentions) == 1 for entity in snapshot.entities):
            resolving = replace(self.resolving, given_mentions=bool(snapshot.mentions))
            return resolving.of(snapshot, self.jobs)
        lang = language_of(snapshot.document, self.resolving.settings.lang)
        parser = Parser(lang, self.resolving.pipeline)
        return replace(snapshot, document=parser.parse(snapshot.document, self.jobs))

    def target(self, snapshot: Snapshot) -> Snapshot:
        """Analysed, with its own mentions or else with proposals. Its chains are dropped."""
        _require_text(snapshot)
        lang = language_of(snapshot.document, self.lang)
        settings = replace(self.resolving.settings, lang=lang, weights=None)
        analyser = analyser_for(settings, self.pipeline, not snapshot.mentions, encodes=False)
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
