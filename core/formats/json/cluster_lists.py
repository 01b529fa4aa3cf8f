"""Attributes and cast ids in JSON: lists that have an item for each cluster."""

import re
from collections.abc import Sequence
from typing import Any

from corefmap.core.annotation.snapshot import Snapshot
from corefmap.core.formats.draft import Draft
from corefmap.core.formats.json.objects import JsonObject
from corefmap.core.formats.mention_fields import CAST, ENTITY_PREFIX, Fields
from corefmap.core.formats.raw.columns import add_columns
from corefmap.core.formats.write_back import model_name

# An item of the first is a list, with one for each mention.
OF_MENTIONS, OF_ENTITIES, IDS = "mention_attributes", "entity_attributes", "entity_ids"
_LOCAL_ID = re.compile(r".*#\d+", re.DOTALL)  # of an entity that is in no cast
_Values = dict[str, str | bool | int | float | None]


def listed(given: JsonObject, key: str, type: Any, sizes: Sequence[int], draft: Draft) -> list[Any]:
    """Empty if the key is missing, or if it does not go with clusters of these sizes."""
    if key not in given.values:
        return []
    items = given.get(key, type)
    fits = items is not None and len(items) == len(sizes)
    if fits and (key != OF_MENTIONS or list(map(len, items)) == list(sizes)):
        return items
    draft.report(f"'{key}' is not read; it must have an item for each of 'clusters'", given.line)
    return []


def as_fields(given: dict[str, Any], prefix: str = "") -> dict[str, str]:
    """The plain values of an object, as texts."""
    words = {k: ("no", "yes")[v] if isinstance(v, bool) else v for k, v in given.items()}
    plain = ((k, v) for k, v in words.items() if isinstance(v, str | int | float))
    return {prefix + name: str(value) for name, value in plain if name and value != ""}


def read_fields(
    given: JsonObject, sizes: Sequence[int], draft: Draft
) -> dict[tuple[int, int], Fields]:
    """By the number of a cluster and a mention's place in it."""
    own = listed(given, OF_MENTIONS, list[list[_Values]], sizes, draft)
    shared = listed(given, OF_ENTITIES, list[_Values], sizes, draft)
    ids = listed(given, IDS, list[str | int | None], sizes, draft)
    result: dict[tuple[int, int], Fields] = {}
    for number, size in enumerate(sizes if own or shared or ids else ()):
        fields = as_fields(shared[number], ENTITY_PREFIX) if shared else {}
        if ids and ids[number] not in (None, "") and not _LOCAL_ID.fullmatch(str(ids[number])):
            fields[CAST] = str(ids[number])
        for place in range(size):
            result[number, place] = (as_fields(own[number][place]) if own else {}) | fields
    return result


def describe(record: dict[str, Any], snapshot: Snapshot, name: str) -> None:
    """Put in the lists that have something to say, and whether a machine made the chains."""
    for key in (OF_MENTIONS, OF_ENTITIES, IDS):
        record.pop(key, None)
    entities = snapshot.entities
    if any(entity.cast for entity in entities):
        record[IDS] = [entity.cast or f"{name}#{n}" for n, entity in enumerate(entities)]
    if any(entity.attributes for entity in entities):
        record[OF_ENTITIES] = [dict(entity.attributes) for entity in entities]
    if own := snapshot.attributes:
        record[OF_MENTIONS] = [[own.get(id, {}) for id in entity.mentions] for entity in entities]
    if record.pop("machine_made", None):
        record.pop("model", None)
    if snapshot.machine_made:
        record["machine_made"] = True
    if model := model_name(snapshot):
        record["model"] = model
    add_columns(record, snapshot.document)
