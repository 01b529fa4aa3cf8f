"""Fit one of the entity ranker's networks by gradient descent."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array
from scipy.special import softmax

from corefmap.core.document import IntArray
from corefmap.core.language.features.phrases import NONE
from corefmap.core.resolvers.arrays import Floats, chance
from corefmap.core.resolvers.entities import network
from corefmap.core.training.resolvers.gradients import Traced, backward
from corefmap.core.training.resolvers.lessons import IMPOSSIBLE, Lesson, floats

_BATCH = 64  # rows
_STRETCH = 384  # rows from which a batch is drawn, so that its rows share their candidates
_CUE_DROPOUT, _MENTION_DROPOUT, _LINK_DROPOUT = 0.25, 0.35, 0.15
_LINK_SHARE = 0.1  # the weight of each link's own loss, beside that of the ranking
_MOMENTUM, _SQUARE_MOMENTUM = 0.9, 0.995
_WORDY = ("cues", "numbers")  # the weights that could learn a text by heart


@dataclass(frozen=True)
class Recipe:
    epochs: int
    rate: float  # at its peak; it falls to zero by the end
    decay: float  # of the weights, as a share of the rate
    word_decay: float


def untrained(cues: int, comparisons: int, random: np.random.Generator) -> dict[str, Floats]:
    return {
        name: random.standard_normal(shape, np.float32) * (0.02 if name == "cues" else 0.1)
        for name, shape in network.shapes(cues, comparisons).items()
    }


class Descent:
    """AdamW on a copy of some weights. Of the cues' rows, only those of a batch are touched."""

    def __init__(
        self, start: Mapping[str, Floats], recipe: Recipe, random: np.random.Generator
    ) -> None:
        self.weights = {name: array.copy() for name, array in start.items()}
        self._moments = {name: np.zeros((2, *a.shape), np.float32) for name, a in start.items()}
        self._recipe, self._random, self._steps = recipe, random, 0
        self._mention_noise = self._dropout(_MENTION_DROPOUT)
        self._link_noise = self._dropout(_LINK_DROPOUT)
        self._cue_noise = self._dropout(_CUE_DROPOUT)

    def epoch(self, number: int, lessons: Sequence[tuple[Lesson, float]]) -> None:
        """Each lesson comes with the share of its rows to use, which is at most 1."""
        batches = [
            (lesson, rows)
            for lesson, share in lessons
            for rows in self._batches(len(lesson.numbers))
            if self._random.random() < share
        ]
        for step, place in enumerate(self._random.permutation(len(batches))):
            done = (number + step / len(batches)) / self._recipe.epochs
            lesson, rows = batches[place]
            self._step(lesson, rows, self._recipe.rate * min(1 - done, 0.05 + 30 * done))

    def _batches(self, size: int) -> Iterator[IntArray]:
        for stretch in np.array_split(np.arange(size, dtype=np.int32), -(-size // _STRETCH)):
            yield from np.array_split(self._random.permutation(stretch), -(-len(stretch) // _BATCH))

    def _dropout(self, share: float) -> Callable[[network.Tensor], network.Tensor]:
        """Masks are cut from one long one, since drawing each would take most of the time."""
        masks = (self._random.random(1 << 20, np.float32) > share) / np.float32(1 - share)

        def dropped(values: network.Tensor) -> network.Tensor:
            size = int(np.prod(values.shape))
            start = self._random.integers(len(masks) - size)
            return values * masks[start : start + size].reshape(values.shape)

        return dropped

    def _step(self, lesson: Lesson, rows: IntArray, rate: float) -> None:
        earlier = lesson.earlier[rows]
        used, places = np.unique(np.append(rows, np.maximum(earlier, 0)), return_inverse=True)
        bag = lesson.cues[used]
        cues, columns = np.unique(bag.indices, return_inverse=True)
        bag = csr_array((self._cue_noise(bag.data), columns, bag.indptr), (len(used), len(cues)))
        sums = Traced(bag @ self.weights["cues"][cues])
        w = {name: Traced(array) for name, array in self.weights.items() if name != "cues"}
        mentions = network.encode(w, sums, self._mention_noise(lesson.numbers[used]))
        weighed = network.weigh(
            w,
            self._mention_noise(mentions),
            places[len(rows) :].reshape(earlier.shape),
            places[: len(rows)],
            floats(lesson.comparisons[rows]).reshape(earlier.size, -1),
            self._link_noise,
        )
        backward(
            [*self._ranking_slopes(w, weighed, lesson, rows), _link_slope(w, weighed, lesson, rows)]
        )
        self._steps += 1
        self._update("cues", cues, bag.T @ sums.gradient, rate)
        for name, traced in w.items():
            self._update(name, slice(None), traced.gradient, rate)

    def _ranking_slopes(
        self, w: network.Weights, weighed: network.Weighed, lesson: Lesson, rows: IntArray
    ) -> list[tuple[Traced, Floats]]:
        """Of the negative log likelihood of the right choice."""
        members, profiles, right = lesson.choices(rows)
        scores = network.entity_scores(w, *weighed[:3], members, profiles, self._link_noise)
        right = np.hstack([right, ~right.any(1, keepdims=True)])
        possible = np.where(members.any(2), scores.value[..., 0], IMPOSSIBLE)
        slope = softmax(np.hstack([possible, weighed.new.value]), 1) - right
        return [(scores, slope[:, :-1, None]), (weighed.new, slope[:, -1:])]

    def _update(
        self, name: str, rows: np.ndarray | slice, gradient: network.Tensor, rate: float
    ) -> None:
        weights, (means, squares) = self.weights[name], self._moments[name]
        # The small terms keep the moments clear of subnormal numbers, which are slow.
        means[rows] = mean = _MOMENTUM * means[rows] + (1 - _MOMENTUM) * gradient + 1e-12
        square = _SQUARE_MOMENTUM * squares[rows] + (1 - _SQUARE_MOMENTUM) * gradient**2 + 1e-12
        squares[rows] = square
        decay = self._recipe.word_decay if name in _WORDY else self._recipe.decay
        scale = rate * (1 - _SQUARE_MOMENTUM**self._steps) ** 0.5
        weights[rows] = weights[rows] * (1 - rate * decay) - scale * mean / (np.sqrt(square) + 0.01)


def _link_slope(
    w: network.Weights, weighed: network.Weighed, lesson: Lesson, rows: IntArray
) -> tuple[Traced, Floats]:
    logits = weighed.links @ w["coreferent"]
    errors = chance(logits.value[..., 0]) - lesson.coreferent[rows]
    return logits, (errors * (lesson.earlier[rows] != NONE) * _LINK_SHARE)[..., None]
