"""The documents of a file, by the names of their journals. A file of many is parsed only once."""

import threading
from collections.abc import Sequence
from pathlib import Path

from corefmap.core import formats
from corefmap.core.annotation.snapshot import Snapshot
from corefmap.core.errors import CorefmapError
from corefmap.core.project.files import part_names

Signature = tuple[int, int, int]
"""Of a file: its size, and when its content and its permissions last changed."""
_KEPT = 3  # files of many documents: a corpus has its train, dev and test


def signature(path: Path) -> Signature:
    status = path.stat()
    return status.st_size, status.st_mtime_ns, status.st_ctime_ns


class Parts:
    """It may be asked from several threads."""

    def __init__(self) -> None:
        self._kept: dict[tuple[Path, Signature], dict[str, Snapshot]] = {}
        self._parsing = threading.Lock()

    def at_hand(self, path: Path) -> bool:
        return (path, signature(path)) in self._kept

    def of(self, path: Path, snapshots: Sequence[Snapshot] = ()) -> dict[str, Snapshot]:
        """The only document of a file has the name "". `snapshots` are its own, if already read."""
        key = path, signature(path)
        if found := self._kept.get(key):
            return found
        with self._parsing:
            if found := self._kept.get(key):
                return found
            snapshots = snapshots or formats.read(path)
            if not any(snapshot.document.text.strip() for snapshot in snapshots):
                cause = "there is no text in this file"
                raise CorefmapError(cause, "move it out of the folder", path)
            if len(snapshots) == 1:
                return {"": snapshots[0]}
            found = dict(zip(part_names(snapshots), snapshots, strict=True))
            self._kept = dict([*self._kept.items(), (key, found)][-_KEPT:])
            return found
