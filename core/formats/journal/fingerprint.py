"""Digests by which a journal and its source recognise each other."""

import hashlib
import re
from functools import lru_cache
from pathlib import Path

from msgspec import Struct

from corefmap.core.document import Document
from corefmap.core.formats.input_files import read_bytes
from corefmap.core.formats.journal.lines import valid_text

Signature = tuple[int, int, int]
"""Of a file: its size, and when its content and its permissions last changed."""
_END_WORDS = 6
_COMMENT = re.compile(rb"\n#[^\n]*")


def signature(path: Path) -> Signature:
    status = path.stat()
    return status.st_size, status.st_mtime_ns, status.st_ctime_ns


def file_digest(path: Path) -> str:
    """SHA-256 of a file's bytes, as in a journal's header."""
    return _file_digest(path, signature(path))


@lru_cache(maxsize=1 << 14)
def _file_digest(path: Path, _: Signature) -> str:
    return hashlib.sha256(read_bytes(path)).hexdigest()


class Fingerprint(Struct, frozen=True, array_like=True, gc=False):
    """One document as its source has it. Line ends, spacing and comments do not change it."""

    name: str
    text: bytes  # a digest
    columns: bytes  # a digest of all that the source says about the text
    ends: tuple[bytes, ...] = ()  # digests of its first and last words; they find an edited copy

    @classmethod
    def of(cls, document: Document) -> "Fingerprint":
        content = f"\n{document.source.get('content', '')}".encode(errors="replace")
        words = document.text.encode(errors="replace").split()
        return cls(
            valid_text(document.name),
            _digest(b" ".join(words)),
            _digest(_COMMENT.sub(b"", content).translate(None, b" \t\r\n")),
            (_digest(b" ".join(words[:_END_WORDS])), _digest(b" ".join(words[-_END_WORDS:]))),
        )

    def same_content(self, other: "Fingerprint") -> bool:
        return (self.text, self.columns) == (other.text, other.columns)


def _digest(data: bytes) -> bytes:
    return hashlib.sha256(data).digest()[:16]
