"""Which journal belongs to which source. Two sources never share one."""

import re
from pathlib import Path

import msgspec

from corefmap.core.errors import CorefmapError
from corefmap.core.formats.journal.lines import VERSION, Header
from corefmap.core.formats.recognition import format_of
from corefmap.core.formats.registry import stem

SUFFIX = ".coref.jsonl"
PARTS_SUFFIX = ".coref"
BOM = b"\xef\xbb\xbf"


class _Versioned(msgspec.Struct):
    version: int


def parse_header(line: bytes, path: Path) -> Header:
    line = line.removeprefix(BOM)
    try:
        version = msgspec.json.decode(line, type=_Versioned).version
        if version > VERSION:
            cause = f"a newer corefmap wrote this journal (format {version}, not {VERSION})"
            raise CorefmapError(cause, "upgrade corefmap to open it", path, 1)
        return msgspec.json.decode(line, type=Header)
    except (msgspec.DecodeError, UnicodeDecodeError):
        cause = "this is not the first line of a corefmap journal, in UTF-8"
        raise CorefmapError(cause, "restore the file, or move it away", path, 1) from None


def read_header(path: Path) -> Header:
    with path.open("rb") as file:
        return parse_header(file.readline(1 << 16), path)


def exists(path: Path) -> bool:
    """An empty file is what a program that died while making a journal leaves behind."""
    return path.is_file() and path.stat().st_size > 0


def check_annotator(annotator: str | None) -> None:
    if annotator and not re.fullmatch(r"\w[\w-]*", annotator):
        cause = f"{annotator!r} cannot be part of a file name"
        raise CorefmapError(cause, "give --as a name made of letters, digits, - and _")


def journal_path(source: Path, annotator: str | None = None, part: str | None = None) -> Path:
    """`story.txt` has `story.coref.jsonl`, or `story.txt.coref.jsonl` if another source took that.

    `part` is the file-safe name of one document in a file of many. A journal is its own journal,
    but one that a command wrote is a source to each named annotator.
    """
    check_annotator(annotator)
    ending = f".{annotator}{SUFFIX}" if annotator else SUFFIX
    if part is not None:
        return parts_folder(source) / f"{part}{ending}"
    if source.name.endswith(SUFFIX) and not _is_handed_out(source, annotator):
        return source
    short = source.with_name(stem(source) + ending)
    long = source.with_name(source.name + ending)
    for path in (long, short):
        if exists(path) and _belongs(read_header(path), source, annotator or ""):
            return path
    free = next((path for path in (short, long) if not exists(path)), None)
    if free is None:
        cause = f"{long.name} is the journal of another file"
        raise CorefmapError(cause, "rename one of the two sources", source)
    return free


def _is_handed_out(path: Path, annotator: str | None) -> bool:
    if not annotator or not exists(path) or stem(path).endswith(f".{annotator}"):
        return False
    return not read_header(path).source


def parts_folder(source: Path) -> Path:
    """Where the journals of a file of many documents lie."""
    return source.with_name(source.name + PARTS_SUFFIX)


def source_of_parts(folder: Path) -> Path | None:
    """The file whose `parts_folder` this is, if it is one."""
    is_parts = folder.suffix == PARTS_SUFFIX and folder.with_suffix("").is_file()
    return folder.with_suffix("") if is_parts else None


def recovered_path(damaged: Path) -> Path:
    return damaged.with_name(f"{damaged.name.removesuffix(SUFFIX)}.recovered{SUFFIX}")


def _belongs(header: Header, source: Path, annotator: str) -> bool:
    """Only endings are compared, so that a source and its journal can be renamed together."""
    if not header.source:
        return header.format == format_of(source).name
    if header.source == source.name:
        return True  # also when someone copied a journal to go on with it under their own name
    return Path(header.source).suffix == source.suffix and header.annotator == annotator
