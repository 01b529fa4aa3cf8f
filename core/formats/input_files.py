"""Reading files, and decoding their text as people save it."""

import os
import re
from codecs import BOM_UTF8
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from corefmap.core.errors import CorefmapError, Problem
from corefmap.core.formats.limits import MAX_BYTES
from corefmap.core.formats.registry import GZIP, unpacked_name

if TYPE_CHECKING:
    from corefmap.core.formats.archives import ZipArchive

GZIP_START, ZIP_START = b"\x1f\x8b", b"PK\x03\x04"

_COMPANIONS = {".ann": ".txt", ".entities": ".tokens", ".tokens": ".entities"}

_WESTERN = "cp1252"
_ENCODINGS = (
    *("utf-16", "utf-32", _WESTERN, "cp1250", "cp1251", "cp1253", "cp1254", "cp1257"),
    *("iso8859-2", "koi8-r", "cp932", "cp949", "gb18030", "big5hkscs"),
)
_UTF8_LETTER = re.compile(rb"[\xc2\xc3][\x80-\xbf]|\xe2\x80")
_BINARY = {
    b"%PDF-": "a PDF",
    ZIP_START: "a zip archive",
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
        remedy = (
            "unpack it" if kind in ("compressed", "a zip archive") else "save its text as UTF-8"
        )
        raise CorefmapError(f"this is {kind}, not text", remedy, path)


def decode(path: Path, data: bytes | None = None) -> DecodedFile:
    """Of the file, or of `data` that was taken from it, such as a member of an archive."""
    data = read_content(path) if data is None else data
    refuse_binary(data, path)
    try:
        encoding = "utf_8_sig" if data.startswith(BOM_UTF8) else "utf_8"
        file: DecodedFile | None = DecodedFile(path, data.decode(encoding), encoding)
    except UnicodeDecodeError:
        file = _detected(data, path)
    if file is None or "\0" in file.text:
        cause = "this is not text in UTF-8, a common code page or UTF-16 with a byte order mark"
        raise CorefmapError(cause, "save it as UTF-8", path)
    return file


def _detected(data: bytes, path: Path) -> DecodedFile | None:
    """With a notice, unless it is Unicode or plainly Windows-1252."""
    from chardet import detect_all

    ranked = detect_all(
        data, True, max_bytes=len(data), include_encodings=_ENCODINGS, compat_names=False
    )
    try:
        text = data.decode(encoding := max(ranked, key=_likelihood)["encoding"] or "utf-8")
    except UnicodeDecodeError:
        return None
    likeliest = data.decode(ranked[0]["encoding"] or encoding, "replace")
    if encoding == _WESTERN and (found := _UTF8_LETTER.search(data)):
        message = "partly UTF-8 and partly not, so all was read as cp1252"
    elif not encoding.startswith("utf") and likeliest != data.decode(_WESTERN, "replace"):
        found = re.search(rb"[\x80-\xff]", data)
        message = f"not UTF-8, and read as {encoding}, which may be the wrong encoding"
    else:
        return DecodedFile(path, text, encoding)
    line = data.count(b"\n", 0, found.start() if found else 0) + 1
    problem = Problem(f"{message}; save the file as UTF-8", path, line)
    return DecodedFile(path, text, encoding, (problem,))


def _likelihood(guess: Mapping[str, Any]) -> float:
    """Windows-1252 has a head start, so that a foreign name does not decide for a short text."""
    return (
        1.5 * guess["confidence"] + 0.001 if guess["encoding"] == _WESTERN else guess["confidence"]
    )


def read_text(path: Path) -> str:
    return decode(path).text


def decode_lines(path: Path, may_be_empty: bool = False, data: bytes | None = None) -> DecodedFile:
    """For a format made of lines. Afterwards each of them ends in LF or CRLF."""
    file = decode(path, data)
    if not may_be_empty and (not file.text or file.text.isspace()):
        raise CorefmapError("the file is empty", "check the export that made it", path)
    return file if "\n" in file.text else file._replace(text=file.text.replace("\r", "\n"))
