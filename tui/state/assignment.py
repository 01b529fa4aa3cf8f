"""Who annotates which document of the open folder."""

from contextlib import suppress

from corefmap.core.errors import CorefmapError
from corefmap.core.formats.journal import naming
from corefmap.core.project.folder.folder import DocumentKey, FolderEntry
from corefmap.core.project.settings.project_file import project_of
from corefmap.core.project.team import assignment_file
from corefmap.core.project.team.team_assignment import Assignment
from corefmap.tui.state.folder_entries import FolderEntries
from corefmap.tui.state.ui import UiState


class AssignmentState:
    """The stored assignment at first. Once the folder is listed, new documents get their people."""

    def __init__(self, entries: FolderEntries, ui: UiState) -> None:
        self._entries, self._folder, self._ui = entries, entries.folder, ui
        self._project = project_of(self._folder.path)
        name = naming.own_name(self._folder.options.annotator)
        self._name = name if name in self._project.team.annotators else ""
        self.documents = assignment_file.stored_assignment(self._project).documents
        self._keys: dict[DocumentKey, str] = {}
        self._looked_at: list[FolderEntry] | None = None
        self._updating = False

    def people(self, entry: FolderEntry) -> list[str]:
        return self.documents.get(self._key(entry), []) if self.documents else []

    def is_for_others(self, entry: FolderEntry) -> bool:
        """Never for somebody outside the team, nor for a document that the person has begun."""
        if not (self._name and self.documents) or self._name in self.people(entry):
            return False
        own = self._folder.own(entry)
        return not (entry.opens and (own.progress.edited or own.error))

    def own_count(self) -> int | None:
        """None if no documents are assigned to this person."""
        if not (self._name and self.documents):
            return None
        return sum(not self.is_for_others(entry) for entry in self._entries.all)

    def sync(self) -> None:
        entries = self._entries
        if not self._project.team.annotators or not entries.checked or entries.busy:
            return
        if self._looked_at is not entries.all and not self._updating:
            self._looked_at, self._updating = (listed := entries.all), True
            self._ui.background.spawn(lambda: self._updated(listed), self._take)

    def _updated(self, listed: list[FolderEntry]) -> Assignment:
        folder, project = self._folder, project_of(self._folder.path)
        usable = (each for each in listed if not each.source.error)
        keys = [self._key(each) for each in usable if not naming.is_journal(folder.source(each))]
        assignment = assignment_file.present_assignment(project, keys, folder.sources)
        if not folder.options.read_only:
            with suppress(OSError, CorefmapError):  # whoever may write there saves the same one
                assignment_file.save_assignment(project, assignment)
        return assignment

    def _take(self, assignment: Assignment) -> None:
        self.documents, self._updating = assignment.documents, False

    def _key(self, entry: FolderEntry) -> str:
        if entry.key not in self._keys:
            source = self._folder.source(entry)
            self._keys[entry.key] = assignment_file.assignment_key(
                self._project, source, entry.part
            )
        return self._keys[entry.key]
