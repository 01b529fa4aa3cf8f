"""What fills the screen for a folder: the list of its documents with a preview, or its map."""

from corefmap.core.errors import CorefmapError
from corefmap.core.formats.losses import counted
from corefmap.core.project.folder import Folder, FolderEntry
from corefmap.tui.background import BatchedJob
from corefmap.tui.commands import NotReady
from corefmap.tui.dialogs.document_table import WHAT_NEXT, DocumentTable, duration
from corefmap.tui.panes.folder_map import FolderMapPane
from corefmap.tui.panes.preview import PreviewPane
from corefmap.tui.render.box import beside
from corefmap.tui.render.line import Line, joined
from corefmap.tui.screens.base import BaseScreen
from corefmap.tui.screens.folder_document import FolderDocumentScreen
from corefmap.tui.state.folder_entries import FolderEntries
from corefmap.tui.state.folder_ranks import FolderRanks
from corefmap.tui.state.folder_writer import FolderWriter

_SIDE_BY_SIDE = 150  # columns from which the preview is beside the list


class FolderScreen(BaseScreen):
    def __init__(self, folder: Folder) -> None:
        super().__init__()
        self.shelf, self.ranks = FolderEntries(folder), FolderRanks(folder)
        self.writing = FolderWriter(self, self.shelf)
        self.map = FolderMapPane(self, self.shelf)
        self.documents, self._preview = DocumentTable(self), PreviewPane(self, folder)
        self._totals: tuple[object, list[Line]] = None, []
        self._round: list[FolderEntry] = []  # the list as it stood when a document was opened
        self._parsing: BatchedJob[object] | None = None
        self.open(self.documents)

    @property
    def listing(self) -> bool:
        """Whether the list is shown, and not the map."""
        return self.documents in self.dialogs

    def show_list(self, shown: bool) -> None:
        self.dialogs = [self.documents] * shown

    def enter(self, entry: FolderEntry) -> FolderDocumentScreen:
        screen = FolderDocumentScreen(self, entry)
        self._round, self.documents.steered = list(self.documents.items), True
        self.app.show(screen)
        return screen

    def require_parsed(self, entry: FolderEntry) -> None:
        """A file of many documents can take seconds to read, so that is done in the background."""
        parts, path = self.shelf.folder.parts, self.shelf.folder.source(entry)
        if entry.part and not parts.at_hand(path):
            if self._parsing is None:
                self._parsing = BatchedJob(self.app, map(parts.of, [path]), lambda _: None)
            if self._parsing.running:
                raise NotReady
        self._parsing = None

    def come_back(self, screen: FolderDocumentScreen) -> None:
        self._put_away(screen, self)
        self.app.show(self)

    def turn(self, screen: FolderDocumentScreen, step: int) -> None:
        """To the next (1) or previous (-1) document of the list that opens."""
        screen.confirm_leaving()
        keys = [entry.key for entry in self._round]
        at = keys.index(screen.entry.key) if screen.entry.key in keys else -1
        passed = 0
        for entry in self._round[at + 1 :] if step > 0 else self._round[: max(at, 0)][::-1]:
            try:
                following = FolderDocumentScreen(self, entry)
            except (OSError, CorefmapError):
                passed += 1
                continue
            place = f"document {keys.index(entry.key) + 1:,} of {len(keys):,}"
            if not following.message:
                following.say(place + f", past {counted(passed, 'broken one')}" * bool(passed))
            following.focus = screen.focus
            self._put_away(screen, following)
            self.documents.hold(entry)
            self.app.show(following)
            return
        end, key = "last" if step > 0 else "first", self.app.keymap.label("everywhere.quit")
        raise CorefmapError(f"this is the {end} document", f"{key} shows the list")

    def rank(self) -> None:
        if self.shelf.busy:
            raise NotReady
        self.ranks.refresh(self.app, self.shelf.entries)
        self.documents.sort(WHAT_NEXT)

    def start(self) -> None:
        if not self.shelf.checked and not self.shelf.busy:
            self.shelf.refresh(self.app)

    def sync(self) -> None:
        self.map.sync()
        self.documents.sync()
        super().sync()
        if self.listing:
            self._preview.follow(self.documents.item)

    def close(self) -> list[str]:
        self.ranks.close()
        self.map.close()
        self.shelf.close()
        return self.writing.close()

    def press(self, key: str) -> None:
        entries = self.shelf.entries
        unlisted = not (self.shelf.checked or (entries and entries[0].seen))
        command = self.app.keymap.find(self.contexts(), key)
        if self.writing.busy or (unlisted and command and command.id != "documents.quit"):
            raise NotReady
        super().press(key)

    def own_contexts(self) -> list[str]:
        return ["folder_map", "map", "folder"]

    def status(self, width: int) -> Line:
        folder, entries = self.shelf.folder, self.shelf.entries
        if self._totals[0] is not entries:
            self._totals = entries, self._totals_of(entries)
        parts = list(self._totals[1])
        if self.shelf.busy and not self.shelf.checked:
            unread = sum(not entry.seen for entry in entries)
            parts.insert(1, Line(f"{unread:,} to read" if unread else "checking…", "warning"))
        if self.ranks.busy and self.documents.order == WHAT_NEXT:
            parts.insert(1, Line(f"ranking: {len(self.ranks.scores):,} done", "warning"))
        if activity := self.writing.activity():
            parts.insert(1, Line(activity, "warning"))
        modes = folder.options.annotator, "read-only" * folder.options.read_only
        parts[1:1] = [Line(word, "strong") for word in modes if word]
        while len(parts) > 2 and len(joined(parts, " · ")) > width - 12:
            del parts[-2]  # the last one counts the mentions
        rest = joined(parts, " · ")
        title = Line(folder.path.absolute().name, "strong").clip(max(1, width - len(rest) - 3))
        return joined([title, rest], " · ")

    def body(self, width: int, height: int) -> list[Line]:
        dialog = self.dialogs[-1] if self.dialogs else None
        if dialog is None:
            return self.map.paint_with_examples(width, height)
        if dialog is not self.documents or height < 18:
            return dialog.paint(width, height)
        entry = self.documents.item
        if width >= _SIDE_BY_SIDE:
            side = width * 2 // 5
            return beside(
                dialog.paint(width - side, height), self._preview.paint(entry, side, height)
            )
        lower = height // 3
        return [*dialog.paint(width, height - lower), *self._preview.paint(entry, width, lower)]

    def _put_away(self, screen: FolderDocumentScreen, next_view: BaseScreen) -> None:
        if told := screen.put_away():
            self.app.exit_messages += told
            next_view.say(". ".join(told), "error")
        self.shelf.refresh(self.app, [screen.entry.file])

    def _totals_of(self, entries: list[FolderEntry]) -> list[Line]:
        works = list(map(self.shelf.folder.own, entries))
        shown = list(map(self.documents.shown, entries))
        seconds = sum(w.progress.seconds for entry in entries for w in entry.journals.values())
        finished, broken = sum(p.finished for p in shown), sum(bool(w.error) for w in works)
        settled, mentions = sum(p.settled for p in shown), sum(p.mentions for p in shown)
        parts = [
            Line(counted(len(entries), "document")),
            Line(f"{broken:,} broken" * bool(broken), "error"),
            Line(f"{finished:,} finished" * bool(finished), "good"),
            Line(duration(seconds)),
            Line(f"{settled:,} of {mentions:,} mentions settled"),
        ]
        return list(filter(len, parts))
