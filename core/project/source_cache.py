"""The documents of source files. A file of many documents is parsed only once."""

import threading
from collections.abc import Sequence
from pathlib import Path

from corefmap.core import formats
from corefmap.core.annotation.snapshot import Snapshot
from corefmap.core.errors import CorefmapError
from corefmap.core.formats.export import file_names
from corefmap.core.formats.journal.fingerprint import Fingerprint, Signature, signature

_KEPT = 3  # files of many documents: a corpus has its train, dev and test
_FileState = tuple[Path, Signature]


def part_names(snapshots: Sequence[Snapshot]) -> list[str]:
    """A file-safe name for each document of a file. The only document of a file has ""."""
    return file_names(snapshots, numbered=True) if len(snapshots) > 1 else [""] * len(snapshots)


class SourceCache:
    """Reads sources, and keeps the latest ones. It may be asked from several threads."""

    def __init__(self, format: str | None = None) -> None:
        self.format = format
        self._many: dict[_FileState, dict[str, Snapshot]] = {}
        self._single: dict[_FileState, dict[str, Snapshot]] = {}
        self._fingerprints: dict[_FileState, dict[str, Fingerprint]] = {}
        self._parsing = threading.Lock()

    def __reduce__(self) -> tuple[type["SourceCache"], tuple[str | None]]:
        """Another process starts with an empty one."""
        return SourceCache, (self.format,)

    def at_hand(self, path: Path) -> bool:
        """Whether a file of many documents has been parsed."""
        return (path, signature(path)) in self._many

    def documents(self, path: Path) -> dict[str, Snapshot]:
        """By their `part_names`."""
        if path.is_dir():
            raise CorefmapError("this folder cannot be read", "check its permissions", path)
        state = path, signature(path)
        if found := self._many.get(state) or self._single.get(state):
            return found
        with self._parsing:
            if found := self._many.get(state):
                return found
            snapshots = formats.read(path, self.format)
            found = dict(zip(part_names(snapshots), snapshots, strict=True))
            if len(found) > 1:
                self._many = dict([*self._many.items(), (state, found)][-_KEPT:])
            else:
                self._single = {state: found}
            return found

    def fingerprints(self, path: Path) -> dict[str, Fingerprint]:
        state = path, signature(path)
        if state not in self._fingerprints:
            documents = self.documents(path).items()
            self._fingerprints[state] = {part: Fingerprint.of(s.document) for part, s in documents}
        return self._fingerprints[state]

    def known_fingerprints(self, path: Path) -> dict[str, Fingerprint] | None:
        """Without reading the file."""
        return self._fingerprints.get((path, signature(path)))

    def remember(self, path: Path, state: Signature, found: dict[str, Fingerprint]) -> None:
        """Take the fingerprints that an earlier run found."""
        self._fingerprints[path, state] = found
