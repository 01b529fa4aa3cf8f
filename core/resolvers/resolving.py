"""From a document to machine-made chains: analysis, mentions, and a resolver's own choices."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from corefmap.core import resolvers
from corefmap.core.annotation.snapshot import Entity, Snapshot
from corefmap.core.document import Document, Mention
from corefmap.core.language.analysis import Analyser, Watcher
from corefmap.core.language.entity_types import types_of
from corefmap.core.language.features.table import describe
from corefmap.core.language.languages import language_of
from corefmap.core.language.schemes import scheme_named
from corefmap.core.resolvers.interface import Resolver, ResolverSettings


@cache
def _resolver(settings: ResolverSettings) -> Resolver:
    return resolvers.load(settings)


def analysed(
    document: Document, analyser: Analyser, jobs: int = 1, watched: Watcher = iter
) -> tuple[Document, list[Mention]]:
    """With proposals for the whole text, however much of it had been analysed before."""
    if 0 < document.analysed < len(document.text):
        document, _ = replace(analyser, proposes=False).analyse(document, jobs)
    return analyser.analyse(replace(document, analysed=0), jobs, watched)


@dataclass(frozen=True)
class Resolving:
    settings: ResolverSettings
    pipeline: str | None = None
    given_mentions: bool = False
    typed: bool = True  # entities get a type

    def of(self, snapshot: Snapshot, jobs: int = 1, watched: Watcher = iter) -> Snapshot:
        """Nothing of the snapshot's chains is used or kept."""
        lang = language_of(snapshot.document, self.settings.lang)
        settings = replace(self.settings, lang=lang, jobs=jobs)
        resolver = _resolver(settings)
        analyser = Analyser(lang, self.pipeline, settings.scheme, not self.given_mentions)
        document, mentions = analysed(snapshot.document, analyser, jobs, watched)
        if self.given_mentions:
            apart = set(snapshot.non_referring)
            mentions = [mention for mention in snapshot.mentions if mention.id not in apart]
        else:
            # Writers take a mention with one of the source's ids for that very mention.
            first = max((mention.id + 1 for mention in snapshot.mentions), default=0)
            mentions = [Mention(first + each.id, each.spans, proposed=True) for each in mentions]
        entities = _entities(resolver, document, mentions, self.typed)
        if self.given_mentions:
            return Snapshot(
                document, snapshot.mentions, entities, (), snapshot.non_referring, machine_made=True
            )
        if not scheme_named(settings.scheme).singletons:
            entities = [entity for entity in entities if len(entity.mentions) > 1]
            kept = {id for entity in entities for id in entity.mentions}
            mentions = [mention for mention in mentions if mention.id in kept]
        return Snapshot(document, mentions, entities, machine_made=True)


def _entities(
    resolver: Resolver, document: Document, mentions: Sequence[Mention], typed: bool
) -> list[Entity]:
    if not mentions:
        return []
    table = describe(document, mentions)
    found = resolver.prepare(table).resolve()
    types = types_of(table, np.arange(len(table), dtype=np.int32), found) if typed else {}
    chains: dict[int, list[int]] = {}
    for mention, chain in zip(mentions, found.tolist(), strict=True):
        chains.setdefault(chain, []).append(mention.id)
    return [
        Entity(tuple(ids), settled=False, type=types.get(chain, ""))
        for chain, ids in chains.items()
    ]
