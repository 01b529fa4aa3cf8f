"""Reading text as people save it."""

import os
from pathlib import Path
from typing import TYPE_CHECKING

from corefmap.core.errors import CorefmapError

if TYPE_CHECKING:
    from charset_normalizer import CharsetMatch

MAX_BYTES = 1 << 30

# In order of trust: any bytes at all would pass for Windows-1252.
_ENCODINGS = ["utf_8", "utf_32", "utf_16", "cp1252"]
_BINARY = {b"%PDF-": "a PDF", b"PK\x03\x04": "a zip or Word file", b"\x1f\x8b": "compressed"}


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


def _decoded(path: Path) -> tuple[str, str]:
    """The text, without a BOM and with its line ends as they are, and the codec that saved it."""
    from charset_normalizer import from_bytes

    data = read_bytes(path)
    for magic, kind in _BINARY.items():
        if data.startswith(magic):
            raise CorefmapError(f"this is {kind}, not text", "save its text as UTF-8", path)
    matches = from_bytes(data, cp_isolation=_ENCODINGS, preemptive_behaviour=False, threshold=1e9)
    match = min(matches, key=lambda found: _ENCODINGS.index(found.encoding), default=None)
    if match is None or "\0" in str(match) or _is_garbled(match):
        cause = "this is not text in UTF-8, Windows-1252 or UTF-16 with a byte order mark"
        raise CorefmapError(cause, "save it as UTF-8", path)
    signed = match.bom and match.encoding == "utf_8"
    return str(match), "utf_8_sig" if signed else match.encoding


def _is_garbled(match: "CharsetMatch") -> bool:
    """Windows-1252 also takes Cyrillic, Chinese and damaged UTF-8, and makes nonsense of them."""
    if match.encoding != "cp1252" or len(match.raw) < 100:
        return False
    as_utf8 = match.raw.decode(errors="replace")
    foreign = len(as_utf8) - len(as_utf8.encode("ascii", "ignore"))
    return match.chaos > 1 or as_utf8.count("\ufffd") < foreign / 3


def read_text(path: Path) -> str:
    return _decoded(path)[0]


def read_encoded(path: Path, may_be_empty: bool = False) -> tuple[str, str]:
    """The content and codec of a file made of lines, each of which ends in LF or CRLF."""
    content, encoding = _decoded(path)
    if not may_be_empty and (not content or content.isspace()):
        raise CorefmapError("the file is empty", "check the export that made it", path)
    return content if "\n" in content else content.replace("\r", "\n"), encoding
