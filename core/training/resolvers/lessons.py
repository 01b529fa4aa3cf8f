"""An example as the network's inputs and targets, worked out once and kept small."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from corefmap.core.document import IntArray
from corefmap.core.language.features.phrases import NONE
from corefmap.core.resolvers.arrays import Floats
from corefmap.core.resolvers.entities import profiles
from corefmap.core.resolvers.entities.candidates import COUNT, Candidates
from corefmap.core.resolvers.entities.comparisons import Comparisons, matrix
from corefmap.core.resolvers.entities.cues import Cues
from corefmap.core.training.resolvers.bags import bag, vocabulary
from corefmap.core.training.resolvers.examples import Example

Bytes = NDArray[np.uint8]  # 255 stands for 1
Names = Mapping[str, Sequence[str]]
IMPOSSIBLE = np.float32(-1e4)  # the score of an entity that is not there
_BLOCK = 128
_DRAWN = 4  # earlier rows drawn at random, so that any link gets a fair confidence


@dataclass(frozen=True)
class Lesson:
    cues: csr_array  # [row, cue]
    numbers: Floats
    summaries: Bytes
    earlier: IntArray  # [row, link]: the candidates and then the rows drawn; or NONE
    comparisons: Bytes  # [row, link, comparison]
    coreferent: NDArray[np.bool_]  # [row, link]
    entities: NDArray[np.int8]  # [row, link]: the place of a candidate's entity, or NONE
    profiles: Bytes  # [row, entity, profiles.WIDTH]

    def choices(self, rows: np.ndarray, least: int = 1) -> tuple[Floats, Floats, np.ndarray]:
        """For each row and entity: its members, its profile, and whether it is the right one."""
        entities = self.entities[rows]
        count = max(least, entities.max() + 1)
        members = entities[:, None] == np.arange(count, dtype=np.int8)[:, None]
        right = (members & self.coreferent[rows, None]).any(2)
        return members.astype(np.float32), floats(self.profiles[rows, :count]), right


def names_in(examples: Sequence[Example]) -> Names:
    """The cues and comparisons for a new model."""
    makers = [Cues(each.table, each.scheme) for each in examples]
    cues = vocabulary(each.named(np.arange(len(each.table), dtype=np.int32)) for each in makers)
    row = np.zeros(1, np.int32)
    return {"cues": cues, "comparisons": list(Comparisons(makers[0]).of(row[None], row))}


def lesson(example: Example, names: Names) -> Lesson:
    table, chains = example.table, example.history()
    cues = Cues(table, example.scheme)
    comparisons = Comparisons(cues)
    candidates = Candidates(comparisons)
    rows = np.arange(len(table), dtype=np.int32)
    drawn = np.random.default_rng(0).integers(np.minimum(rows, 1) - 1, rows, (_DRAWN, len(rows)))
    earlier = np.empty((len(rows), COUNT + _DRAWN), np.int32)
    earlier[:, COUNT:] = drawn.T
    values = np.empty((*earlier.shape, len(names["comparisons"])), np.uint8)
    for block in np.split(rows, rows[_BLOCK::_BLOCK]):
        earlier[block, :COUNT] = candidates.of(block)
        columns = comparisons.of(np.maximum(earlier[block], 0), block)
        found = _bytes(matrix(columns, names["comparisons"]))
        values[block] = found.reshape(len(block), *values.shape[1:])
    referring = (earlier != NONE) & (chains[earlier] != NONE)
    coreferent = referring & (chains[earlier] == example.chains[:, None])

    maker = profiles.Profiles(table)
    entities = np.full(earlier.shape, NONE, np.int8)
    described = np.zeros((len(rows), COUNT, profiles.WIDTH), np.uint8)
    for row in range(len(rows)):
        if len(places := referring[row, :COUNT].nonzero()[0]):
            members, profile = maker.of(row, earlier[row, places], chains)
            entities[row, places] = members.argmax(0)
            described[row, : len(members)] = _bytes(profile)
    known = bag(list(cues.named(rows)), names["cues"])
    numbers = cues.numbers(rows)
    summaries = _bytes(cues.summaries(rows, numbers))
    return Lesson(known, numbers, summaries, earlier, values, coreferent, entities, described)


def floats(values: Bytes) -> Floats:
    return values * np.float32(1 / 255)


def _bytes(values: Floats) -> Bytes:
    return (values * 255 + 0.5).astype(np.uint8)
