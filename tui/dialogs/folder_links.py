"""The links of a folder's map across documents: to look through, or as the preview of a sweep."""

from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate

import numpy as np
from numpy.typing import NDArray

from corefmap.core.annotation.cells import Cell
from corefmap.core.errors import CorefmapError
from corefmap.core.project import folder_sweep
from corefmap.core.project.folder import FolderEntry
from corefmap.core.project.folder_map import MappedDocument
from corefmap.core.project.folder_sweep import DocumentSweep
from corefmap.core.session.links import Link
from corefmap.core.session.sweeps import LinkOutcome, SweepEffect
from corefmap.tui.background import BatchedJob
from corefmap.tui.dialogs.sweep import LinkListDialog, SweepPreview
from corefmap.tui.panes.folder_map import FolderMapPane, folder_link_line
from corefmap.tui.render.excerpt import LINK_MARKS, in_context
from corefmap.tui.render.line import Line
from corefmap.tui.state.folder_writer import FolderWriter


class _FolderLinks(LinkListDialog):
    """The links of a folder map's chosen nodes. An item numbers a link across all documents."""

    def __init__(self, map: FolderMapPane) -> None:
        super().__init__(map.ui)
        self.map, self.folder, self.nodes = map, map.folder, map.chosen()
        self.documents: list[MappedDocument] = []
        self.firsts = [0]  # the number of each document's first link, and then of all

    def locate(self, item: int) -> tuple[int, int]:
        """Which document, and which of its listed links."""
        document = bisect_right(self.firsts, item) - 1
        return document, item - self.firsts[document]

    def link(self, item: int) -> tuple[MappedDocument, int]:
        raise NotImplementedError

    def everything(self) -> Sequence[int]:
        return range(self.firsts[-1])

    def detail(self) -> str:
        return self.map.chosen_in_words()

    def searched(self, item: int) -> str:
        placed, place = self.link(item)
        words = (placed.text[start:end] for start, end in placed.spans(place))
        return " ".join([self.folder.title(placed.entry), *words])

    def header(self, width: int) -> list[Line]:
        """The highlighted link at full width, since no text pane shows it."""
        if self.item is None:
            return []
        placed, place = self.link(self.item)
        ends = [in_context(placed.text, span, "strong", width) for span in placed.spans(place)]
        title = Line(self.folder.title(placed.entry), "title")
        return [title, *ends, Line("─" * width, "border")]


class FolderLinkList(_FolderLinks):
    """The links of some nodes in all documents. Choosing one opens its document."""

    title = "Links"
    empty = "There is no link here."

    def __init__(self, map: FolderMapPane, open_at: Callable[[FolderEntry, Link], None]) -> None:
        super().__init__(map)
        self._open_at = open_at
        self.documents = map.holding(self.nodes)
        sizes = (int(each.state_counts[list(self.nodes)].sum()) for each in self.documents)
        self.firsts = list(accumulate(sizes, initial=0))
        self._places: tuple[int, NDArray[np.intp]] = -1, np.empty(0, np.intp)

    def link(self, item: int) -> tuple[MappedDocument, int]:
        document, index = self.locate(item)
        if self._places[0] != document:
            self._places = document, self.documents[document].places(self.nodes)
        return self.documents[document], int(self._places[1][index])

    def draw(self, item: int, width: int) -> Line:
        placed, place = self.link(item)
        return folder_link_line(
            self.folder, Line(*LINK_MARKS[placed.states[place]]), placed, place, width
        )

    def choose(self, item: int) -> None:
        """Open the document at the link."""
        placed, place = self.link(item)
        self._open_at(placed.entry, (int(placed.earlier[place]), int(placed.later[place])))


class FolderSweepPreview(SweepPreview, _FolderLinks):
    """The preview of a sweep over a folder. It reads only the documents with open links."""

    title = "Sweep"

    def __init__(self, map: FolderMapPane, writer: FolderWriter, same: bool) -> None:
        _FolderLinks.__init__(self, map)
        self._writer = writer
        self.same, chosen = same, list(self.nodes)
        self._shares: list[DocumentSweep] = []
        self._listed: list[NDArray[np.intp]] = []  # for each share, indexes into its places
        self._failures: list[str] = []
        agrees, disagrees = (Cell.SAME, Cell.DIFFERENT) if same else (Cell.DIFFERENT, Cell.SAME)
        self.effect, due = SweepEffect(), []
        for placed in map.holding(self.nodes):
            tally = placed.state_counts[chosen].sum(axis=0).tolist()
            if tally[Cell.OPEN]:
                due.append(placed)
            else:
                self.effect += SweepEffect(otherwise=tally[disagrees], already=tally[agrees])
        self._due, self._unread = len(due), self.effect
        self.reading, self.empty = True, ""
        self._job = BatchedJob(self.ui.background, self._previews(due), self._take, self._finish)

    def version(self) -> object:
        return len(self._shares)

    def detail(self) -> str:
        if self.reading:
            return f"{self._job.count:,} of {self._due:,} documents read"
        return super().detail()

    def header(self, width: int) -> list[Line]:
        failures = [Line(f"left out: {each}", "warning") for each in self._failures[:1]]
        return [*SweepPreview.header(self, width), *failures, *_FolderLinks.header(self, width)]

    def link(self, item: int) -> tuple[MappedDocument, int]:
        share, index = self._in_share(item)
        return share.placed, int(share.places[index])

    def outcome(self, item: int) -> LinkOutcome:
        share, index = self._in_share(item)
        return LinkOutcome(share.outcomes[index])

    def draw(self, item: int, width: int) -> Line:
        return folder_link_line(self.folder, self.tag(item), *self.link(item), width)

    def leave_out(self, item: int) -> None:
        old, index = self._in_share(item)
        new = folder_sweep.preview(
            self.folder, old.placed, self.nodes, self.same, old.left_out ^ {index}
        )
        self._shares[self.locate(item)[0]] = new
        self.effect = sum((share.effect for share in self._shares), self._unread)

    def label(self) -> None:
        shares = {share.placed.entry.key: share for share in self._shares if share.judgements}
        what = folder_sweep.description(list(shares.values()), self.same)
        self.map.selected = frozenset()
        self._writer.start(
            what,
            [share.placed.entry for share in shares.values()],
            lambda entry: folder_sweep.apply(self.folder, shares[entry.key], self.same, what),
            self._failures,
        )

    def cancel(self) -> None:
        self._job.stop()

    def _in_share(self, item: int) -> tuple[DocumentSweep, int]:
        document, index = self.locate(item)
        return self._shares[document], int(self._listed[document][index])

    def _previews(self, documents: list[MappedDocument]) -> Iterator[DocumentSweep | str]:
        for placed in documents:
            try:
                yield folder_sweep.preview(self.folder, placed, self.nodes, self.same)
            except (OSError, CorefmapError) as error:
                yield folder_sweep.failure_message(self.folder, placed.entry, error)

    def _take(self, results: list[DocumentSweep | str]) -> None:
        for share in results:
            if isinstance(share, str):
                self._failures.append(share)
                continue
            listed = np.argsort(share.outcomes, kind="stable")
            self._listed.append(listed[share.outcomes[listed] != LinkOutcome.ALREADY])
            self._shares.append(share)
            self.firsts.append(self.firsts[-1] + len(self._listed[-1]))
            self.effect += share.effect

    def _finish(self) -> None:
        self.reading, self.empty = False, SweepPreview.empty
