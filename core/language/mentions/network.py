"""A small network that scores candidate spans, with one output for each scheme.

Tokens are sums of embeddings. Two layers mix each with its neighbours in the text and in the tree,
and a third mixes the tokens around a span's edges. All three are the same operation, `mixed`.
"""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from corefmap.core.document import Document, IntArray
from corefmap.core.language.lexicon.word_vectors import embed
from corefmap.core.language.mentions.evidence import span_codes, span_tokens, token_neighbours
from corefmap.core.language.tree import Tree

Floats = NDArray[np.float32]
Weights = Mapping[str, Floats]
TOKEN_LAYERS = ("near", "far")


@dataclass(frozen=True)
class Inputs:
    """In the index arrays a column is a token or a span, and -1 names no token."""

    facts: IntArray  # rows of the fact embeddings; 0 for an unknown fact
    vectors: Floats
    neighbours: IntArray
    slots: IntArray
    codes: IntArray

    @classmethod
    def of(
        cls,
        document: Document,
        tree: Tree,
        facts: Mapping[str, list[str]],
        spans: IntArray,
        vocabulary: Mapping[str, Mapping[str, int]],
    ) -> "Inputs":
        rows = [[vocabulary[name].get(value, 0) for value in facts[name]] for name in vocabulary]
        slots = span_tokens(document, tree, spans)
        return cls(
            np.array(rows, np.int32),
            embed(tree.lower),
            token_neighbours(document, tree),
            slots,
            span_codes(tree, spans, slots),
        )


def gathered(rows: Floats, indices: IntArray) -> Floats:
    """Side by side, the rows that each column of `indices` names; zeros for -1."""
    padded = np.vstack([rows, np.zeros_like(rows[:1])])
    return padded[indices.T].reshape(indices.shape[1], -1)


def activations(
    weights: Weights, inputs: Inputs, noise: Weights | None = None
) -> dict[str, Floats]:
    """What goes into and comes out of each layer. In training, `noise` multiplies some of them."""
    seen: dict[str, Floats] = {}

    def mixed(layer: str, rows: Floats, bias: Floats) -> Floats:
        seen[f"{layer} in"] = rows
        seen[layer] = np.maximum(rows @ weights[layer] + bias, 0)
        if noise:
            seen[layer] *= noise[layer]
        return seen[layer]

    tokens = weights["facts"][inputs.facts].sum(0) + inputs.vectors @ weights["vectors"]
    for layer in TOKEN_LAYERS:
        tokens = tokens + mixed(
            layer, gathered(tokens, inputs.neighbours), weights[f"{layer} bias"]
        )
    spans = mixed("span", gathered(tokens, inputs.slots), weights["codes"][inputs.codes].sum(0))
    seen["odds"] = mixed("top", spans, weights["top bias"]) @ weights["odds"] + weights["odds bias"]
    return seen
