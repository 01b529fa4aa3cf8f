"""A MiniSom map, trained by batch steps that are matrix products over distinct vectors."""

from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from minisom import MiniSom

Vectors = NDArray[np.float32]
Nodes = NDArray[np.uint8]
"""Nodes are numbered in reading order, row by row."""
Classes = NDArray[np.intp]
"""Small numbers, one for each vector or node. A vector belongs in a node of its own class."""

COLUMNS, ROWS = 12, 8
NODES = COLUMNS * ROWS
_NEAR = np.float32(0.05)  # keeps a vector that lies on its node from pulling without bound
_BLOCK = 2048  # vectors at a time: their distances stay in the processor's cache
# The width of the neighbourhood at each step, in nodes. Wide steps put the map in order, narrow
# ones find each node its place, and the last fit it there.
_ORDERING = np.geomspace(3.0, 0.9, 8).tolist()
_PLACING = np.geomspace(0.8, 0.4, 14).tolist()
_FITTING = np.geomspace(0.3, 0.2, 4).tolist()
_IN_CLASSES = np.geomspace(0.7, 0.2, 12).tolist()  # they begin in order
_FOREIGN = np.float32(1024)  # more than any two vectors are apart
_FEW, _MANY = 1024, 4096  # vectors that a step sees; only fitting needs many
_IDLE = 8  # nodes that a placing step may move to where they are needed more
_SWAPS = 60  # of two nodes' places, at most
_ALIKE = 0.15  # what the mean distance of two nodes costs, in vectors of an average node
_GRID = np.array(np.divmod(np.arange(NODES), COLUMNS))
TOUCHING = (abs(_GRID[:, :, None] - _GRID[:, None]).max(axis=0) == 1).astype(np.float32)


@dataclass(frozen=True, eq=False)
class Som:
    """The weights of a self-organising map."""

    weights: Vectors  # one row a node
    ridges: NDArray[np.float64]  # the U-matrix: how far each node is from its neighbours, 0 to 1
    classes: Classes | None = None  # of the nodes, if each is kept for one

    def nodes_of(self, vectors: Vectors, classes: Classes | None = None) -> Nodes:
        """A vector whose class has no node goes to the nearest of all."""
        if self.classes is None or classes is None:
            return _nearest(self.weights, vectors)
        return _nearest(self.weights, vectors, (self.classes, classes))

    def errors(self, vectors: Vectors) -> tuple[float, float]:
        """The quantisation error and the topographic error, as MiniSom measures them."""
        grid = _grid(self.weights.shape[1])
        grid.get_weights()[:] = self.weights.reshape(ROWS, COLUMNS, -1)
        return float(grid.quantization_error(vectors)), float(grid.topographic_error(vectors))


def distinct(vectors: NDArray[np.generic]) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """One row of each distinct vector, and for every row its place among those."""
    # Whole numbers times the few values of a feature add up exactly, in whatever order.
    salt = np.random.default_rng(0).integers(1 << 36, size=vectors.shape[1]).astype(np.float64)
    hashes = np.empty(len(vectors))
    for start in range(0, len(vectors), _BLOCK):
        hashes[start : start + _BLOCK] = vectors[start : start + _BLOCK].astype(np.float64) @ salt
    unique, place = np.unique(hashes, return_inverse=True)
    rows = np.empty(len(unique), np.intp)
    rows[place] = np.arange(len(place))
    return rows, place


def train(vectors: Vectors, pull: NDArray[np.float64], seed: int = 0) -> Som:
    """`vectors` are distinct, and each draws the nodes towards it in proportion to its `pull`."""
    grid = _grid(vectors.shape[1], seed)
    if not len(vectors):
        return Som(np.zeros((NODES, vectors.shape[1]), np.float32), np.zeros(NODES))
    random = np.random.default_rng(seed)
    first, _ = _sample(vectors, pull, _FEW, random)
    if min(first.shape) > 1 and seed == 0:
        grid.pca_weights_init(first)
    else:
        grid.random_weights_init(first)
    weights = grid.get_weights().reshape(NODES, -1).astype(np.float32)
    for sigma in _ORDERING:
        weights = _step(weights, *_sample(vectors, pull, _FEW, random), _neighbourhood(sigma))
    for sigma in _PLACING:
        sample = _sample(vectors, pull, _FEW, random)
        weights = _step(weights, *sample, _neighbourhood(sigma))
        _move_idle_nodes(weights, *sample)
    for sigma in _FITTING:
        weights = _step(weights, *_sample(vectors, pull, _MANY, random), _neighbourhood(sigma))
    weights = weights[_places(weights, *_sample(vectors, pull, _MANY, random))]
    return Som(weights, _ridges(weights))


def train_in_classes(
    vectors: Vectors, pull: NDArray[np.float64], classes: Classes, kept_for: Classes, seed: int = 0
) -> Som:
    """A small map for each class, on the nodes that are `kept_for` it.

    Each begins with its vectors in their given order, from left to right.
    """
    random, pull = np.random.default_rng(seed), pull.copy()
    weights = np.empty((NODES, vectors.shape[1]), np.float32)
    for each in np.unique(kept_for):
        nodes, own = np.flatnonzero(kept_for == each), np.flatnonzero(classes == each)
        pull[own] *= len(nodes) / pull[own].sum()  # so that a sample misses no rare class
        drawn = pull[own].cumsum().searchsorted(np.arange(len(nodes)) + random.uniform(0.1, 0.9))
        weights[nodes[np.argsort(nodes % COLUMNS, kind="stable")]] = vectors[own[drawn]]
    together = kept_for[:, None] == kept_for
    labelled = np.column_stack([vectors, classes.astype(np.float32)])
    for sigma in _IN_CLASSES:
        sample, sample_pull = _sample(labelled, pull, _MANY, random)
        both = kept_for, sample[:, -1].astype(np.intp)
        weights = _step(
            weights, sample[:, :-1], sample_pull, _neighbourhood(sigma) * together, both
        )
    return Som(weights, _ridges(weights), kept_for)


def _ridges(weights: Vectors) -> NDArray[np.float64]:
    if np.ptp(weights, axis=0).max(initial=0) < 1e-4:  # MiniSom would divide by nothing
        return np.zeros(NODES)
    grid = _grid(weights.shape[1])
    grid.get_weights()[:] = weights.reshape(ROWS, COLUMNS, -1)
    return grid.distance_map("mean").ravel()


def _grid(features: int, seed: int = 0) -> "MiniSom":
    from minisom import MiniSom  # it imports unittest, which is too slow for the first paint

    return MiniSom(ROWS, COLUMNS, features, random_seed=seed)


@cache
def _neighbourhood(sigma: float) -> Vectors:
    """How strongly each node follows each other node."""
    grid = _grid(1)
    around = [grid.neighborhood(divmod(node, COLUMNS), sigma).ravel() for node in range(NODES)]
    # The floor keeps products clear of denormal numbers, which are a hundred times slower.
    return np.maximum(around, 1e-20).astype(np.float32)


def _sample(
    vectors: Vectors, pull: NDArray[np.float64], size: int, random: "np.random.Generator"
) -> tuple[Vectors, Vectors]:
    """At most `size` of the vectors, drawn at even steps through their pull, with their pull."""
    if len(vectors) <= size:
        return vectors, pull.astype(np.float32)
    reach = np.cumsum(pull)
    drawn = np.diff(np.floor(reach * (size / reach[-1]) + random.random()), prepend=0)
    rows = np.flatnonzero(drawn)
    return vectors.take(rows, axis=0), drawn[rows].astype(np.float32)


def _step(
    weights: Vectors,
    vectors: Vectors,
    pull: Vectors,
    neighbourhood: Vectors,
    classes: tuple[Classes, Classes] | None = None,
) -> Vectors:
    """Move each node towards the median of the vectors that it and its neighbours won.

    A plain mean would lie between the few distinct vectors; dividing each pull by its distance
    (Weiszfeld's step) lets a node come to rest on a frequent one.
    """
    winners = _nearest(weights, vectors, classes)
    pull = pull / (np.linalg.norm(vectors - weights[winners], axis=1) + _NEAR)
    won = np.zeros((len(vectors), NODES), np.float32)
    won[np.arange(len(vectors)), winners] = pull
    total = neighbourhood @ np.bincount(winners, pull, NODES).astype(np.float32)
    moved = neighbourhood @ (won.T @ vectors) / total[:, None]
    # A node with no vector nearby stays where it is, between the regions that it parts.
    return np.where(total[:, None] > 1e-9, moved, weights)


def _move_idle_nodes(weights: Vectors, vectors: Vectors, pull: Vectors) -> None:
    """Put nodes that win little on the worst served vector of a node nearby.

    Online training has noise that moves such nodes in time. Batch steps have none.
    """
    winners, nearby = _nearest(weights, vectors), _neighbourhood(1.0)
    error = pull * np.linalg.norm(vectors - weights[winners], axis=1)
    load = np.bincount(winners, pull, NODES)
    for node in np.argsort(load, kind="stable")[:_IDLE]:
        worst = (error * nearby[node].take(winners)).argmax()
        if error[worst] > load[node] / 2 + _NEAR:
            weights[node], error[worst] = vectors[worst], 0


def _places(weights: Vectors, vectors: Vectors, pull: Vectors) -> NDArray[np.intp]:
    """Which node goes to each place, so that a vector's two nearest nodes lie side by side.

    Narrow steps fit the nodes well but let neighbours drift apart. Swapping places mends that, and
    changes no node. A swap also pays for making neighbours less alike.
    """
    squares = (weights**2).sum(axis=1)
    closeness = vectors @ weights.T - squares / 2
    first = closeness.argmax(axis=1)
    closeness[np.arange(len(vectors)), first] = -np.inf
    shared = np.bincount(first * NODES + closeness.argmax(axis=1), pull, NODES**2)
    shared = shared.reshape(NODES, NODES) * NODES / pull.sum()
    apart = np.maximum(squares[:, None] + squares - 2 * weights @ weights.T, 0)
    bonds = (shared + shared.T - _ALIKE * apart / max(apart.mean(), 1e-9)).astype(np.float32)
    order = np.arange(NODES)
    for _ in range(_SWAPS):
        placed = bonds[order][:, order]
        there = placed @ TOUCHING  # what each place's node would get at each other place
        change = there - there.diagonal()[:, None]
        gains = change + change.T + 2 * placed * TOUCHING
        a, b = divmod(int(gains.argmax()), NODES)
        if gains[a, b] < 1e-3:
            break
        order[[a, b]] = order[[b, a]]
    return order


def _nearest(
    weights: Vectors, vectors: Vectors, classes: tuple[Classes, Classes] | None = None
) -> Nodes:
    """`classes` are those of the nodes and those of the vectors."""
    across, half_square = np.ascontiguousarray(weights.T), (weights**2).sum(axis=1) / 2
    nodes = np.empty(len(vectors), np.uint8)
    for start in range(0, len(vectors), _BLOCK):
        closeness = vectors[start : start + _BLOCK] @ across
        closeness -= half_square
        if classes:
            closeness -= _FOREIGN * (classes[1][start : start + _BLOCK, None] != classes[0])
        nodes[start : start + _BLOCK] = closeness.argmax(axis=1)
    return nodes
