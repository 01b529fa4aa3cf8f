"""A map on the screen, with its cursor, selection and plane: a document's or a folder's."""

from corefmap.core.annotation.cells import Cell
from corefmap.core.document.messages import chance, counted
from corefmap.core.som.link_vectors import NAMES
from corefmap.core.som.node_stats import LIKELIHOOD_PLANE, NodeStats, Plane
from corefmap.core.som.regions import Region, node_name
from corefmap.core.som.som import COLUMNS, ROWS
from corefmap.core.som.trained_map import MapSettings, TrainedMap
from corefmap.tui.panes.map_examples import LinkExample
from corefmap.tui.panes.map_nodes import LABELLED, LABELS, MapStyle, NodeFormat, NodeGrid
from corefmap.tui.render.box import MARGIN, boxed
from corefmap.tui.render.line import Line, flowed, joined, paragraph
from corefmap.tui.state.ui import UiState

LABELLED_WIDTH = 7 * COLUMNS + MARGIN  # of a pane in which nearly every label fits
_PHRASES = 6
_BELOW = 4  # lines that the nodes leave for the current one and the legend
# All examples are sent anew for each cursor key, so there are few and they are not wide.
_EXAMPLES, _EXAMPLE_WIDTH = 4, 116


class MapPane:
    """Draws a map, and holds its cursor, selection and plane. A subclass supplies the links."""

    def __init__(self, ui: UiState, suggests: bool) -> None:
        """Without `suggests`, no link has a confidence."""
        self.ui, self.suggests = ui, suggests
        self.node = 0
        self.on_node = True  # False while the shared cursor's link is not on the map
        self.selected: frozenset[int] = frozenset()
        self.plane: Plane = LIKELIHOOD_PLANE if suggests else ()
        self.labels = LABELS[0]
        self.reached_in_plane: tuple[Plane, int] | None = None  # where a jump last went
        self.offered: Region | None = None  # whose sure nodes were last selected for a sweep
        self._trained_map: TrainedMap | None = None  # to which the selection refers
        self._top = 0
        self._grid: tuple[object, NodeGrid] | None = None
        self._frame: tuple[object, list[Line]] = None, []

    @property
    def focused(self) -> bool:
        raise NotImplementedError

    @property
    def settings(self) -> MapSettings:
        raise NotImplementedError

    def node_stats(self) -> NodeStats | None:
        """What there is to draw, which may be behind the background work."""
        raise NotImplementedError

    def require(self) -> NodeStats:
        """The node statistics once it is up to date. Until then this raises `NotReady`."""
        raise NotImplementedError

    def require_sure(self) -> NodeStats:
        """Like `require`, but also wait for the best figures on which nodes are sure."""
        return self.require()

    def scope(self) -> str:
        """Which links the map holds, in a few words."""
        raise NotImplementedError

    def activity(self) -> str:
        """What is going on in the background or, without statistics, why there is none."""
        raise NotImplementedError

    def examples(self, count: int, odd_first: bool) -> list[LinkExample]:
        """Some links of the node under the cursor."""
        raise NotImplementedError

    def extra_planes(self) -> list[str]:
        return []

    def retrain(self, settings: MapSettings) -> None:
        raise NotImplementedError

    def has_work(self, region: Region) -> bool:
        """Whether a sweep of its sure nodes would do anything."""
        raise NotImplementedError

    def visit(self, node: int) -> None:
        self.node, self.on_node = node, True

    def show_link(self, advance: bool = False) -> None:
        """Bring a link of the current node into the other panes, if there are any."""

    def chosen(self) -> frozenset[int]:
        """The selection, or else the node under the cursor."""
        return self.selected or frozenset([self.node])

    def chosen_in_words(self) -> str:
        """The chosen nodes, for the title of a list of their links."""
        node_stats, chosen = self.node_stats(), self.chosen()
        if self.offered and self.offered.sure == chosen:
            return f"sure links of “{self.offered.name}”"
        names = (
            [each.name for each in node_stats.regions if each.nodes & chosen] if node_stats else []
        )
        return ", ".join([*names * (len(names) == 1), counted(len(chosen), "node")])

    def sync(self) -> None:
        if (node_stats := self.node_stats()) and node_stats.trained_map is not self._trained_map:
            self._trained_map, self.selected = node_stats.trained_map, frozenset()
            self.offered = None

    def paint(self, width: int, height: int) -> list[Line]:
        node_stats, focused, activity = self.node_stats(), self.focused, self.activity()
        if node_stats is None or not node_stats.state_counts.any():
            key = self.ui.keymap.label("map.all_links")
            words = activity or f"There are no {self.scope()}." + (
                f" In this pane, {key} maps all links." * self.settings.likely_only
            )
            lines = paragraph(words, width - MARGIN, "dim")
            return boxed(lines, width, height, "Map", focused=focused)
        inner, room = width - MARGIN, height - 2
        size = max(1, min(inner // COLUMNS, 16)), max(1, min((room - _BELOW) // ROWS, 4))
        node_format = NodeFormat(*size, self.labels)
        if not focused and (room < ROWS or not node_format.labelled):
            return self._summary(node_stats, width, height)
        appearance = MapStyle(self.plane, self.selected, self.ui.theme, node_format)
        drawn = node_stats, appearance
        inputs = drawn, self.node, self.on_node, focused, activity, width, height
        if inputs != self._frame[0]:
            if self._grid is None or self._grid[0] != drawn:
                self._grid = drawn, NodeGrid(node_stats, appearance)
            self._frame = inputs, self._framed(node_stats, self._grid[1], appearance, width, height)
        return self._frame[1]

    def _summary(self, node_stats: NodeStats, width: int, height: int) -> list[Line]:
        """Where the regions have no room for their names: those in which there is most to do."""
        inputs = node_stats, self.activity(), width, height
        if inputs == self._frame[0]:
            return self._frame[1]
        heading, counts = "sure links to sweep", {}
        if node_stats.key_counts is None and not node_stats.unlinked.any():
            bands = node_stats.sweepable()
            counts = {each: node_stats.opens[list(each.sure)].sum() for each in bands}
        if not any(counts.values()):
            heading = str(node_stats.odd_plane[0])
            counts = {each: node_stats.odd[list(each.nodes)].sum() for each in node_stats.regions}
        if not any(counts.values()):
            heading = "links"
            counts = {each: node_stats.sizes[list(each.nodes)].sum() for each in node_stats.regions}
        inner, lines = min(width - MARGIN, 44), []
        for region in sorted(filter(counts.__getitem__, counts), key=lambda each: -counts[each]):
            count = Line(f" {counts[region]:,}", "dim")
            name = next((each for each in region.names if len(each) + len(count) <= inner), "")
            lines.append(Line(name).between(count, inner))
        key = self.ui.keymap.label("document.map")
        note = self._note(node_stats) or Line(key, "key").add(" shows the map", "dim")
        self._frame = inputs, boxed(lines, width, height, "Map", heading, False, note)
        return self._frame[1]

    def _framed(
        self, node_stats: NodeStats, grid: NodeGrid, appearance: MapStyle, width: int, height: int
    ) -> list[Line]:
        inner, room, focused = width - MARGIN, height - 2, self.focused
        cursor = self.node if focused or self.on_node else None
        indent = " " * ((inner - appearance.node_format.width * COLUMNS) // 2)
        lines = grid.lines(cursor, "cursor" if focused else "strong chosen")
        lines = [Line(indent).extend(line) for line in lines] if indent else lines
        note, spare = self._note(node_stats), room - len(lines)
        if spare < 0:
            row = self.node // COLUMNS
            self._top = self._top if self._top <= row < self._top + room else row - room // 2
            self._top = max(0, min(self._top, ROWS - room))
            lines = lines[self._top :]
        elif spare:
            legend = flowed(grid.legend(), inner, " " * (2 + (inner > 80)))[:1] * (spare > 2)
            spare -= len(legend)
            about = [] if cursor is None else self._about(node_stats, inner, spare)
            lines += [*about, *[Line()] * spare][:spare] + legend
        if room <= ROWS and cursor is not None:
            note = note or Line(node_stats.region_of(self.node).name, "dim")
        return boxed(lines, width, height, "Map", self._detail(appearance), focused, note)

    def _detail(self, appearance: MapStyle) -> str:
        plane = "shaded by " + " and ".join(map(str, self.plane)) if self.plane else "U-matrix"
        subset = len(self.settings.features) < len(NAMES)
        features = counted(len(self.settings.features), "feature") * subset
        labels = self.labels * (
            appearance.node_format.width >= LABELLED and self.labels != LABELS[0]
        )
        return " · ".join(filter(None, [labels, self.scope(), plane, features]))

    def _note(self, node_stats: NodeStats) -> Line | None:
        parts = [Line(activity, "warning")] if (activity := self.activity()) else []
        if self.selected:
            links = counted(int(node_stats.sizes[list(self.selected)].sum()), "link")
            parts.append(Line(f" {counted(len(self.selected), 'node')}, {links} ", "picked"))
        return joined(parts, " ") if parts else None

    def _about(self, node_stats: NodeStats, width: int, room: int) -> list[Line]:
        """The node under the cursor: its region and counts, its features and some of its links."""
        node, tally = self.node, node_stats.state_counts[self.node]
        if not tally.any():
            return [Line(node_stats.region_of(node).name, "strong").add(" · no link here", "dim")]
        parts = [Line(node_name(node_stats.means[node]), "strong")]
        if node_stats.key_counts is not None:
            missed, wrong = node_stats.key_counts[node]
            parts.append(
                Line(f"{missed:,} missed and {wrong:,} wrong of {counted(tally.sum(), 'link')}")
            )
        else:
            words = {Cell.OPEN: "open", Cell.SAME: "same", Cell.DIFFERENT: "different"}
            parts.append(Line(", ".join(f"{tally[c]:,} {words[c]}" for c in words if tally[c])))
        if self.suggests:
            parts.append(Line(f"{chance(node_stats.confidence[node])} likely"))
        own_plane = self.plane not in ((), LIKELIHOOD_PLANE, node_stats.odd_plane)
        if own_plane and (value := node_stats.values(self.plane)[node]) >= 0:
            parts.append(Line(f"plane {value:.2f}"))
        lines = [joined(parts, " · ")]
        if not self.focused:  # the reading pass moves the cursor, and pays for every byte here
            return lines
        if room > _BELOW:
            phrases = (Line(words, "dim") for words in node_stats.words(node)[:_PHRASES])
            lines += flowed(phrases, width, ", ", style="dim")[:1] or [Line()]
        count = min(_EXAMPLES, room - len(lines))
        examples = self.examples(count, self.plane == node_stats.odd_plane) if count > 0 else []
        return lines + [example.line(min(width, _EXAMPLE_WIDTH)) for example in examples]
