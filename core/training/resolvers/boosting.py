"""Grow the entity ranker's trees with LightGBM, which is then no longer needed."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import lightgbm
import numpy as np
from scipy.special import softmax

from corefmap.core.resolvers.arrays import Floats
from corefmap.core.resolvers.entities import forest, network
from corefmap.core.training.resolvers.lessons import IMPOSSIBLE, Lesson, floats

_SETTINGS = {
    **{"learning_rate": 0.1, "num_leaves": forest.NODES // 2, "max_depth": forest.DEPTH},
    **{"feature_fraction": 0.25, "min_sum_hessian_in_leaf": 3, "lambda_l2": 10, "max_bin": 31},
    **{"use_missing": False, "feature_pre_filter": False, "force_col_wise": True, "verbose": -1},
}
_BLOCK = 128
_OVERSAMPLING = 1.5  # rows, as against those of one of the networks' epochs
_NEVER = 1000  # a threshold above any value


def grown(
    arrays: Mapping[str, Floats], lessons: Sequence[tuple[Lesson, float]], count: int
) -> Floats:
    """The trees that `arrays` has beside its networks, if any, and up to `count` more."""
    random, before = np.random.default_rng(0), forest.Forest(arrays)
    blocks = [
        (evidence, possible, right, before.scores(evidence).reshape(possible.shape))
        for lesson, share in lessons
        for evidence, possible, right in _shortlists(
            arrays,
            lesson,
            np.flatnonzero(random.random(len(lesson.numbers)) < share * _OVERSAMPLING),
        )
    ]
    evidence, possible, right, start = map(np.concatenate, zip(*blocks, strict=True))

    def slopes(scores: np.ndarray, _: object) -> tuple[np.ndarray, np.ndarray]:
        choices = np.where(possible, start + scores.reshape(possible.shape), IMPOSSIBLE)
        chances = softmax(np.pad(choices, ((0, 0), (0, 1))), 1)[:, :-1]
        return (chances - right).ravel(), (chances * (1 - chances)).ravel() + 1e-6

    booster = lightgbm.train(
        _SETTINGS | {"objective": slopes}, lightgbm.Dataset(evidence, right.ravel()), count
    )
    return np.array([*arrays.get(forest.ARRAY, ()), *flattened(booster)], np.float32)


def _shortlists(
    arrays: Mapping[str, Floats], lesson: Lesson, chosen: np.ndarray
) -> Iterator[tuple[np.ndarray, np.ndarray, np.ndarray]]:
    """The evidence on some rows' best entities, which of those exist, and which is right.

    The first network chooses them.
    """
    w = {name: array[0] for name, array in arrays.items() if name != forest.ARRAY}
    mentions = network.encode(w, lesson.cues @ w["cues"], lesson.numbers)
    for start in range(0, len(chosen), _BLOCK):
        rows = chosen[start : start + _BLOCK]
        earlier = np.maximum(lesson.earlier[rows], 0)
        comparisons = floats(lesson.comparisons[rows]).reshape(earlier.size, -1)
        weighed = network.weigh(w, mentions, earlier, rows, comparisons)
        members, profiles, right = lesson.choices(rows, least=forest.SHORTLIST)
        scores = network.entity_scores(w, *weighed[:3], members, profiles)[..., 0]
        possible = members.sum(2) > 0
        best = np.argsort(-np.where(possible, scores, IMPOSSIBLE))[:, : forest.SHORTLIST]
        each, row = np.arange(len(rows))[:, None], rows[:, None]
        links = (members[each, best] * weighed.odds.mT).argmax(2)
        evidence = [
            lesson.comparisons[row, links],
            lesson.profiles[row, best],
            lesson.summaries[earlier[each, links]],
            lesson.summaries[row.repeat(forest.SHORTLIST, 1)],
        ]
        yield (
            np.concatenate(evidence, 2).reshape(best.size, -1),
            possible[each, best],
            right[each, best],
        )


def flattened(booster: lightgbm.Booster) -> list[Floats]:
    return [_flat(tree["tree_structure"]) for tree in booster.dump_model()["tree_info"]]


def _flat(root: dict[str, Any]) -> Floats:
    found, nodes = np.zeros((forest.NODES, 4), np.float32), [root]
    for place, node in enumerate(nodes):
        if "leaf_value" in node:
            found[place] = 0, _NEVER, place, node["leaf_value"]
        else:
            found[place] = node["split_feature"], np.floor(node["threshold"]) + 0.5, len(nodes), 0
            nodes += [node["left_child"], node["right_child"]]
    return found
