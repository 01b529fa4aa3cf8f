"""Fit the detector's network by back-propagation, a piece of text at a time."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.sparse import csr_array
from scipy.special import expit

from corefmap.core.document import IntArray
from corefmap.core.language.mentions.evidence import SPAN_CODES
from corefmap.core.language.mentions.network import (
    TOKEN_LAYERS,
    Floats,
    Inputs,
    Weights,
    activations,
)

_TOKEN_WIDTH, _SPAN_WIDTH, _TOP_WIDTH = 64, 96, 48
_PEAK_RATE = 0.006
_DECAY = 0.1
_DROPOUT = 0.25
_FACT_DROPOUT = 0.1


@dataclass(frozen=True)
class Lesson:
    inputs: Inputs
    targets: Floats  # [span, output]: 1 for a mention, 0 for none
    taught: Floats  # 0 where the corpus does not tell


def initial(rows: int, lesson: Lesson, random: np.random.Generator) -> dict[str, Floats]:
    inputs = lesson.inputs
    layers = {
        "vectors": (inputs.vectors.shape[1], _TOKEN_WIDTH),
        **dict.fromkeys(TOKEN_LAYERS, (len(inputs.neighbours) * _TOKEN_WIDTH, _TOKEN_WIDTH)),
        "span": (len(inputs.slots) * _TOKEN_WIDTH, _SPAN_WIDTH),
        "top": (_SPAN_WIDTH, _TOP_WIDTH),
        "odds": (_TOP_WIDTH, lesson.targets.shape[1]),
    }
    weights = {name: random.normal(0, shape[0] ** -0.5, shape) for name, shape in layers.items()}
    weights |= {
        f"{name} bias": np.zeros(layers[name][1]) for name in (*TOKEN_LAYERS, "top", "odds")
    }
    weights["facts"] = random.normal(0, 0.05, (rows, _TOKEN_WIDTH))
    weights["codes"] = random.normal(0, 0.05, (SPAN_CODES, _SPAN_WIDTH))
    return {name: values.astype(np.float32) for name, values in weights.items()}


def fit(
    weights: dict[str, Floats], epochs: Sequence[Sequence[Lesson]], random: np.random.Generator
) -> Iterator[None]:
    """AdamW in place, yielding after each epoch. The rate falls linearly to zero by the last."""
    means, squares = ({name: np.zeros_like(w) for name, w in weights.items()} for _ in range(2))
    step, steps = 0, sum(map(len, epochs))
    for lessons in epochs:
        for index in random.permutation(len(lessons)):
            step += 1
            rate = _PEAK_RATE * min(step / 50, 1 - step / (steps + 1)) * (1 - 0.99**step) ** 0.5
            for name, gradient in gradients(weights, lessons[index], random).items():
                means[name] += 0.1 * (gradient - means[name])
                squares[name] += 0.01 * (gradient * gradient - squares[name])
                change = means[name] / (np.sqrt(squares[name]) + 1e-3)
                weights[name] -= rate * (change + _DECAY * weights[name])
        yield


def gradients(weights: Weights, lesson: Lesson, random: np.random.Generator) -> dict[str, Floats]:
    """Of the summed log loss, with dropout drawn from `random`."""

    def kept(shape: tuple[int, ...], dropout: float) -> Floats:
        return (random.random(shape, np.float32) >= dropout).astype(np.float32)

    inputs = lesson.inputs
    inputs = replace(inputs, facts=inputs.facts * (kept(inputs.facts.shape, _FACT_DROPOUT) > 0))
    tokens, spans = len(inputs.vectors), len(lesson.targets)
    sizes = {**dict.fromkeys(TOKEN_LAYERS, tokens), "span": spans, "top": spans}
    noise = {
        layer: kept((size, weights[layer].shape[1]), _DROPOUT) / (1 - _DROPOUT)
        for layer, size in sizes.items()
    }
    seen = activations(weights, inputs, noise)
    found: dict[str, Floats] = {}

    def through(layer: str, error: Floats) -> tuple[Floats, Floats]:
        """The error before a layer's rectifier, and at its input."""
        error = error * noise[layer] * (seen[layer] > 0)
        found[layer] = seen[f"{layer} in"].T @ error
        return error, error @ weights[layer].T

    error = (expit(seen["odds"]) - lesson.targets) * lesson.taught
    found["odds"], found["odds bias"] = seen["top"].T @ error, error.sum(0)
    inner, error = through("top", error @ weights["odds"].T)
    found["top bias"] = inner.sum(0)
    inner, error = through("span", error)
    found["codes"] = _to_embeddings(inner, inputs.codes, len(weights["codes"]))
    error = _to_tokens(error, inputs.slots, tokens)
    for layer in reversed(TOKEN_LAYERS):
        inner, outer = through(layer, error)
        found[f"{layer} bias"] = inner.sum(0)
        error = error + _to_tokens(outer, inputs.neighbours, tokens)
    found["vectors"] = inputs.vectors.T @ error
    found["facts"] = _to_embeddings(error, inputs.facts, len(weights["facts"]))
    return found


def _to_embeddings(error: Floats, indices: IntArray, rows: int) -> Floats:
    """Add each row of `error` to every row that its column of `indices` names."""
    each, count = indices.shape
    ones = np.ones(indices.size, np.float32)
    uses = csr_array((ones, indices.T.ravel(), np.arange(count + 1) * each), (count, rows))
    return uses.T @ error


def _to_tokens(error: Floats, indices: IntArray, tokens: int) -> Floats:
    """The reverse of `gathered`."""
    named = indices.T.reshape(1, -1) % (tokens + 1)
    return _to_embeddings(error.reshape(indices.size, -1), named, tokens + 1)[:-1]
