"""The links of a document's map with their text: to look through, or as the preview of a sweep."""

from collections.abc import Sequence
from functools import partial
from typing import cast

import numpy as np

from corefmap.core.annotation import cells
from corefmap.core.errors import CorefmapError
from corefmap.core.session import sweeps
from corefmap.core.session.links import Link, LinkSet
from corefmap.core.session.sweeps import Outcome, Places
from corefmap.tui.dialogs.document import DocumentDialog
from corefmap.tui.dialogs.sweep import STATES, LinkListDialog, SweepPreview, link_line
from corefmap.tui.render.line import Line
from corefmap.tui.screens.document import DocumentScreen


class _DocumentLinks(LinkListDialog, DocumentDialog):
    """Its items are places in `links`, whose rows are those of the moment it was opened."""

    def __init__(self, screen: DocumentScreen, links: LinkSet) -> None:
        DocumentDialog.__init__(self, screen)
        self.links = links
        self.places = np.empty(0, np.intp)

    def state(self) -> object:
        return None

    def everything(self) -> Sequence[int]:
        return cast(Sequence[int], self.places)  # a list of a million would take long to make

    def link(self, place: int) -> Link:
        ids, row_of = self.links.order.ids, self.session.annotation.order.row_of
        earlier, later = self.links.earlier[place], self.links.later[place]
        return int(row_of[ids[earlier]]), int(row_of[ids[later]])

    def searched(self, item: int) -> str:
        return " ".join(map(self.session.wording, self.link(item)))

    def preview(self, item: int) -> None:
        self.screen.cursor.go_to_link(self.link(item))

    def both_ends(self, lead: Line, place: int, width: int) -> Line:
        order, rows = self.session.annotation.order, self.link(place)
        ends = (((order.starts[row], order.ends[row]), self.screen.style(row)) for row in rows)
        return link_line(lead, self.session.document.text, ends, width)


class NodeLinkList(_DocumentLinks):
    title = "Links"
    empty = "There is no link here."
    own_contexts = ("links",)

    def __init__(self, screen: DocumentScreen, links: LinkSet) -> None:
        super().__init__(screen, links)
        self.places = np.argsort(links.later.astype(np.int64) << 32 | links.earlier)
        if links and (link := screen.cursor.link):
            here = (links.later < link[1]) | ((links.later == link[1]) & (links.earlier < link[0]))
            self.index = int(here.sum())

    def detail(self) -> str:
        return self.screen.map.naming()

    def draw(self, item: int, width: int) -> Line:
        state = cells.verdicts(self.session.annotation, *np.array(self.link(item))[:, None])[0]
        return self.both_ends(Line(*STATES[state]), item, width)

    def choose(self, item: int) -> None:
        self.screen.focus = "matrix"


class DocumentSweepPreview(SweepPreview, _DocumentLinks):
    title = "Sweep"

    def __init__(self, screen: DocumentScreen, links: LinkSet, same: bool) -> None:
        _DocumentLinks.__init__(self, screen, links)
        if self.session.locked:
            raise CorefmapError("this document is read-only", self.session.locked)
        self.same = same
        self._left_out: set[int] = set()
        self._plan()
        self.reading, self.empty = True, ""
        order = partial(sweeps.doubtful_first, self.session, self._sweep)
        screen.app.spawn(order, self._list, lambda: self._list(np.arange(len(links))))

    def detail(self) -> str:
        return self.screen.map.naming()

    def outcome(self, item: int) -> Outcome:
        return Outcome(self._sweep.outcomes[item])

    def leave_out(self, item: int) -> None:
        self._left_out ^= {int(item)}
        self._plan()

    def label(self) -> None:
        sweeps.apply(self.session, self._sweep)
        self.screen.say(self.session.annotation.history.done[-1].action.what)
        self.screen.map.selected = frozenset()
        self.cancel()

    def draw(self, item: int, width: int) -> Line:
        return self.both_ends(self.tag(item), item, width)

    def _list(self, places: Places) -> None:
        self.places, self.reading, self.empty = places, False, SweepPreview.empty
        if self in self.view.dialogs:
            self.reload()

    def _plan(self) -> None:
        """Analysis may have added mentions, and so moved rows, since the list was opened."""
        order, old = self.session.annotation.order, self.links
        if order is not old.order:
            rows = order.row_of[old.order.ids]
            self.links = LinkSet(order, rows[old.earlier], rows[old.later])
        self._sweep = sweeps.preview(self.session, self.links, self.same, self._left_out)
        self.effect = self._sweep.effect
