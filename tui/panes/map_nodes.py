"""The nodes of a map as character cells: a shade, a mark and a label each."""

import math
from dataclasses import dataclass

import numpy as np

from core.som.census import Census, Plane, Values
from core.som.som import COLUMNS, NODES
from tui.drawing.line import Ink, Line, joined
from tui.drawing.theme import Theme

LABELS = ("same,different", "open links", "share of same")
_MARKS = "·•●◉"  # each stands for ten times the links of the one before
_SHADES = 5
_FILLS = {"ridge": "   ░░", "plane": " ░░▒▓"}  # for themes without background colours
_LABELLED = 6  # columns from which a node has room for a label


@dataclass(frozen=True)
class Look:
    """Everything besides the census that decides how the nodes are drawn."""

    plane: Plane
    labels: str
    selected: frozenset[int]
    theme: Theme
    width: int  # of one node
    height: int

    @property
    def labelled(self) -> bool:
        return self.width >= _LABELLED

    @property
    def ramp(self) -> str:
        return "plane" if self.plane else "ridge"

    def shade(self, level: int) -> tuple[str, Ink]:
        """What fills the free cells of a node, and their ink."""
        if self.theme.style("ridge0").bgcolor:
            return " ", f"{self.ramp}{level}"
        return _FILLS[self.ramp][level], "plane_fill" if self.plane else "faint"


class NodeGrid:
    """Drawn once; a moving cursor only tints a copy of its own row."""

    def __init__(self, census: Census, look: Look) -> None:
        self._look = look
        self._unit = 10 ** max(0, len(str(census.sizes.max())) - len(_MARKS))
        values = census.values(look.plane) if look.plane else _stretched(census.layout.som.ridges)
        levels = np.clip(np.nan_to_num(values) * _SHADES, 0, _SHADES - 1).astype(int).tolist()
        nodes = list(map(self._node, range(NODES), census.tallies.tolist(), levels))
        self._lines = [
            joined(node[y] for node in nodes[first : first + COLUMNS])
            for first in range(0, NODES, COLUMNS)
            for y in range(look.height)
        ]

    def lines(self, cursor: int | None, ink: Ink) -> list[Line]:
        lines, look = list(self._lines), self._look
        if cursor is not None:
            row, column = divmod(cursor, COLUMNS)
            cells = slice(column * look.width, (column + 1) * look.width)
            for y in range(row * look.height, (row + 1) * look.height):
                lines[y] = line = Line().extend(lines[y])
                line.inks[cells] = [ink] * look.width
                line.cells[cells] = [" " if c in "░▒▓" else c for c in line.cells[cells]]
        return lines

    def legend(self) -> list[Line]:
        """The shades, and then the marks."""
        look = self._look
        low, high = ("0", "1") if look.plane else ("like its neighbours", "unlike")
        shades = Line(f"{low} ", "dim")
        for fill, ink in map(look.shade, range(_SHADES)):
            shades.add(fill * 2, ink)
        marks = (
            Line(mark).add(f" {_short(self._unit * 10**i) if i else 1}+", "dim")
            for i, mark in enumerate(_MARKS)
        )
        return [shades.add(f" {high}", "dim"), joined(marks, " ").add(" links", "dim")]

    def _node(self, node: int, tally: list[int], level: int) -> list[Line]:
        look, size = self._look, sum(tally)
        mark, label = Line(), Line()
        if size:
            tens = int(math.log10(max(1, size // self._unit)))
            mark.add("✓" if node in look.selected else _MARKS[tens], _mood(*tally))
        if size and look.labelled:
            label = _label(look.labels, *tally, room=look.width - 1)
        if look.height > 1:
            parts = [*[Line()] * ((look.height - 2) // 2), mark, label]
            parts += [Line()] * (look.height - len(parts))
        elif not look.labelled:
            parts = [mark]
        else:
            parts = [mark.add(" " * (look.width > 7 and len(label) < look.width - 2)).extend(label)]
        fill, ink = (" ", "picked") if node in look.selected else look.shade(level)
        centred = look.height > 1 or not look.labelled
        lines = []
        for part in parts:
            line = Line(fill * ((look.width - len(part)) // 2 if centred else 0), ink)
            line.extend(Line().extend(part).tint(ink) if fill == " " and ink != "faint" else part)
            lines.append(line.add(fill * (look.width - len(line)), ink))
        return lines


def _stretched(ridges: Values) -> Values:
    """Neighbours always differ somewhat, so the shades are spread over the range that occurs."""
    low, high = np.percentile(ridges, (5, 95))
    return (ridges - low) / max(high - low, 1e-9)


def _mood(open_: int, same: int, different: int) -> Ink:
    if same > different:
        return "same" if open_ else "same_deduced"
    if different and not open_:
        return "different_deduced"
    return "dim"


def _short(number: int) -> str:
    if number < 1000:
        return str(number)
    return f"{round(number / 1e3)}k" if number < 999_500 else f"{round(number / 1e6)}M"


def _label(labels: str, open_: int, same: int, different: int, room: int) -> Line:
    if labels == "open links":
        return Line(_short(open_) if open_ else "", "warning")
    if not same + different:
        return Line()
    if labels == "share of same":
        # Only a node without exception may read as 0% or 100%.
        share = min(max(round(100 * same / (same + different)), same > 0), 100 - (different > 0))
        return Line(f"{share:d}%", "same_deduced" if same > different else "dim")
    first, second = _short(same), _short(different)
    if len(first) + len(second) >= room:  # the larger count says more
        first, second = (first, "…") if same > different else ("…", second)
    line = Line(first, "same_deduced" if same else "dim").add(",", "dim")
    return line.add(second, "node_different" if different else "dim").clip(room)
