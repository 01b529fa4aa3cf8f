"""A folder's entries in the app: first as they were last time, then checked against the files."""

from collections import defaultdict
from collections.abc import Collection, Iterator

from corefmap.core.errors import CorefmapError, Problem
from corefmap.core.project.folder.folder import Folder, FolderEntry
from corefmap.tui.background import BatchedJob, running
from corefmap.tui.state.ui import UiState

_Found = list[bytes] | tuple[bytes, list[FolderEntry]]  # the files there are, or one file's entries


class FolderEntries:
    """The documents of a folder with their progress, kept up to date in the background."""

    def __init__(self, folder: Folder, ui: UiState) -> None:
        self.folder, self._ui = folder, ui
        self.all = folder.remembered()  # a new list whenever one of them changes
        self.checked = False  # against the files, at least once
        self.passed_over: list[Problem] = []  # the files that are not listed, and why
        self.passed_over_names: list[str] = []
        self._remembered = self.all
        self._by_file: dict[bytes, list[FolderEntry]] = defaultdict(list)
        for entry in self.all:
            self._by_file[entry.file].append(entry)
        self._survey: BatchedJob[_Found] | None = None

    @property
    def busy(self) -> bool:
        return running(self._survey)

    def refuse_read_only(self) -> None:
        if self.folder.options.read_only:
            raise CorefmapError("this folder is read-only", "it was opened with --read-only")

    def check(self) -> None:
        """Look at all files, unless that has been done."""
        if not self.checked and not self.busy:
            self.refresh()

    def refresh(self, only: Collection[bytes] | None = None) -> None:
        """Look at all files again, or only at some."""
        if self._survey and self._survey.running:
            self._survey.stop()
            only = None  # what it had not reached is due too
        known = dict(self._by_file)

        def survey() -> Iterator[_Found]:
            files = only
            if files is None:
                files = self.folder.files()
                self._note_passed_over()
                yield files
            yield from self.folder.survey({file: known.get(file, []) for file in files})
            self._note_passed_over()  # an export shows only when it is read

        self._survey = BatchedJob(self._ui.background, survey(), self._take, self._finish)

    def close(self) -> None:
        if self._survey:
            self._survey.stop()
        self._remember()

    def _note_passed_over(self) -> None:
        self.passed_over = self.folder.index.passed_over
        self.passed_over_names = list(self.folder.index.passed_over_files)

    def _take(self, batch: list[_Found]) -> None:
        for found in batch:
            if isinstance(found, list):
                self._by_file = {
                    file: self._by_file.get(file) or [FolderEntry(file)] for file in found
                }
            else:
                self._by_file[found[0]] = found[1]
        entries = [entry for own in self._by_file.values() for entry in own]
        if entries != self.all:
            self.all = entries

    def _finish(self) -> None:
        self.checked = True
        self._remember()

    def _remember(self) -> None:
        if self.all is not self._remembered and not self.folder.options.read_only:
            self._remembered = self.all
            self.folder.remember(self.all)
