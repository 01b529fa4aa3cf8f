"""Reading brat. Chains may be relations, equivalence sets or the types of the spans."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from corefmap.core.annotation.marking import normalise_spans
from corefmap.core.annotation.snapshot import Snapshot
from corefmap.core.document import Document, Span
from corefmap.core.errors import CorefmapError
from corefmap.core.formats.brat.records import (
    CHAIN_TYPE,
    MACHINE_MADE,
    NON_REFERRING,
    NOTES,
    UNSURE,
    UNTYPED,
    BratRecord,
    records,
)
from corefmap.core.formats.draft import Draft, DraftMention, refuse_oversize, with_problems
from corefmap.core.formats.input_files import companion, decode, decode_lines
from corefmap.core.formats.links import DraftLink, LinkKind, add_links, kind_of
from corefmap.core.formats.mention_fields import CAST, WITH_ATTRIBUTES
from corefmap.core.formats.plain_tokens import with_plain_tokens
from corefmap.core.formats.registry import stem

_CHAIN_ATTRIBUTE = re.compile(r"(?i)coref|cluster|chain|entity_?id")


@dataclass
class BratDocument:
    """A document as it was read, with what is needed to write it back."""

    snapshot: Snapshot
    records: list[BratRecord]
    found: dict[str, DraftMention]  # by the id of a span or of an event
    in_order: list[DraftMention]  # by mention id
    by_type: bool  # whether the types of the spans name the chains


def read(path: Path) -> list[Snapshot]:
    file, beside = decode_lines(path, may_be_empty=True), companion(path, ".txt", "its text")
    text_file = decode(beside)
    refuse_oversize(text_file.text, beside)
    text, shift = _as_annotated(text_file.text, records(file.text)[0], path)
    source = {"content": file.text, "shift": shift, "by_letters": True, WITH_ATTRIBUTES: True}
    snapshot = with_plain_tokens(parse(text, source, path).snapshot)
    return with_problems([snapshot], text_file.problems or file.problems)


def _fits(record: BratRecord, text: str, shift: int, by_letters: bool = True) -> bool:
    """Some tools leave punctuation out of a span's text. With `by_letters` that does not matter."""
    inside = all(shift <= start <= end <= len(text) + shift for start, end in record.spans)
    covered = " ".join(text[start - shift : end - shift] for start, end in record.spans)
    if not inside or not covered.strip():
        return False
    if record.tail.split() in ([], covered.split()):
        return True
    return by_letters and _letters(record.tail) == _letters(covered) != ""


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFC", text)))


def _as_annotated(text: str, all_records: list[BratRecord], path: Path) -> tuple[str, int]:
    """The text with the line ends that the offsets count, and 1 if they count a BOM before it."""
    spans = [record for record in all_records if record.spans]
    if all(_fits(record, text, 0, by_letters=False) for record in spans):
        return text, 0
    unix = text.replace("\r\n", "\n")
    forms = [(form, shift) for shift in (0, 1) for form in (text, unix, unix.replace("\n", "\r\n"))]

    def fit(form: tuple[str, int]) -> int:
        return sum(_fits(r, form[0], form[1], loose) for r in spans for loose in (False, True))

    best = max(forms, key=fit)
    misfits = [record for record in spans if not _fits(record, *best)]
    if len(misfits) > len(spans) / 2:
        cause = (
            f"{len(misfits)} of {len(spans)} spans do not match {stem(path)}.txt at their offsets"
        )
        remedy = "restore the text as it was when it was annotated"
        raise CorefmapError(cause, remedy, path, misfits[0].line + 1)
    return best


def parse(text: str, source: dict[str, Any], path: Path) -> BratDocument:
    content, shift = source["content"], source["shift"]
    good, stray = records(content)
    draft, lines = Draft(path, with_attributes=WITH_ATTRIBUTES in source), content.split("\n")
    if len(stray) > len(good):
        cause, remedy = "this is not brat standoff", "name its format with --from"
        raise CorefmapError(cause, remedy, path, stray[0] + 1)
    for number in stray:
        draft.report(f"stray line left out: {lines[number].strip()[:60]}", number + 1)
    linked = any(_kind(record) == "same" for record in good)
    by_type = not linked and any(r.spans and CHAIN_TYPE.fullmatch(r.type) for r in good)
    # Journals from before `by_letters` have numbered their mentions without those spans.
    fitting = {r.line for r in good if r.spans and _fits(r, text, shift, "by_letters" in source)}
    found = _spans(good, fitting, text, shift, by_type, draft)
    events = (record for record in good if record.kind == "E" and record.arguments[0] in found)
    found |= {event.id: found[event.arguments[0]] for event in events}
    _describe(good, found, draft)
    add_links(draft, list(_links(good, found, draft)))
    if not linked and not by_type:
        _report_unread(good, draft)
    document = Document(stem(path), text, format="brat", source=source)
    return BratDocument(draft.finish(document), good, found, draft.found, by_type)


def _report_unread(good: list[BratRecord], draft: Draft) -> None:
    """In a file without chains, any other relation or attribute may be meant as one."""
    for name, _ in Counter(r.type for r in good if r.kind == "R" and not _kind(r)).most_common(3):
        draft.report(f"no chains: name the '{name}' relations Coreference if they are", None)
    for name in sorted(
        {r.type for r in good if r.kind in "AME" and _CHAIN_ATTRIBUTE.search(r.type)}
    ):
        draft.report(f"no chains: '{name}' is not read, since it is no relation", None)


def _kind(record: BratRecord) -> LinkKind | None:
    return "same" if record.kind == "*" else kind_of(record.type) if record.kind == "R" else None


def _spans(
    good: list[BratRecord], fitting: set[int], text: str, shift: int, by_type: bool, draft: Draft
) -> dict[str, DraftMention]:
    """Where types name chains, a second span on the same words gives the type of the entity."""
    found: dict[str, DraftMention] = {}
    halves: dict[tuple[tuple[Span, ...], bool], DraftMention] = {}
    for record in (record for record in good if record.spans):
        if record.id in found or record.line not in fitting:
            fault = "has an id that is taken" if record.id in found else "does not match the text"
            draft.report(f"{record.id} {fault}; left out", record.line + 1)
            continue
        spans = normalise_spans(text, [(start - shift, end - shift) for start, end in record.spans])
        named = CHAIN_TYPE.fullmatch(record.type) if by_type else None
        mention = halves.pop((spans, not named), None)
        if mention is None:
            mention = halves[spans, bool(named)] = DraftMention(spans, record.line, record.line + 1)
            draft.found.append(mention)
        if named:
            mention.chain, mention.name = record.type, chain_name(record.type)
        elif record.type != UNTYPED:
            mention.type = record.type
        found[record.id] = mention
    return found


def chain_name(type: str) -> str:
    named = CHAIN_TYPE.fullmatch(type)
    return " ".join(named[1].replace("_", " ").split()) if named and named[1] != UNTYPED else ""


def _describe(good: list[BratRecord], found: dict[str, DraftMention], draft: Draft) -> None:
    about = [
        (r, found[r.arguments[0]]) for r in good if r.kind in "AMN#" and r.arguments[0] in found
    ]
    for record, mention in about:
        if record.kind == "N":
            mention.name = record.tail or mention.name
            if record.cast:
                mention.fields = {**(mention.fields or {}), CAST: record.cast}
        elif record.attribute:
            mention.fields = {**(mention.fields or {}), record.type: record.attribute}
        elif record.kind == "#" and record.type == MACHINE_MADE:
            draft.made_with = record.tail
        elif record.type == NON_REFERRING:
            mention.chain = None
        elif record.type == UNSURE:
            mention.note = ""
        draft.machine_made |= record.type == MACHINE_MADE
    for record, mention in about:
        if record.kind == "#" and record.type == NOTES and mention.note is not None:
            mention.note = record.tail


def _links(
    good: list[BratRecord], found: dict[str, DraftMention], draft: Draft
) -> Iterator[DraftLink]:
    for record in good:
        if kind := _kind(record):
            ends = [found[id] for id in record.arguments if id in found]
            for id in (id for id in record.arguments if id not in found):
                draft.report(f"{record.type} names {id}, which is no mention", record.line + 1)
            yield from ((kind, ends[0], end, record.type) for end in ends[1:])
