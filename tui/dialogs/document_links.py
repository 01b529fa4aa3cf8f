"""The links of a document's map with their text: to look through, or as the preview of a sweep."""

from collections.abc import Sequence
from functools import partial
from typing import cast

import numpy as np

from corefmap.core.annotation import cells
from corefmap.core.errors import CorefmapError
from corefmap.core.session import sweeps
from corefmap.core.session.links import Link, LinkSet
from corefmap.core.session.sweeps import LinkOutcome, Places
from corefmap.tui.dialogs.document import DocumentDialog
from corefmap.tui.dialogs.sweep import LinkListDialog, SweepPreview
from corefmap.tui.panes.document_map import DocumentMapPane
from corefmap.tui.render.excerpt import LINK_MARKS, link_line
from corefmap.tui.render.line import Line
from corefmap.tui.state.document import DocumentState


class _DocumentLinks(LinkListDialog, DocumentDialog):
    """The links of a map's chosen nodes. An item is a place in `links`."""

    def __init__(self, state: DocumentState, map: DocumentMapPane) -> None:
        DocumentDialog.__init__(self, state)
        self.map, self.links = map, map.mapping.links(map.chosen())
        self.places = np.empty(0, np.intp)

    def version(self) -> object:
        return None

    def detail(self) -> str:
        return self.map.chosen_in_words()

    def everything(self) -> Sequence[int]:
        return cast(Sequence[int], self.places)  # a list of a million would take long to make

    def link(self, place: int) -> Link:
        ids, row_of = self.links.order.ids, self.session.annotation.order.row_of
        earlier, later = self.links.earlier[place], self.links.later[place]
        return int(row_of[ids[earlier]]), int(row_of[ids[later]])

    def searched(self, item: int) -> str:
        return " ".join(map(self.session.wording, self.link(item)))

    def preview(self, item: int) -> None:
        self.state.cursor.go_to_link(self.link(item))

    def both_ends(self, lead: Line, place: int, width: int) -> Line:
        order, rows = self.session.annotation.order, self.link(place)
        ends = (((order.starts[row], order.ends[row]), self.state.style(row)) for row in rows)
        return link_line(lead, self.session.document.text, ends, width)


class NodeLinkList(_DocumentLinks):
    """The links of some nodes, to look through and judge one by one."""

    title = "Links"
    empty = "There is no link here."
    own_contexts = ("links",)

    def __init__(self, state: DocumentState, map: DocumentMapPane) -> None:
        super().__init__(state, map)
        links = self.links
        self.places = np.argsort(links.later.astype(np.int64) << 32 | links.earlier)
        if links and (link := state.cursor.link):
            here = (links.later < link[1]) | ((links.later == link[1]) & (links.earlier < link[0]))
            self.index = int(here.sum())

    def draw(self, item: int, width: int) -> Line:
        cell = cells.verdicts(self.session.annotation, *np.array(self.link(item))[:, None])[0]
        return self.both_ends(Line(*LINK_MARKS[cell]), item, width)

    def choose(self, item: int) -> None:
        self.state.focus = "matrix"


class DocumentSweepPreview(SweepPreview, _DocumentLinks):
    """The preview of a sweep within one document."""

    title = "Sweep"

    def __init__(self, state: DocumentState, map: DocumentMapPane, same: bool) -> None:
        _DocumentLinks.__init__(self, state, map)
        if self.session.locked:
            raise CorefmapError("this document is read-only", self.session.locked)
        self.same = same
        self._left_out: set[int] = set()
        self._plan()
        self.reading, self.empty = True, ""
        order = partial(sweeps.doubtful_first, self.session, self._sweep)
        state.ui.background.spawn(order, self._list, lambda: self._list(np.arange(len(self.links))))

    def outcome(self, item: int) -> LinkOutcome:
        return LinkOutcome(self._sweep.outcomes[item])

    def leave_out(self, item: int) -> None:
        self._left_out ^= {int(item)}
        self._plan()

    def label(self) -> None:
        sweeps.apply(self.session, self._sweep)
        self.state.ui.say(self.session.annotation.history.done[-1].action.what)
        self.map.selected = frozenset()
        self.cancel()

    def draw(self, item: int, width: int) -> Line:
        return self.both_ends(self.tag(item), item, width)

    def _list(self, places: Places) -> None:
        self.places, self.reading, self.empty = places, False, SweepPreview.empty
        if self in self.ui.dialogs:
            self.reload()

    def _plan(self) -> None:
        """Analysis may have added mentions, and so moved rows, since the list was opened."""
        order, old = self.session.annotation.order, self.links
        if order is not old.order:
            rows = order.row_of[old.order.ids]
            self.links = LinkSet(order, rows[old.earlier], rows[old.later])
        self._sweep = sweeps.preview(self.session, self.links, self.same, self._left_out)
        self.effect = self._sweep.effect
