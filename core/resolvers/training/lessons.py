"""An example as the network's inputs and targets, worked out once and kept as bytes."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from core.document import IntArray
from core.language.phrases import NONE
from core.resolvers.arrays import Floats
from core.resolvers.entities import profiles
from core.resolvers.entities.candidates import COUNT, Candidates
from core.resolvers.entities.comparisons import Comparisons, matrix
from core.resolvers.entities.cues import Cues
from core.resolvers.training.examples import Example

Bytes = NDArray[np.uint8]  # 255 stands for 1
_BLOCK = 128
_DRAWN = 4  # earlier rows drawn at random, so that any link gets a fair confidence


@dataclass(frozen=True)
class History:
    """The entities among each row's candidates, if the rows before it have certain chains."""

    entities: NDArray[np.int8]  # [row, link]: the entity's place, or NONE
    profiles: Bytes  # [row, entity, profiles.WIDTH]
    right: NDArray[np.bool_]  # [row, entity]


@dataclass(frozen=True)
class Lesson:
    cues: list[list[str]]
    numbers: Floats
    earlier: IntArray  # [row, link]: the candidates and then the rows drawn; or NONE
    comparisons: Bytes  # [row, link, comparison]
    names: list[str]  # of the comparisons
    coreferent: NDArray[np.bool_]  # [row, link]
    histories: list[History]

    def __len__(self) -> int:
        return len(self.cues)


def lesson(example: Example) -> Lesson:
    table, chains = example.table, example.chains
    cues = Cues(table, example.scheme)
    comparisons = Comparisons(cues)
    candidates = Candidates(comparisons)
    rows = np.arange(len(table), dtype=np.int32)
    drawn = np.random.default_rng(0).integers(np.minimum(rows, 1) - 1, rows, (_DRAWN, len(rows)))
    earlier = np.empty((len(rows), COUNT + _DRAWN), np.int32)
    earlier[:, COUNT:] = drawn.T
    values = []
    for block in np.split(rows, rows[_BLOCK::_BLOCK]):
        earlier[block, :COUNT] = candidates.of(block)
        columns = comparisons.of(np.maximum(earlier[block], 0), block)
        values.append(_bytes(matrix(columns)).reshape(len(block), -1, len(columns)))
    coreferent = (
        (chains[earlier] == chains[:, None]) & (earlier != NONE) & (chains != NONE)[:, None]
    )
    return Lesson(
        list(cues.named(rows)),
        cues.numbers(rows),
        earlier,
        np.concatenate(values),
        list(columns),
        coreferent,
        [history(example, earlier, coreferent, chains)],
    )


def history(
    example: Example, earlier: IntArray, coreferent: NDArray[np.bool_], chains: IntArray
) -> History:
    """Where `chains` has mistakes, an entity is right if it holds a coreferent candidate."""
    maker = profiles.Profiles(example.table)
    found = History(
        np.full(earlier.shape, NONE, np.int8),
        np.zeros((len(earlier), COUNT, profiles.WIDTH), np.uint8),
        np.zeros((len(earlier), COUNT), np.bool_),
    )
    for row, candidates in enumerate(earlier[:, :COUNT]):
        places = np.flatnonzero((candidates != NONE) & (chains[candidates] != NONE))
        if len(places):
            members, profile = maker.of(row, candidates[places], chains)
            found.entities[row, places] = members.argmax(0)
            found.profiles[row, : len(members)] = _bytes(profile)
            found.right[row, : len(members)] = members @ coreferent[row, places]
    return found


def _bytes(values: Floats) -> Bytes:
    return (values * 255 + 0.5).astype(np.uint8)
