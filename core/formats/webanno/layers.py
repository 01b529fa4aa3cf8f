"""Which layers of a WebAnno TSV file hold coreference."""

import re
from dataclasses import dataclass, field

from corefmap.core.formats.draft import Draft, DraftMention
from corefmap.core.formats.links import LinkKind, kind_of
from corefmap.core.formats.webanno.attributes import attribute_layer
from corefmap.core.formats.webanno.tsv_file import TsvFile, TsvLayer, TsvRow, items

COREFERENCE = re.compile(r"(?i)[ck]oref|anaph|referent|mention|markable")
_CHAIN_FEATURE = re.compile(r"(?i)[ck]oref|cluster|chain|entity_?id|anteced")
BUILT_IN = "de.tudarmstadt."  # DKPro's layers, for tags, names, dependencies and the like
MACHINE_MADE = "machine-made"  # the label of a link
_LOOSELY_SAME = ("appos", "pred", "disc", "bound", "", MACHINE_MADE)


@dataclass(eq=False)
class LayerSpan:
    """An annotation on one or more rows."""

    values: list[str]  # one a column of its layer, as written but without ids
    number: str  # its id in a span layer, or its place in its chain
    rows: list[TsvRow] = field(default_factory=list)
    found: DraftMention | None = None


@dataclass
class LayerRelation:
    """An annotation that leads from one span to another."""

    layer: TsvLayer
    values: list[str]
    source: LayerSpan
    target: LayerSpan
    kind: LinkKind | None  # None if it says nothing about coreference


@dataclass
class MentionLayer:
    """A chain layer, or a span layer with the relation layers on top of it."""

    layer: TsvLayer
    relation_layers: list[TsvLayer] = field(default_factory=list)  # coreference comes first
    spans: list[LayerSpan] = field(default_factory=list)
    relations: list[LayerRelation] = field(default_factory=list)

    def chain(self, number: str) -> str:
        """Two layers may use the same numbers."""
        return f"{self.layer.columns[0]}:{number}"


def relation_kind(label: str, layer: str) -> LinkKind | None:
    """By the label, or else by a layer name such as Bridging."""
    by_name = kind_of(layer)
    if by_name not in (None, "same"):
        return kind_of(label) or by_name
    return kind_of(label) or ("same" if label.lower() in _LOOSELY_SAME else None)


def mention_layers(tsv: TsvFile, all_layers: bool) -> list[MentionLayer]:
    """The first is the likeliest, and takes new entities.

    Journals from before `all_layers` hold only that one, so the others must stay as they are.
    """

    def likeliest(kind: str) -> list[TsvLayer]:
        layers = (layer for layer in tsv.layers if layer.kind == kind)
        return sorted(layers, key=lambda layer: not COREFERENCE.search(layer.name))

    found = [MentionLayer(layer) for layer in likeliest("CH") if len(layer.columns) > 1]
    spans = {f"BT_{layer.name}": layer for layer in likeliest("SP")}
    relations = [layer for layer in likeliest("RL") if layer.features]
    unlinked = []  # as after the last link has been deleted
    for relation in relations:
        base = relation.features[-1]
        labels = {label for row in tsv.rows for label in items(row.cells[relation.columns[0]])}
        links = COREFERENCE.search(relation.name + base) or "same" in map(kind_of, labels)
        if links and base in spans:
            others = (r for r in relations if r is not relation and r.features[-1] == base)
            found.append(MentionLayer(spans.pop(base), [relation, *others]))
        elif base in spans and all(map(kind_of, labels)) and not kind_of(relation.short_name):
            unlinked += [MentionLayer(spans[base], [relation])] * (BUILT_IN not in relation.name)
    named = (MentionLayer(layer) for layer in spans.values() if COREFERENCE.search(layer.name))
    return (found or list(named)[:1] or unlinked[:1]) if all_layers else (found or list(named))[:1]


def report_unread(tsv: TsvFile, layers: list[MentionLayer], draft: Draft) -> None:
    """Name the layers and features that may hold coreference in a form that is not read."""
    read = [layer for each in layers for layer in (each.layer, *each.relation_layers)]
    read += filter(None, [attribute_layer(tsv)])
    linked = any(each.relations or (each.layer.kind == "CH" and each.spans) for each in layers)
    for layer in tsv.layers:
        suspects = [name for name in layer.features if _CHAIN_FEATURE.search(name)]
        if layer.kind == "SP" and suspects and not linked:
            what = f"the feature '{suspects[0]}' of the layer {layer.short_name}"
        elif layer not in read and (
            COREFERENCE.search(layer.name) or not (linked or layer.name.startswith(BUILT_IN))
        ):
            what = f"the layer {layer.short_name}"
        else:
            continue
        if row := next((row for row in tsv.rows if row.cells[layer.columns[0]] != "_"), None):
            remedy = "chains must be a chain layer, or relations labelled coref"
            draft.report(f"{what} is not read; {remedy}", row.line + 1)
