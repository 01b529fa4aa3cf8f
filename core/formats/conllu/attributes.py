"""Spelling a snapshot as CorefUD's `Entity`, `Bridge` and `SplitAnte` attributes."""

import re
from collections import Counter
from collections.abc import Sequence
from urllib.parse import quote, unquote

from corefmap.core.annotation.snapshot import Entity, Snapshot
from corefmap.core.document import Mention
from corefmap.core.formats.conllu.entities import (
    BRACKET,
    KINDS,
    EntityFields,
    entity_name,
    head_lines,
)
from corefmap.core.formats.conllu.nodes import MISC, NodeTable, columns
from corefmap.core.formats.draft import DraftMention
from corefmap.core.formats.losses import Losses
from corefmap.core.formats.token_grid import Run, TokenGrid, brackets

Attributes = dict[str, list[str]]
_RESERVED = re.compile(r"[-%()|=,:<\s\x00-\x1f]")


def _escaped(value: str) -> str:
    return _RESERVED.sub(lambda found: quote(found[0], safe="").replace("-", "%2D"), value)


class AttributeWriter:
    """A mention from the source keeps each field of its bracket that no edit has reached."""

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
        self._was = {id: entity for entity in original.entities for id in entity.mentions}

    def attributes(self, ids: list[str], losses: Losses) -> dict[int, Attributes]:
        """By token, for entities with these ids."""
        snapshot = self._grid.snapshot
        mentions = {mention.id: mention for mention in snapshot.mentions}
        runs: list[tuple[Run, str, str]] = []
        for entity, id in zip(snapshot.entities, ids, strict=True):
            for mention in entity.mentions:
                values = self._values(mentions[mention], entity, id)
                parts = self._grid.runs[mention]
                for number, run in enumerate(parts, 1):
                    values["eid"] = f"{id}[{number}/{len(parts)}]" if len(parts) > 1 else id
                    label = "-".join([values.get(name, "") for name in self._fields.names])
                    runs.append((run, self._as_written(label.rstrip("-"), mention), values["eid"]))
        result = {token: {"Entity": marks} for token, marks in brackets(runs).items()}
        self._add_links(result, ids, losses)
        return result

    def _as_written(self, label: str, mention: int) -> str:
        """Some files keep the hyphens of empty last fields."""
        written = self._found[mention].label if mention < len(self._found) else ""
        fields = min(written.count("-"), len(self._fields.names) - 1) if written[-1:] == "-" else 0
        return label + "-" * (fields - label.count("-"))

    def _values(self, mention: Mention, entity: Entity, id: str) -> dict[str, str]:
        found = self._found[mention.id] if mention.id < len(self._found) else None
        values = self._source_fields.values(found.label) if found else {}
        was = self._was.get(mention.id) if found and found.chain == id else None
        if (was.type if was else unquote(values.get("etype", ""))) != entity.type:
            values["etype"] = _escaped(entity.type)
        if (was.name if was else entity_name(values)) != entity.name:
            self._rename(values, entity.name)
        runs = self._grid.runs[mention.id]
        origins = self._grid.origins
        whole = origins[runs[-1][1]] - origins[runs[0][0]] == runs[-1][1] - runs[0][0]
        same = found and found.spans == mention.spans and found.head == mention.head and whole
        if not same:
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

    def _rename(self, values: dict[str, str], name: str) -> None:
        others = [
            item for item in values.get("other", "").split(",") if item and item[:5] != "name:"
        ]
        if "identity" in self._fields.names:
            values["identity"] = _escaped(name).replace("_", "%5F").replace("%20", "_")
        elif name:
            others.append(f"name:{_escaped(name)}")
        values["other"] = ",".join(others)

    def _head(self, mention: Mention, runs: list[Run]) -> str:
        """The named head, or else the first word whose parent lies outside the mention."""
        grid, trees = self._grid, self._grid.document.trees
        tokens = [token for first, last in runs for token in range(first, last + 1)]
        head = tokens[0]
        named = (
            () if mention.head is None else grid.tokens.covering((mention.head, mention.head + 1))
        )
        if named and named[0] in tokens:
            head = named[0]
        elif len(tokens) > 1 and grid.origins[tokens[-1]] < len(trees):
            given = dict(zip(grid.origins[tokens[::-1]].tolist(), tokens[::-1], strict=True))
            tops = [t for t in given if not trees.heads[t] or t + trees.heads[t] not in given]
            head = given[min(tops, key=lambda t: (trees.pos[t] == "PUNCT", t), default=min(given))]
        return str(head_lines(self._nodes, runs).index(self._nodes.lines[head]) + 1)

    def _add_links(self, result: dict[int, Attributes], ids: list[str], losses: Losses) -> None:
        snapshot = self._grid.snapshot
        entities = zip(snapshot.entities, ids, strict=True)
        id_of = {mention: id for entity, id in entities for mention in entity.mentions}
        links = {}
        plural: dict[str, int] = {}  # all the antecedents of an entity stand on one token
        for relation in snapshot.relations:
            anaphor, antecedent = id_of[relation.anaphor], id_of[relation.antecedent]
            token, link = self._grid.runs[relation.anaphor][0][0], f"{antecedent}<{anaphor}"
            if relation.kind == "split":
                links[plural.setdefault(anaphor, token), "SplitAnte", link] = anaphor
            else:
                label = f":{_escaped(relation.label)}" if relation.label else ""
                links[token, "Bridge", link + label] = anaphor
        members = Counter(anaphor for (_, name, _), anaphor in links.items() if name == "SplitAnte")
        for (token, name, link), anaphor in links.items():
            if name == "SplitAnte" and members[anaphor] < 2:
                losses.drop(1, "lone split antecedent")
            else:
                result[token].setdefault(name, []).append(link)


def with_attributes(line: str, wanted: Attributes, fields: EntityFields) -> str:
    """The line itself if it says as much already. Other attributes keep their places."""
    row = columns(line)
    items = [item for item in row[MISC].split("|") if item != "_"]

    def entity(mark: str) -> str:
        parts = mark.strip("()").split("-")
        return parts[min(fields.id, len(parts) - 1)]

    for name in ("Entity", *KINDS):
        places = [n for n, item in enumerate(items) if item.startswith(f"{name}=")]
        values, marks = [items[n].partition("=")[2] for n in places], wanted.get(name, [])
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
