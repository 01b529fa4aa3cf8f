"""One JSON object a document, as neural trainers take them. Token ranges include their ends."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import accumulate, chain
from pathlib import Path
from typing import Any

import msgspec

from corefmap.core.annotation.snapshot import Snapshot
from corefmap.core.document import Document
from corefmap.core.errors import CorefmapError
from corefmap.core.formats.conll.names import trainer_key
from corefmap.core.formats.description import CONVERT
from corefmap.core.formats.draft import Draft, DraftMention, lay_out, refuse_too_many, with_problems
from corefmap.core.formats.input_files import decode_lines
from corefmap.core.formats.losses import FIELDS, Losses
from corefmap.core.formats.mention_fields import CAST, ENTITY_PREFIX, WITH_ATTRIBUTES, Fields
from corefmap.core.formats.registry import stem
from corefmap.core.formats.token_grid import TokenGrid
from corefmap.core.formats.write_back import distinct_names, model_name, unedited

PREDICTED = "predicted_clusters"
# Each has an item for each cluster. That of the first has one for each mention.
_OF_MENTIONS, _OF_ENTITIES, _IDS = "mention_attributes", "entity_attributes", "entity_ids"
_REMEDY = "each line needs an object with 'sentences' (lists of words) and 'clusters'"
_CHAIN_KEY = re.compile(r"(?i)cluster|coref|chain|mention|entit")
_LOCAL_ID = re.compile(r".*#\d+", re.DOTALL)  # of an entity that is in no cast
_Values = dict[str, str | bool | int | float | None]
# Other tools' JSON, by the keys that show it. The first that fits names it.
_OTHER_JSON = (
    ({"subtoken_map"}, "SpanBERT's jsonlines, with word pieces", CONVERT),
    ({"mention_clusters"}, "PreCo's JSON", CONVERT),
    ({"cased_words"}, "wl-coref's JSON", CONVERT),
    ({"clusters_token_offsets"}, "Maverick's JSON", CONVERT),
    ({"clusters_strings"}, "fastcoref's JSON", CONVERT),
    ({"corefs"}, "CoreNLP's JSON", CONVERT),
    ({"%FEATURE_STRUCTURES"}, "UIMA's JSON", CONVERT),
)
_JSON_WITHOUT_SENTENCES = (
    ({"text", "clusters"}, "JSON with a text and chains of character offsets", CONVERT),
    ({"text", "entities"}, "JSON with a text and chains of character offsets", CONVERT),
    (
        {"text"},
        "JSON with a text a row",
        "save each text as a .txt file of its own",
    ),
)


class _JsonDocument(msgspec.Struct):
    """The keys of a line that are read."""

    sentences: list[list[str]]
    doc_key: str | int | None = None
    speakers: list[list[str | int | None] | str] | None = None
    clusters: list[list[tuple[int, int]]] | None = None
    predicted_clusters: list[list[tuple[int, int]]] | None = None
    machine_made: bool = False
    model: Any = None  # other tools use this key too, for any value
    lang: str | None = None


def read(path: Path, predicted: bool = False) -> list[Snapshot]:
    file = decode_lines(path)
    snapshots = []
    for line, content in _objects(file.text):
        _refuse_other_json(_values(content, path, line), path, line)
        source = {"content": content, "predicted": predicted, WITH_ATTRIBUTES: True}
        snapshots.append(_parse(source, path, line))
    if not snapshots:
        raise CorefmapError("the file holds no document", _REMEDY, path)
    return with_problems(snapshots, file.problems)


def _decoded(content: str, type: Any, path: Path, line: int) -> Any:
    try:
        return msgspec.json.decode(content, type=type, strict=False)  # pandas writes 3 as 3.0
    except (msgspec.DecodeError, RecursionError) as error:
        raise CorefmapError(f"this is not jsonlines: {error}", _REMEDY, path, line) from error


def _values(content: str, path: Path, line: int) -> dict[str, msgspec.Raw]:
    return _decoded(content, dict[str, msgspec.Raw], path, line)


def _refuse_other_json(values: dict[str, msgspec.Raw], path: Path, line: int) -> None:
    known = _OTHER_JSON + (() if "sentences" in values else _JSON_WITHOUT_SENTENCES)
    if re.match(rb'[\s\[]*"\[CLS\]"', values.get("sentences", b"")):
        values = values | {"subtoken_map": msgspec.Raw()}  # word pieces, even without their map
    for keys, title, remedy in known:
        if keys <= values.keys():
            cause = f"this is {title}, which corefmap does not read"
            raise CorefmapError(cause, remedy, path, line)


def _objects(content: str) -> Iterator[tuple[int, str]]:
    """A formatter may have spread one object, or a list of them, over many lines."""
    try:
        whole = msgspec.json.decode(content, type=list[Any] | dict[str, Any])
    except (msgspec.DecodeError, RecursionError):
        whole = None
    if isinstance(whole, list) or (whole and "\n" in content.strip()):
        for each in whole if isinstance(whole, list) else [whole]:
            yield 1, msgspec.json.encode(each).decode()
    else:
        yield from (
            (n, line.strip()) for n, line in enumerate(content.split("\n"), 1) if line.strip()
        )


def _parse(source: dict[str, Any], path: Path, line: int) -> Snapshot:
    content, predicted = source["content"], source["predicted"]
    record: _JsonDocument = _decoded(content, _JsonDocument, path, line)
    words = [word.strip() or "_" for word in chain.from_iterable(record.sentences)]
    refuse_too_many(len(words), path, line)
    filled = [number for number, sentence in enumerate(record.sentences) if sentence]
    firsts = [0, *accumulate(map(len, record.sentences))]
    text, tokens = lay_out(words, [firsts[number] for number in filled])
    if predicted and record.predicted_clusters is None:
        raise CorefmapError(
            f"the document has no '{PREDICTED}'", "read it as jsonlines", path, line
        )
    predicted = predicted or (record.clusters is None and record.predicted_clusters is not None)
    draft = Draft(path, machine_made=record.machine_made or predicted)
    draft.made_with = record.model if isinstance(record.model, str) else ""
    draft.with_attributes = WITH_ATTRIBUTES in source
    values = _values(content, path, line)
    for key, value in values.items():
        lists_spans = re.match(rb"\[\s*[\[{]", value) and key not in ("clusters", PREDICTED)
        if lists_spans and _CHAIN_KEY.search(key) and ("cluster" in key or not record.clusters):
            draft.report(f"'{key}' is not read; chains must stand in 'clusters'", line)
    if record.predicted_clusters and not predicted:
        draft.report(f"read 'clusters'; --from predicted reads '{PREDICTED}' instead", line)
    starts, ends = tokens.starts.tolist(), tokens.ends.tolist()
    clusters = record.predicted_clusters if predicted else record.clusters
    fields = {} if predicted else _fields(record, values, draft, line)
    for number, cluster in enumerate(clusters or []):
        for place, (first, last) in enumerate(cluster):
            if 0 <= first <= last < len(words):
                spans, own = ((starts[first], ends[last]),), fields.get((number, place))
                draft.found.append(DraftMention(spans, number, line, fields=own))
            else:
                fault = (
                    f"[{first}, {last}] is no range of the {len(words)} tokens (ends are included)"
                )
                draft.report(f"{fault}; left out", line)
    given = record.speakers or []
    by_word = len(given) == len(words) != len(record.sentences)
    speakers = [_speaker(given, firsts[number] if by_word else number) for number in filled]
    document = Document(
        stem(path) if record.doc_key in (None, "") else str(record.doc_key),
        text,
        tokens,
        lang=record.lang,
        speakers=speakers if any(speakers) else (),
        format="jsonlines",
        source=source | {"predicted": predicted},
    )
    return draft.finish(document)


def _fields(
    record: _JsonDocument, values: dict[str, msgspec.Raw], draft: Draft, line: int
) -> dict[tuple[int, int], Fields]:
    """By the number of a cluster and a mention's place in it."""
    sizes = [len(cluster) for cluster in record.clusters or []]

    def listed(key: str, type: Any) -> list[Any]:
        if key not in values:
            return []
        with suppress(msgspec.DecodeError):
            items = msgspec.json.decode(values[key], type=type)
            nested = key == _OF_MENTIONS
            if (list(map(len, items)) == sizes) if nested else (len(items) == len(sizes)):
                return list(items)
        draft.report(f"'{key}' is not read; it must have an item for each of 'clusters'", line)
        return []

    def texts(given: _Values, prefix: str = "") -> dict[str, str]:
        words = {k: ("no", "yes")[v] if isinstance(v, bool) else v for k, v in given.items()}
        return {prefix + name: str(v) for name, v in words.items() if name and v not in (None, "")}

    own = listed(_OF_MENTIONS, list[list[_Values]])
    shared = [texts(each, ENTITY_PREFIX) for each in listed(_OF_ENTITIES, list[_Values])]
    ids = listed(_IDS, list[str | int | None])
    result: dict[tuple[int, int], Fields] = {}
    for number, size in enumerate(sizes if own or shared or ids else ()):
        fields = shared[number] if shared else {}
        if ids and ids[number] not in (None, "") and not _LOCAL_ID.fullmatch(str(ids[number])):
            fields[CAST] = str(ids[number])
        for place in range(size):
            result[number, place] = (texts(own[number][place]) if own else {}) | fields
    return result


def _speaker(speakers: list[list[str | int | None] | str], place: int) -> str:
    given = speakers[place] if place < len(speakers) else ""
    speaker = given[0] if given and isinstance(given, list) else given
    return "" if speaker in (None, [], "-", "_") else str(speaker)


def write(snapshots: Sequence[Snapshot], losses: Losses) -> dict[str, bytes]:
    names = distinct_names([trainer_key(each.document) for each in snapshots])
    lines = (_line(snapshot, name, losses) for snapshot, name in zip(snapshots, names, strict=True))
    return {".jsonlines": b"".join(line + b"\n" for line in lines)}


def _line(snapshot: Snapshot, name: str, losses: Losses) -> bytes:
    document, source = snapshot.document, snapshot.document.source
    record: dict[str, Any] = {"doc_key": name}
    if document.format == "jsonlines":
        original = _parse(source, Path(), 1)
        if unedited(snapshot, original) and not source["predicted"]:
            return source["content"].encode()
        record |= msgspec.json.decode(source["content"])
        record = {k: v for k, v in record.items() if k not in (_OF_MENTIONS, _OF_ENTITIES, _IDS)}
    losses.drop_extras(snapshot, FIELDS)
    grid = TokenGrid(snapshot, losses, zeros=False)
    grid.keep_continuous(losses)
    if grid.cut or "sentences" not in record:
        own = ("sentences", "speakers", "clusters")
        stale = [key for key, value in record.items() if isinstance(value, list) and key not in own]
        losses.note(len(stale), "other list", "dropped {} that may count the tokens of before")
        record = {key: value for key, value in record.items() if key not in stale}
        words, sentences = grid.words(), list(grid.sentences())
        record["sentences"] = [words[tokens.start : tokens.stop] for tokens, _ in sentences]
        record["speakers"] = [[speaker or "-"] * len(tokens) for tokens, speaker in sentences]
    record["clusters"] = [[grid.runs[id][0] for id in e.mentions] for e in grid.snapshot.entities]
    record |= _lists_beside_clusters(grid.snapshot, name)
    if record.pop("machine_made", None):
        record.pop("model", None)
    if snapshot.machine_made:
        record["machine_made"] = True
    if model := model_name(snapshot):
        record["model"] = model
    return msgspec.json.encode(record)


def _lists_beside_clusters(snapshot: Snapshot, name: str) -> dict[str, list[Any]]:
    """Only those that have something to say."""
    entities, lists = snapshot.entities, dict[str, list[Any]]()
    if any(entity.cast for entity in entities):
        lists[_IDS] = [entity.cast or f"{name}#{n}" for n, entity in enumerate(entities)]
    if any(entity.attributes for entity in entities):
        lists[_OF_ENTITIES] = [dict(entity.attributes) for entity in entities]
    if own := snapshot.attributes:
        lists[_OF_MENTIONS] = [[own.get(id, {}) for id in entity.mentions] for entity in entities]
    return lists
