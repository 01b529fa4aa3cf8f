"""From a document to machine-made chains: analysis, mentions, and a resolver's own choices."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path

from msgspec import structs

from corefmap.core import resolvers
from corefmap.core.annotation.snapshot import Entity, Snapshot
from corefmap.core.document import Document, IntArray, Mention
from corefmap.core.language.analysis import Parser
from corefmap.core.language.features.table import MentionTable, describe
from corefmap.core.language.languages import language_of
from corefmap.core.language.mentions.crf_detector import DETECTOR_FILE
from corefmap.core.language.mentions.detectors import CRF, MODEL
from corefmap.core.model.analysis import Analyser
from corefmap.core.model.catalogue import SMALL_FOLDER
from corefmap.core.model.values import entity_types
from corefmap.core.progress import ProgressReporter, silently
from corefmap.core.resolvers.interface import DEFAULT_RESOLVER, Resolver, ResolverSettings
from corefmap.core.resolvers.model_choice import ChosenModel, chosen_model


@cache
def loaded_resolver(settings: ResolverSettings) -> Resolver:
    return resolvers.load(settings)


def analyser_for(
    settings: ResolverSettings, pipeline: str | None, proposes: bool, encodes: bool
) -> Analyser:
    """For the language of the settings. `encodes` asks for word vectors in any case."""
    assert settings.lang
    trained = pipeline is not None and Path(pipeline, DETECTOR_FILE).exists()
    detector = (CRF if trained else settings.detector) if proposes else None
    model = chosen_model(settings) if encodes or detector == MODEL else ChosenModel(None)
    chosen = settings.scheme, detector, model.layer, settings.mention_types
    return Analyser(settings.lang, model.folder, pipeline, *chosen)


def analysed(
    document: Document, analyser: Analyser, jobs: int = 1, progress: ProgressReporter = silently
) -> tuple[Document, list[Mention]]:
    """With proposals for the whole text, however much of it had been analysed before."""
    if 0 < document.analysed < len(document.text):
        document = Parser(analyser.lang, analyser.pipeline).parse(document, jobs)
    return analyser.analyse(replace(document, analysed=0), jobs, progress)


@dataclass(frozen=True)
class Resolving:
    """How documents are resolved with no annotator."""

    settings: ResolverSettings
    pipeline: str | None = None
    given_mentions: bool = False
    typed: bool = True  # entities get a type

    def of(
        self, snapshot: Snapshot, jobs: int = 1, progress: ProgressReporter = silently
    ) -> Snapshot:
        """Nothing of the snapshot's chains is used or kept."""
        lang = language_of(snapshot.document, self.settings.lang)
        settings = replace(self.settings, lang=lang, jobs=jobs)
        resolver, given = loaded_resolver(settings), self.given_mentions
        analyser = analyser_for(settings, self.pipeline, not given, self.typed or settings.neural)
        document, mentions = analysed(snapshot.document, analyser, jobs, progress)
        # Writers take a mention with one of the source's ids for that very mention, and would keep
        # what the source said of it and of its old chain.
        first = max((mention.id + 1 for mention in snapshot.mentions), default=0)
        mentions = [
            structs.replace(each, id=first + each.id)
            for each in (snapshot.mentions if given else mentions)
        ]
        apart = {first + id for id in snapshot.non_referring if given}
        referring = [mention for mention in mentions if mention.id not in apart]
        types = partial(entity_types, layer=analyser.layer, types=settings.types)
        entities = _entities(resolver, document, referring, types if self.typed else None)
        if not given and not settings.keeps_singletons:
            entities = [entity for entity in entities if len(entity.mentions) > 1]
            kept = {id for entity in entities for id in entity.mentions}
            mentions = [mention for mention in mentions if mention.id in kept]
        makers = [settings.name] * (settings.name != DEFAULT_RESOLVER)
        if folder := analyser.model or (SMALL_FOLDER if settings.neural else None):
            makers.append(ChosenModel(folder, analyser.layer).label)
        return Snapshot(
            replace(document, vectors=None),
            mentions,
            entities,
            non_referring=[mention.id for mention in mentions if mention.id in apart],
            machine_made=True,
            scheme=snapshot.scheme if given else settings.scheme,
            made_with=", ".join(makers),
        )


def _entities(
    resolver: Resolver,
    document: Document,
    mentions: Sequence[Mention],
    types_of: Callable[[MentionTable, IntArray], dict[int, str]] | None,
) -> list[Entity]:
    if not mentions:
        return []
    table = describe(document, mentions)
    found = resolver.prepare(table).resolve()
    types = types_of(table, found) if types_of else {}
    chains: dict[int, list[int]] = {}
    for mention, chain in zip(mentions, found.tolist(), strict=True):
        chains.setdefault(chain, []).append(mention.id)
    return [
        Entity(tuple(ids), settled=False, type=types.get(chain, ""))
        for chain, ids in chains.items()
    ]
