"""A map on the screen, with its cursor, selection and plane: a document's or a folder's."""

from corefmap.core.annotation.cells import Cell
from corefmap.core.document.messages import counted
from corefmap.core.som.node_stats import NodeStats, Plane
from corefmap.core.som.som import COLUMNS, ROWS
from corefmap.core.som.trained_map import NAMES, MapSettings, TrainedMap
from corefmap.tui.panes.map_nodes import LABELS, MapStyle, NodeFormat, NodeGrid
from corefmap.tui.render.box import MARGIN, boxed
from corefmap.tui.render.line import Line, flowed, joined, paragraph
from corefmap.tui.state.ui import UiState

LABELLED_WIDTH = 7 * COLUMNS + MARGIN  # of a pane in which nearly every label fits
_PHRASES = 7


def _name(node: int) -> str:
    return f"node {node % COLUMNS + 1},{node // COLUMNS + 1}"


class MapPane:
    """Draws a map, and holds its cursor, selection and plane. A subclass supplies the links."""

    def __init__(self, ui: UiState) -> None:
        self.ui = ui
        self.node = 0
        self.on_node = True  # False while the shared cursor's link is not on the map
        self.selected: frozenset[int] = frozenset()
        self.plane: Plane = ()
        self.labels = LABELS[0]
        self.reached_in_plane: tuple[Plane, int] | None = None  # where `map.next_open` last went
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
        """The node statistics once it is up to date. Until then this raises `NotYet`."""
        raise NotImplementedError

    def scope(self) -> str:
        """Which links the map holds, in a few words."""
        raise NotImplementedError

    def activity(self) -> str:
        """What is going on in the background or, without statistics, why there is none."""
        raise NotImplementedError

    def extra_planes(self) -> list[str]:
        return []

    def retrain(self, settings: MapSettings) -> None:
        raise NotImplementedError

    def visit(self, node: int) -> None:
        self.node, self.on_node = node, True

    def chosen_in_words(self) -> str:
        """The chosen nodes, for the title of a list of their links."""
        node_stats, (first, *others) = self.node_stats(), self.chosen()
        if others or node_stats is None:
            return counted(len(others) + 1, "node")
        return f"{_name(first)}: {', '.join(node_stats.words(first)[:4])}"

    def chosen(self) -> frozenset[int]:
        """The selection, or else the node under the cursor."""
        return self.selected or frozenset([self.node])

    def sync(self) -> None:
        if (node_stats := self.node_stats()) and node_stats.trained_map is not self._trained_map:
            self._trained_map, self.selected = node_stats.trained_map, frozenset()

    def paint(self, width: int, height: int) -> list[Line]:
        node_stats, focused, activity = self.node_stats(), self.focused, self.activity()
        if node_stats is None or not node_stats.state_counts.any():
            words = activity or "No link is of the kind that this map was trained on."
            lines = paragraph(words, width - MARGIN, "dim")
            return boxed(lines, width, height, "Map", focused=focused)
        inner, room = width - MARGIN, height - 2
        size = max(1, min(inner // COLUMNS, 16)), max(1, min((room - 3) // ROWS, 4))
        appearance = MapStyle(
            self.plane, self.selected, self.ui.theme, NodeFormat(*size, self.labels)
        )
        drawn = node_stats, len(node_stats.extras), appearance
        inputs = drawn, self.node, self.on_node, focused, activity, width, height
        if inputs != self._frame[0]:
            if self._grid is None or self._grid[0] != drawn:
                self._grid = drawn, NodeGrid(node_stats, appearance)
            self._frame = inputs, self._framed(node_stats, self._grid[1], appearance, width, height)
        return self._frame[1]

    def _framed(
        self, node_stats: NodeStats, grid: NodeGrid, appearance: MapStyle, width: int, height: int
    ) -> list[Line]:
        inner, room, focused = width - MARGIN, height - 2, self.focused
        cursor = self.node if focused or self.on_node else None
        indent = " " * ((inner - appearance.node_format.width * COLUMNS) // 2)
        lines = grid.lines(cursor, "cursor" if focused else "strong chosen")
        lines = [Line(indent).extend(line) for line in lines] if indent else lines
        note = self._note(node_stats)
        if room < ROWS:
            row = self.node // COLUMNS
            self._top = self._top if self._top <= row < self._top + room else row - room // 2
            self._top = max(0, min(self._top, ROWS - room))
            lines = lines[self._top :]
        elif spare := room - len(lines):
            about = self._about(node_stats, inner, spare > 4) if cursor is not None else []
            legend = flowed(grid.legend(), inner, "   ")[: max(0, spare - 2)][:1]
            gap = [Line()] * (spare > 3)
            lines += [*gap, *about, *[Line()] * spare][: spare - len(legend)] + legend
        if room <= ROWS and cursor is not None:
            note = note or Line(", ".join(node_stats.words(self.node)[:3]), "dim")
        if self.plane and room - appearance.node_format.height * ROWS < 3:
            note = self._note(node_stats) or grid.legend()[0]
        return boxed(lines, width, height, "Map", self._detail(appearance), focused, note)

    def _detail(self, appearance: MapStyle) -> str:
        plane = " and ".join(map(str, self.plane))
        subset = len(self.settings.features) < len(NAMES)
        features = counted(len(self.settings.features), "feature") * subset
        labels = self.labels * appearance.node_format.labelled
        return " · ".join(filter(None, [plane, labels, self.scope(), features]))

    def _note(self, node_stats: NodeStats) -> Line | None:
        parts = [Line(activity, "warning")] if (activity := self.activity()) else []
        if self.selected:
            links = counted(int(node_stats.sizes[list(self.selected)].sum()), "link")
            parts.append(Line(f" {counted(len(self.selected), 'node')}, {links} ", "picked"))
        return joined(parts, " ") if parts else None

    def _about(self, node_stats: NodeStats, width: int, roomy: bool) -> list[Line]:
        """The node under the cursor, in words and then in numbers."""
        tally = node_stats.state_counts[self.node]
        parts = [Line(f"{_name(self.node)}: ", "dim").add(counted(tally.sum(), "link"))]
        if tally.any():
            parts += [
                Line(f"{tally[Cell.SAME]:,} same", "node_same" * self.focused),
                Line(f"{tally[Cell.DIFFERENT]:,} different", "node_different" * self.focused),
                Line(f"{tally[Cell.OPEN]:,} open"),
            ]
        if self.plane and (value := node_stats.values(self.plane)[self.node]) >= 0:
            parts.append(Line(f"plane {value:.2f}"))
        phrases = (Line(words) for words in node_stats.words(self.node)[:_PHRASES])
        words = flowed(phrases, width, ", ", style="") or [
            Line("nothing in common" * int(tally.any()))
        ]
        return [joined(parts, "  "), *words[: 1 + roomy]]
