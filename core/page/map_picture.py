"""The map as a picture, of the links from each mention to the one before it in its chain."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from corefmap.core.document import Document, IntArray, Mention
from corefmap.core.document.messages import counted, quote
from corefmap.core.language.features.table import describe
from corefmap.core.session.odd_links import same_in
from corefmap.core.som.link_vectors import link_vectors
from corefmap.core.som.placement import Placement
from corefmap.core.som.pool import LinkPool
from corefmap.core.som.regions import Region
from corefmap.core.som.som import COLUMNS, NODES, ROWS, distinct
from corefmap.core.som.trained_map import MapSettings, TrainedMap

_WIDTH, _HEIGHT, _STRIP, _GAP = 28, 23, 15, 2  # pixels: of a node, a line of names, a border
_SMALLEST, _LARGEST = 2.2, 10.5  # radii
_LETTER = 5.6  # the mean width of a name's characters


class MapDot(NamedTuple):
    """A node that holds links."""

    node: int
    x: float
    y: float
    radius: float
    wrong_radius: float  # of the part that stands for links which only one side of a diff has
    title: str


@dataclass(frozen=True)
class MapPicture:
    """In pixels."""

    width: int
    height: int
    links: int
    ground: str  # SVG path data for the regions
    names: list[tuple[int, int, str]]  # with the left end of their baselines
    dots: list[MapDot]
    nodes: list[dict[int, int]]  # for each side and mention id, the node of its link


def map_of(document: Document, mentions: list[Mention], sides: Sequence[IntArray]) -> MapPicture:
    """Each side has the number of a chain, or -1, for each mention. A diff has two sides."""
    own = [_links(chains) for chains in sides]
    (earlier, later), place = np.unique(np.hstack(own), axis=1, return_inverse=True)
    table = describe(document, mentions)
    vectors = link_vectors(table, earlier, later, np.zeros(len(later), np.float32))
    rows, vector = distinct(vectors)
    pool = LinkPool(earlier, later, vector, vectors[rows], {}, "likely")
    placed = Placement.of(pool, TrainedMap.trained(MapSettings(), pool.vectors, pool.counts()))

    held = np.array([same_in(chains, earlier, later) for chains in sides])
    runs = _named_runs(placed.regions)
    strips = np.isin(np.arange(ROWS), [nodes[0] // COLUMNS for nodes, _ in runs]) * _STRIP
    bottoms: list[int] = np.cumsum(strips + _HEIGHT).tolist()
    most, dots = max(map(len, placed.members)), []
    for region in placed.regions:
        for node in (node for node in sorted(region.nodes) if len(placed.members[node])):
            links = placed.members[node]
            radius = max(_SMALLEST, _LARGEST * (len(links) / most) ** 0.5)
            wrong = links[~held[:, links].all(axis=0)]
            ends = zip(
                *(e[wrong if len(wrong) else links][:50] for e in (later, earlier)), strict=True
            )
            examples = Counter(
                " → ".join(quote(document.wording(mentions[r])) for r in e) for e in ends
            )
            title = f"{region.names[-3]}: {_counts(held[:, links])}"
            dots.append(
                MapDot(
                    node,
                    (node % COLUMNS + 0.5) * _WIDTH,
                    bottoms[node // COLUMNS] - (_HEIGHT + _GAP) / 2,
                    round(radius, 1),
                    round(radius * (len(wrong) / len(links)) ** 0.5, 1),
                    f"{title}, such as {examples.most_common(1)[0][0]}",
                )
            )
    names = [
        (nodes[0] % COLUMNS * _WIDTH + 5, bottoms[nodes[0] // COLUMNS] - _HEIGHT - 3, name)
        for nodes, name in runs
    ]
    nodes_by_side = np.split(placed.nodes[place.ravel()], [own[0].shape[1]])
    nodes = [
        {
            mentions[row].id: node
            for row, node in zip(links[1].tolist(), found.tolist(), strict=True)
        }
        for links, found in zip(own, nodes_by_side, strict=False)
    ]
    ground = _ground(placed.regions, bottoms)
    return MapPicture(COLUMNS * _WIDTH, bottoms[-1], len(later), ground, names, dots, nodes)


def _links(chains: IntArray) -> IntArray:
    """Two rows: the earlier and the later ends."""
    order = np.argsort(chains, kind="stable").astype(np.int32)
    ends = np.array([order[:-1], order[1:]])
    return ends[:, same_in(chains, *ends)]


def _counts(held: NDArray[np.bool_]) -> str:
    """`held` says for each side and link whether the side has it."""
    words = counted(held.shape[1], "link")
    if len(held) == 1 or held.all():
        return words
    errors = {"missed": (~held[1]).sum(), "wrong": (~held[0]).sum()}
    return f"{words}, {' and '.join(f'{n:,} {kind}' for kind, n in errors.items() if n)}"


def _named_runs(regions: Sequence[Region]) -> list[tuple[list[int], str]]:
    """Of each region, the first of its longest runs of nodes, with the longest name that fits."""
    found = []
    for region in regions:
        places = [(node // COLUMNS, node in region.nodes) for node in range(NODES)]
        runs = groupby(range(NODES), places.__getitem__)
        nodes = max((list(run) for (_, inside), run in runs if inside), key=len)
        fitting = (
            name for name in region.names[-3:] if len(name) * _LETTER + 8 < len(nodes) * _WIDTH
        )
        if name := next(fitting, ""):
            found.append((nodes, name))
    return found


def _ground(regions: Sequence[Region], bottoms: list[int]) -> str:
    """A rectangle for each node, which leaves a gap towards another region."""
    region_of = {divmod(node, COLUMNS): each for each in regions for node in each.nodes}
    strokes = []
    for (row, column), region in region_of.items():
        top = bottoms[row - 1] if row else 0
        width = _WIDTH - _GAP * (region_of.get((row, column + 1)) is not region)
        height = bottoms[row] - top - _GAP * (region_of.get((row + 1, column)) is not region)
        strokes.append(f"M{column * _WIDTH} {top}h{width}v{height}h-{width}z")
    return "".join(strokes)
