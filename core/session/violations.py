"""Where an annotation departs from its project's scheme."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import Literal

from corefmap.core.annotation.attributes import Attribute
from corefmap.core.annotation.snapshot import Entity, Snapshot
from corefmap.core.document.messages import quote
from corefmap.core.formats.losses import without_mentions, without_proposals
from corefmap.core.language.project_settings import ProjectSettings

ViolationKind = Literal["missing", "value", "type"]


@dataclass(frozen=True)
class Violation:
    """One thing that the project's scheme does not allow."""

    kind: ViolationKind
    mention: int  # an id; for an entity, that of its first mention
    attribute: Attribute | None = None
    values: tuple[str, ...] = ()  # those that it has

    def message(self, wording: str, project: ProjectSettings) -> str:
        """`wording` is that of the mention."""
        attribute, given = self.attribute, " and ".join(map(quote, self.values))
        who = "the entity " * (attribute is None or attribute.on == "entity") + quote(wording)
        if attribute is None:
            return f"wrong type: {who} is {given}, not one of {', '.join(project.types)}"
        if self.kind == "missing":
            return f"missing {attribute.name}: {who} has none"
        wanted = "only one" if len(self.values) > 1 else f"one of {', '.join(attribute.values)}"
        return f"wrong {attribute.name}: {who} has {given}, and must have {wanted}"


def singletons(snapshot: Snapshot, project: ProjectSettings) -> list[int]:
    """The mentions that do not count, in a project that wants no entities of one mention.

    One that is in the cast or in a relation is linked to something, and stays.
    """
    if project.singletons is not False:
        return []
    related = {id for each in snapshot.relations for id in (each.anaphor, each.antecedent)}
    alone = (e.mentions[0] for e in snapshot.entities if len(e.mentions) == 1 and not e.cast)
    return [id for id in alone if id not in related]


def violations(
    snapshot: Snapshot, project: ProjectSettings, optional_too: bool = False
) -> list[Violation]:
    """In text order. With `optional_too`, an attribute is missing even if it is not required."""
    if not (project.types or project.attributes):
        return []
    snapshot = without_proposals(snapshot)
    snapshot = without_mentions(snapshot, singletons(snapshot, project))
    found = [
        Violation("type", entity.mentions[0], None, (entity.type,))
        for entity in snapshot.entities
        if project.types and entity.type and entity.type not in project.types
    ]
    for attribute in project.attributes:
        for entity in snapshot.entities:
            needed = (attribute.required or optional_too) and attribute.applies_to(entity.type)
            for id, values in _values(snapshot, entity, attribute):
                if len(values) > 1 or not all(map(attribute.allows, values)):
                    found.append(Violation("value", id, attribute, tuple(values)))
                elif needed and not values:
                    found.append(Violation("missing", id, attribute))
    position = {mention.id: row for row, mention in enumerate(snapshot.mentions)}
    return sorted(found, key=lambda violation: position[violation.mention])


def _values(
    snapshot: Snapshot, entity: Entity, attribute: Attribute
) -> Iterator[tuple[int, Collection[str]]]:
    """Of the entity, or of each of its mentions. A file may have put them on the other one."""
    name, given = attribute.name, snapshot.attributes
    shared = [value for key, value in entity.attributes if key == name]
    own = {id: value for id in entity.mentions if id in given and (value := given[id].get(name))}
    if attribute.on == "entity":
        yield entity.mentions[0], dict.fromkeys([*shared, *own.values()])
    else:
        yield from ((id, [own[id]] if id in own else shared) for id in entity.mentions)


def under_earlier_guidelines(finished_under: str, project: ProjectSettings) -> bool:
    """Whether the guidelines have changed since a document was finished with this digest."""
    return bool(finished_under) and project.guidelines_digest not in ("", finished_under)
