"""Fit the weights of `pairs` or `ranker`, by penalised maximum likelihood."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path

import numpy as np
from scipy.optimize import minimize

from corefmap.core.document import IntArray
from corefmap.core.language.features.phrases import NONE
from corefmap.core.resolvers.antecedents import Antecedents
from corefmap.core.resolvers.arrays import Floats, sigmoid
from corefmap.core.resolvers.linear import resolver as linear
from corefmap.core.resolvers.weights import ResolverWeights
from corefmap.core.training.resolvers.bags import bag, vocabulary
from corefmap.core.training.resolvers.examples import AnnotatedTable

_ITERATIONS = 120
_PENALTY = 0.3
# These weights are stored larger than they count, which penalises them more.
_VARIANT_SCALE = 0.5
_CUE_SCALES = {"pairs": 0.1, "ranker": 0.4}


@dataclass(frozen=True)
class _LinkGroup:
    """Of one variant and one class of anaphor, by their later row. Rows count across texts."""

    variant: int
    anaphor: int
    values: Floats  # [link, feature]
    earlier: IntArray
    later: IntArray
    coreferent: np.ndarray


def fit(
    examples: Sequence[AnnotatedTable],
    resolver: str,
    features: Collection[str] | None = None,
    knowledge: Path | None = None,
) -> ResolverWeights:
    """With `features`, only those and the bias count, and no cues."""
    method: linear.LinearMethod = import_module(f"corefmap.core.resolvers.linear.{resolver}").METHOD
    own = [linear.variant(each.table.discourse.lang, each.scheme) for each in examples]
    variants = [linear.ANY_VARIANT, *dict.fromkeys(own)]
    names, groups = _grouped(examples, list(map(variants.index, own)), features, knowledge)
    cues = [
        list(linear.cues_of(each.table, np.arange(len(each.table), dtype=np.int32), method.cues))
        for each in examples
    ]
    known = [] if features else vocabulary([a + b for a, b in text] for text in cues)
    as_earlier, as_later = (
        bag([both[end] for text in cues for both in text], known) * _CUE_SCALES[resolver]
        for end in (0, 1)
    )
    shape = len(variants), len(linear.ANAPHORS), len(names)

    def unpacked(point: np.ndarray) -> tuple[Floats, Floats]:
        weights, cue_weights = np.split(point.astype(np.float32), [np.prod(shape)])
        weights = weights.reshape(shape)
        weights[1:] = weights[0] + weights[1:] * _VARIANT_SCALE
        return weights, cue_weights

    def objective(point: np.ndarray) -> tuple[float, np.ndarray]:
        weights, cue_weights = unpacked(point)
        sums = np.array([as_earlier @ cue_weights, as_later @ cue_weights], np.float32)
        loss, slopes, row_slopes = 0.0, np.zeros(shape), np.zeros(sums.shape)
        for links in groups:
            scores = links.values @ weights[links.variant, links.anaphor]
            scores += sums[0, links.earlier] + sums[1, links.later]
            if method.ranks:
                part, slope = ranking_loss(scores, links.later, links.coreferent)
            else:
                part, slope = _pair_loss(scores, links)
            loss += part
            slopes[0, links.anaphor] += (shared := slope @ links.values)
            slopes[links.variant, links.anaphor] += shared * _VARIANT_SCALE
            for end, rows in enumerate((links.earlier, links.later)):
                row_slopes[end] += np.bincount(rows, slope, sums.shape[1])
        gradient = np.hstack(
            [slopes.ravel(), row_slopes[0] @ as_earlier + row_slopes[1] @ as_later]
        )
        return loss + _PENALTY * point @ point, gradient + 2 * _PENALTY * point

    start = np.zeros(np.prod(shape) + len(known))
    best = minimize(objective, start, jac=True, method="L-BFGS-B", options={"maxiter": _ITERATIONS})
    weights, cue_weights = unpacked(best.x)
    return ResolverWeights(
        resolver,
        {"features": weights, "cues": cue_weights * _CUE_SCALES[resolver]},
        {"variants": variants, "features": names, "cues": known},
    )


def _grouped(
    examples: Sequence[AnnotatedTable],
    variants: Sequence[int],
    features: Collection[str] | None,
    knowledge: Path | None,
) -> tuple[list[str], list[_LinkGroup]]:
    parts: dict[tuple[int, int], list[list[np.ndarray]]] = {}
    offset = 0
    for example, variant in zip(examples, variants, strict=True):
        table, chains = example.table, example.chains
        maker = linear.LinkFeatures(table, linear.knowledge_in(knowledge, table.discourse.lang))
        for earlier, later in Antecedents(table).blocks():
            found = maker.of(earlier, later)
            names = [n for n in found if features is None or n in features or n == linear.BIAS]
            columns = (
                np.array([found[name] for name in names], np.float32).T,
                earlier.astype(np.intp) + offset,
                later.astype(np.intp) + offset,
                (chains[earlier] == chains[later]) & (chains[later] != NONE),
            )
            classes = linear.anaphor_classes(table, later)
            for anaphor in np.unique(classes).tolist():
                chosen = [column[classes == anaphor] for column in columns]
                parts.setdefault((variant, anaphor), []).append(chosen)
        offset += len(table)
    joined = (
        _LinkGroup(*key, *map(np.concatenate, zip(*parts.pop(key), strict=True)))
        for key in list(parts)
    )
    return names, list(joined)


def _pair_loss(scores: Floats, links: _LinkGroup) -> tuple[float, Floats]:
    chances = sigmoid(scores)
    margins = np.where(links.coreferent, -scores, scores)
    losses = np.maximum(margins, 0) + np.log1p(np.exp(-np.abs(margins)))
    return float(losses.sum(dtype=np.float64)), chances - links.coreferent


def ranking_loss(scores: Floats, groups: np.ndarray, wanted: np.ndarray) -> tuple[float, Floats]:
    """With its slopes. In a group with nothing wanted, "new entity" is right, which scores 0."""
    starts = np.flatnonzero(np.diff(groups, prepend=NONE))
    sizes = np.diff(starts, append=len(scores))
    odds = np.exp(scores.clip(-40, 40))
    right_odds = odds * wanted
    total, right = np.add.reduceat(odds, starts) + 1, np.add.reduceat(right_odds, starts)
    right[right == 0] = 1
    slope = odds / total.repeat(sizes) - right_odds / right.repeat(sizes)
    return float(np.log(total / right).sum(dtype=np.float64)), slope
