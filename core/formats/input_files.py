"""Reading files, and decoding their text as people save it."""

import os
import re
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from corefmap.core.errors import CorefmapError, Problem
from corefmap.core.formats.limits import MAX_BYTES
from corefmap.core.formats.registry import GZIP, unpacked_name

if TYPE_CHECKING:
    from corefmap.core.formats.archives import ZipArchive

GZIP_START, ZIP_START = b"\x1f\x8b", b"PK\x03\x04"

_COMPANIONS = {".ann": ".txt", ".entities": ".tokens", ".tokens": ".entities"}

# In order of trust: almost any bytes are valid Windows-1252.
_ENCODINGS = ["utf_8", "utf_32", "utf_16", "cp1252"]
_DOUBTFUL = 0.25  # of the library's measure of mess; Western prose stays below it
_UTF8_LETTER = re.compile(rb"[\xc2\xc3][\x80-\xbf]|\xe2\x80")
_BINARY = {
    b"%PDF-": "a PDF",
    ZIP_START: "a zip, Word or EPUB file",
    b"\xd0\xcf\x11\xe0": "an old Word or Excel file",
    b"PAR1\x15": "a Parquet table",
    GZIP_START: "compressed",
    b"\xfd7zXZ": "compressed",
}


class DecodedFile(NamedTuple):
    """A file's text, without a byte order mark and with its line ends as they are."""

    path: Path
    text: str
    encoding: str  # the codec that writes the same bytes again
    problems: tuple[Problem, ...] = ()  # if it may be in another encoding


def read_bytes(path: Path, most: int = MAX_BYTES) -> bytes:
    if path.is_dir():
        raise CorefmapError("this is a folder", "name a file in it", path)
    if not path.exists():
        raise CorefmapError("no such file", "check the path", path)
    with path.open("rb") as file:
        size = os.fstat(file.fileno()).st_size
        if size > MAX_BYTES:
            raise CorefmapError("the file is larger than 1 GB", "split it", path)
        return file.read(min(size or most, most))  # a pipe has no size


def read_content(path: Path, most: int | None = None) -> bytes:
    """What a reader takes: the file's bytes, unpacked if it is gzipped. Or the first `most`."""
    # Packing may add a few bytes, and a header with a name.
    data = read_bytes(path, MAX_BYTES if most is None else 2 * most + 4096)
    if not data.startswith(GZIP_START):
        return data[:most]
    from corefmap.core.formats.archives import gunzip

    return gunzip(data, path, most)


def companions(path: Path) -> list[Path]:
    """The names that the file which is read with this one may have. Either may be gzipped."""
    plain = unpacked_name(path)
    if (other := _COMPANIONS.get(plain.suffix.lower())) is None:
        return []
    return [plain.with_suffix(ending) for ending in (other, other.upper(), other + GZIP)]


def companion(path: Path, extension: str, role: str) -> Path:
    """The file with that extension which is read with this one."""
    usual = unpacked_name(path).with_suffix(extension)
    if found := next(filter(Path.is_file, companions(path) or [usual]), None):
        return found
    raise CorefmapError(f"{role}, {usual.name}, is missing", "put it beside this file", path)


def open_zip(path: Path) -> "ZipArchive":
    from corefmap.core.formats.archives import ZipArchive

    return ZipArchive(read_content(path), path)


def binary_kind(start: bytes) -> str:
    return next((kind for magic, kind in _BINARY.items() if start.startswith(magic)), "")


def refuse_binary(start: bytes, path: Path) -> None:
    if kind := binary_kind(start):
        remedy = "unpack it" if kind == "compressed" else "save its text as UTF-8"
        raise CorefmapError(f"this is {kind}, not text", remedy, path)


def decode(path: Path, data: bytes | None = None) -> DecodedFile:
    """Of the file, or of `data` that was taken from it, such as a member of an archive."""
    from charset_normalizer import from_bytes

    data = read_content(path) if data is None else data
    refuse_binary(data, path)
    matches = from_bytes(data, cp_isolation=_ENCODINGS, preemptive_behaviour=False, threshold=1)
    match = min(matches, key=lambda found: _ENCODINGS.index(found.encoding), default=None)
    if match is None or "\0" in str(match):
        cause = "this is not text in UTF-8, Windows-1252 or UTF-16 with a byte order mark"
        raise CorefmapError(cause, "save it as UTF-8", path)
    if match.encoding == "cp1252":
        return DecodedFile(path, str(match), "cp1252", _doubts(data, match.chaos, path))
    signed = match.bom and match.encoding == "utf_8"
    return DecodedFile(path, str(match), "utf_8_sig" if signed else match.encoding)


def _doubts(data: bytes, mess: float, path: Path) -> tuple[Problem, ...]:
    """Windows-1252 is in doubt for a file that is partly UTF-8, or that it makes a mess of."""
    if found := _UTF8_LETTER.search(data):
        message = "partly UTF-8 and partly not, so all was read as Windows-1252"
    elif mess > _DOUBTFUL and (found := re.search(rb"[\x80-\xff]", data)):
        message = "not UTF-8, and read as Windows-1252, which may be the wrong encoding"
    else:
        return ()
    line = data.count(b"\n", 0, found.start()) + 1
    return (Problem(f"{message}; save the file as UTF-8", path, line),)


def read_text(path: Path) -> str:
    return decode(path).text


def decode_lines(path: Path, may_be_empty: bool = False) -> DecodedFile:
    """For a format made of lines. Afterwards each of them ends in LF or CRLF."""
    file = decode(path)
    if not may_be_empty and (not file.text or file.text.isspace()):
        raise CorefmapError("the file is empty", "check the export that made it", path)
    return file if "\n" in file.text else file._replace(text=file.text.replace("\r", "\n"))
