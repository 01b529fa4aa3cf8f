"""The links of a document's map with their text: to look through, or as the preview of a sweep."""

from collections.abc import Sequence
from functools import partial
from typing import cast

import numpy as np

from core.annotation import cells
from core.errors import CorefmapError
from core.workbench import sweeping
from core.workbench.links import Link, LinkSet
from core.workbench.sweeping import Outcome, Places
from tui.desk import Desk
from tui.drawing.line import Line
from tui.sheets.document import DeskListing
from tui.sheets.sweep import STATES, LinkListing, SweepPreview, link_line


class _Links(LinkListing, DeskListing):
    """Its items are places in `links`, whose rows are those of the moment it was opened."""

    def __init__(self, desk: Desk, links: LinkSet) -> None:
        DeskListing.__init__(self, desk)
        self.links = links
        self.places = np.empty(0, np.intp)

    def state(self) -> object:
        return None

    def everything(self) -> Sequence[int]:
        return cast(Sequence[int], self.places)  # a list of a million would take long to make

    def link(self, place: int) -> Link:
        ids, row_of = self.links.order.ids, self.bench.annotation.order.row_of
        earlier, later = self.links.earlier[place], self.links.later[place]
        return int(row_of[ids[earlier]]), int(row_of[ids[later]])

    def searched(self, item: int) -> str:
        return " ".join(map(self.bench.wording, self.link(item)))

    def preview(self, item: int) -> None:
        self.desk.cursor.go_to_link(self.link(item))

    def both_ends(self, lead: Line, place: int, width: int) -> Line:
        order, rows = self.bench.annotation.order, self.link(place)
        ends = (((order.starts[row], order.ends[row]), self.desk.ink(row)) for row in rows)
        return link_line(lead, self.bench.document.text, ends, width)


class NodeLinks(_Links):
    title = "Links"
    empty = "There is no link here."
    own_contexts = ("links",)

    def __init__(self, desk: Desk, links: LinkSet) -> None:
        super().__init__(desk, links)
        self.places = np.argsort(links.later.astype(np.int64) << 32 | links.earlier)
        if links and (link := desk.cursor.link):
            here = (links.later < link[1]) | ((links.later == link[1]) & (links.earlier < link[0]))
            self.index = int(here.sum())

    def detail(self) -> str:
        return self.desk.map.naming()

    def draw(self, item: int, width: int) -> Line:
        state = cells.verdicts(self.bench.annotation, *np.array(self.link(item))[:, None])[0]
        return self.both_ends(Line(*STATES[state]), item, width)

    def choose(self, item: int) -> None:
        self.desk.focus = "matrix"


class Sweeping(SweepPreview, _Links):
    title = "Sweep"

    def __init__(self, desk: Desk, links: LinkSet, same: bool) -> None:
        _Links.__init__(self, desk, links)
        if self.bench.locked:
            raise CorefmapError("this document is read-only", self.bench.locked)
        self.same = same
        self._left_out: set[int] = set()
        self._plan()
        self.reading, self.empty = True, ""
        order = partial(sweeping.doubtful_first, self.bench, self._sweep)
        desk.app.spawn(order, self._list, lambda: self._list(np.arange(len(links))))

    def detail(self) -> str:
        return self.desk.map.naming()

    def outcome(self, item: int) -> Outcome:
        return Outcome(self._sweep.outcomes[item])

    def leave_out(self, item: int) -> None:
        self._left_out ^= {int(item)}
        self._plan()

    def label(self) -> None:
        sweeping.apply(self.bench, self._sweep)
        self.desk.say(self.bench.annotation.history.done[-1].action.what)
        self.desk.map.selected = frozenset()
        self.cancel()

    def draw(self, item: int, width: int) -> Line:
        return self.both_ends(self.tag(item), item, width)

    def _list(self, places: Places) -> None:
        self.places, self.reading, self.empty = places, False, SweepPreview.empty
        if self in self.view.sheets:
            self.reload()

    def _plan(self) -> None:
        """Analysis may have added mentions, and so moved rows, since the list was opened."""
        order, old = self.bench.annotation.order, self.links
        if order is not old.order:
            rows = order.row_of[old.order.ids]
            self.links = LinkSet(order, rows[old.earlier], rows[old.later])
        self._sweep = sweeping.preview(self.bench, self.links, self.same, self._left_out)
        self.effect = self._sweep.effect
