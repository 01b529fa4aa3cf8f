"""Where the names of a map's regions are written. Each stays inside its region, so none collide."""

import textwrap
from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from corefmap.core.som.regions import Region
from corefmap.core.som.som import COLUMNS, NODES


class PlacedName(NamedTuple):
    """One line of a name, at a character cell of the map."""

    y: int
    x: int
    text: str
    room: range  # the columns of its region on that line


@lru_cache(8)
def placed_names(regions: tuple[Region, ...], width: int, height: int) -> list[PlacedName]:
    """For nodes of a size. A region that lies in several parts is named in each."""
    parts = ((region, part) for region in regions for part in _parts(region.nodes))
    return [line for region, part in parts for line in _name(region, part, width, height)]


def _parts(nodes: frozenset[int]) -> Iterator[set[int]]:
    left = set(nodes)
    while left:
        queue = [min(left)]
        left.remove(queue[0])
        for node in queue:
            column = node % COLUMNS
            beside = {node - (column > 0), node + (column < COLUMNS - 1)}
            found = left & {node - COLUMNS, node + COLUMNS, *beside}
            left -= found
            queue += sorted(found)
        yield set(queue)


def _name(region: Region, nodes: set[int], width: int, height: int) -> list[PlacedName]:
    """The longest name that fits on one line or two, as near to the middle as it can be.

    Nodes of several lines keep their last one for their marks.
    """
    runs = []
    for (row, inside), group in groupby(range(NODES), lambda n: (n // COLUMNS, n in nodes)):
        columns = [node % COLUMNS for node in group]
        ys = range(row * height, (row + 1) * height - (height > 1)) if inside else ()
        runs += [(y, columns[0] * width + 1, (columns[-1] + 1) * width) for y in ys]
    middle = (sum(node // COLUMNS for node in nodes) / len(nodes) + 0.5) * height - 1
    runs.sort(key=lambda run: abs(run[0] - middle))
    below = 2 if height == 2 else 1
    for name in region.names:
        for y, start, stop in runs:
            if len(name) <= stop - start:
                return [PlacedName(y, (start + stop - len(name)) // 2, name, range(start, stop))]
        # A shorter name is better than one that hides the marks of a second line.
        for y, start, stop in runs if name == region.names[-3] or height > 2 else ():
            for _, other_start, other_stop in (run for run in runs if run[0] == y + below):
                left, right = max(start, other_start), min(stop, other_stop)
                lines = name.replace(", ", ",\n").split("\n")
                if len(lines) == 1:
                    lines = textwrap.wrap(name, max(1, right - left), break_long_words=False)
                if len(lines) == 2 and max(map(len, lines)) <= right - left:
                    x = (left + right - max(map(len, lines))) // 2
                    return [
                        PlacedName(y, x, lines[0], range(start, stop)),
                        PlacedName(y + below, x, lines[1], range(other_start, other_stop)),
                    ]
    return []
