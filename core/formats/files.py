"""Reading text as people save it, and writing so that no half-written file is ever left."""

import os
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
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


def refuse_existing(path: Path, overwrite: bool) -> None:
    """Call this before long work too. An empty folder is not worth protecting."""
    if os.path.lexists(path) and not overwrite and (not path.is_dir() or any(path.iterdir())):
        raise CorefmapError("this already exists", "choose another name, or add --force", path)


@contextmanager
def atomic(path: Path, overwrite: bool = False, like: Path | None = None) -> Iterator[Path]:
    """Yield a path at which to make a file or a folder, which then becomes `path` in one step.

    A folder made for an existing folder is merged into it, so files that were not written stay.
    No file ends up more readable than `like`, or than the file that it replaces.
    """
    refuse_existing(path, overwrite)
    target = path.resolve()
    if target.exists() and not (target.is_file() or target.is_dir()):
        raise CorefmapError("this is a device or a pipe", "name a file", path)
    nearby = target if target.is_dir() else target.parent
    try:
        nearby.mkdir(parents=True, exist_ok=True)
        workshop = Path(tempfile.mkdtemp(prefix=".corefmap-", dir=nearby))
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error
    try:
        draft = workshop / (target.name or "root")
        yield draft
        if target.exists() and target.is_dir() != draft.is_dir():
            kind = "folder" if target.is_dir() else "file"
            raise CorefmapError(f"a {kind} has this name", "choose another name", path)
        files = [f for f in draft.rglob("*") if f.is_file()] if draft.is_dir() else [draft]
        moves = {file: target / file.relative_to(draft) for file in files}
        for file, final in moves.items():
            _seal(file, [model for model in (like, final) if model and model.is_file()])
        refuse_existing(path, overwrite or nearby == target)
        for made, final in (moves if target.is_dir() else {draft: target}).items():
            final.parent.mkdir(parents=True, exist_ok=True)
            made.replace(final)
    finally:
        shutil.rmtree(workshop, ignore_errors=True)


def most_private(files: Iterable[Path]) -> Path:
    """The `like` for what is made from several files."""
    return min(files, key=lambda file: file.stat().st_mode & 0o77)


def _seal(file: Path, models: list[Path]) -> None:
    with file.open("rb") as handle:
        os.fsync(handle.fileno())
    for model in models:
        file.chmod(file.stat().st_mode & (model.stat().st_mode | 0o600))


def write_bytes(path: Path, data: bytes, overwrite: bool = False, like: Path | None = None) -> None:
    with atomic(path, overwrite, like) as draft:
        draft.write_bytes(data)
