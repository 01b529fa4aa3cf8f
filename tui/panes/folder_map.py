"""The map of a folder on the screen, and the background work that fills it."""

from collections.abc import Iterator
from itertools import islice

from corefmap.core.document.messages import counted
from corefmap.core.errors import CorefmapError
from corefmap.core.project import folder_map
from corefmap.core.project.folder import DocumentKey, FileStatus, Folder, FolderEntry
from corefmap.core.project.folder_map import MOST_LINKS, FolderMap, MappedDocument
from corefmap.core.som.node_stats import NodeStats
from corefmap.core.som.trained_map import MapSettings, TrainedMap
from corefmap.tui.background import BatchedJob, running
from corefmap.tui.commands import NotReady
from corefmap.tui.panes.map import MapPane
from corefmap.tui.panes.map_nodes import LABELS
from corefmap.tui.render.box import MARGIN, boxed
from corefmap.tui.render.excerpt import LINK_MARKS, link_line
from corefmap.tui.render.line import Line
from corefmap.tui.state.folder_entries import FolderEntries
from corefmap.tui.state.ui import UiState

_Result = TrainedMap | MappedDocument | FolderEntry  # the last is one that could not be placed
_NAMED = 110  # columns from which each link has room for its document's name
_ENOUGH = 100  # documents on the map before keys stop waiting for the others


def folder_link_line(
    folder: Folder, lead: Line, placed: MappedDocument, place: int, width: int
) -> Line:
    if width >= _NAMED:
        lead.extend(Line(folder.title(placed.entry), "dim").fit(min(width // 6, 30))).add("  ")
    return link_line(lead, placed.text, ((span, "strong") for span in placed.spans(place)), width)


def _examples(
    folder: Folder, documents: list[MappedDocument], node: int, width: int, count: int
) -> list[Line]:
    """Some links of a node, from as many documents as possible."""
    holding = list(islice((each for each in documents if each.state_counts[node].any()), count))
    lines = []
    for placed in holding:
        places, share = placed.places([node]), -(-count // len(holding))
        for place in places[:: max(1, len(places) // share)][:share].tolist():
            lines.append(
                folder_link_line(
                    folder, Line(*LINK_MARKS[placed.states[place]]), placed, place, width
                )
            )
    return lines


class FolderMapPane(MapPane):
    """One map of the links of all documents in a folder."""

    def __init__(self, entries: FolderEntries, ui: UiState) -> None:
        super().__init__(ui)
        self._entries, self.folder = entries, entries.folder
        self.labels = LABELS[2]  # a folder's counts are long, and its shares say more
        self.contents: FolderMap | None = None
        self._settings = MapSettings()
        self._tried: dict[DocumentKey, FileStatus] = {}  # as each was when it was placed
        self._for: object = None  # the entries that `_tried` is complete for
        self._placing: BatchedJob[_Result] | None = None
        self._due = 0  # documents in the work that is under way
        self._examples: tuple[object, list[Line]] = None, []

    @property
    def focused(self) -> bool:
        return True

    @property
    def settings(self) -> MapSettings:
        return self._settings

    @property
    def placing(self) -> bool:
        """Whether documents are being placed on the map."""
        return running(self._placing)

    def node_stats(self) -> NodeStats | None:
        return self.contents.node_stats() if self.contents else None

    def require(self) -> NodeStats:
        """In a large folder the map can be used while more documents are still being placed."""
        self.place_new_documents()
        placing = self._placing
        if self._entries.busy or (placing and placing.running and placing.count < _ENOUGH):
            raise NotReady
        if not (self.contents and self.contents.placed):
            raise CorefmapError("the folder has no map yet", "open some of its documents first")
        return self.contents.node_stats()

    def scope(self) -> str:
        kind = "" if self._settings.kind == "all" else f"{self._settings.kind} "
        placed, listed = len(self.contents.placed) if self.contents else 0, len(self._entries.all)
        documents = f"{placed:,} of " * (placed < listed) + counted(listed, "document")
        return f"{kind}candidate links of {documents}"

    def activity(self) -> str:
        if self._placing and self._placing.running:
            return f"mapping {min(self._placing.count, self._due):,} of {self._due:,}"
        if self.contents and self.contents.placed:
            return ""
        if self._entries.busy or not self._entries.checked:
            return "reading the documents…"
        return "No document has mentions yet. Raw text gets them when it is first opened."

    def retrain(self, settings: MapSettings) -> None:
        self.close()
        self._settings, self._tried, self._for = settings, {}, None

    def holding(self, nodes: frozenset[int]) -> list[MappedDocument]:
        """The documents with links in some nodes, in the order of the folder."""
        placed, chosen = self.contents.placed if self.contents else {}, list(nodes)
        found = (placed.get(entry.key) for entry in self._entries.all)
        return [each for each in found if each and each.state_counts[chosen].any()]

    def place_new_documents(self) -> None:
        """Place the documents that are new or changed. Only new settings train the map again."""
        listed, own = self._entries, self.folder.own
        listed.check()
        if listed.busy or self.placing or self._for is listed.all:
            return
        self._for, entries = listed.all, folder_map.mappable(self.folder, listed.all)
        contents = (
            self.contents
            if self.contents and self.contents.trained_map.settings is self._settings
            else None
        )
        if contents:
            for key in contents.placed.keys() - {entry.key for entry in entries}:
                contents.remove(key)
                del self._tried[key]
        if due := [entry for entry in entries if self._tried.get(entry.key) != own(entry)]:
            self._due = len(due)
            self._placing = BatchedJob(self.ui.background, self._place(due, contents), self._take)

    def close(self) -> None:
        if self._placing:
            self._placing.stop()

    def paint_with_examples(self, width: int, height: int) -> list[Line]:
        """Below the map, as many of the node's links as there is room for."""
        upper = 14 if height < 34 else 23 if height < 46 else 31
        if height - upper < 4:
            return self.paint(width, height)
        inputs = self.node_stats(), self.node, width, height
        if inputs != self._examples[0]:
            placed = list(self.contents.placed.values()) if self.contents else []
            lines = _examples(self.folder, placed, self.node, width - MARGIN, height - upper - 2)
            self._examples = inputs, boxed(lines, width, height - upper, "Some of its links")
        return [*self.paint(width, upper), *self._examples[1]]

    def _place(self, entries: list[FolderEntry], contents: FolderMap | None) -> Iterator[_Result]:
        trained_map = (
            contents.trained_map
            if contents
            else folder_map.train(self.folder, entries, self._settings)
        )
        yield trained_map
        links = int(contents.node_stats().sizes.sum()) if contents else 0
        for entry in entries:
            try:
                if links > MOST_LINKS and not (contents and entry.key in contents.placed):
                    yield entry
                    continue
                placed = folder_map.place(self.folder, entry, trained_map)
                links += len(placed.states)
                yield placed
            except (OSError, CorefmapError):
                yield entry

    def _take(self, results: list[_Result]) -> None:
        for result in results:
            if isinstance(result, TrainedMap):
                if not self.contents or self.contents.trained_map is not result:
                    self.contents = FolderMap(result)
                continue
            assert self.contents
            entry = result.entry if isinstance(result, MappedDocument) else result
            self._tried[entry.key] = self.folder.own(entry)
            if isinstance(result, MappedDocument):
                self.contents.put(result)
            else:
                self.contents.remove(entry.key)
