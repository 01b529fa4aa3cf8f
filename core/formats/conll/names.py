"""The name and the part in `#begin document (mill); part 002`, which is `mill_2` to a trainer."""

import re

from corefmap.core.document import Document

BEGIN = re.compile(r"(?mi)^#[ \t]*begin document(.*)")
_PART = re.compile(r";\s*part\s+(\d{1,9})$")
_TRAINER_KEY = re.compile(r"(.+)_(0|[1-9]\d{0,2})")


def split_header(header: str) -> tuple[str, int | None]:
    """The name and the part in what follows `#begin document`."""
    name = header.strip()
    part = _PART.search(name)
    name = name[: part.start() if part else None].rstrip("; \t")
    if name.startswith("(") and name.endswith(")"):
        name = name[1:-1]
    return name, int(part[1]) if part else None


def document_name(header: str) -> str:
    """The first part of `mill` is `mill`, and the later ones are `mill_1`, `mill_2`."""
    name, part = split_header(header)
    return f"{name}_{part}" if part else name


def name_and_part(document: Document) -> tuple[str, int | None]:
    """Only a header or a `doc_key` gives a part. The file `chapter_2.txt` is a text of its own."""
    name = " ".join(document.name.split())
    if document.format == "conll" and (begin := BEGIN.search(document.source["content"])):
        given, part = split_header(begin[1])
        return " ".join(given.split()) or name, part
    if document.format == "jsonlines":
        if _PART.search(name):  # some tools take the whole header for the key
            return split_header(name)
        if key := _TRAINER_KEY.fullmatch(name):
            return key[1], int(key[2])
    return name, None


def trainer_key(document: Document) -> str:
    """The `doc_key` under which e2e-coref and its successors look for a document."""
    name, part = name_and_part(document)
    return f"{name}_{part}" if document.format == "conll" and part is not None else document.name
