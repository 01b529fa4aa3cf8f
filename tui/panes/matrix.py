"""The matrix pane: links in text order or by chain, chains against each other, or who is where."""

from collections import defaultdict
from collections.abc import Callable

import numpy as np

from corefmap.core.annotation import cells
from corefmap.core.annotation.cells import Cell, RowArray
from corefmap.core.annotation.chains import ordered
from corefmap.core.document.messages import chance
from corefmap.core.session import chain_links, entities
from corefmap.core.session.links import Link, LinkSet
from corefmap.tui.panes.matrix_axis import Axis, View
from corefmap.tui.panes.matrix_blocks import Blocks
from corefmap.tui.panes.matrix_cells import CellGrid
from corefmap.tui.panes.matrix_choices import ChoiceGrid
from corefmap.tui.panes.matrix_edges import CELL_WIDTH
from corefmap.tui.panes.matrix_overview import MatrixOverview, side_for
from corefmap.tui.panes.matrix_timeline import Timeline
from corefmap.tui.render.box import MARGIN, boxed
from corefmap.tui.render.line import Line, flowed, paragraph
from corefmap.tui.state.document import DocumentState

_STATES = {
    Cell.OPEN: ("open", "dim"),
    Cell.SAME: ("same, deduced", "same_deduced"),
    Cell.DIFFERENT: ("different, deduced", "different_deduced"),
    Cell.JUDGED_SAME: ("same", "same"),
    Cell.JUDGED_DIFFERENT: ("different", "different"),
    Cell.CONFLICT: ("different, in conflict", "conflict"),
    Cell.CONFLICT_PATH: ("same, in conflict", "conflict"),
}
_TITLES: dict[View, str] = {
    "text": "Matrix",
    "by chain": "Matrix by chain",
    "chains": "Matrix of chains",
    "timeline": "Who appears where",
}
_CONTEXTS: dict[View, str] = {"by chain": "blocks", "chains": "chains", "timeline": "timeline"}
ZOOMS = ("cells", "small cells", "blocks", "whole")
_SUSPECT = 0.4  # the confidence from which two chains are worth a look
_FEW = 30  # mentions, up to which the view by chain opens close up
_WITH_LEGEND = 9  # lines from which one goes to the legend


class MatrixPane:
    """The link matrix around the cursor, in one view and at one zoom level."""

    def __init__(self, state: DocumentState, likely_links: Callable[[], LinkSet | None]) -> None:
        """`likely_links` gives the map's, which shade the views by chain."""
        self._state, self._session, self._likely_links = state, state.session, likely_links
        self.view: View = "text"
        self._zooms: dict[View, str] = dict.fromkeys(_TITLES, ZOOMS[0])
        self._size = 40, 8  # inside the frame, less the legend
        self._visited: dict[View, list[int]] = defaultdict(list)  # suspects, by their mentions' ids
        self._painted: Link | None = None
        self._axis: tuple[object, Axis] | None = None
        self._division: tuple[object, Blocks] | None = None
        self.placed: set[int] = set()  # ids of mentions that a person moved here: no strays
        self.grid, self.timeline = CellGrid(state), Timeline(state)
        self._overview, self._choices = MatrixOverview(state), ChoiceGrid(state)

    @property
    def zoom(self) -> str:
        return self._zooms[self.view]

    @property
    def close_up(self) -> bool:
        """Whether each cell is one link."""
        return self.zoom in ZOOMS[:2]

    @property
    def scans(self) -> bool:
        """Whether a step to the right goes to the next mention of the text."""
        return self.view == "text" and self.close_up

    def contexts(self) -> list[str]:
        """Of the keys that only this view has."""
        focused = self._state.focus == "matrix"
        return [_CONTEXTS[self.view]] if focused and self.view in _CONTEXTS else []

    def reset(self) -> None:
        self.view = "text"
        self._zooms["text"] = ZOOMS[0]

    def switch_to(self, view: View) -> None:
        """Or back to the order of the text, from that view."""
        self.view = "text" if view == self.view else view
        self.timeline.top = 0
        if self.view == "by chain":  # blocks only show if several are on the screen
            self._zooms[view] = "cells" if len(self.axis()) <= _FEW else "whole"

    def axis(self) -> Axis:
        state, annotation, view = self._state, self._session.annotation, self.view
        link, rows = state.cursor.link, annotation.rows
        needs_links = view in ("by chain", "chains") or state.key_chains is not None
        likely = self._likely_links() if needs_links else None
        inputs = view, annotation.version, likely, frozenset(state.chosen_chains)
        if (
            self._axis
            and self._axis[0] == inputs
            and (self._axis[1].place[list(link or ())] >= 0).all()
        ):
            return self._axis[1]
        wanted, flagged, blamed = state.in_chosen_chains(), None, None
        if likely and state.key_chains is not None:
            flagged, likely = chain_links.against_key(likely, rows, state.key_chains), None
        elif likely and view == "chains":
            likely = chain_links.between_chains(likely, rows)
        elif likely:
            flagged, blamed = self._undismissed(*chain_links.strays(likely, rows))
        if view == "by chain" and wanted is None and (rows.size > 1).any():
            wanted = rows.size > 1
            if flagged:
                wanted[flagged.earlier] = wanted[flagged.later] = True
        if wanted is not None:
            wanted[list(link or ())] = True
        self._axis = inputs, Axis.of(view, rows, wanted, likely, flagged, blamed)
        return self._axis[1]

    def _undismissed(self, links: LinkSet, strays: RowArray) -> tuple[LinkSet, RowArray]:
        """Less the strays that were moved here, or whose link is judged different."""
        ids, different = links.order.ids, self._session.annotation.facts.different
        ends = (ids[each].tolist() for each in (links.earlier, links.later, strays))
        kept = np.flatnonzero(
            [
                b not in different[a] and id not in self.placed
                for a, b, id in zip(*ends, strict=True)
            ]
        )
        return links.at(kept), strays[kept]

    def zoom_by(self, step: int) -> None:
        """The levels form a circle. One that would show no more than its neighbour is skipped."""
        long = self.view == "text" and len(self.axis()) >= 16 * self._size[1]
        levels = [zoom for zoom in ZOOMS if zoom != "blocks" or long]
        levels = levels[:2] if self.view == "chains" else levels
        now = levels.index(self.zoom) if self.zoom in levels else 0
        self._zooms[self.view] = levels[(now + step) % len(levels)]

    def stepped(self, link: Link, down: int, across: int, pages: bool = False) -> Link:
        """The cell so many steps away, where a step is what one character shows."""
        if len(axis := self.axis()) < 2:
            return link
        if pages:
            down, across = down * max(1, self._size[1] - 3), across * max(1, self._size[0] // 5)
        row, column = axis.cell_of(link)
        if self.close_up:
            row, column = row + down, column + across
        else:
            row, column = self._blocks().stepped((row, column), (down, across))
        row, column = max(0, min(row, len(axis) - 2)), max(1, min(column, len(axis) - 1))
        return axis.link_at((row, max(column, row + 1)) if down else (min(row, column - 1), column))

    def next_suspect(self) -> tuple[Link, int] | None:
        """The next stray's link, or the next two chains that may be one, and how many more follow.

        The clearest comes first. One that is mended leaves the list, and those that were passed
        over do not come again until all have been seen.
        """
        axis, annotation = self.axis(), self._session.annotation
        suspects = axis.flagged
        if self.view == "chains" and axis.likely:
            suspects = axis.likely.at(np.flatnonzero(axis.likely.confidence >= _SUSPECT))
        if not suspects:
            return None
        ends, apart = np.array([suspects.earlier, suspects.later]), annotation.chains.apart
        if apart and self.view == "chains":
            ends = ends[
                :, [ordered(*pair) not in apart for pair in annotation.rows.number[ends].T.tolist()]
            ]
        keys = (annotation.order.ids[ends].astype(np.int64) << [[32], [0]]).sum(axis=0)
        visited = self._visited[self.view]
        if not len(left := np.flatnonzero(~np.isin(keys, visited))):
            visited.clear()
            left = np.arange(len(keys))
        if not len(left):
            return None
        visited.append(keys.item(left[0]))
        return (ends.item(0, left[0]), ends.item(1, left[0])), len(left) - 1

    def paint(self, width: int, height: int) -> list[Line]:
        state, inner, room = self._state, width - MARGIN, height - 2
        focused, link = state.focus == "matrix", state.cursor.link
        if (
            link
            and link != self._painted
            and self.view in ("chains", "timeline")
            and self._conflict(link)
        ):
            self.view = "text"  # the cursor was sent to a conflict, which these views cannot show
        self._painted, title = link, _TITLES[self.view]
        if (self.view, self.zoom) == ("text", "whole"):
            title = "Matrix of the whole text"
        if link is None:
            lines = paragraph("Links appear with the second mention.", inner, "dim")
            return boxed(lines, width, height, title, focused=focused)
        if self._follows_reading():
            lines = self._choices.lines(state.row, inner, room)
            note = Line("■", "alone").add(" a mention of that entity", "dim")
            return boxed(lines, width, height, title, "likeliest entities", False, note)
        with_legend = room >= _WITH_LEGEND
        self._size = inner, room - with_legend
        lines, legend, note = self._content(link)
        if with_legend:
            lines = [*lines, *[Line()] * room][: room - 1] + flowed(legend, inner, "   ")[:1]
        return boxed(
            lines, width, height, title, self._detail(link, inner - len(title)), focused, note
        )

    def _follows_reading(self) -> bool:
        state = self._state
        compares = state.disputed or state.key_chains is not None
        marked = state.selected_links or state.chosen_chains
        return state.focus == "text" and self.scans and not (compares or marked)

    def _conflict(self, link: Link) -> bool:
        conflicts = self._session.annotation.chains.conflicts
        chosen = self._state.cursor.position.partner is not None
        return chosen and ordered(*map(self._session.id, link)) in conflicts

    def _content(self, link: Link) -> tuple[list[Line], list[Line], Line]:
        """The lines, the parts of the legend, and the note on the cursor's cell."""
        axis, row = self.axis(), self._state.row
        if self.view == "timeline":
            lines = self.timeline.lines(axis, row, *self._size)
            return lines, self.timeline.legend(), self.timeline.note(row)
        cursor = axis.cell_of(link)
        if self.close_up:
            size = CELL_WIDTH if self.zoom == "cells" else 1
            lines = self.grid.lines(axis, cursor, size, *self._size)
            return lines, self.grid.legend(axis), self._note(axis, link)
        lines = self._overview.lines(axis, cursor, self._blocks(), *self._size)
        note = self._note(axis, link)
        if self.view == "text" and (main := self._overview.main_chain) is not None:
            note = Line("here: ", "dim").add(self.named(main, 24), self._state.style(main))
        return lines, self._overview.legend(), note

    def _detail(self, link: Link, width: int) -> str:
        if self.view == "timeline":
            return self._title(self._state.row, width)
        room, place = max(4, (width - 8) // 2), self.axis().place
        ends = sorted(link, key=place.item)
        if self.view == "chains":
            return " and ".join(self.named(end, room) for end in ends)
        return " × ".join(str(Line(self._session.wording(end)).clip(room)) for end in ends)

    def named(self, row: int, width: int = 24) -> str:
        """A chain's title after its letter, which tells two of one title apart."""
        letter, title = self._state.letters.of(row), self._title(row, width)
        return f"{letter} “{title}”".lstrip()

    def stray_of(self, link: Link) -> tuple[int, int] | None:
        """The end that is out of place, and the other end."""
        strays, number = self.axis().strays, self._session.annotation.rows.number
        if number[link[0]] == number[link[1]] or not strays[list(link)].any():
            return None
        flagged, blamed = self.axis().flagged, self.axis().blamed
        assert flagged and blamed is not None
        own = blamed[(flagged.earlier == link[0]) & (flagged.later == link[1])].tolist()
        return (own[0], sum(link) - own[0]) if own else None

    def _title(self, row: int, width: int) -> str:
        return str(Line(entities.title(self._session, row)).clip(width))

    def _note(self, axis: Axis, link: Link) -> Line:
        """The cell's state and how likely it is. Each figure says what it is the likelihood of."""
        state, session = self._state, self._session
        cell = cells.cell(session.annotation, *link)
        note, same = Line(*_STATES[cell]), state.session.annotation.rows.number
        if (key := state.key_chains) is not None:
            right = key[link[0]] == key[link[1]] >= 0
            made = same[link[0]] == same[link[1]]
            if right == made:
                return Line(f"{'same' if right else 'different'} in both", "dim")
            return Line(f"same in the {'key' if right else 'response'} only", "warning")
        if self.view == "text":
            for confidence in self.grid.confidences.of([link] if cell == Cell.OPEN else []):
                note.add(f", {chance(confidence)} as a pair{self._in_the_list(link)}", "dim")
            return note
        cursor = axis.cell_of(link)
        if self.view == "chains" and cursor[0] == cursor[1]:
            return Line("one chain", "same")
        confidence = axis.confidence(*np.array(cursor)[:, None]).item()
        if self.view == "chains" and confidence and cell != Cell.JUDGED_DIFFERENT:
            return Line(f"{chance(confidence)} likely to be one entity", "likely")
        if ends := self.stray_of(link):
            room, (stray, other) = max(6, (self._size[0] - 34) // 3), ends
            words, alone = (
                Line(session.wording(stray)).clip(room),
                session.annotation.rows.size[stray] == 1,
            )
            place = "alone" if alone else f"in {self.named(stray, room)}"
            return Line(f"“{words}” is {place}, but fits {self.named(other, room)}", "warning")
        return note.add(f", {chance(confidence)} likely" * (confidence > 0), "dim")

    def _in_the_list(self, link: Link) -> str:
        """The list of choices weighs whole entities against each other, so its figure differs."""
        reading, chain = self._state.reading, self._session.annotation.rows.number
        for choice in reading.choices(link[1]) if reading.ready(link[1]) else ():
            if choice.row is not None and choice.confidence and chain[choice.row] == chain[link[0]]:
                return f", {chance(choice.confidence)} in the list"
        return ""

    def _blocks(self) -> Blocks:
        """At the present zoom, which is not close up."""
        axis, (width, height) = self.axis(), self._size
        room = max(2, height - 1), max(2, width - side_for(axis, width))
        if self._division is None or self._division[0] != (axis, room, self.zoom):
            if self.view == "by chain":
                blocks = Blocks.by_chain(axis, self._session.annotation.rows, room)
            else:
                blocks = (Blocks.whole if self.zoom == "whole" else Blocks.of_equal_size)(
                    axis, room
                )
            self._division = (axis, room, self.zoom), blocks
        return self._division[1]
