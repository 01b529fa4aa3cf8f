"""Reading WebAnno TSV. Chains are a chain layer, or relations between the spans of a layer."""

import re
from dataclasses import dataclass, field
from pathlib import Path

from corefmap.core.annotation.marking import tidy
from corefmap.core.annotation.snapshot import Snapshot
from corefmap.core.document import Document
from corefmap.core.formats.draft import Draft, DraftMention
from corefmap.core.formats.input_files import read_encoded
from corefmap.core.formats.links import LinkKind, add_links, kind_of
from corefmap.core.formats.webanno.tsv_file import TsvFile, TsvLayer, TsvRow, items, load, unescaped

MACHINE_MADE = "machine-made"  # the label of a link
LINK = re.compile(r"(.*)->(\d+)-(\d+)")
NUMBERED = re.compile(r"(.*?)(?:(?<!\\)\[(\d+)\])?", re.DOTALL)
_SOURCE = re.compile(r"([\d.-]+)(?:\[(\d+)_(\d+)\])?")
_COREFERENCE = re.compile(r"(?i)[ck]oref|anaph|referent|mention|markable")
_NAME_FEATURES = ("identity", "name", "identifier")
_LOOSELY_SAME = ("appos", "pred", "disc", "bound", "*", "", MACHINE_MADE)


@dataclass(eq=False)
class LayerSpan:
    """An annotation on one or more rows."""

    values: list[str]  # one a column of its layer, as written but without ids
    number: str  # its id in a span layer, or its place in its chain
    rows: list[TsvRow] = field(default_factory=list)
    found: DraftMention | None = None


@dataclass
class LayerRelation:
    layer: TsvLayer
    values: list[str]
    source: LayerSpan
    target: LayerSpan
    kind: LinkKind | None


@dataclass
class WebAnnoDocument:
    snapshot: Snapshot
    tsv: TsvFile
    layer: TsvLayer | None  # of the mentions
    relations: list[TsvLayer]  # between its spans, with coreference first
    marked: dict[int, LayerSpan]  # by mention id
    arcs: list[LayerRelation]
    found: list[DraftMention]  # by mention id


def read(path: Path) -> list[Snapshot]:
    return [parse(read_encoded(path)[0], path).snapshot]


def parse(content: str, path: Path) -> WebAnnoDocument:
    draft = Draft(path)
    tsv = load(content, draft)
    layer, relations = _layers(tsv)
    marked, arcs = [], []
    if layer and layer.kind == "CH":
        marked = _chain_links(tsv, layer, draft)
    elif layer:
        marked, at = _spans(tsv, layer, draft)
        arcs = [
            arc for each in relations for arc in _arcs(tsv, each, each is relations[0], at, draft)
        ]
        links = [(a.kind, a.source.found, a.target.found, _label(a.values)) for a in arcs]
        add_links(draft, [(k, a, b, label) for k, a, b, label in links if k and a and b])
        draft.machine_made = any(_label(arc.values) == MACHINE_MADE for arc in arcs)
    document = Document(
        path.stem, tsv.text, tsv.tokens, format="webanno", source={"content": content}
    )
    snapshot = draft.finish(document)
    return WebAnnoDocument(
        snapshot,
        tsv,
        layer,
        relations,
        {m.found.id: m for m in marked if m.found},
        arcs,
        draft.found,
    )


def _layers(tsv: TsvFile) -> tuple[TsvLayer | None, list[TsvLayer]]:
    """The layer that holds the mentions, and the relation layers on top of it."""

    def likeliest(layers: list[TsvLayer]) -> list[TsvLayer]:
        return sorted(layers, key=lambda layer: not _COREFERENCE.search(layer.name))

    if chains := [layer for layer in tsv.layers if layer.kind == "CH" and len(layer.columns) > 1]:
        return likeliest(chains)[0], []
    spans = likeliest([layer for layer in tsv.layers if layer.kind == "SP"])
    relations = likeliest([layer for layer in tsv.layers if layer.kind == "RL" and layer.features])
    for relation in relations:
        base = relation.features[-1]
        span = next((layer for layer in spans if base == f"BT_{layer.name}"), None)
        column = relation.columns[0]
        labels = {label for row in tsv.rows for label in items(row.cells[column])}
        if span and (_COREFERENCE.search(relation.name + base) or "same" in map(kind_of, labels)):
            return span, [
                relation,
                *(r for r in relations if r is not relation and r.features[-1] == base),
            ]
    return next((layer for layer in spans if _COREFERENCE.search(layer.name)), None), []


def without_number(item: str) -> tuple[str, str]:
    found = NUMBERED.fullmatch(item)
    return (found[1] or "*", found[2] or "") if found else (item, "")


def _plain(value: str) -> str:
    return "" if value == "*" else unescaped(value)


def _label(values: list[str]) -> str:
    return unescaped(values[0]) if values else ""


def name_feature(layer: TsvLayer) -> int | None:
    return next((n for n, feature in enumerate(layer.features) if feature in _NAME_FEATURES), None)


def chain_columns(layer: TsvLayer) -> tuple[int, int]:
    """Those of the type and of the link, which come in either order."""
    kind, link = layer.columns[:2]
    return (link, kind) if layer.features[0] == "referenceRelation" else (kind, link)


def _add(marked: LayerSpan, chain: str | int, tsv: TsvFile, draft: Draft) -> DraftMention | None:
    """Rows for parts of tokens give the exact edges, where there are any."""
    first, last = marked.rows[0], marked.rows[-1]
    start = next(
        (r.start for r in marked.rows if not r.whole and r.token == first.token), first.start
    )
    if not tsv.text[start : last.end].strip():
        draft.report(f"the mention at {first.address} covers no text; left out", first.line + 1)
        return None
    spans = tidy(tsv.text, [(start, last.end)])
    marked.found = DraftMention(spans, chain, first.line + 1, type=_plain(marked.values[0]))
    draft.found.append(marked.found)
    return marked.found


def _chain_links(tsv: TsvFile, layer: TsvLayer, draft: Draft) -> list[LayerSpan]:
    kind_column, link_column = chain_columns(layer)
    links: dict[tuple[str, str], LayerSpan] = {}
    for row in tsv.rows:
        kinds = items(row.cells[kind_column])
        for place, item in enumerate(items(row.cells[link_column])):
            if link := LINK.fullmatch(item):
                kind = without_number(kinds[place])[0] if place < len(kinds) else "*"
                label, chain, number = link.groups()
                links.setdefault((chain, number), LayerSpan([kind, label], number)).rows.append(row)
            else:
                draft.report(f"'{item}' is no link of a chain; left out", row.line + 1)
    for (chain, _), marked in links.items():
        _add(marked, chain, tsv, draft)
        draft.machine_made |= marked.values[1] == MACHINE_MADE
    return list(links.values())


_Addresses = dict[tuple[str, str], LayerSpan]
"""Spans by the address of a row and their id, which is "0" where they have none."""


def _spans(tsv: TsvFile, layer: TsvLayer, draft: Draft) -> tuple[list[LayerSpan], _Addresses]:
    spans: dict[tuple[str, int, int] | str, LayerSpan] = {}
    at: _Addresses = {}
    for row in tsv.rows:
        if row.cells[layer.columns[0]] == "_":
            continue
        columns = [[without_number(item) for item in items(row.cells[n])] for n in layer.columns]
        for place, (_, number) in enumerate(columns[0]):
            key = number or (row.address, row.line, place)
            if key not in spans:
                # GUM leaves out the values that a span lacks, so they are found by id.
                values = [next((v for v, n in column if n == number), "") for column in columns]
                spans[key] = LayerSpan(values, number)
            spans[key].rows.append(row)
            at[row.address, number or "0"] = spans[key]
            at.setdefault((row.address, "0"), spans[key])
    named = name_feature(layer)
    for chain, marked in enumerate(spans.values()):
        if (found := _add(marked, chain, tsv, draft)) and named is not None:
            found.name = _plain(re.sub(r"(?<!\\)_", " ", marked.values[named]))
            if named == 0:  # the first feature is then no type
                found.type = ""
    return list(spans.values()), at


def _arcs(
    tsv: TsvFile, layer: TsvLayer, coreference: bool, at: _Addresses, draft: Draft
) -> list[LayerRelation]:
    arcs = []
    for row in tsv.rows:
        if row.cells[layer.columns[-1]] == "_":
            continue
        *features, sources = (items(row.cells[column]) for column in layer.columns)
        for place, item in enumerate(sources):
            given = _SOURCE.fullmatch(item)
            source = given and at.get((given[1], given[2] or "0"))
            target = given and at.get((row.address, given[3] or "0"))
            if not source or not target:
                draft.report(f"the relation '{item}' joins no two spans; left out", row.line + 1)
                continue
            values = [column[place] if place < len(column) else "*" for column in features]
            label = _label(values)
            kind = kind_of(label) or ("same" if label.lower() in _LOOSELY_SAME else None)
            arcs.append(LayerRelation(layer, values, source, target, kind if coreference else None))
    return arcs
