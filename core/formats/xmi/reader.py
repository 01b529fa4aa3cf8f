"""Reading one XMI file."""

import re
import unicodedata
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import numpy as np

from corefmap.core.annotation.snapshot import Snapshot
from corefmap.core.document import Document, Tokens
from corefmap.core.errors import CorefmapError
from corefmap.core.formats.draft import Draft, DraftMention, with_problems
from corefmap.core.formats.input_files import DecodedFile, decode_lines
from corefmap.core.formats.offset_units import Utf16Offsets
from corefmap.core.formats.plain_tokens import split_text, with_plain_tokens
from corefmap.core.formats.registry import stem
from corefmap.core.formats.xmi.cas_file import CasFile
from corefmap.core.formats.xmi.coref_annotator import package_in, read_entities
from corefmap.core.formats.xmi.layers import DKPRO, LayerReader

TOKEN, SENTENCE = f"{DKPRO}.segmentation.type.Token", f"{DKPRO}.segmentation.type.Sentence"
ABOUT = ("uima.tcas.DocumentAnnotation", f"{DKPRO}.metadata.type.DocumentMetaData")
# Other tools pass over this instruction, and leave it out once a person has worked on the file.
MARK = re.compile(r"<\?corefmap machine-made(?: by ([^\s?]*))?\?>\n?")


@dataclass
class XmiDocument:
    """A document as it was read, with what is needed to write it back."""

    snapshot: Snapshot  # without tokens
    cas: CasFile
    found: list[DraftMention]  # by mention id
    package: str  # CorefAnnotator's, if it wrote the file
    layers: LayerReader


def read(path: Path) -> list[Snapshot]:
    return [read_decoded(decode_lines(path), stem(path))]


def read_decoded(file: DecodedFile, name: str, type_system: str = "") -> Snapshot:
    source = {"content": file.text} | ({"type_system": type_system} if type_system else {})
    parsed = parse(source, file.path, name)
    _refuse_recomposed(parsed.cas, file.path)
    snapshot, tokens = parsed.snapshot, _tokens(parsed.cas)
    if len(tokens) and all(tokens.covering(span) for m in snapshot.mentions for span in m.spans):
        snapshot = replace(snapshot, document=replace(snapshot.document, tokens=tokens))
    else:
        snapshot = with_plain_tokens(snapshot)
    return with_problems([snapshot], file.problems)[0]


def parse(source: dict[str, Any], path: Path, name: str = "") -> XmiDocument:
    cas, mark = CasFile(source["content"], path), MARK.search(source["content"])
    draft = Draft(path, machine_made=bool(mark), made_with=unquote((mark and mark[1]) or ""))
    draft.first_line = 1
    layers = LayerReader(cas, draft)
    if package := package_in(cas):
        read_entities(cas, package, draft)
    else:
        layers.read(source["content"])
    languages = (
        r.features.get("language", "") for type in ABOUT for r in cas.by_type.get(type, ())
    )
    lang = next(
        (each[:3].rstrip("-_") for each in languages if re.match(r"[a-z]{2,3}\b", each)), None
    )
    document = Document(name, cas.text, lang=lang, format="xmi", source=source)
    return XmiDocument(draft.finish(document), cas, draft.found, package, layers)


def _refuse_recomposed(cas: CasFile, path: Path) -> None:
    """A program that composes or decomposes accents moves the text away from its offsets."""
    stated = {r.features.get("end") for type in ABOUT for r in cas.by_type.get(type, ())}
    texts = (cas.text, *(unicodedata.normalize(form, cas.text) for form in ("NFC", "NFD")))
    own, *others = (str(Utf16Offsets(text).units(len(text))) for text in texts)
    if own not in stated and stated.intersection(others):
        cause = "the accents of this text were encoded anew, so its offsets no longer fit"
        raise CorefmapError(cause, "export the file again", path)


def _tokens(cas: CasFile) -> Tokens:
    """DKPro's, less those that are blank or overlap."""
    starts, ends = [], [0]
    for start, end in sorted(filter(None, map(cas.span, cas.by_type.get(TOKEN, ())))):
        if start >= ends[-1] and not cas.text[start:end].isspace():
            starts.append(start)
            ends.append(end)
    if not starts:
        return Tokens.of()
    breaks = [start for start, _ in filter(None, map(cas.span, cas.by_type.get(SENTENCE, ())))]
    if not breaks:
        plain = split_text(cas.text)
        breaks = plain.starts[plain.sentences].tolist()
    firsts = np.unique(np.searchsorted(starts, [0, *breaks]))
    return Tokens.of(starts, ends[1:], firsts[firsts < len(starts)])
