"""Unpacking gzip and zip files in memory, up to a limit. Nothing is ever written to disk."""

import gzip
import io
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from corefmap.core.errors import CorefmapError
from corefmap.core.formats.limits import MAX_BYTES

MAX_MEMBERS = 100_000
_MAX_RATIO = 200  # prose packs about 3 to 1, and the most repetitive XML about 40 to 1
_ANY_RATIO_BYTES = 64 << 20
_BLOCK = 16 << 20


def _refuse_past_limit(unpacked: int, packed: int, path: Path) -> None:
    if unpacked > MAX_BYTES:
        raise CorefmapError("this unpacks to more than 1 GB", "split it", path)
    if unpacked > max(_ANY_RATIO_BYTES, _MAX_RATIO * packed):
        cause = f"this unpacks to more than {_MAX_RATIO} times its size"
        raise CorefmapError(cause, "if you trust it, unpack it yourself", path)


@contextmanager
def _reporting_damage(path: Path) -> Iterator[None]:
    """It is all in memory, so even an `OSError` is about the content."""
    try:
        yield
    except (OSError, EOFError, ValueError, RuntimeError, zlib.error, zipfile.BadZipFile) as error:
        cause = f"the archive is damaged or cut short ({error})"
        raise CorefmapError(cause, "copy or export it again", path) from error


def gunzip(data: bytes, path: Path, most: int | None = None) -> bytes:
    """All of the content, or its first `most` bytes. For those, the start of `data` will do."""
    blocks, size, packed = [], 0, io.BytesIO(data)
    with _reporting_damage(path), gzip.GzipFile(fileobj=packed) as file:
        if most is not None:
            return file.read(most)
        while block := file.read(_BLOCK):
            blocks.append(block)
            _refuse_past_limit(size := size + len(block), packed.tell(), path)
    return b"".join(blocks)


class ZipArchive:
    """The files in a zip archive. One that would unpack past the limit is refused at once."""

    def __init__(self, data: bytes, path: Path, outer: "ZipArchive | None" = None) -> None:
        """`path` is for messages. An archive in an `outer` one counts towards that one's limit."""
        self.path, self._packed, self._unpacked = path, len(data), 0
        self._outermost: ZipArchive = outer._outermost if outer else self
        with _reporting_damage(path):
            self._zip = zipfile.ZipFile(io.BytesIO(data))
        members = self._zip.infolist()
        if len(members) > MAX_MEMBERS:
            cause = f"the archive holds more than {MAX_MEMBERS:,} files"
            raise CorefmapError(cause, "split it", path)
        self._count(sum(member.file_size for member in members))
        self._members = {each.filename: each for each in members if each.filename[-1:] != "/"}

    def __contains__(self, name: str) -> bool:
        return name in self._members

    @property
    def names(self) -> list[str]:
        return list(self._members)

    def read(self, name: str) -> bytes:
        """The content of a member. One that is gzipped is unpacked too."""
        if (member := self._members.get(name)) is None:
            raise CorefmapError(f"the archive lacks {name}", "export it again", self.path)
        if member.flag_bits & 1:
            raise CorefmapError("the archive has a password", "unpack it yourself", self.path)
        # The other methods unpack without bound, whatever size the archive states.
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            cause = "the archive is packed by a method other than Deflate"
            raise CorefmapError(cause, "unpack it yourself", self.path)
        with _reporting_damage(self.path), self._zip.open(member) as file:
            data = file.read(member.file_size)
        if name.lower().endswith((".gz", ".ca2z")):
            self._count(len(data := gunzip(data, self.path)))
        return data

    def for_library(self) -> io.BytesIO:
        """An unpacked copy of the archive, for a library that opens it with no limit of its own."""
        copy = io.BytesIO()
        with _reporting_damage(self.path), zipfile.ZipFile(copy, "w") as archive:
            for name in self._members:
                archive.writestr(zipfile.ZipInfo(name), self.read(name))
        copy.seek(0)
        return copy

    def _count(self, unpacked: int) -> None:
        whole = self._outermost
        whole._unpacked += unpacked
        _refuse_past_limit(whole._unpacked, whole._packed, self.path)
