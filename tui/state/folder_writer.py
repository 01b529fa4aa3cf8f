"""Changing many journals in the background: a sweep of the folder, its undo and its redo."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from corefmap.core.document.messages import counted
from corefmap.core.errors import CorefmapError
from corefmap.core.project import folder_sweep
from corefmap.core.project.folder import FolderEntry
from corefmap.tui.background import BatchedJob, running
from corefmap.tui.commands import NotReady
from corefmap.tui.state.folder_entries import FolderEntries
from corefmap.tui.state.ui import UiState


class FolderWriter:
    """Makes one change in many journals, in the background."""

    def __init__(self, entries: FolderEntries, ui: UiState) -> None:
        self._entries, self._folder, self._ui = entries, entries.folder, ui
        self._job: BatchedJob[str] | None = None
        self._due = 0

    @property
    def busy(self) -> bool:
        return running(self._job)

    def activity(self) -> str:
        return f"writing {self._job.count:,} of {self._due:,}" if self._job and self.busy else ""

    def require_writable(self) -> None:
        """Refuse if the folder is read-only. Wait until the entries say what the journals hold."""
        if self._folder.options.read_only:
            raise CorefmapError("this folder is read-only", "it was opened with --read-only")
        if self._entries.busy:
            raise NotReady

    def undo(self) -> None:
        self.require_writable()
        what, entries, edited_since = folder_sweep.to_undo(self._folder, self._entries.all)
        if not entries:
            raise CorefmapError(
                "no sweep of the folder can be undone", "open a document to undo there"
            )
        failures = [f"{self._folder.title(entry)}: it was edited since" for entry in edited_since]
        self.start(
            f"undone: {what}", entries, partial(folder_sweep.undo, self._folder, what), failures
        )

    def redo(self) -> None:
        self.require_writable()
        what, entries = folder_sweep.to_redo(self._folder, self._entries.all)
        if not entries:
            raise CorefmapError(
                "no sweep of the folder can be redone", "open a document to redo there"
            )
        self.start(f"redone: {what}", entries, partial(folder_sweep.redo, self._folder, what), [])

    def start(
        self,
        what: str,
        entries: Sequence[FolderEntry],
        change: Callable[[FolderEntry], None],
        failures: list[str],
    ) -> None:
        """A document that cannot be changed is named afterwards, and stops nothing."""

        def attempts() -> Iterator[str]:
            for entry in entries:
                try:
                    change(entry)
                    yield ""
                except (OSError, CorefmapError) as error:
                    yield folder_sweep.failure_message(self._folder, entry, error)

        def take(told: list[str]) -> None:
            failures.extend(filter(None, told))

        def report() -> None:
            self._entries.refresh({entry.file for entry in entries})
            but = f"; but not in {counted(len(failures), 'document')}: {'; '.join(failures[:3])}"
            self._ui.say(what + but * bool(failures), "warning" * bool(failures))

        self._due, self._job = (
            len(entries),
            BatchedJob(self._ui.background, attempts(), take, report),
        )

    def close(self) -> list[str]:
        if not (self._job and self.busy):
            return []
        self._job.stop()
        return [
            "not every document was reached: undo in the list of documents takes the sweep back"
        ]
