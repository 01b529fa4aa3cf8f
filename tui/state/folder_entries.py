"""A folder's entries in the app: shown at once as they were last time, and checked behind that."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from typing import TYPE_CHECKING

from corefmap.core.project.folder import Folder, FolderEntry
from corefmap.tui.background import BatchedJob, busy

if TYPE_CHECKING:
    from corefmap.tui.app import CorefmapApp

_Found = list[bytes] | tuple[bytes, list[FolderEntry]]  # the files there are, or one file's entries


class FolderEntries:
    def __init__(self, folder: Folder) -> None:
        self.folder = folder
        self.entries = folder.remembered()  # a new list whenever one of them changes
        self.checked = False  # against the files, at least once
        self._remembered = self.entries
        self._by_file: dict[bytes, list[FolderEntry]] = defaultdict(list)
        for entry in self.entries:
            self._by_file[entry.file].append(entry)
        self._survey: BatchedJob[_Found] | None = None

    @property
    def busy(self) -> bool:
        return busy(self._survey)

    def refresh(self, app: "CorefmapApp", only: Collection[bytes] | None = None) -> None:
        """Look at all files again, or only at some."""
        if self._survey and self._survey.running:
            self._survey.stop()
            only = None  # what it had not reached is due too
        known = dict(self._by_file)

        def survey() -> Iterator[_Found]:
            files = only
            if files is None:
                files = self.folder.files()
                yield files
            yield from self.folder.survey({file: known.get(file, []) for file in files})

        self._survey = BatchedJob(app, survey(), self._take, self._finish)

    def close(self) -> None:
        if self._survey:
            self._survey.stop()
        self._remember()

    def _take(self, batch: list[_Found]) -> None:
        for found in batch:
            if isinstance(found, list):
                self._by_file = {
                    file: self._by_file.get(file) or [FolderEntry(file)] for file in found
                }
            else:
                self._by_file[found[0]] = found[1]
        entries = [entry for own in self._by_file.values() for entry in own]
        if entries != self.entries:
            self.entries = entries

    def _finish(self) -> None:
        self.checked = True
        self._remember()

    def _remember(self) -> None:
        if self.entries is not self._remembered and not self.folder.options.read_only:
            self._remembered = self.entries
            self.folder.remember(self.entries)
