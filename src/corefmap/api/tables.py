"""`corefmap.table`"""

from typing import TYPE_CHECKING, Any

from corefmap.api.documents import Document
from corefmap.api.files import Documents, as_documents
from corefmap.core.annotation.snapshot import OF_ENTITY, OF_MENTION

if TYPE_CHECKING:
    import polars

_OF_THE_MENTION = {
    "text": str,
    "head": str,
    **dict.fromkeys(("start", "end", "token_start", "token_end", "sentence"), int),
}
_OF_THE_ENTITY = {"name": str, "type": str, "settled": bool, "cast_id": str}


def table(documents: Documents) -> "polars.DataFrame":
    """One row for each mention, in text order.

    `entity` is a place in the document's `entities`, and null for a non-referring mention. Each
    attribute has a column, such as `mention.role` or `entity.gender`, and so has each of a
    document's `columns`, such as `document.author`.
    """
    import polars

    types: dict[str, Any] = {
        "document": str,
        **_OF_THE_MENTION,
        "entity": int,
        "size": int,
        **_OF_THE_ENTITY,
    }
    columns: dict[str, list[Any]] = {name: [] for name in types}
    count = 0
    for document in as_documents(documents):
        for name, values in _columns(document).items():
            column = columns.setdefault(name, [])
            column += [None] * (count - len(column)) + values
        count += len(document.mentions)
    return polars.DataFrame(
        {name: values + [None] * (count - len(values)) for name, values in columns.items()},
        schema_overrides=types,
        strict=False,  # a table's column may hold numbers in one row and words in another
    )


def _columns(document: Document) -> dict[str, list[Any]]:
    mentions, entities = document.mentions, document.entities
    own = {name: [getattr(each, name) for each in mentions] for name in _OF_THE_MENTION}
    shared = {name: [getattr(each, name) for each in entities] for name in _OF_THE_ENTITY}
    shared |= {"entity": list(range(len(entities))), "size": [len(e.mentions) for e in entities]}
    own |= _attributes(OF_MENTION, [each.attributes for each in mentions])
    shared |= _attributes(OF_ENTITY, [each.attributes for each in entities])
    place_of = {entity: place for place, entity in enumerate(entities)}
    places = [place_of[each.entity] if each.entity else None for each in mentions]
    for name, values in shared.items():
        own[name] = [None if place is None else values[place] for place in places]
    cells = {"document": document.name} | {f"document.{k}": v for k, v in document.columns.items()}
    return own | {name: [cell] * len(mentions) for name, cell in cells.items()}


def _attributes(prefix: str, rows: list[dict[str, str]]) -> dict[str, list[Any]]:
    names = sorted(set().union(*rows))
    return {prefix + name: [row.get(name) for row in rows] for name in names}
