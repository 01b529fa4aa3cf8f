"""One JSON object a document, as neural trainers take them. Token ranges include their ends."""

import re
from collections.abc import Sequence
from itertools import accumulate, chain
from pathlib import Path
from typing import Any

import msgspec

from corefmap.core.annotation.snapshot import Snapshot
from corefmap.core.document import Document
from corefmap.core.errors import CorefmapError
from corefmap.core.formats.conll.names import trainer_key
from corefmap.core.formats.draft import Draft, DraftMention, lay_out, refuse_too_many, with_problems
from corefmap.core.formats.input_files import decode_lines
from corefmap.core.formats.json.cluster_lists import (
    IDS,
    OF_ENTITIES,
    OF_MENTIONS,
    describe,
    read_fields,
)
from corefmap.core.formats.json.dialects import PREDICTED, as_jsonlines
from corefmap.core.formats.json.objects import REMEDY, JsonObject, objects
from corefmap.core.formats.losses import FIELDS, Losses
from corefmap.core.formats.mention_fields import WITH_ATTRIBUTES
from corefmap.core.formats.registry import stem
from corefmap.core.formats.token_grid import TokenGrid
from corefmap.core.formats.write_back import distinct_names, unedited

_CHAIN_KEY = re.compile(r"(?i)cluster|coref|chain|mention|entit")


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
    documents = [as_jsonlines(each) for each in objects(file.text, path)]
    if not documents:
        raise CorefmapError("the file holds no document", REMEDY, path)
    # A resolver's input for new text has empty `clusters`, and its output keeps them.
    no_gold = not any(given.starts("clusters", rb"\[\s*\[") for given, _ in documents)
    snapshots = []
    for given, problems in documents:
        only_predicted = no_gold and given.starts(PREDICTED, rb"\[")
        source = {"content": given.content, "predicted": predicted or only_predicted}
        snapshots += with_problems([_parse(given, source | {WITH_ATTRIBUTES: True})], problems)
    return with_problems(snapshots, file.problems)


def _parse(given: JsonObject, source: dict[str, Any]) -> Snapshot:
    path, line, predicted = given.path, given.line, source["predicted"]
    record: _JsonDocument = given.decoded(_JsonDocument)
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
    for key, value in given.values.items():
        lists_spans = re.match(rb"\[\s*[\[{]", value) and key not in ("clusters", PREDICTED)
        if lists_spans and _CHAIN_KEY.search(key) and ("cluster" in key or not record.clusters):
            draft.report(f"'{key}' is not read; chains must stand in 'clusters'", line)
    if record.predicted_clusters and not predicted:
        draft.report(f"read 'clusters'; --from predicted reads '{PREDICTED}' instead", line)
    starts, ends = tokens.starts.tolist(), tokens.ends.tolist()
    clusters = record.predicted_clusters if predicted else record.clusters
    fields = {} if predicted else read_fields(given, list(map(len, clusters or [])), draft)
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
    named = record.speakers or []
    by_word = len(named) == len(words) != len(record.sentences)
    speakers = [_speaker(named, firsts[number] if by_word else number) for number in filled]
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
        original = _parse(JsonObject(source["content"]), source)
        if unedited(snapshot, original) and not source["predicted"]:
            return source["content"].encode()
        record |= msgspec.json.decode(source["content"])
        record = {k: v for k, v in record.items() if k not in (OF_MENTIONS, OF_ENTITIES, IDS)}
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
    describe(record, grid.snapshot, name)
    return msgspec.json.encode(record)
