"""Reading WebAnno TSV. Chains are a chain layer, or relations between the spans of a layer."""

import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from corefmap.core.annotation.marking import normalise_spans
from corefmap.core.annotation.snapshot import Snapshot
from corefmap.core.document import Document, Span
from corefmap.core.document.messages import counted
from corefmap.core.formats.draft import Draft, DraftMention, with_problems
from corefmap.core.formats.input_files import DecodedFile, decode_lines
from corefmap.core.formats.links import add_links, kind_of
from corefmap.core.formats.mention_fields import WITH_ATTRIBUTES, Fields
from corefmap.core.formats.registry import stem
from corefmap.core.formats.webanno.attributes import (
    attribute_features,
    attribute_layer,
    name_feature,
)
from corefmap.core.formats.webanno.layers import (
    MACHINE_MADE,
    LayerRelation,
    LayerSpan,
    MentionLayer,
    mention_layers,
    relation_kind,
    report_unread,
)
from corefmap.core.formats.webanno.tsv_file import TsvFile, TsvLayer, items, load, unescaped

LINK = re.compile(r"(.*)->(\d+)-(\d+)")
NUMBERED = re.compile(r"(.*?)(?:(?<!\\)\[(\d+)\])?", re.DOTALL)
_SOURCE = re.compile(r"([\d.-]+)(?:\[(\d+)_(\d+)\])?")


@dataclass
class WebAnnoDocument:
    """A document as it was read, with what is needed to write it back."""

    snapshot: Snapshot
    tsv: TsvFile
    layers: list[MentionLayer]
    found: list[DraftMention]  # by mention id


def read(path: Path) -> list[Snapshot]:
    return [read_decoded(decode_lines(path))]


def read_decoded(file: DecodedFile) -> Snapshot:
    source = {"content": file.text, "all_layers": True, WITH_ATTRIBUTES: True}
    return with_problems([parse(source, file.path).snapshot], file.problems)[0]


def parse(source: dict[str, Any], path: Path) -> WebAnnoDocument:
    draft = Draft(path, with_attributes=WITH_ATTRIBUTES in source)
    tsv = load(source["content"], draft)
    layers = mention_layers(tsv, "all_layers" in source)
    for layer in layers:
        if layer.layer.kind == "CH":
            _read_chain_layer(tsv, layer, draft)
        else:
            _read_span_layer(tsv, layer, draft)
    if described := attribute_layer(tsv):
        _read_attribute_layer(tsv, described, draft)
    report_unread(tsv, layers, draft)
    document = Document(stem(path), tsv.text, tsv.tokens, format="webanno", source=source)
    return WebAnnoDocument(draft.finish(document), tsv, layers, draft.found)


def without_number(item: str) -> tuple[str, str]:
    found = NUMBERED.fullmatch(item)
    return (found[1] or "*", found[2] or "") if found else (item, "")


def _plain(value: str) -> str:
    return "" if value == "*" else unescaped(value)


def relation_label(values: list[str]) -> str:
    return _plain(values[0]) if values else ""


def chain_columns(layer: TsvLayer) -> tuple[int, int]:
    """Those of the type and of the link, which come in either order."""
    kind, link = layer.columns[:2]
    return (link, kind) if layer.features[0] == "referenceRelation" else (kind, link)


def _spans_of(marked: LayerSpan, tsv: TsvFile) -> tuple[Span, ...]:
    """Rows for parts of tokens give the exact edges, where there are any."""
    first, last = marked.rows[0], marked.rows[-1]
    start = next(
        (r.start for r in marked.rows if not r.whole and r.token == first.token), first.start
    )
    covers_text = tsv.text[start : last.end].strip()
    return normalise_spans(tsv.text, [(start, last.end)]) if covers_text else ()


def _add(marked: LayerSpan, chain: str, tsv: TsvFile, draft: Draft) -> DraftMention | None:
    first = marked.rows[0]
    if not (spans := _spans_of(marked, tsv)):
        draft.report(f"the mention at {first.address} covers no text; left out", first.line + 1)
        return None
    marked.found = DraftMention(spans, chain, first.line + 1, type=_plain(marked.values[0]))
    draft.found.append(marked.found)
    return marked.found


def _read_chain_layer(tsv: TsvFile, mentions: MentionLayer, draft: Draft) -> None:
    kind_column, link_column = chain_columns(mentions.layer)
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
        _add(marked, mentions.chain(chain), tsv, draft)
        draft.machine_made |= marked.values[1] == MACHINE_MADE
    mentions.spans = list(links.values())


_Addresses = dict[tuple[str, str], LayerSpan]
"""Spans by the address of a row and their id, which is "0" where they have none."""


def _read_span_layer(tsv: TsvFile, mentions: MentionLayer, draft: Draft) -> None:
    at = _read_spans(tsv, mentions, draft)
    for layer in mentions.relation_layers:
        mentions.relations += _relations(
            tsv, layer, layer is mentions.relation_layers[0], at, draft
        )
    links = [
        (r.kind, r.source.found, r.target.found, relation_label(r.values))
        for r in mentions.relations
    ]
    add_links(draft, [(kind, a, b, label) for kind, a, b, label in links if kind and a and b])
    draft.machine_made |= any(label == MACHINE_MADE for *_, label in links)


def _layer_spans(tsv: TsvFile, layer: TsvLayer) -> tuple[list[LayerSpan], _Addresses]:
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
    return list(spans.values()), at


def _fields(marked: LayerSpan, features: dict[str, int]) -> Fields:
    return {name: value for name, n in features.items() if (value := _plain(marked.values[n]))}


def _read_attribute_layer(tsv: TsvFile, layer: TsvLayer, draft: Draft) -> None:
    """Mentions with the same words take its spans in turn."""
    waiting: dict[tuple[Span, ...], list[DraftMention]] = {}
    for found in reversed(draft.found):
        waiting.setdefault(found.spans, []).append(found)
    features = attribute_features(layer)
    for marked in _layer_spans(tsv, layer)[0]:
        if mentions := waiting.get(_spans_of(marked, tsv)):
            found = mentions.pop()
            found.fields = {**(found.fields or {}), **_fields(marked, features)}
        else:
            first = marked.rows[0]
            message = f"the attributes at {first.address} belong to no mention; left out"
            draft.report(message, first.line + 1)


def _read_spans(tsv: TsvFile, mentions: MentionLayer, draft: Draft) -> _Addresses:
    mentions.spans, at = _layer_spans(tsv, mentions.layer)
    named, features = name_feature(mentions.layer), attribute_features(mentions.layer)
    for chain, marked in enumerate(mentions.spans):
        if not (found := _add(marked, mentions.chain(f"span {chain}"), tsv, draft)):
            continue
        found.fields = _fields(marked, features)
        if named is not None:
            found.name = _plain(re.sub(r"(?<!\\)_", " ", marked.values[named]))
            if named == 0:  # the first feature is then no type
                found.type = ""
    return at


def _relations(
    tsv: TsvFile, layer: TsvLayer, first: bool, at: _Addresses, draft: Draft
) -> list[LayerRelation]:
    """A layer after the `first` is about coreference only if its name says so."""
    relations, is_read = [], first or kind_of(layer.short_name) is not None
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
            kind = relation_kind(relation_label(values), layer.short_name) if is_read else None
            relations.append(LayerRelation(layer, values, source, target, kind))
    unknown = Counter(
        relation_label(each.values) for each in relations if is_read and not each.kind
    )
    for label, count in unknown.items():
        message = f"not read: {counted(count, 'relation')} '{label}' of {layer.short_name}"
        draft.report(f"{message}; label them coref if they join chains", None)
    return relations
