"""A document that was opened from a folder, and goes back to it."""

from typing import TYPE_CHECKING

from corefmap.core.project.folder import FolderEntry
from corefmap.tui.screens.document import DocumentScreen

if TYPE_CHECKING:
    from corefmap.tui.screens.folder import FolderScreen


class FolderDocumentScreen(DocumentScreen):
    def __init__(self, home: "FolderScreen", entry: FolderEntry) -> None:
        super().__init__(home.shelf.folder.open(entry))
        self.home, self.entry = home, entry
        self.map.folder = lambda: home.map

    def own_contexts(self) -> list[str]:
        return super().own_contexts() if self.selection else [*super().own_contexts(), "visit"]

    def quit(self) -> None:
        self.confirm_leaving()
        self.home.come_back(self)

    def put_away(self) -> list[str]:
        """Close the document, but not the folder."""
        return super().close()

    def close(self) -> list[str]:
        return [*self.put_away(), *self.home.close()]
