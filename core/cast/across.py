"""Entities that documents share, found with no annotator.

The parts of one text are resolved as that text. Other documents share only full names.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from msgspec import structs

from corefmap.core.annotation.snapshot import Entity, Snapshot
from corefmap.core.cast.cast import member_id
from corefmap.core.cast.joined_text import JoinedText
from corefmap.core.cast.related_texts import related_groups
from corefmap.core.document import Document
from corefmap.core.document.messages import counted
from corefmap.core.language.analysis import Parser
from corefmap.core.language.languages import language_of
from corefmap.core.language.names import name_in, parsed
from corefmap.core.parallel import spread
from corefmap.core.progress import ProgressReporter, silently
from corefmap.core.resolvers.resolving import Resolving

_LONGEST = 250_000  # tokens that are resolved in one piece, which bounds the memory


class AcrossDocuments:
    """Gives the texts to resolve, and makes the documents' results from theirs."""

    def __init__(
        self,
        resolving: Resolving,
        snapshots: Sequence[Snapshot],
        jobs: int = 1,
        progress: ProgressReporter = silently,
    ) -> None:
        work = partial(_parsed, resolving.settings.lang, resolving.pipeline)
        parsing = spread(work, [each.document for each in snapshots], jobs)
        documents = list(progress(parsing, "Parsing", len(snapshots)))
        self.groups = related_groups(documents)
        self._runs = [
            (number, run)
            for number, group in enumerate(self.groups)
            for run in _runs(group, documents)
        ]
        parts = [replace(s, document=d) for s, d in zip(snapshots, documents, strict=True)]
        self._joined = [JoinedText([parts[place] for place in run]) for _, run in self._runs]
        self.texts = [each.whole() for each in self._joined]

    def results(self, resolved: Sequence[Snapshot]) -> list[Snapshot]:
        """For each document, from the results of `texts`."""
        known: dict[object, Entity] = {}  # by the names under which later texts find them
        found: dict[int, Snapshot] = {}
        for (group, run), joined, text in zip(self._runs, self._joined, resolved, strict=True):
            identified = _identified(text, group, run[0], known)
            found.update(zip(run, joined.divided(identified), strict=True))
        return [found[place] for place in range(len(found))]

    def summary(self, results: Sequence[Snapshot]) -> str:
        documents = Counter(entity.cast for each in results for entity in each.entities)
        shared = [id for id, count in documents.items() if count > 1]
        texts = f"{counted(len(results), 'document')} taken as {counted(len(self.groups), 'text')}"
        return f"{texts}; {counted(len(shared), 'entity')} shared"


def _parsed(lang: str | None, pipeline: str | None, document: Document) -> Document:
    return Parser(language_of(document, lang), pipeline).parse(document)


def _runs(group: Sequence[int], documents: Sequence[Document]) -> list[list[int]]:
    runs: list[list[int]] = []
    size = _LONGEST
    for place in group:
        size += len(documents[place].tokens)
        if size > _LONGEST or not runs:
            runs.append([])
            size = len(documents[place].tokens)
        runs[-1].append(place)
    return runs


def _identified(text: Snapshot, group: int, place: int, known: dict[object, Entity]) -> Snapshot:
    """With an id for each entity. Of several with one name, the largest keeps that for others."""
    mentions, document = {each.id: each for each in text.mentions}, text.document
    entities, used = {}, set[str]()
    for entity in sorted(text.entities, key=lambda entity: -len(entity.mentions)):
        names = Counter(filter(None, (name_in(document, mentions[id]) for id in entity.mentions)))
        keys = _keys(names, entity.type, group)
        same = next(
            (known[key] for key in keys if key in known and known[key].cast not in used), None
        )
        if same is None:
            id = member_id(
                place, document.name, mentions[entity.mentions[0]].spans, document.text[:200]
            )
            same = structs.replace(
                entity, cast=id, name=max(names, key=names.__getitem__, default="")
            )
        used.add(same.cast)
        entities[entity.mentions] = structs.replace(same, mentions=entity.mentions)
        for key in keys:
            known.setdefault(key, same)
    return replace(text, entities=[entities[each.mentions] for each in text.entities])


def _keys(names: Counter[str], type: str, group: int) -> list[object]:
    """Its commonest name holds in its own text, and a full name that goes with that, anywhere."""
    if not names:
        return []
    usual = parsed(max(names, key=names.__getitem__))
    full = (each.words for each in map(parsed, names) if len(each.words) > 1)
    own = [(type, words) for words in full if set(usual.words) <= set(words)]
    return [(group, usual), *own]
