"""Where a command writes documents: checked before the long work, and written after it."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from corefmap.core import formats
from corefmap.core.annotation.snapshot import Snapshot
from corefmap.core.errors import CorefmapError
from corefmap.core.formats.export import refuse_conflicts, target_format
from corefmap.core.formats.output_files import most_private, refuse_existing
from corefmap.core.formats.registry import by_extension
from corefmap.core.project.conversion import stems
from corefmap.core.project.files import InputDocument
from corefmap.tui.cli.report import warn


class OutputTarget:
    """`--to resolved` is plain text in which anaphors have given way to names."""

    def __init__(self, path: Path, to: str | None, force: bool) -> None:
        self.path, self.force = path, force
        self.rewrites = (to or "").lower() == "resolved"
        self.format = target_format(path, "text" if self.rewrites else to)
        self._places: list[str] | None = None
        self._like: Path | None = None
        if not path.is_dir():
            refuse_existing(path, force)

    def plan(
        self, source: Path, opened: Sequence[InputDocument], also_read: Iterable[Path] = ()
    ) -> None:
        """Give each document of `source` its place, and refuse to write over any input."""
        if self.path.is_dir() or (source.is_dir() and not by_extension(self.path)):
            folder = source if source.is_dir() else source.parent
            self._places = stems([each.source for each in opened], folder)
        self._like = most_private(each.file for each in opened)
        read = [*also_read, *(path for each in opened for path in (each.source, each.file))]
        inputs = set(map(_identity, read))
        files = [self.path / (place + self.format.extensions[0]) for place in self._places or ()]
        for file in files or [self.path]:
            if file.exists() and _identity(file) in inputs:
                raise CorefmapError("a source is never changed", "choose another output", file)
            refuse_existing(file, self.force)

    def write(self, snapshots: Sequence[Snapshot]) -> None:
        if self.rewrites:
            from corefmap.core.language.resolved_text import resolved

            for snapshot in snapshots:
                refuse_conflicts(snapshot)
            snapshots = list(map(resolved, snapshots))
        name = self.format.name
        for note in formats.write(snapshots, self.path, name, self.force, self._places, self._like):
            warn(note)


def _identity(path: Path) -> tuple[int, int]:
    status = path.stat()
    return status.st_dev, status.st_ino
