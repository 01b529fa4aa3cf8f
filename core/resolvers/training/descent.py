"""Fit the entity ranker's network by gradient descent."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array
from scipy.special import expit, softmax

from core.document import IntArray
from core.language.phrases import NONE
from core.resolvers.arrays import Floats
from core.resolvers.entities import network
from core.resolvers.training.bags import bag, vocabulary
from core.resolvers.training.gradients import Traced, backward
from core.resolvers.training.lessons import Lesson
from core.resolvers.weights import Model

_BATCH = 64  # rows
_STRETCH = 384  # rows from which a batch is drawn, so that its rows share their candidates
_IMPOSSIBLE = np.float32(-1e4)


@dataclass(frozen=True)
class Recipe:
    epochs: int = 12
    rate: float = 0.003
    decay: float = 0.1
    dropout: float = 0.3
    cue_dropout: float = 0.2
    link_share: float = 0.1  # the weight of each link's own loss, beside that of the ranking
    seed: int = 0


def untrained(lessons: Sequence[Lesson], seed: int = 0) -> Model:
    cues = vocabulary(each.cues for each in lessons)
    random = np.random.default_rng(seed)
    arrays = {
        name: random.normal(0, 0.02 if name == "cues" else 0.7 / shape[0] ** 0.5, shape).astype(
            np.float32
        )
        for name, shape in network.shapes(len(cues), len(lessons[0].names)).items()
    }
    return Model("default", arrays, {"cues": cues, "comparisons": lessons[0].names})


class Descent:
    """AdamW, which touches only the cues of each batch. `model` holds the weights so far."""

    def __init__(self, start: Model, recipe: Recipe) -> None:
        self._weights = {name: array.copy() for name, array in start.arrays.items()}
        self.model = Model(start.resolver, self._weights, start.names)
        self._moments = {
            name: np.zeros((2, *a.shape), np.float32) for name, a in self._weights.items()
        }
        self._recipe, self._random = recipe, np.random.default_rng(recipe.seed)
        self._steps = 0
        kept = self._random.random(1 << 20) > recipe.dropout
        self._masks = (kept / (1 - recipe.dropout)).astype(np.float32)

    def epochs(self, lessons: Sequence[Lesson], shares: Sequence[float]) -> Iterator[float]:
        """Yield each epoch's mean loss. An epoch uses a lesson's rows `share` times on average."""
        bags = [bag(lesson.cues, self.model.names["cues"]) for lesson in lessons]
        for epoch in range(self._recipe.epochs):
            batches = [
                (number, rows)
                for number, (lesson, share) in enumerate(zip(lessons, shares, strict=True))
                for _ in range(int(share) + 1)
                for rows in self._batches(len(lesson))
                if self._random.random() < share / (int(share) + 1)
            ]
            losses = []
            for step, place in enumerate(self._random.permutation(len(batches))):
                number, rows = batches[place]
                done = (epoch + step / len(batches)) / self._recipe.epochs
                rate = self._recipe.rate * min(1 - done, 0.05 + 30 * done)
                losses.append(self._step(lessons[number], bags[number], rows, rate))
            yield sum(losses) / max(1, len(losses))

    def _batches(self, size: int) -> Iterator[IntArray]:
        for stretch in np.array_split(np.arange(size, dtype=np.int32), -(-size // _STRETCH)):
            yield from np.array_split(self._random.permutation(stretch), -(-len(stretch) // _BATCH))

    def _noise(self, values: network.Tensor) -> network.Tensor:
        size = int(np.prod(values.shape))
        start = self._random.integers(len(self._masks) - size)
        return values * self._masks[start : start + size].reshape(values.shape)

    def _step(self, lesson: Lesson, bag: csr_array, rows: IntArray, rate: float) -> float:
        earlier = lesson.earlier[rows]
        used, places = np.unique(np.append(rows, np.maximum(earlier, 0)), return_inverse=True)
        bag = bag[used]
        cues, columns = np.unique(bag.indices, return_inverse=True)
        keep = 1 - self._recipe.cue_dropout
        kept = (self._random.random(len(columns), np.float32) < keep) / np.float32(keep)
        bag = csr_array((kept, columns, bag.indptr), shape=(len(used), len(cues)))
        sums = Traced(bag @ self._weights["cues"][cues])
        w = {name: Traced(array) for name, array in self._weights.items() if name != "cues"}

        mentions = self._noise(network.encode(w, sums, self._noise(lesson.numbers[used])))
        weighed = network.weigh(
            w,
            mentions,
            places[len(rows) :].reshape(earlier.shape),
            places[: len(rows)],
            _floats(lesson.comparisons[rows]).reshape(earlier.size, -1),
        )
        history = lesson.histories[self._random.integers(len(lesson.histories))]
        entities = history.entities[rows]
        count = max(1, entities.max() + 1)
        members = entities[:, None] == np.arange(count, dtype=np.int8)[:, None]
        profile = _floats(history.profiles[rows, :count])
        scores = network.entity_scores(w, *weighed[:3], members.astype(np.float32), profile)
        logits = weighed.links @ w["coreferent"]

        right = history.right[rows, :count]
        right = np.hstack([right, ~right.any(1, keepdims=True)])
        choices = np.hstack(
            [np.where(members.any(2), scores.value[..., 0], _IMPOSSIBLE), weighed.new.value]
        )
        chances = softmax(choices, 1)
        slope = chances - softmax(np.where(right, choices, _IMPOSSIBLE), 1)
        link_slope = (expit(logits.value[..., 0]) - lesson.coreferent[rows]) * (earlier != NONE)
        backward(
            [
                (scores, slope[:, :-1, None]),
                (weighed.new, slope[:, -1:]),
                (logits, link_slope[..., None] * self._recipe.link_share),
            ]
        )
        self._steps += 1
        self._update("cues", cues, bag.T @ sums.gradient, rate)
        for name, traced in w.items():
            self._update(name, slice(None), traced.gradient, rate)
        return float(-np.log((chances * right).sum(1) + 1e-9).mean())

    def _update(
        self, name: str, rows: np.ndarray | slice, gradient: network.Tensor, rate: float
    ) -> None:
        weights, (means, squares) = self._weights[name], self._moments[name]
        means[rows] = mean = 0.9 * means[rows] + 0.1 * gradient
        # The floor keeps clear of subnormal numbers, which are slow.
        squares[rows] = square = 0.995 * squares[rows] + 0.005 * gradient * gradient + 1e-12
        scale = rate * (1 - 0.995**self._steps) ** 0.5
        weights[rows] = weights[rows] * (1 - rate * self._recipe.decay) - scale * mean / (
            np.sqrt(square) + 0.01
        )


def _floats(values: np.ndarray) -> Floats:
    return values * np.float32(1 / 255)
