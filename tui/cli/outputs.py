"""Where a command writes documents: checked before the long work, and written after it."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from corefmap.core import formats
from corefmap.core.annotation.snapshot import Snapshot
from corefmap.core.formats.export import refuse_undecided, target_format
from corefmap.core.formats.output_files import most_private, refuse_existing
from corefmap.core.formats.protection import refuse_sources
from corefmap.core.formats.registry import by_extension
from corefmap.core.project.conversion import stems
from corefmap.core.project.files import InputDocument
from corefmap.tui.cli.report import warn


class OutputTarget:
    """The file or folder that a command writes. `--to resolved` is plain text with names put in."""

    def __init__(self, path: Path, to: str | None, force: bool) -> None:
        self.path, self.force = path, force
        self.rewrites = (to or "").lower() == "resolved"
        self.format = target_format(path, "text" if self.rewrites else to)
        self._places: list[str] | None = None
        self._like: Path | None = None
        self._read: set[Path] = set()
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
        self._read = {*also_read, *(path for each in opened for path in (each.source, each.file))}
        files = [self.path / (place + self.format.extensions[0]) for place in self._places or ()]
        refuse_sources(files or [self.path], self._read)
        for file in files or [self.path]:
            refuse_existing(file, self.force)

    def write(self, snapshots: Sequence[Snapshot]) -> None:
        if self.rewrites:
            from corefmap.core.language.resolved_text import resolved

            for snapshot in snapshots:
                refuse_undecided(snapshot)
            snapshots = list(map(resolved, snapshots))
        where = self.path, self.format.name, self.force, self._places
        for note in formats.write(snapshots, *where, self._like, self._read):
            warn(note)
