"""From annotated corpora to a model: what each resolver is trained on, and for how long."""

from collections.abc import Callable, Iterable, Sequence
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np

from corefmap.core.errors import CorefmapError
from corefmap.core.resolvers import weights
from corefmap.core.resolvers.entities import forest
from corefmap.core.training.resolvers import boosting, regression
from corefmap.core.training.resolvers.descent import Descent, Recipe, untrained
from corefmap.core.training.resolvers.lessons import lesson, names_in
from corefmap.core.training.resolvers.texts import Text, teaches
from corefmap.core.training.resolvers.views import all_views, own_views, sample

Watcher = Callable[[Iterable[Any], str, int], Iterable[Any]]
"""Passes on some steps, of which it is told the name and the number."""

_NETWORKS = 2
_TREES, _MORE_TREES = 300, 50  # from scratch, and in adapting
_FROM_SCRATCH = Recipe(epochs=8, rate=0.006, decay=0.05, word_decay=0.8)
_ADAPTING = Recipe(epochs=4, rate=0.001, decay=0, word_decay=0)


def unwatched(steps: Iterable[Any], name: str, count: int) -> Iterable[Any]:
    return steps


def train(
    corpora: Sequence[Sequence[Text]],
    resolver: str = "default",
    from_scratch: bool = False,
    knowledge: Path | None = None,
    watched: Watcher = unwatched,
) -> weights.Model:
    """The default starts from the bundled weights unless told otherwise; the others never do."""
    corpora = [[each for each in corpus if teaches(each.snapshot)] for corpus in corpora]
    if not (corpora := list(filter(None, corpora))):
        raise CorefmapError(
            "there is no settled chain to learn from", "train on documents that were annotated"
        )
    if resolver != "default":
        examples = [each.example for corpus in corpora for each in sample(corpus)]
        return regression.fit(examples, resolver, knowledge=knowledge)
    if from_scratch:
        names = names_in([each.example for corpus in corpora for each in corpus if not each.parse])
        sizes = len(names["cues"]), len(names["comparisons"])
        starts = [untrained(*sizes, np.random.default_rng(seed)) for seed in range(_NETWORKS)]
        views = [view for corpus in corpora for view in all_views(corpus)]
    else:
        bundled = weights.read(weights.bundled(resolver))
        names, arrays = bundled.names, bundled.arrays
        layers = [name for name in arrays if name != forest.ARRAY]
        starts = [{name: arrays[name][n] for name in layers} for n in range(len(arrays["cues"]))]
        views = [view for corpus in corpora for view in own_views(corpus)]
    lessons = [
        (lesson(example, names), share)
        for example, share in watched(views, "Comparing mentions", len(views))
        if len(example.table)
    ]
    recipe = _FROM_SCRATCH if from_scratch else _ADAPTING
    descents = [Descent(w, recipe, np.random.default_rng(n)) for n, w in enumerate(starts)]
    steps = list(product(descents, range(recipe.epochs)))
    for descent, epoch in watched(steps, "Training", len(steps)):
        descent.epoch(epoch, lessons)
    stacked = {name: np.array([each.weights[name] for each in descents]) for name in starts[0]}
    if not from_scratch:
        stacked[forest.ARRAY] = arrays[forest.ARRAY]
    for count in watched([_TREES if from_scratch else _MORE_TREES], "Growing trees", 1):
        stacked[forest.ARRAY] = boosting.grown(stacked, lessons, count)
    return weights.Model(resolver, stacked, names)
