"""Changing many journals in the background: a sweep of the folder, its undo and its redo."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from corefmap.core.errors import CorefmapError
from corefmap.core.formats.losses import counted
from corefmap.core.project import folder_sweep
from corefmap.core.project.folder import FolderEntry
from corefmap.tui.background import BatchedJob, busy
from corefmap.tui.commands import NotReady
from corefmap.tui.screens.base import BaseScreen
from corefmap.tui.state.folder_entries import FolderEntries


class FolderWriter:
    def __init__(self, view: BaseScreen, shelf: FolderEntries) -> None:
        self._view, self._shelf, self._folder = view, shelf, shelf.folder
        self._stream: BatchedJob[str] | None = None
        self._due = 0

    @property
    def busy(self) -> bool:
        return busy(self._stream)

    def activity(self) -> str:
        return (
            f"writing {self._stream.count:,} of {self._due:,}" if self._stream and self.busy else ""
        )

    def require_writable(self) -> None:
        """And wait until the entries say what the journals hold."""
        if self._folder.options.read_only:
            raise CorefmapError("this folder is read-only", "it was opened with --read-only")
        if self._shelf.busy:
            raise NotReady

    def undo(self) -> None:
        self.require_writable()
        what, entries, buried = folder_sweep.to_undo(self._folder, self._shelf.entries)
        if not entries:
            raise CorefmapError(
                "no sweep of the folder can be undone", "open a document to undo there"
            )
        failures = [f"{self._folder.title(entry)}: it was edited since" for entry in buried]
        self.start(
            f"undone: {what}", entries, partial(folder_sweep.undo, self._folder, what), failures
        )

    def redo(self) -> None:
        self.require_writable()
        what, entries = folder_sweep.to_redo(self._folder, self._shelf.entries)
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
                    yield folder_sweep.failure(self._folder, entry, error)

        def take(told: list[str]) -> None:
            failures.extend(filter(None, told))

        def report() -> None:
            self._shelf.refresh(self._view.app, {entry.file for entry in entries})
            but = f"; but not in {counted(len(failures), 'document')}: {'; '.join(failures[:3])}"
            self._view.say(what + but * bool(failures), "warning" * bool(failures))

        self._due, self._stream = len(entries), BatchedJob(self._view.app, attempts(), take, report)

    def close(self) -> list[str]:
        if not (self._stream and self.busy):
            return []
        self._stream.stop()
        return ["not every document was reached: undo in the folder's view takes the sweep back"]
