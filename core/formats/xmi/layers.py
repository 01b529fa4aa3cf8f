"""Reading the layers of INCEpTION and WebAnno: chains, and spans with relations between them."""

import re
from collections import Counter
from dataclasses import dataclass, field
from urllib.parse import quote, unquote

from corefmap.core.document import Span
from corefmap.core.document.messages import counted
from corefmap.core.formats.draft import Draft, DraftMention
from corefmap.core.formats.links import DraftLink, LinkKind, add_links, kind_of
from corefmap.core.formats.webanno.attributes import ATTRIBUTE_LAYER, NAME_FEATURES
from corefmap.core.formats.webanno.layers import BUILT_IN, COREFERENCE, relation_kind
from corefmap.core.formats.xmi.cas_file import NOT_FEATURES, CasFile, CasRecord

DKPRO = "de.tudarmstadt.ukp.dkpro.core.api"
LINK, CHAIN = f"{DKPRO}.coref.type.CoreferenceLink", f"{DKPRO}.coref.type.CoreferenceChain"
TYPE, NAME = "referenceType", "identity"  # also in the layer of attributes
SOURCE, TARGET = "Governor", "Dependent"
OF_LINKS = ("next", "referenceRelation")
_TYPE_FEATURES = (TYPE, "entity", "etype", "type", "value")
# Without a relation of coreference, no record shows that a layer holds mentions. This does.
LAYER_MARK = re.compile(r"<\?corefmap layer (\w+\.[\w.]+) (\w+\.[\w.]+) (\w*)=([^\s?]*)\?>\n?")


@dataclass(eq=False)
class CasLayer:
    """A type of record that marks mentions, and what links them: chains, relations or nothing."""

    type: str
    chain_type: str = ""
    relation_type: str = ""
    label_feature: str = ""  # of its relations
    label: str = ""  # the usual one for coreference
    type_feature: str = ""
    name_feature: str = ""
    attributes: list[str] = field(default_factory=list)  # its other features

    @property
    def mark(self) -> str:
        label = f"{self.label_feature}={quote(self.label, safe='')}"
        return f"<?corefmap layer {self.type} {self.relation_type} {label}?>\n"


@dataclass
class CasRelation:
    """A record that leads from one mention to another."""

    record: CasRecord
    kind: LinkKind | None  # None if it says nothing about coreference
    source: DraftMention
    target: DraftMention


def chain_layer(link_type: str = LINK, chain_type: str = CHAIN) -> CasLayer:
    return CasLayer(link_type, chain_type, type_feature=TYPE)


def _features(records: list[CasRecord], *without: str) -> list[str]:
    names = dict.fromkeys(name for record in records for name in record.features)
    return [name for name in names if name not in (*NOT_FEATURES, *without) and ":" not in name]


class LayerReader:
    """Adds the mentions of every such layer to a draft. A mention's label is its record's id."""

    def __init__(self, cas: CasFile, draft: Draft) -> None:
        self._cas, self._draft = cas, draft
        self.layers: dict[str, CasLayer] = {}  # by type; the first takes new entities
        self.relations: list[CasRelation] = []
        self._found: dict[str, DraftMention] = {}

    def read(self, content: str) -> None:
        cas = self._cas
        relation_types = [t for t, each in cas.by_type.items() if SOURCE in each[0].features]
        marked = [
            CasLayer(type, "", relation_type, feature, unquote(label))
            for type, relation_type, feature, label in LAYER_MARK.findall(content)
        ]
        self._find_layers(relation_types, marked)
        records = [each for type in self.layers for each in cas.by_type.get(type, ())]
        for record in sorted(records, key=lambda record: record.place):
            self._add(record, self.layers[record.type])
        links: list[DraftLink] = []
        for record in (each for each in records if self.layers[each.type].chain_type):
            if (found := self._found.get(record.id)) and (later := self._following(record)):
                links.append(("same", later, found, ""))
        for type in relation_types:
            links += self._read_relations(cas.by_type[type])
        add_links(self._draft, links)
        self._read_attributes()

    def _find_layers(self, relation_types: list[str], marked: list[CasLayer]) -> None:
        cas, found = self._cas, list[CasLayer]()
        for type, records in cas.by_type.items():
            if type.endswith("Chain") and "first" in records[0].features:
                found.append(chain_layer(f"{type.removesuffix('Chain')}Link", type))
        found += [chain_layer()] * (LINK in cas.by_type)
        found += marked
        for type in (each for each in relation_types if not each.startswith(BUILT_IN)):
            records = cas.by_type[type]
            feature, labels = self._labels(records)
            same = [label for label in labels if kind_of(label) == "same"]
            base = cas.by_id.get(records[0].features[SOURCE])
            title = records[0].short_type + (base.short_type if base else "")
            is_other = kind_of(records[0].short_type) not in (None, "same")
            if base and (same or (COREFERENCE.search(title) and not is_other)):
                label = Counter(same).most_common(1)[0][0] if same else ""
                found.append(CasLayer(base.type, "", type, feature, label))
        for type, (first, *_) in cas.by_type.items():
            own = not type.startswith(BUILT_IN) and type not in relation_types
            if own and "end" in first.features and COREFERENCE.search(first.short_type):
                found.append(CasLayer(type))
        for layer in sorted(found, key=lambda layer: -len(cas.by_type.get(layer.type, ()))):
            self.layers.setdefault(layer.type, layer)
        for layer in (each for each in self.layers.values() if not each.chain_type):
            names = _features(cas.by_type.get(layer.type, []))
            layer.type_feature = next((name for name in _TYPE_FEATURES if name in names), "")
            layer.name_feature = next((name for name in NAME_FEATURES if name in names), "")
            layer.attributes = [
                n for n in names if n not in (layer.type_feature, layer.name_feature)
            ]

    def _labels(self, records: list[CasRecord]) -> tuple[str, list[str]]:
        """The feature that says most about what the relations mean, and its values."""
        names = _features(records, SOURCE, TARGET)
        values = {name: [each.features.get(name, "") for each in records] for name in names}
        best = max(names, key=lambda n: any(map(kind_of, set(values[n]))), default="")
        return best, values.get(best, [""] * len(records))

    def _add(self, record: CasRecord, layer: CasLayer) -> None:
        if not (spans := self._cas.spans([record])):
            self._draft.report(f"the mention {record.id} covers no text; left out", record.line)
            return
        given = record.features
        found = DraftMention(spans, record.place, record.line, label=record.id)
        found.type, found.name = (
            given.get(layer.type_feature, ""),
            given.get(layer.name_feature, ""),
        )
        found.fields = {name: given[name] for name in layer.attributes if given.get(name)}
        self._found[record.id] = found
        self._draft.found.append(found)

    def _following(self, link: CasRecord) -> DraftMention | None:
        """The next link of a chain that is a mention."""
        seen = set()
        while (id := link.features.get("next", "0")) != "0" and id not in seen:
            if id in self._found:
                return self._found[id]
            if id not in self._cas.by_id:
                self._draft.report(f"the chain leads to {id}, which is missing", link.line)
                break
            link = self._cas.by_id[id]
            seen.add(id)
        return None

    def _read_relations(self, records: list[CasRecord]) -> list[DraftLink]:
        type, name = records[0].type, records[0].short_type
        is_read = any(layer.relation_type == type for layer in self.layers.values()) or kind_of(
            name
        )
        links, unread = [], Counter[str]()
        for record, label in zip(records, self._labels(records)[1], strict=True):
            source, target = (self._found.get(record.features.get(n, "")) for n in (SOURCE, TARGET))
            kind = relation_kind(label, name) if is_read else None
            if source and target:
                self.relations.append(CasRelation(record, kind, source, target))
                links += [(kind, source, target, label)] if kind else []
            elif kind:
                self._draft.report(f"the relation {record.id} joins no two mentions", record.line)
            unread[label] += not kind and not type.startswith(BUILT_IN)
        for label, count in (+unread).most_common(3):
            message = f"not read: {counted(count, 'relation')} '{label}' of {name}"
            self._draft.report(f"{message}; label them coref if they join chains", None)
        return links

    def _read_attributes(self) -> None:
        """Mentions with the same words take its spans in turn."""
        waiting: dict[tuple[Span, ...], list[DraftMention]] = {}
        for found in reversed(self._draft.found):
            waiting.setdefault(found.spans, []).append(found)
        for record in self._cas.by_type.get(ATTRIBUTE_LAYER, ()):
            if not (mentions := waiting.get(self._cas.spans([record]))):
                message = f"the attributes {record.id} belong to no mention; left out"
                self._draft.report(message, record.line)
                continue
            found = mentions.pop()
            given = {
                name: value for name in _features([record]) if (value := record.features[name])
            }
            found.type, found.name = given.pop(TYPE, found.type), given.pop(NAME, found.name)
            found.fields = {**(found.fields or {}), **given}
