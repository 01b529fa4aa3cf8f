"""Writing a snapshot into the layers of INCEpTION and WebAnno."""

import re
from collections.abc import Sequence
from itertools import pairwise
from xml.parsers import expat

from corefmap.core.annotation.snapshot import Entity, Snapshot
from corefmap.core.formats.draft import DraftMention
from corefmap.core.formats.links import UnionFind, missing_links
from corefmap.core.formats.losses import FIELDS, Losses, writable_mentions
from corefmap.core.formats.mention_fields import mention_fields
from corefmap.core.formats.webanno.attributes import ATTRIBUTE_LAYER, feature_name
from corefmap.core.formats.xmi.cas_file import NOT_FEATURES, CasFile, CasRecord
from corefmap.core.formats.xmi.layers import (
    LINK,
    NAME,
    OF_LINKS,
    SOURCE,
    TARGET,
    TYPE,
    CasLayer,
    LayerReader,
    chain_layer,
)

_DIFFERENT = "'different' judgement"
_NOUNS = {"split": "split antecedent", "bridge": "bridging link", "different": _DIFFERENT}


def _legal_feature(attribute: str) -> str:
    name = feature_name(attribute)
    try:
        expat.ParserCreate().Parse(f'<a a{name}=""/>', True)
    except expat.ExpatError:
        name = re.sub(r"\W", lambda found: f"u{ord(found[0]):x}", name, flags=re.ASCII)
    free = name[:1].isalpha() and name not in (*NOT_FEATURES, TYPE, NAME, SOURCE, "xmlns")
    return name if free else f"x_{name}"


class CasLayerWriter:
    """An entity goes to the layer of its first mention. A mention that stays keeps its record."""

    def __init__(
        self, cas: CasFile, reader: LayerReader, found: Sequence[DraftMention], losses: Losses
    ) -> None:
        self._cas, self._reader, self._found, self._losses = cas, reader, found, losses
        self._layers = reader.layers | {LINK: reader.layers.get(LINK) or chain_layer()}
        self._records: dict[int, CasRecord] = {}  # by mention
        self._described: dict[int, dict[str, str]] = {}  # what its layer has no feature for

    def write(self, snapshot: Snapshot) -> None:
        losses, cas = self._losses, self._cas
        losses.drop_extras(snapshot, (*FIELDS, "entity name", "entity type", *_NOUNS.values()))
        self._snapshot = snapshot = writable_mentions(snapshot, losses)
        self._spans = {mention.id: mention.spans[0] for mention in snapshot.mentions}
        own = [name for layer in self._layers.values() for name in layer.attributes]
        self._fields = mention_fields(snapshot, own)
        for entity in snapshot.entities:
            self._write_mentions(entity, self._layer_of(entity))
        old = {cas.by_id[found.label] for found in self._found}
        cas.removed |= old - set(self._records.values())
        self._write_chains()
        self._write_relations()
        self._write_attributes()

    def _old_record(self, mention: int) -> CasRecord | None:
        return self._cas.by_id[self._found[mention].label] if mention < len(self._found) else None

    def _layer_of(self, entity: Entity) -> CasLayer:
        old = (self._layers.get(r.type) for r in map(self._old_record, entity.mentions) if r)
        layers = (layer for layer in (*old, *self._layers.values()) if layer)
        alone = len(entity.mentions) == 1
        return next(each for each in layers if alone or each.chain_type or each.relation_type)

    def _write_mentions(self, entity: Entity, layer: CasLayer) -> None:
        cas = self._cas
        for id in entity.mentions:
            record, place = self._old_record(id), cas.at(self._spans[id])
            if record is None or record.type != layer.type:
                record = cas.add(layer.type, place)
            elif self._found[id].spans != (self._spans[id],):
                cas.update(record, place)
            fields = dict(self._fields.get(id, {}))
            cas.update(record, {name: fields.pop(name, "") for name in layer.attributes})
            self._records[id], self._described[id] = record, {}
            for name, value in fields.items():
                self._losses.respell("attribute name", name, feature := _legal_feature(name))
                self._described[id][feature] = value
        self._set(entity, entity.type, layer.type_feature, TYPE)
        self._set(entity, entity.name, layer.name_feature, NAME)

    def _set(self, entity: Entity, value: str, feature: str, fallback: str) -> None:
        """Mentions keep their own values, as long as the first of them is the entity's."""
        if not feature:
            self._described[entity.mentions[0]] |= {fallback: value} if value else {}
            return
        records = [self._records[id] for id in entity.mentions]
        present = next(filter(None, (each.features.get(feature) for each in records)), "")
        for record in records:
            if present != value or record.start < 0:
                self._cas.update(record, {feature: value})

    def _write_chains(self) -> None:
        cas = self._cas
        kinds = {layer.chain_type for layer in self._layers.values()} - {""}
        old = [each for kind in kinds for each in cas.by_type.get(kind, ())]
        by_first = {each.features.get("first"): each for each in old}
        cas.removed.update(old)
        for entity in self._snapshot.entities:
            links = [self._records[id] for id in entity.mentions]
            if not (kind := self._layers[links[0].type].chain_type):
                continue
            for link, later in pairwise([*links, None]):
                if link and link.features.get("next") != (later and later.id):
                    cas.update(
                        link, dict.fromkeys(OF_LINKS, "") | {"next": later.id if later else ""}
                    )
            if chain := by_first.get(links[0].id):
                cas.removed.discard(chain)
            else:
                cas.add(kind, {"sofa": cas.sofa, "first": links[0].id})

    def _write_relations(self) -> None:
        cas, snapshot, records = self._cas, self._snapshot, self._records
        entity = {id: n for n, each in enumerate(snapshot.entities) for id in each.mentions}
        missing: dict[tuple[str, int, int], str] = {}
        missing |= {(r.kind, r.anaphor, r.antecedent): r.label for r in snapshot.relations}
        missing |= {("different", later, earlier): "" for earlier, later in snapshot.different}
        given, linked = set(missing), UnionFind()
        for relation in self._reader.relations:
            a, b = relation.source.id, relation.target.id
            stays = all(records.get(id) is self._old_record(id) for id in (a, b))
            if relation.kind == "same" and stays and entity[a] == entity[b]:
                linked.join(a, b)
            elif relation.kind and stays and (relation.kind, a, b) in given:
                missing.pop((relation.kind, a, b), None)
            elif relation.kind:
                cas.removed.add(relation.record)
            if stays and self._found[b].spans != (self._spans[b],):
                cas.update(relation.record, cas.at(self._spans[b]))
        for a, b in missing_links(snapshot.entities, linked):
            if (layer := self._layers[records[a].type]).relation_type:
                self._relate(layer, a, b, layer.label)
        for (kind, a, b), detail in missing.items():
            layer = self._layers[records[a].type]
            if layer.label_feature and records[b].type == layer.type:
                self._relate(layer, a, b, f"{kind}:{detail}" if detail else kind)
            else:
                self._losses.drop(1, _NOUNS[kind])

    def _relate(self, layer: CasLayer, source: int, target: int, label: str) -> None:
        ends = {SOURCE: self._records[source].id, TARGET: self._records[target].id}
        features = self._cas.at(self._spans[target]) | ends | {layer.label_feature: label}
        self._cas.add(layer.relation_type, features)

    def _write_attributes(self) -> None:
        """A reader gives them to mentions with the same words in the order of their records."""
        cas = self._cas
        cas.removed.update(cas.by_type.get(ATTRIBUTE_LAYER, ()))
        spans = {self._spans[id] for id, features in self._described.items() if features}
        for id in sorted(self._records, key=lambda id: self._records[id].place):
            if self._spans[id] in spans:
                cas.add(ATTRIBUTE_LAYER, cas.at(self._spans[id]) | self._described[id])
