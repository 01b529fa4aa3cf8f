"""The map of a folder on the screen, and the background work that fills it."""

from collections.abc import Iterator

import numpy as np

from corefmap.core.annotation.cells import Cell
from corefmap.core.document.messages import counted
from corefmap.core.errors import CorefmapError
from corefmap.core.project.folder import folder_map
from corefmap.core.project.folder.folder import DocumentKey, FileStatus, FolderEntry
from corefmap.core.project.folder.folder_map import MOST_LINKS, FolderMap, MappedDocument
from corefmap.core.som.node_stats import NodeStats
from corefmap.core.som.regions import Region
from corefmap.core.som.trained_map import MapSettings, TrainedMap
from corefmap.tui.background import BatchedJob, running
from corefmap.tui.commands import NotReady
from corefmap.tui.panes.map import MapPane
from corefmap.tui.panes.map_examples import LinkExample
from corefmap.tui.state.folder_entries import FolderEntries
from corefmap.tui.state.ui import UiState

_Result = TrainedMap | MappedDocument | FolderEntry  # the last is one that could not be placed
_ENOUGH = 100  # documents on the map before keys stop waiting for the others


def folder_example(placed: MappedDocument, place: int, odd: bool) -> LinkExample:
    ends = [(span, "strong") for span in placed.spans(place)]
    return LinkExample(placed.text, ends, placed.states[place], odd)


class FolderMapPane(MapPane):
    """One map of the links of all documents in a folder."""

    def __init__(self, entries: FolderEntries, ui: UiState) -> None:
        super().__init__(ui, not entries.folder.options.blind)
        self._entries, self.folder = entries, entries.folder
        self.contents: FolderMap | None = None
        self._settings = MapSettings(likely_only=self.suggests)
        self._tried: dict[DocumentKey, FileStatus] = {}  # as each was when it was placed
        self._for: object = None  # the entries that `_tried` is complete for
        self._placing: BatchedJob[_Result] | None = None
        self._due = 0  # documents in the work that is under way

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
        scope = "likely" if self._settings.likely_only else "candidate"
        return f"{scope} {kind}links of {documents}"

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

    def has_work(self, region: Region) -> bool:
        nodes = list(region.sure)
        return any(placed.may_be_swept(nodes, True) for placed in self.holding(region.sure))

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

    def examples(self, count: int, odd_first: bool) -> list[LinkExample]:
        """From as many documents as possible."""
        assert self.contents
        node_stats, node = self.contents.node_stats(), self.node
        documents = [
            each for each in self.contents.placed.values() if each.state_counts[node].any()
        ]
        if odd_first and node_stats.odd[node]:
            against = [Cell.DIFFERENT, Cell.OPEN] if node_stats.leaning[node] > 0 else [Cell.SAME]
            documents = [
                each
                for each in documents
                if each.state_counts[node, against[: 1 + each.machine_made]].any()
            ]
        found = []
        for placed in documents[:count]:
            places, share = placed.places([node]), -(-count // len(documents))
            odd = placed.oddness(places, node_stats)
            chosen = np.argsort(-odd, kind="stable") if odd_first else np.arange(len(places))
            step = 1 if odd_first else max(1, len(places) // share)
            found += [folder_example(placed, places[n], odd[n] > 0) for n in chosen[::step][:share]]
        return found[:count]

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
