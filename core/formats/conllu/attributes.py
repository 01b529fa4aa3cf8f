"""Writing a snapshot as CorefUD's `Entity`, `Bridge` and `SplitAnte` attributes."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property
from urllib.parse import quote

from corefmap.core.annotation.snapshot import Entity, Snapshot
from corefmap.core.document import Mention
from corefmap.core.document.heads import head_word
from corefmap.core.formats.conllu.clusters import OLD_ATTRIBUTE
from corefmap.core.formats.conllu.entities import (
    BRACKET,
    KINDS,
    NAME_KEY,
    TYPE_KEY,
    EntityFields,
    entity_name,
    entity_type,
    head_lines,
)
from corefmap.core.formats.conllu.nodes import MISC, NodeTable, columns
from corefmap.core.formats.draft import DraftMention
from corefmap.core.formats.losses import Losses
from corefmap.core.formats.mention_fields import changed_fields, mention_fields
from corefmap.core.formats.token_grid import Run, TokenGrid, brackets

Attributes = dict[str, list[str]]
_RESERVED = re.compile(r"[-%()|=,:<\s\x00-\x1f]")
_COREFUD_TYPES = re.compile(
    "person|place|organization|animal|plant|object|substance|time|number|abstract|event|other|"
)
_NEAREST_TYPE = {
    **dict.fromkeys(("per", "pers", "people", "human"), "person"),
    **dict.fromkeys(("loc", "location", "gpe", "fac", "facility"), "place"),
    **dict.fromkeys(("org", "organisation"), "organization"),
    **dict.fromkeys(("veh", "vehicle", "product", "thing"), "object"),
    "date": "time",
}


def _escaped(value: str) -> str:
    return _RESERVED.sub(lambda found: quote(found[0], safe="").replace("-", "%2D"), value)


def _set_other(values: dict[str, str], key: str, written: str) -> None:
    items = values.get("other", "").split(",")
    kept = [item for item in items if item and not item.startswith(f"{key}:")]
    values["other"] = ",".join(kept + [f"{key}:{written}"] * bool(written))


class AttributeWriter:
    """Makes the attributes of one document. A mention keeps the fields that no edit changed."""

    def __init__(
        self,
        grid: TokenGrid,
        nodes: NodeTable,
        fields: EntityFields,
        original: Snapshot,
        found: Sequence[DraftMention],
    ) -> None:
        self._grid, self._nodes, self._fields, self._found = grid, nodes, fields, found
        self._source_fields = EntityFields(original.document.source["fields"])
        self._wanted = mention_fields(grid.snapshot, fields.attributes)
        self._was = {id: entity for entity in original.entities for id in entity.mentions}
        self._own_labels = {relation.label for relation in original.relations}

    @cached_property
    def _own_types(self) -> set[str | None]:
        """A source may use types and labels that CorefUD does not allow. Those stay as they are."""
        return {self._source_fields.values(each.label).get("etype") for each in self._found}

    def changes(self, ids: list[str]) -> tuple[set[int], set[int]]:
        """The mentions whose brackets stay as they are, and the tokens where others had theirs."""
        snapshot, found = self._grid.snapshot, self._found
        mentions = {mention.id: mention for mention in snapshot.mentions}
        unchanged = set()
        for entity, id in zip(snapshot.entities, ids, strict=True):
            for number in entity.mentions:
                if number < len(found) and (old := found[number]).chain == id:
                    mention, was = mentions[number], self._was[number]
                    if (
                        (old.spans, old.head) == (mention.spans, mention.head)
                        and (was.type, was.name) == (entity.type, entity.name)
                        and (old.fields or {}) == self._wanted.get(number, {})
                        and len(old.spans) == 1
                    ):
                        unchanged.add(number)
        spans = (span for old in found if old.id not in unchanged for span in old.spans)
        covered = map(self._grid.tokens.covering, spans)
        return unchanged, {token for each in covered for token in (each[0], each[-1])}

    def attributes(
        self, ids: list[str], unchanged: set[int], stale: set[int], links: dict[int, Attributes]
    ) -> dict[int, Attributes]:
        """For entities with these ids: of the `stale` tokens, and of all that changes reach."""
        snapshot = self._grid.snapshot
        changed = {
            mention.id: mention for mention in snapshot.mentions if mention.id not in unchanged
        }
        due = {
            *stale,
            *links,
            *(token for id in changed for run in self._grid.runs[id] for token in run),
        }
        runs: list[tuple[Run, str, str]] = []
        for entity, id in zip(snapshot.entities, ids, strict=True):
            for mention in entity.mentions:
                parts = self._grid.runs[mention]
                if mention in changed:
                    values = self._values(changed[mention], entity, id)
                    for number, run in enumerate(parts, 1):
                        values["eid"] = f"{id}[{number}/{len(parts)}]" if len(parts) > 1 else id
                        label = "-".join([values.get(name, "") for name in self._fields.names])
                        runs.append(
                            (run, self._as_written(label.rstrip("-"), mention), values["eid"])
                        )
                elif not due.isdisjoint(parts[0]):
                    runs.append((parts[0], self._found[mention].label, id))
        marks = brackets(runs)
        return {token: {"Entity": marks.get(token, []), **links.get(token, {})} for token in due}

    def _as_written(self, label: str, mention: int) -> str:
        """Some files keep the hyphens of empty last fields."""
        written = self._found[mention].label if mention < len(self._found) else ""
        fields = min(written.count("-"), len(self._fields.names) - 1) if written[-1:] == "-" else 0
        return label + "-" * (fields - label.count("-"))

    def _values(self, mention: Mention, entity: Entity, id: str) -> dict[str, str]:
        found = self._found[mention.id] if mention.id < len(self._found) else None
        values = self._source_fields.values(found.label) if found else {}
        was = self._was.get(mention.id) if found and found.label and found.chain == id else None
        if (was.type if was else entity_type(values)) != entity.type:
            self._retype(values, entity.type)
        if (was.name if was else entity_name(values)) != entity.name:
            self._rename(values, entity.name)
        written = (found and found.fields) or {}
        for name, value in changed_fields(self._wanted.get(mention.id, {}), written).items():
            self._set_attribute(values, name, value)
        runs = self._grid.runs[mention.id]
        origins = self._grid.origins
        whole = origins[runs[-1][1]] - origins[runs[0][0]] == runs[-1][1] - runs[0][0]
        same = found and found.spans == mention.spans and found.head == mention.head and whole
        if not same or not (found and found.label):
            values["minspan"] = values["head"] = self._head(mention, runs)
        elif not values.get("head") and "head" in self._fields.names:
            values["head"] = (
                self._head(mention, runs) if len(runs) > 1 or self._needs_head(values) else ""
            )
        return values

    def _needs_head(self, values: dict[str, str]) -> bool:
        """Only the last fields of a bracket may be left out."""
        later = self._fields.names[self._fields.names.index("head") :]
        return any(values.get(name) for name in later)

    def _retype(self, values: dict[str, str], type: str) -> None:
        """A type outside CorefUD's list gets the nearest one, and is kept in `other`."""
        written, custom = _escaped(type), ""
        as_it_is = _COREFUD_TYPES.fullmatch(written) or written in self._own_types
        if not as_it_is and "other" in self._fields.names:
            nearest = _NEAREST_TYPE.get(type.lower(), type.lower())
            written, custom = nearest if _COREFUD_TYPES.fullmatch(nearest) else "other", type
        values["etype"] = written
        _set_other(values, TYPE_KEY, _escaped(custom))

    def _rename(self, values: dict[str, str], name: str) -> None:
        has_field = "identity" in self._fields.names
        if has_field:
            values["identity"] = _escaped(name).replace("_", "%5F").replace("%20", "_")
        _set_other(values, NAME_KEY, "" if has_field else _escaped(name))

    def _set_attribute(self, values: dict[str, str], name: str, value: str) -> None:
        """In its own field, if one is declared. A value may hold a colon, as `giv:act` does."""
        written, has_field = _escaped(value).replace("%3A", ":"), name in self._fields.attributes
        if has_field:
            values[name] = written
        _set_other(values, _escaped(name), "" if has_field else written)

    def _head(self, mention: Mention, runs: list[Run]) -> str:
        """The place of the head among the mention's nodes, counted from 1."""
        head = runs[0][0]
        if head < runs[-1][1]:
            start, end = head_word(self._grid.document, mention)
            pieces = self._grid.tokens.covering((max(start, mention.head or 0), end))
            head = next((t for t in pieces if any(a <= t <= b for a, b in runs)), head)
        return str(head_lines(self._nodes, runs).index(self._nodes.lines[head]) + 1)

    def _bridge_label(self, label: str, losses: Losses) -> str:
        written = label if label in self._own_labels else re.sub("[^a-z]", "", label.lower())
        losses.respell("bridging label", label, written)
        return f":{_escaped(written)}" if written else ""

    def links(self, ids: list[str], stale: Iterable[int], losses: Losses) -> dict[int, Attributes]:
        """By token. Those that are `stale` lose the links that they have."""
        snapshot = self._grid.snapshot
        result: dict[int, Attributes] = {token: {name: [] for name in KINDS} for token in stale}
        entities = zip(snapshot.entities, ids, strict=True)
        id_of = {mention: id for entity, id in entities for mention in entity.mentions}
        links = {}
        plural: dict[str, int] = {}  # all the antecedents of an entity stand on one token
        for relation in snapshot.relations:
            anaphor, antecedent = id_of[relation.anaphor], id_of[relation.antecedent]
            token, link = self._grid.runs[relation.anaphor][0][0], f"{antecedent}<{anaphor}"
            if anaphor == antecedent:
                noun = "split antecedent" if relation.kind == "split" else "bridging link"
                losses.note(1, noun, "dropped {} from an entity to itself")
            elif relation.kind == "split":
                links[plural.setdefault(anaphor, token), "SplitAnte", link] = anaphor
            else:
                label = self._bridge_label(relation.label, losses)
                links[token, "Bridge", link + label] = anaphor
        members = Counter(anaphor for (_, name, _), anaphor in links.items() if name == "SplitAnte")
        for (token, name, link), anaphor in links.items():
            if name == "SplitAnte" and members[anaphor] < 2:
                losses.drop(1, "lone split antecedent")
            else:
                result.setdefault(token, {}).setdefault(name, []).append(link)
        return result


def with_attributes(line: str, wanted: Attributes, fields: EntityFields) -> str:
    """The line itself if it says as much already. Attributes that are not named stay."""
    row = columns(line)
    items = [item for item in row[MISC].split("|") if item != "_" and not OLD_ATTRIBUTE.match(item)]

    def entity(mark: str) -> str:
        parts = mark.strip("()").split("-")
        return parts[min(fields.id, len(parts) - 1)]

    for name in (name for name, marks in wanted.items() if marks or name in row[MISC]):
        places = [n for n, item in enumerate(items) if item.startswith(f"{name}=")]
        values, marks = [items[n].partition("=")[2] for n in places], wanted[name]
        if name == "Entity":
            written = ["".join(mark) for mark in BRACKET.findall("".join(values))]
            same = sorted(written, key=entity) == sorted(marks, key=entity)
        else:
            same = sorted(",".join(values).split(",")) == sorted(marks or [""])
        if not same or (places and not marks):
            items = [item for n, item in enumerate(items) if n not in places]
            place = places[0] if places else sum(item < name for item in items)
            if marks:
                items.insert(place, f"{name}={('' if name == 'Entity' else ',').join(marks)}")
    misc = "|".join(items) or "_"
    return (
        line if misc == row[MISC] else "\t".join([*row[:MISC], misc]) + "\r" * line.endswith("\r")
    )
