"""The nodes of a map as character cells: shades, marks and labels, inside outlined regions."""

from bisect import bisect_right
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from corefmap.core.annotation.cells import Cell
from corefmap.core.som.node_stats import LIKELIHOOD_PLANE, NodeStats, Plane, Values
from corefmap.core.som.som import COLUMNS, NODES
from corefmap.tui.panes.map_names import placed_names
from corefmap.tui.render.line import Line, StyleName, joined
from corefmap.tui.render.theme import Theme

LABELS = ("names", "+same -different", "open links", "share of same")
LABELLED = 6  # columns from which a node has room for a label
_MARKS = "·•●◉"  # each for about a quarter of the nodes
_ALL_SAME, _ALL_DIFFERENT = "■×"
_SHADES = 5
_LIKELY = 0.25, 0.5, 0.8  # from which each shade begins; the last shade is for the sure nodes
_FILLS = {"ridge": "   ░░", "plane": "  ░▒▓", "odd": " ░░▒▓"}  # where there are no backgrounds
_FILL_STYLES = {"ridge": "faint", "plane": "plane_fill", "odd": "warning"}


class NodeFormat(NamedTuple):
    """The room that each node has, and what is written in it."""

    width: int
    height: int
    labels: str

    @property
    def labelled(self) -> bool:
        return self.width >= LABELLED

    @property
    def named(self) -> bool:
        """On one line, a node has room for a name or for its counts."""
        return self.labelled and (self.height > 1 or self.labels == LABELS[0])


@dataclass(frozen=True)
class MapStyle:
    """All that decides how the nodes are drawn, besides their statistics."""

    plane: Plane
    selected: frozenset[int]
    theme: Theme
    node_format: NodeFormat


class _Shade(NamedTuple):
    """What fills the free cells of a node, and the styles of those and of its text."""

    fill: str
    fill_style: StyleName
    style: StyleName


class NodeGrid:
    """The drawn nodes of a map. A moving cursor only changes a copy of its own row."""

    def __init__(self, node_stats: NodeStats, appearance: MapStyle) -> None:
        self._appearance, self._node_stats = appearance, node_stats
        plane, node_format = appearance.plane, appearance.node_format
        self._ramp = "odd" if plane == node_stats.odd_plane else "plane" if plane else "ridge"
        self._steps = _steps(node_stats.sizes)
        shades, picked = list(map(self._shade, range(_SHADES))), self._picked()
        region_of = {node: region for region in node_stats.regions for node in region.nodes}
        tallies, odd = node_stats.state_counts.tolist(), node_stats.odd.tolist()
        nodes = []
        for node, level in enumerate(self._levels()):
            region, selected = region_of[node], node in appearance.selected
            text = self._text(tallies[node], odd[node] * (self._ramp == "odd"), selected)
            left = node % COLUMNS > 0 and node - 1 not in region.nodes
            below = node + COLUMNS < NODES and node + COLUMNS not in region.nodes
            shade = picked if selected else shades[level]
            nodes.append(_node(text, shade, left, below, *node_format[:2]))
        self._lines = [
            joined(node[y] for node in nodes[first : first + COLUMNS])
            for first in range(0, NODES, COLUMNS)
            for y in range(node_format.height)
        ]
        self._unnamed = [Line().extend(line) for line in self._lines]
        if node_format.named:
            self._write_names()

    def lines(self, cursor: int | None, style: StyleName) -> list[Line]:
        lines, (width, height, _) = list(self._lines), self._appearance.node_format
        if cursor is not None:
            row, column = divmod(cursor, COLUMNS)
            cells = slice(column * width, (column + 1) * width)
            for y in range(row * height, (row + 1) * height):
                lines[y] = line = Line().extend(lines[y])
                if height == 1:  # a name would hide the nodes beside the cursor
                    own = [
                        n % COLUMNS
                        for n in self._node_stats.region_of(cursor).nodes
                        if n // COLUMNS == row
                    ]
                    part = slice(min(own) * width, (max(own) + 1) * width)
                    line.cells[part], line.styles[part] = (
                        self._unnamed[y].cells[part],
                        self._unnamed[y].styles[part],
                    )
                line.styles[cells] = [style] * width
                line.cells[cells] = [" " if c in "░▒▓▏" else c for c in line.cells[cells]]
        return lines

    def legend(self) -> list[Line]:
        """The shades, and then the marks."""
        node_stats, plane = self._node_stats, self._appearance.plane
        low, high = {
            (): ("like its neighbours", "unlike"),
            LIKELIHOOD_PLANE: ("unlikely", "sure"),
            node_stats.odd_plane: ("as usual", "odd")
            if node_stats.key_counts is None
            else ("as in the key", "wrong"),
        }.get(plane, ("no link has it", "all have it"))
        shades = Line(f"{low} ", "dim")
        for shade in map(self._shade, range(_SHADES)):
            shades.add(shade.fill * 2, shade.fill_style)
        sizes = Line(_MARKS).add(f" 1 to {_short(self._steps[-1])}+ links", "dim")
        parts = [shades.add(f" {high}", "dim"), sizes]
        if self._ramp == "odd":
            return [parts[0], Line("!2").add(" two such links", "dim"), sizes]
        same, different = Line(_ALL_SAME), Line(_ALL_DIFFERENT)
        return [*parts, same.add(" all same", "dim"), different.add(" all different", "dim")]

    def _levels(self) -> list[int]:
        node_stats, plane = self._node_stats, self._appearance.plane
        if not plane:
            values = _stretched(node_stats.trained_map.som.ridges)
        else:
            values = np.nan_to_num(node_stats.values(plane))
        if plane == LIKELIHOOD_PLANE:
            levels = np.searchsorted(_LIKELY, values)
            levels[list(node_stats.sure)] = _SHADES - 1
            return levels.tolist()
        if self._ramp == "odd":  # any odd link shows
            return ((values > 0) + np.ceil(values * (_SHADES - 2))).astype(int).tolist()
        return np.clip(values * _SHADES, 0, _SHADES - 1).astype(int).tolist()

    def _shade(self, level: int) -> _Shade:
        if self._appearance.theme.style("ridge0").bgcolor:
            return _Shade(" ", f"{self._ramp}{level}", f"{self._ramp}{level}")
        return _Shade(_FILLS[self._ramp][level], _FILL_STYLES[self._ramp], "")

    def _picked(self) -> _Shade:
        return _Shade(
            " " if self._appearance.theme.style("picked").bgcolor else "✓", *["picked"] * 2
        )

    def _text(self, tally: list[int], odd: int, selected: bool) -> str:
        """The mark gives way to the label: in ASCII, it would look like a digit."""
        node_format = self._appearance.node_format
        if not (size := sum(tally)):
            return ""
        room = node_format.width - 1
        label = _label(node_format.labels, tally, room) if node_format.labelled else ""
        if odd and not label:
            label = f"!{_short(odd)}" if len(_short(odd)) < room else "!"
        mark = _MARKS[bisect_right(self._steps, size) - 1]
        if selected:
            mark = "✓"
        elif self._ramp != "odd" and size in (tally[Cell.SAME], tally[Cell.DIFFERENT]):
            mark = _ALL_SAME if tally[Cell.SAME] else _ALL_DIFFERENT
        if not label:
            return mark
        return f"{mark} {label}" if len(label) + 2 < room and room > LABELLED else label

    def _write_names(self) -> None:
        width, height, _ = self._appearance.node_format
        for y, x, text, room in placed_names(self._node_stats.regions, width, height):
            line, stop = self._lines[y], x + len(text)
            for other in room:  # a mark beside a name would read as part of it
                if line.cells[other] not in "░▒▓" or x - 1 <= other <= stop:
                    line.cells[other] = " "
            line.cells[x:stop] = text
            line.styles[x:stop] = map(_as_name, line.styles[x:stop])


def _as_name(style: StyleName) -> StyleName:
    return " ".join(
        [*(role for role in style.split() if role not in _FILL_STYLES.values()), "region"]
    )


@lru_cache(maxsize=4 * NODES)
def _node(text: str, shade: _Shade, left: bool, below: bool, width: int, height: int) -> list[Line]:
    """An edit changes few nodes, so the others come from the cache.

    A region's outline is a bar at the left of a node, and an underline beneath it.
    """
    lines = []
    for y in range(height):
        last = y == height - 1
        edge = " underlined" * (below and last)
        fill, own = (shade.fill, shade.fill_style + edge), text * last
        line = Line("▏", shade.style + edge) if left and width > 2 else Line(fill[0], fill[1])
        line.add(fill[0] * ((width - 1 - len(own)) // 2), fill[1]).add(own, shade.style + edge)
        line.add(fill[0] * (width - len(line)), fill[1])
        lines.append(Line.of(line.cells[-width:], line.styles[-width:]))
    return lines


def _steps(sizes: NDArray[np.intp]) -> tuple[int, ...]:
    """The least number of links for each mark, as round numbers."""
    filled, steps = np.sort(sizes[sizes > 0]), [1]
    for quarter in range(1, len(_MARKS)):
        size = max(int(filled[len(filled) * quarter // len(_MARKS)]), 2 * steps[-1])
        steps.append(round(size, 1 - len(str(size))))
    return tuple(steps)


def _stretched(ridges: Values) -> Values:
    """Neighbours always differ somewhat, so the shades are spread over the range that occurs."""
    low, high = np.sort(ridges)[[4, -5]]
    return (ridges - low) / max(high - low, 1e-9)


def _short(number: int) -> str:
    if number < 1000:
        return str(number)
    return f"{round(number / 1e3)}k" if number < 999_500 else f"{round(number / 1e6)}M"


def _label(labels: str, tally: list[int], room: int) -> str:
    open_, same, different = tally
    if labels == "open links":
        return _short(open_) if open_ else ""
    if labels == LABELS[0] or not same + different:
        return ""
    if labels == "share of same":
        # Only a node without exception may read as 0% or 100%.
        share = min(max(round(100 * same / (same + different)), same > 0), 100 - (different > 0))
        return f"{share:d}%"
    first, second = f"+{_short(same)}" * bool(same), f"-{_short(different)}" * bool(different)
    larger = first if same > different else second  # it says more
    forms = f"{first} {second}".strip(), first + second, f"{larger}…", larger
    return next(form for form in forms if len(form) <= room)
