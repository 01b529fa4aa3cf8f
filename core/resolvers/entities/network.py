"""The network, in three stages. Only the last depends on the annotation, and it is the smallest.

Training passes traced values for the weights, so these functions keep to plain arithmetic. In use,
the weights of several networks are stacked on a first axis, which every result then has too.
"""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np

from corefmap.core.resolvers.entities import cues, profiles

Tensor = Any  # an array, or a traced one
Weights = Mapping[str, Tensor]
Noise = Callable[[Tensor], Tensor]

MENTION, LINK, PRODUCT, ENTITY = 96, 128, 16, 80  # widths of the layers
_LARGEST_SCORE = 25.0  # keeps exponentials finite


def shapes(cue_count: int, comparisons: int) -> dict[str, tuple[int, ...]]:
    return {
        "cues": (cue_count, MENTION),
        "numbers": (cues.NUMBERS, MENTION),
        "as earlier": (MENTION, LINK),
        "as later": (MENTION, LINK),
        "earlier factor": (MENTION, PRODUCT),
        "later factor": (MENTION, PRODUCT),
        "product": (PRODUCT, LINK),
        "comparisons": (comparisons, LINK),
        "link bias": (1, LINK),
        "link": (LINK, ENTITY),
        "link score": (ENTITY, 1),
        "coreferent": (ENTITY, 1),
        "best links": (ENTITY, ENTITY),
        "all links": (ENTITY, ENTITY),
        "profile": (profiles.WIDTH, ENTITY),
        "context": (MENTION, ENTITY),
        "entity score": (ENTITY, 1),
        "novelty": (MENTION, ENTITY),
        "novelty score": (ENTITY, 1),
    }


class Weighed(NamedTuple):
    """Some mentions with their candidates."""

    links: Tensor  # [mention, candidate, ENTITY]
    odds: Tensor  # [mention, candidate, 1]
    context: Tensor  # [mention, 1, ENTITY]
    new: Tensor  # [mention, 1]: the score of "new entity"


def _positive(values: Tensor) -> Tensor:
    return np.maximum(values, np.float32(0))


def _unchanged(values: Tensor) -> Tensor:
    return values


def encode(w: Weights, cue_sums: Tensor, numbers: Tensor) -> Tensor:
    """[mention, MENTION], from the sum of each mention's rows of `w["cues"]`."""
    return _positive(cue_sums + numbers @ w["numbers"])


def weigh(
    w: Weights,
    mentions: Tensor,
    earlier: np.ndarray,
    later: np.ndarray,
    comparisons: Tensor,
    noise: Noise = _unchanged,
) -> Weighed:
    """`earlier` [mention, candidate] and `later` [mention] index the encoded `mentions`."""
    stack, (count, each) = mentions.shape[:-2], earlier.shape

    def by_mention(values: Tensor) -> Tensor:
        return values.reshape(*stack, count, -1, values.shape[-1])

    def by_link(values: Tensor) -> Tensor:
        return values.reshape(*stack, count * each, values.shape[-1])

    own = mentions.take(later, -2)
    product = (mentions @ w["earlier factor"]).take(earlier, -2) * by_mention(
        own @ w["later factor"]
    )
    hidden = by_mention(comparisons @ w["comparisons"] + by_link(product) @ w["product"])
    hidden = hidden + (mentions @ w["as earlier"]).take(earlier, -2)
    hidden = _positive(hidden + by_mention(own @ w["as later"] + w["link bias"]))
    links = _positive(by_link(noise(hidden)) @ w["link"])
    scores = np.tanh(links @ w["link score"] * (1 / _LARGEST_SCORE)) * _LARGEST_SCORE
    return Weighed(
        by_mention(links),
        by_mention(np.exp(scores)),
        by_mention(own @ w["context"]),
        _positive(own @ w["novelty"]) @ w["novelty score"],
    )


def entity_scores(
    w: Weights,
    links: Tensor,
    odds: Tensor,
    context: Tensor,
    members: Tensor,
    profile: Tensor,
    noise: Noise = _unchanged,
) -> Tensor:
    """[..., entity, 1], where `members` [..., entity, candidate] says who belongs to which."""
    total = members @ odds + np.float32(1e-15)
    best, summed = members @ (links * odds) / total, np.tanh(members @ links)
    hidden = best @ w["best links"] + summed @ w["all links"] + profile @ w["profile"] + context
    return np.log(total) + noise(_positive(hidden)) @ w["entity score"]
