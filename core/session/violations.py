"""Where an annotation departs from its project's scheme."""

from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cache
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from corefmap.core.annotation import Annotation
from corefmap.core.annotation.attributes import Attribute
from corefmap.core.annotation.edits import NoteName
from corefmap.core.annotation.snapshot import OF_ENTITY, OF_MENTION, Relation, Snapshot
from corefmap.core.document import IntArray
from corefmap.core.document.messages import quote
from corefmap.core.formats.losses import without_proposals
from corefmap.core.language.project_settings import ProjectSettings

ViolationKind = Literal["missing", "value", "type"]


@dataclass(frozen=True)
class Violation:
    """One thing that the project's scheme does not allow."""

    kind: ViolationKind
    mention: int  # an id; for an entity, that of its first mention
    attribute: Attribute | None = None
    values: tuple[str, ...] = ()  # those that it has
    name: str = ""  # of the entity

    def message(self, wording: str, project: ProjectSettings) -> str:
        """`wording` is that of the mention."""
        attribute, given = self.attribute, " and ".join(map(quote, self.values))
        of_entity = attribute is None or attribute.on == "entity"
        who = f"the entity {quote(self.name or wording)}" if of_entity else quote(wording)
        if attribute is None:
            return f"wrong type: {who} is {given}, not one of {', '.join(project.types)}"
        if self.kind == "missing":
            return f"missing {attribute.name}: {who} has none"
        wanted = "only one" if len(self.values) > 1 else f"one of {', '.join(attribute.values)}"
        return f"wrong {attribute.name}: {who} has {given}, and must have {wanted}"


@dataclass(frozen=True)
class AnnotatedMentions:
    """The mentions that a scheme applies to, in text order: no proposals, and all referring."""

    ids: IntArray
    entities: IntArray  # for each mention, a number that stands for its entity
    entity_notes: Callable[[NoteName], Mapping[int, str]]  # by that number
    mention_notes: Callable[[NoteName], Mapping[int, str]]  # by id
    relations: Collection[Relation]

    @classmethod
    def of_snapshot(cls, given: Snapshot) -> "AnnotatedMentions":
        snapshot = without_proposals(given)
        numbers = {id: n for n, entity in enumerate(snapshot.entities) for id in entity.mentions}
        ids = [mention.id for mention in snapshot.mentions if mention.id in numbers]
        notes, values = [entity.notes() for entity in snapshot.entities], snapshot.attributes

        def mention_notes(note: NoteName) -> dict[int, str]:
            name = note.removeprefix(OF_MENTION)
            return {id: own[name] for id, own in values.items() if own.get(name)}

        return cls(
            np.array(ids, np.int32),
            np.array([numbers[id] for id in ids], np.int32),
            cache(lambda note: {n: own[note] for n, own in enumerate(notes) if note in own}),
            mention_notes,
            snapshot.relations,
        )

    @classmethod
    def of_annotation(cls, annotation: Annotation) -> "AnnotatedMentions":
        """The same as of its snapshot, in a small part of the time that a snapshot takes."""
        facts, rows, ids = annotation.facts, annotation.rows, annotation.order.ids
        counts = rows.chain >= 0
        if not facts.machine_mentions:
            lone = ids[~rows.settled & (rows.size == 1)].tolist()
            counts[annotation.order.row_of[facts.untouched_among(lone)]] = False
        return cls(
            ids[counts],
            rows.number[counts],
            cache(annotation.notes_by_chain),
            lambda note: facts.notes.get(note, {}),
            facts.relations,
        )

    def singletons(self, project: ProjectSettings) -> NDArray[np.bool_]:
        """Those that do not count, in a project that wants no entities of one mention.

        One that is in the cast or in a relation is linked to something, and stays.
        """
        if project.singletons is not False:
            return np.zeros(len(self.ids), np.bool_)
        related = [id for each in self.relations for id in (each.anaphor, each.antecedent)]
        linked = np.isin(self.ids, related) | np.isin(self.entities, [*self.entity_notes("cast")])
        return (np.bincount(self.entities)[self.entities] == 1) & ~linked


class Violations:
    """In text order. A novel may have tens of thousands, so each is made when it is asked for."""

    def __init__(
        self, mentions: AnnotatedMentions, project: ProjectSettings, optional_too: bool = False
    ) -> None:
        """With `optional_too`, an attribute is missing even if it is not required."""
        counts = ~mentions.singletons(project)
        self._mentions = replace(
            mentions, ids=mentions.ids[counts], entities=mentions.entities[counts]
        )
        entities = self._mentions.entities
        self._is_first = np.zeros(len(entities), np.bool_)
        self._is_first[np.unique(entities, return_index=True)[1]] = True
        self._codes = {"": 0}  # a number for each value
        self._rivals: dict[tuple[Attribute, int], dict[int, None]] = {}  # an entity's many values
        self._asked: list[Attribute | None] = [None] * bool(project.types)  # None is the type
        self._asked += project.attributes
        self._values = np.zeros((len(entities), len(self._asked)), np.int32)
        broken = np.zeros(self._values.shape, np.bool_)
        for column, attribute in enumerate(self._asked):
            self._values[:, column], broken[:, column] = (
                self._check(attribute, optional_too) if attribute else self._types(project.types)
            )
        self._places, self._columns = np.nonzero(broken)
        self._texts = list(self._codes)
        self.ids = self._mentions.ids[self._places]  # the mention of each

    def __len__(self) -> int:
        return len(self.ids)

    def __iter__(self) -> Iterator[Violation]:
        return map(self.__getitem__, range(len(self)))

    def __getitem__(self, number: int) -> Violation:
        place, column = self._places.item(number), self._columns.item(number)
        attribute, entity = self._asked[column], self._mentions.entities.item(place)
        rivals = self._rivals.get((attribute, entity)) if attribute else None
        codes = rivals or [self._values.item(place, column)]
        values = tuple(self._texts[code] for code in codes if code)
        kind: ViolationKind = "type" if attribute is None else "value" if values else "missing"
        name = self._mentions.entity_notes("name").get(entity, "")
        return Violation(kind, self.ids.item(number), attribute, values, name)

    def _types(self, allowed: Collection[str]) -> tuple[IntArray, NDArray[np.bool_]]:
        types = self._of_entities("type")
        return types, self._is_first & ~self._among(types, ["", *allowed])

    def _check(
        self, attribute: Attribute, optional_too: bool
    ) -> tuple[IntArray, NDArray[np.bool_]]:
        """Each mention's value, and whether that breaks the scheme.

        A file may have put an entity's value on its mentions, or the other way round.
        """
        mentions, shared = self._mentions, self._of_entities(OF_ENTITY + attribute.name)
        own = self._coded(mentions.mention_notes(OF_MENTION + attribute.name), mentions.ids)
        values, broken = np.where(own, own, shared), np.zeros(len(own), np.bool_)
        if attribute.on == "entity":
            values, broken = self._gathered(attribute, own, shared)
        if attribute.values:
            broken |= ~self._among(values, ["", *attribute.values])
        if attribute.required or optional_too:
            missing = values == 0
            if attribute.types:
                missing &= self._among(self._of_entities("type"), attribute.types)
            broken |= missing
        return values, broken & self._is_first if attribute.on == "entity" else broken

    def _gathered(
        self, attribute: Attribute, own: IntArray, shared: IntArray
    ) -> tuple[IntArray, NDArray[np.bool_]]:
        """For each mention one value of its entity, and whether that has others too."""
        entities, given = self._mentions.entities, np.flatnonzero(own)
        by_entity = np.zeros(entities.max(initial=0) + 1, np.int32)
        by_entity[entities[given]] = own[given]
        values = np.where(shared, shared, by_entity[entities])
        torn = np.isin(entities, entities[given[own[given] != values[given]]])
        for place in np.flatnonzero(torn).tolist():
            rivals = self._rivals.setdefault((attribute, entities.item(place)), {})
            rivals |= dict.fromkeys([shared.item(place), own.item(place)])
        return values, torn

    def _of_entities(self, note: NoteName) -> IntArray:
        return self._coded(self._mentions.entity_notes(note), self._mentions.entities)

    def _coded(self, values: Mapping[int, str], keys: IntArray) -> IntArray:
        for value in set(values.values()):
            self._codes.setdefault(value, len(self._codes))
        given = np.fromiter(values, np.int32, len(values))
        table = np.zeros(max(keys.max(initial=0), given.max(initial=0)) + 1, np.int32)
        table[given] = np.fromiter(map(self._codes.__getitem__, values.values()), np.int32)
        return table[keys]

    def _among(self, codes: IntArray, values: Collection[str]) -> NDArray[np.bool_]:
        return np.isin(codes, [self._codes[value] for value in values if value in self._codes])


def singletons(snapshot: Snapshot, project: ProjectSettings) -> list[int]:
    """The ids of the mentions that do not count because they are alone."""
    if project.singletons is not False:
        return []
    mentions = AnnotatedMentions.of_snapshot(snapshot)
    return mentions.ids[mentions.singletons(project)].tolist()


def violations(snapshot: Snapshot, project: ProjectSettings) -> list[Violation]:
    """In text order."""
    if not (project.types or project.attributes):
        return []
    return list(Violations(AnnotatedMentions.of_snapshot(snapshot), project))


def under_earlier_guidelines(finished_under: str, project: ProjectSettings) -> bool:
    """Whether the guidelines have changed since a document was finished with this digest."""
    return bool(finished_under) and project.guidelines_digest not in ("", finished_under)
