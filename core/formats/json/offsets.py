"""JSON with a text and clusters of character offsets, as fastcoref and many scripts write it."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import msgspec

from corefmap.core.annotation.marking import normalise_spans
from corefmap.core.annotation.snapshot import Snapshot
from corefmap.core.document import Document, Span
from corefmap.core.errors import CorefmapError
from corefmap.core.formats.draft import Draft, DraftMention, refuse_oversize, with_problems
from corefmap.core.formats.input_files import decode_lines
from corefmap.core.formats.json.cluster_lists import as_fields, describe, listed, read_fields
from corefmap.core.formats.json.objects import CLUSTER_KEYS, REMEDY, JsonObject, objects
from corefmap.core.formats.losses import FIELDS, Losses, writable_mentions
from corefmap.core.formats.mention_fields import ENTITY_PREFIX
from corefmap.core.formats.offset_units import Utf16Offsets, has_spaces, is_whole_words, utf8_points
from corefmap.core.formats.plain_tokens import with_plain_tokens
from corefmap.core.formats.registry import stem
from corefmap.core.formats.write_back import distinct_names, unedited

_UNIT_KEY, _OUR_UNIT = "offsets", "code points, end excluded"
_NAMES, _TYPES, _MEMBERS, _STRINGS = "entity_names", "entity_types", "includes", "clusters_strings"
_EDGE_KEYS = (
    ("start", "end"),
    ("begin", "end"),
    ("start_char", "end_char"),
    ("char_start", "char_end"),
    ("start_offset", "end_offset"),
)
_NO_ATTRIBUTES = {*(key for pair in _EDGE_KEYS for key in pair), "text", "id"}


@dataclass
class _GivenMention:
    """A mention in the file's own offsets."""

    start: int
    end: int
    wording: str | None = None
    fields: dict[str, str] = field(default_factory=dict)


@dataclass
class _GivenCluster:
    """A cluster with what its object says of the entity, if it is one."""

    mentions: list[_GivenMention | None]  # None where the file has null
    about: dict[str, str]


def read(path: Path) -> list[Snapshot]:
    file = decode_lines(path)
    snapshots = [with_plain_tokens(_parse(each)) for each in objects(file.text, path)]
    if not snapshots:
        raise CorefmapError("the file holds no document", REMEDY, path)
    return with_problems(snapshots, file.problems)


def _parse(given: JsonObject) -> Snapshot:
    text = given.get(given.text_key or "", str)
    if text is None:
        raise given.error("the document has no text")
    refuse_oversize(text, given.path)
    draft = Draft(given.path, machine_made=bool(given.get("machine_made", bool)))
    draft.made_with, draft.first_line = given.get("model", str) or "", given.line
    if _STRINGS in given.values:
        draft.machine_made, draft.made_with = True, draft.made_with or "fastcoref"
    clusters = list(_clusters(given))
    sizes = [len(cluster.mentions) for cluster in clusters]
    span_of = _unit(given, text, [m for c in clusters for m in c.mentions if m], draft)
    fields = read_fields(given, sizes, draft)
    names, types = (listed(given, key, list[str | None], sizes, draft) for key in (_NAMES, _TYPES))
    firsts: dict[int, DraftMention] = {}
    for number, cluster in enumerate(clusters):
        name, type = cluster.about.pop("name", ""), cluster.about.pop("type", "")
        shared = {ENTITY_PREFIX + key: value for key, value in cluster.about.items()}
        for place, mention in enumerate(cluster.mentions):
            if mention and (spans := _spans(text, mention, span_of(mention), draft, given.line)):
                found = DraftMention(spans, number, given.line)
                found.name = (names[number] if names else name) or ""
                found.type = (types[number] if types else type) or ""
                found.fields = {**mention.fields, **shared, **fields.get((number, place), {})}
                draft.found.append(found)
                firsts.setdefault(number, found)
    for number, members in enumerate(listed(given, _MEMBERS, list[list[int]], sizes, draft)):
        parts = (firsts[n] for n in members if n in firsts and number in firsts and n != number)
        draft.relations += [("split", firsts[number], part, "") for part in parts]
    source = {"content": given.content}
    lang = given.get("lang", str)
    name = given.name or stem(given.path)
    return draft.finish(Document(name, text, lang=lang, format="json", source=source))


def _clusters(given: JsonObject) -> Iterator[_GivenCluster]:
    if (key := given.cluster_key) is None:
        return
    items = given.get(key, list[Any] | dict[str, Any]) or []
    strings = given.get(_STRINGS, list[list[str | None]]) or []
    for number, item in enumerate(items.values() if isinstance(items, dict) else items):
        about = {}
        if isinstance(item, dict):
            about = {k: v for k, v in as_fields(item).items() if k not in ("id", "text")}
            item = item.get("mentions", item.get("spans"))
        mentions = [_mention(each) for each in item] if isinstance(item, list) else None
        if mentions is None or mentions.count(None) > item.count(None):
            cause = f"item {number + 1} of '{key}' is no list of mentions"
            raise given.error(cause, "write a cluster as [[start, end], [start, end]]")
        if number < len(strings) and len(strings[number]) == len(mentions):
            for mention, wording in zip(mentions, strings[number], strict=True):
                if mention:
                    mention.wording = wording
        yield _GivenCluster(mentions, about)


def _mention(item: Any) -> _GivenMention | None:
    edges, wording, fields = item, None, {}
    if isinstance(item, dict):
        keys = next((pair for pair in _EDGE_KEYS if item.keys() >= set(pair)), None)
        edges = [item[key] for key in keys] if keys else item.get("span")
        wording = item["text"] if isinstance(item.get("text"), str) else None
        fields = {k: v for k, v in as_fields(item).items() if k not in _NO_ATTRIBUTES}
    if not isinstance(edges, list) or any(not isinstance(each, str) for each in edges[2:]):
        return None
    try:
        start, end = msgspec.convert(edges[:2], tuple[int, int], strict=False)
    except msgspec.ValidationError:
        return None
    return _GivenMention(start, end, wording, fields)


def _fits(text: str, span: Span, wording: str | None) -> bool:
    """By its wording where the file gives that, and otherwise by being whole words."""
    start, end = span
    if not 0 <= start < end <= len(text):
        return False
    if wording is not None:
        return "".join(text[start:end].split()) == "".join(wording.split())
    return is_whole_words(text, span)


def _unit(
    given: JsonObject, text: str, mentions: Sequence[_GivenMention], draft: Draft
) -> Callable[[_GivenMention], Span]:
    """Python's way to count, unless some mentions do not fit it and all fit another."""

    def counting(point: Callable[[int], int], last: int) -> Callable[[_GivenMention], Span]:
        return lambda mention: (point(mention.start), point(mention.end + last))

    def misfits(span_of: Callable[[_GivenMention], Span]) -> Iterator[bool]:
        return (not _fits(text, span_of(mention), mention.wording) for mention in mentions)

    usual = counting(int, 0)
    if given.get(_UNIT_KEY, str) == _OUR_UNIT or not any(misfits(usual)):
        return usual
    units: dict[str, Callable[[int], int]] = {
        "code points": int,
        "UTF-16 units": Utf16Offsets(text).point,
        "bytes of UTF-8": utf8_points(text),
    }
    for last, ends in enumerate(("excluded", "included")):
        for unit, point in units.items():
            if not any(misfits(other := counting(point, last))):
                draft.report(f"read the offsets as {unit}, with their ends {ends}", given.line)
                return other
    spaced = has_spaces(text) or mentions[0].wording is not None
    if spaced and 2 * (count := sum(misfits(usual))) > len(mentions) > 2:
        cause = f"{count} of {len(mentions)} mentions do not match the text at their offsets"
        raise given.error(cause, "give offsets of characters, or put the tokens in 'sentences'")
    return usual


def _spans(
    text: str, mention: _GivenMention, span: Span, draft: Draft, line: int
) -> tuple[Span, ...]:
    start, end = span
    if not (0 <= start < end <= len(text) and text[start:end].strip()):
        fault = f"covers none of the {len(text)} characters"
    elif mention.wording is not None and not _fits(text, span, mention.wording):
        fault = f'is not "{mention.wording[:40]}" in the text'
    else:
        return normalise_spans(text, [span])
    draft.report(f"[{mention.start}, {mention.end}] {fault}; left out", line)
    return ()


def write(snapshots: Sequence[Snapshot], losses: Losses) -> dict[str, bytes]:
    """One document is an object. Several are a list, with one on each line."""
    names = distinct_names([each.document.name for each in snapshots])
    alone = len(snapshots) == 1
    lines = [_line(each, name, alone, losses) for each, name in zip(snapshots, names, strict=True)]
    return {".json": lines[0] + b"\n" if alone else b"[\n" + b",\n".join(lines) + b"\n]\n"}


def _line(snapshot: Snapshot, name: str, alone: bool, losses: Losses) -> bytes:
    document = snapshot.document
    record: dict[str, Any] = {"id": name, "text": document.text}
    key, with_members = "clusters", False
    if document.format == "json":
        given = JsonObject(document.source["content"])
        if unedited(snapshot, _parse(given)) and (alone or given.name):
            return given.content.encode()
        key, with_members = given.cluster_key or key, _MEMBERS in given.values
        stale = (_NAMES, _TYPES, _MEMBERS, _STRINGS)
        own = {k: v for k, v in given.decoded(dict[str, Any]).items() if k not in stale}
        record = ({} if given.name else {"id": name}) | own
    else:
        losses.drop_speakers(snapshot)
    losses.drop_extras(snapshot, (*FIELDS, "entity name", "entity type", "split antecedent"))
    snapshot = writable_mentions(snapshot, losses)
    spans, entities = {m.id: m.spans[0] for m in snapshot.mentions}, snapshot.entities
    if key == CLUSTER_KEYS[-1] and not entities:
        with_members = True  # which tells an empty list of entities from one of names
    record[key] = [[spans[id] for id in entity.mentions] for entity in entities]
    record[_UNIT_KEY] = _OUR_UNIT
    if document.lang:
        record["lang"] = document.lang
    if any(entity.name for entity in entities):
        record[_NAMES] = [entity.name for entity in entities]
    if any(entity.type for entity in entities):
        record[_TYPES] = [entity.type for entity in entities]
    if any(members := _members(snapshot, losses)) or with_members:
        record[_MEMBERS] = members
    describe(record, snapshot, name)
    return msgspec.json.encode(record)


def _members(snapshot: Snapshot, losses: Losses) -> list[list[int]]:
    """For each entity, those that are its split antecedents."""
    number = {id: n for n, entity in enumerate(snapshot.entities) for id in entity.mentions}
    members: list[set[int]] = [set() for _ in snapshot.entities]
    for relation in (each for each in snapshot.relations if each.kind == "split"):
        plural, member = number[relation.anaphor], number[relation.antecedent]
        losses.note(plural == member, "split antecedent", "dropped {} from an entity to itself")
        members[plural] |= {member} - {plural}
    return list(map(sorted, members))
