"""The list in which the pass goes by chain."""

from collections.abc import Sequence

import numpy as np

from corefmap.core.document.messages import counted
from corefmap.core.doubts.doubt import Doubt
from corefmap.core.doubts.wording import better_choice
from corefmap.core.session import entities
from corefmap.tui.dialogs.document import DocumentDialog
from corefmap.tui.dialogs.waiting_lists import ShownList
from corefmap.tui.render.line import Line
from corefmap.tui.state.document import DocumentState
from corefmap.tui.state.doubts import DoubtState

_WIDE = 120  # columns from which a chain's line also says what is doubted


class ChainPass(DocumentDialog, ShownList):
    """The concordance of one chain after another, the largest first.

    If anything is unsettled, it has only the chains with such a mention, and at last one list of
    the mentions that a machine left alone.
    """

    title = "By chain"
    empty = "There is no chain to check."
    own_contexts = ("chain_pass", "concordance")

    def __init__(self, state: DocumentState, doubts: DoubtState) -> None:
        super().__init__(state)
        self.doubts = doubts
        rows = self.session.annotation.rows
        self._all = bool(rows.settled[rows.size > 1].all()) and not len(self._alone())
        self._done: list[int] = []  # a mention's id for each earlier chain
        self._ids: list[int] = []  # a few mentions of the chain; none for those that are alone
        self._began_with: list[int] = []  # all its mentions, when it came up

    def begin(self) -> None:
        self._show(next(iter(self._waiting()), None))

    def version(self) -> object:
        return super().version(), tuple(self._ids)

    def detail(self) -> str:
        anchor = self._anchor()
        if anchor is None:
            return "each of these is an entity of its own" if len(self.items) else ""
        left = counted(len(self._waiting()), "more chain")
        return f"{entities.title(self.session, anchor)} · {left}"

    def everything(self) -> Sequence[int]:
        anchor = self._anchor()
        rows = self._alone() if anchor is None else self.session.annotation.rows.members(anchor)
        return rows.tolist()

    def doubt_at(self, row: int | None) -> Doubt | None:
        return None if row is None else self.doubts.by_mention.get(self.session.id(row))

    def draw(self, item: int, width: int) -> Line:
        doubt = self.doubt_at(item)
        settled = self.session.annotation.rows.settled[item]
        line = Line("✓" if settled and not self._all else " ", "good")
        line.add("? " if doubt else "  ", "warning")
        side = width // 3 if width >= _WIDE else 0
        line.extend(self.mention_in_context(item, width - len(line) - side))
        return line.add(
            f"  {better_choice(self.session, doubt)}" if doubt and side else "", "warning"
        )

    def header(self, width: int) -> list[Line]:
        """A narrow list has room for the highlighted mention's doubt only."""
        if width >= _WIDE + 2 or not self.doubts.by_mention:
            return []
        doubt = self.doubt_at(self.item)
        return [Line(f"   ? {better_choice(self.session, doubt)}" if doubt else "", "warning")]

    def searched(self, item: int) -> str:
        return self.session.wording(item)

    def preview(self, item: int) -> None:
        self.state.cursor.go(item)

    def go_on(self, shown: Sequence[int]) -> bool:
        """To the next page, or else to the next chain. False at the end."""
        self.sync()
        settled = self.session.annotation.rows.settled
        places = np.flatnonzero(
            np.array(self.items) > max(shown, default=0) if self._all else ~settled[self.items]
        )
        if not len(places):
            return self.turn(1)
        self._turn_page(int(places[0]))
        return True

    def turn(self, step: int) -> bool:
        """To the next (1) or the previous (-1) chain. False if there is none."""
        if step < 0:
            if not self._done:
                return False
            self._show(self._first_of([self._done.pop()]))
            return True
        waiting = self._waiting()
        if not waiting and (not self._ids or self._all or not len(self._alone())):
            return False
        if (anchor := self._anchor()) is not None:
            self._done.append(self.session.id(anchor))
        self._show(next(iter(waiting), None))
        return True

    def cancel(self) -> None:
        """The cursor stays, since the work went on from where it began."""

    def _show(self, first: int | None) -> None:
        members = [] if first is None else self.session.annotation.rows.members(first).tolist()
        self._ids = [self.session.id(row) for row in members[:: max(1, len(members) // 5)]]
        self._began_with = self.session.annotation.order.ids[members].tolist()
        self.query = ""
        self.reload()
        self._turn_page(0)

    def _turn_page(self, top: int) -> None:
        """The highlight goes to the page's strongest doubt, so that it is explained."""
        page = enumerate(self.items[top : top + self.page], top)
        doubted = ((doubt.confidence, at) for at, row in page if (doubt := self.doubt_at(row)))
        self._top, self.index = top, min(doubted, default=(1, top))[1]
        self.move(0)

    def _anchor(self) -> int | None:
        return self._first_of(self._ids)

    def _first_of(self, ids: Sequence[int]) -> int | None:
        """The first row of the chain that most of some mentions are still in."""
        rows = self.session.annotation.rows
        left = [int(rows.chain[row]) for id in ids if (row := self.session.row(id)) is not None]
        firsts = [first for first in left if first >= 0]
        return max(firsts, key=firsts.count, default=None)

    def _waiting(self) -> list[int]:
        """The first rows of the chains that are still to come. A piece just cut off is next."""
        rows, order = self.session.annotation.rows, self.session.annotation.order
        wanted = (rows.size > 1) & (self._all | ~rows.settled)
        firsts = np.unique(rows.chain[wanted])
        had, here = (order.row_of[ids] for ids in (self._done, self._began_with))
        firsts = firsts[~np.isin(firsts, rows.chain[had[had >= 0]]) & (firsts != self._anchor())]
        cut_off = np.isin(firsts, rows.chain[here[here >= 0]])
        return firsts[np.lexsort((-rows.size[firsts], ~cut_off))].tolist()

    def _alone(self) -> np.ndarray:
        annotation = self.session.annotation
        rows, order = annotation.rows, annotation.order
        lone = np.flatnonzero(~rows.settled & (rows.size == 1))
        came_alone = annotation.facts.machine_mentions
        return lone[[came_alone.get(id, False) for id in order.ids[lone].tolist()]]
