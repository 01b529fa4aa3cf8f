"""Changing many journals in the background: an action of the folder, its undo and its redo."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from corefmap.core.document.messages import counted
from corefmap.core.errors import CorefmapError
from corefmap.core.project.folder import folder_actions
from corefmap.core.project.folder.folder import FolderEntry
from corefmap.core.project.folder.folder_actions import FolderAction, ReversalPlan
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
        self.version = 0  # grows with each action, undo and redo

    @property
    def busy(self) -> bool:
        return running(self._job)

    def activity(self) -> str:
        return f"writing {self._job.count:,} of {self._due:,}" if self._job and self.busy else ""

    def require_writable(self) -> None:
        """Refuse if the folder is read-only. Wait until the entries say what the journals hold."""
        self._entries.refuse_read_only()
        if self._entries.busy:
            raise NotReady

    def undo(self) -> None:
        self.require_writable()
        self._reverse(folder_actions.to_undo(self._folder, self._entries.all), "undo")

    def redo(self) -> None:
        self.require_writable()
        self._reverse(folder_actions.to_redo(self._folder, self._entries.all), "redo")

    def new_action(self, what: str) -> FolderAction:
        self.require_writable()
        return folder_actions.new_action(self._folder, self._entries.all, what)

    def start(
        self,
        action: FolderAction,
        entries: Sequence[FolderEntry],
        change: Callable[[FolderEntry], None],
        failures: list[str],
        lead: str = "",
    ) -> None:
        """A document that cannot be changed is named afterwards, and stops nothing."""

        def attempts() -> Iterator[str]:
            for entry in entries:
                try:
                    change(entry)
                    yield ""
                except (OSError, CorefmapError) as error:
                    yield folder_actions.failure_message(self._folder, entry, error)

        def take(told: list[str]) -> None:
            failures.extend(filter(None, told))

        def report() -> None:
            self._entries.refresh({entry.file for entry in entries})
            but = f"; but not in {counted(len(failures), 'document')}: {'; '.join(failures[:3])}"
            self.version += 1
            self._ui.say(lead + action.what + but * bool(failures), "warning" * bool(failures))

        self._due, self._job = (
            len(entries),
            BatchedJob(self._ui.background, attempts(), take, report),
        )

    def _reverse(self, plan: ReversalPlan | None, verb: str) -> None:
        if plan is None:
            cause = f"no change of the whole folder can be {verb}ne"
            raise CorefmapError(cause, f"open a document to {verb} there")
        folder_actions.reverse_in_cast(self._folder, plan)
        failures = [
            f"{self._folder.title(each)}: it was edited since" for each in plan.edited_since
        ]
        reverse = partial(folder_actions.reverse_in_document, self._folder, plan)
        self.start(plan.action, plan.entries, reverse, failures, f"{verb}ne: ")

    def close(self) -> list[str]:
        if not (self._job and self.busy):
            return []
        self._job.stop()
        return [
            "not every document was reached: undo in the list of documents takes the change back"
        ]
