"""The screen of a document that was opened from a folder."""

from typing import Protocol

from corefmap.core.project.folder.folder import FolderEntry
from corefmap.tui.screens.document import DocumentScreen
from corefmap.tui.state.document import DocumentState


class DocumentOwner(Protocol):
    """What a document needs of the folder's screen that opened it."""

    def come_back(self, screen: "FolderDocumentScreen") -> None: ...
    def turn(self, screen: "FolderDocumentScreen", step: int) -> None: ...
    def close(self) -> list[str]: ...


class FolderDocumentScreen(DocumentScreen):
    """A document that leads to the folder's other documents, and back to their list."""

    def __init__(self, state: DocumentState, entry: FolderEntry, owner: DocumentOwner) -> None:
        super().__init__(state)
        self.entry, self._owner = entry, owner

    def own_contexts(self) -> list[str]:
        return [*super().own_contexts(), *["visit"] * (not self.state.selection)]

    def turn_to(self, step: int) -> None:
        """Open the next (1) or the previous (-1) document."""
        self.confirm_leaving()
        self._owner.turn(self, step)

    def quit(self) -> None:
        self.confirm_leaving()
        self._owner.come_back(self)

    def close_document(self) -> list[str]:
        """Close the document, but not the folder."""
        return super().close()

    def close(self) -> list[str]:
        return [*self.close_document(), *self._owner.close()]
