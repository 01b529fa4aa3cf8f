"""The nodes of a map as character cells: a shade, a mark and a label each."""

from bisect import bisect_right
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from corefmap.core.som.node_stats import NodeStats, Plane, Values
from corefmap.core.som.som import COLUMNS, NODES
from corefmap.tui.render.line import Line, StyleName, joined
from corefmap.tui.render.theme import Theme

LABELS = ("same,different", "open links", "share of same")
_MARKS = "·•●◉"  # each for about a quarter of the nodes
_SHADES = 5
_FILLS = {"ridge": "   ░░", "plane": " ░░▒▓"}  # for themes without background colours
_FILL_STYLES = {"ridge": "faint", "plane": "plane_fill"}
_LABELLED = 6  # columns from which a node has room for a label


class NodeFormat(NamedTuple):
    """The room that each node has, and what is written in it."""

    width: int
    height: int
    labels: str

    @property
    def labelled(self) -> bool:
        return self.width >= _LABELLED


@dataclass(frozen=True)
class MapStyle:
    """All that decides how the nodes are drawn, besides their statistics."""

    plane: Plane
    selected: frozenset[int]
    theme: Theme
    node_format: NodeFormat

    @property
    def ramp(self) -> str:
        return "plane" if self.plane else "ridge"

    def shade(self, level: int) -> tuple[str, StyleName]:
        """What fills the free cells of a node, and their style."""
        if self.theme.style("ridge0").bgcolor:
            return " ", f"{self.ramp}{level}"
        return _FILLS[self.ramp][level], _FILL_STYLES[self.ramp]


class NodeGrid:
    """The drawn nodes of a map. A moving cursor only changes a copy of its own row."""

    def __init__(self, node_stats: NodeStats, appearance: MapStyle) -> None:
        self._appearance = appearance
        self._steps = _steps(node_stats.sizes)
        values = (
            node_stats.values(appearance.plane)
            if appearance.plane
            else _stretched(node_stats.trained_map.som.ridges)
        )
        levels = np.clip(np.nan_to_num(values) * _SHADES, 0, _SHADES - 1).astype(int).tolist()
        shades = list(map(appearance.shade, range(_SHADES)))
        common = self._steps, appearance.node_format, appearance.theme.ascii
        nodes = [
            _node(tuple(tally), node in appearance.selected, shades[levels[node]], *common)
            for node, tally in enumerate(node_stats.state_counts.tolist())
        ]
        self._lines = [
            joined(node[y] for node in nodes[first : first + COLUMNS])
            for first in range(0, NODES, COLUMNS)
            for y in range(appearance.node_format.height)
        ]

    def lines(self, cursor: int | None, style: StyleName) -> list[Line]:
        lines, (width, height, _) = list(self._lines), self._appearance.node_format
        if cursor is not None:
            row, column = divmod(cursor, COLUMNS)
            cells = slice(column * width, (column + 1) * width)
            for y in range(row * height, (row + 1) * height):
                lines[y] = line = Line().extend(lines[y])
                line.styles[cells] = [style] * width
                line.cells[cells] = [" " if c in "░▒▓" else c for c in line.cells[cells]]
        return lines

    def legend(self) -> list[Line]:
        """The shades, and then the marks."""
        appearance = self._appearance
        low, high = ("0", "1") if appearance.plane else ("like its neighbours", "unlike")
        shades = Line(f"{low} ", "dim")
        for fill, style in map(appearance.shade, range(_SHADES)):
            shades.add(fill * 2, style)
        steps = zip(_MARKS, self._steps, strict=True)
        marks = (Line(mark).add(f" {_short(least)}+", "dim") for mark, least in steps)
        return [shades.add(f" {high}", "dim"), joined(marks, " ").add(" links", "dim")]


@lru_cache(maxsize=4 * NODES)
def _node(
    tally: tuple[int, int, int],
    selected: bool,
    shade: tuple[str, StyleName],
    steps: tuple[int, ...],
    node_format: NodeFormat,
    ascii: bool,
) -> list[Line]:
    """An edit changes few nodes, so the others come from the cache."""
    fill, style = (" ", "picked") if selected else shade
    mark, label = Line(), Line()
    if size := sum(tally):
        mark.add("✓" if selected else _MARKS[bisect_right(steps, size) - 1], _mark_style(*tally))
        label = (
            _label(node_format.labels, tally, node_format.width - 1)
            if node_format.labelled
            else label
        )
    if node_format.height > 1:
        parts = [*[Line()] * ((node_format.height - 1) // 2), mark, label]
        parts += [Line()] * (node_format.height - len(parts))
    elif label and (ascii or len(label) == node_format.width - 1) and not selected:
        # The mark is left out: labels need a gap, and in ASCII it would look like a digit.
        parts = [Line(fill, style).extend(label)]
    else:
        parts = [
            mark.add(" " * (node_format.width > 7 and len(label) < node_format.width - 2)).extend(
                label
            )
        ]
    centred = node_format.height > 1 or not node_format.labelled
    lines = []
    for part in parts:
        line = Line(fill * ((node_format.width - len(part)) // 2 if centred else 0), style)
        line.extend(part if style in _FILL_STYLES.values() else Line().extend(part).tint(style))
        lines.append(line.add(fill * (node_format.width - len(line)), style))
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


def _mark_style(open_: int, same: int, different: int) -> StyleName:
    if same > different:
        return "same" if open_ else "same_deduced"
    if different and not open_:
        return "different_deduced"
    return "dim"


def _short(number: int) -> str:
    if number < 1000:
        return str(number)
    return f"{round(number / 1e3)}k" if number < 999_500 else f"{round(number / 1e6)}M"


def _label(labels: str, tally: tuple[int, int, int], room: int) -> Line:
    open_, same, different = tally
    if labels == "open links":
        return Line(_short(open_) if open_ else "", "warning")
    if not same + different:
        return Line()
    if labels == "share of same":
        # Only a node without exception may read as 0% or 100%.
        share = min(max(round(100 * same / (same + different)), same > 0), 100 - (different > 0))
        return Line(f"{share:d}%", "node_same" if same > different else "dim")
    first, second = _short(same), _short(different)
    if len(first) + len(second) >= room:  # the larger count says more
        first, second = (first, "…") if same > different else ("…", second)
    line = Line(first, "node_same" if same else "dim").add(",", "dim")
    return line.add(second, "node_different" if different else "dim").clip(room)
