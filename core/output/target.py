"""Where documents are written: checked before the long work, and written after it."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from corefmap.core import formats
from corefmap.core.annotation.snapshot import Snapshot
from corefmap.core.errors import Problem
from corefmap.core.formats.export import refuse_undecided, target_format
from corefmap.core.formats.output_files import most_private, refuse_existing
from corefmap.core.formats.protection import refuse_sources
from corefmap.core.formats.registry import by_extension
from corefmap.core.output.preparation import stems
from corefmap.core.project.files import InputDocument


class OutputTarget:
    """The file or folder that is written. `--to resolved` is plain text with names put in."""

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
        self, source: Path | None, opened: Sequence[InputDocument], also_read: Iterable[Path] = ()
    ) -> None:
        """Give each document of `source` its place, and refuse to write over any input."""
        if source and (self.path.is_dir() or (source.is_dir() and not by_extension(self.path))):
            folder = source if source.is_dir() else source.parent
            self._places = stems([each.source for each in opened], folder)
        self._like = most_private_of(opened)
        self._read = {*also_read, *files_of(opened)}
        files = [self.path / (place + self.format.extensions[0]) for place in self._places or ()]
        files = files or [self.path] * (not self.path.is_dir())
        refuse_sources(files, self._read)
        for file in files:
            refuse_existing(file, self.force)

    def write(self, snapshots: Sequence[Snapshot]) -> list[Problem]:
        """Returns what was left out or changed."""
        if self.rewrites:
            from corefmap.core.language.resolved_text import resolved

            for snapshot in snapshots:
                refuse_undecided(snapshot)
            snapshots = list(map(resolved, snapshots))
        where = self.path, self.format.name, self.force, self._places
        return formats.write(snapshots, *where, self._like, self._read)


def files_of(opened: Iterable[InputDocument]) -> set[Path]:
    return {path for each in opened for path in (each.source, each.file)}


def most_private_of(opened: Iterable[InputDocument]) -> Path | None:
    """None if no document came from a file that is still there."""
    files = [file for file in {each.file for each in opened} if file.exists()]
    return most_private(files) if files else None
