"""Attributes as most formats hold them: named values on each mention, also for its entity."""

from collections.abc import Collection, Mapping

from corefmap.core.annotation.snapshot import Snapshot

Fields = Mapping[str, str]

ENTITY_PREFIX = "entity_"  # of a field that holds an attribute of the mention's entity
CAST = "cast"  # the field for the entity's id in the project's cast
# A key in a document's `source`. A journal that lacks it began without its source's attributes,
# so their absence there does not mean that somebody cleared them.
WITH_ATTRIBUTES = "attributes"


def is_of_entity(field: str) -> bool:
    return field == CAST or (field.startswith(ENTITY_PREFIX) and field != ENTITY_PREFIX)


def mention_fields(snapshot: Snapshot, own_names: Collection[str] = ()) -> dict[int, Fields]:
    """By mention. An entity's attribute needs no prefix if it is among the file's `own_names`."""
    result = dict(snapshot.attributes)
    for entity in snapshot.entities:
        if not (entity.attributes or entity.cast):
            continue
        for id in entity.mentions:
            result[id] = fields = dict(result.get(id, {}))
            for name, value in entity.attributes:
                plain = name in own_names and name not in fields
                fields[name if plain else ENTITY_PREFIX + name] = value
            if entity.cast:
                fields[CAST] = entity.cast
    return result


def changed_fields(wanted: Fields, written: Fields) -> dict[str, str]:
    """What it takes to turn one into the other. An empty value clears a field."""
    if wanted == written:
        return {}
    cleared = {name: "" for name in written if name not in wanted}
    return cleared | {name: value for name, value in wanted.items() if written.get(name) != value}


def count_values(snapshot: Snapshot) -> int:
    """Of the attributes of its mentions and its entities."""
    of_entities = sum(len(entity.attributes) for entity in snapshot.entities)
    return of_entities + sum(map(len, snapshot.attributes.values()))
