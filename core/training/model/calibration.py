"""The temperature under which a model's confidences come true on texts that it has not seen."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
from scipy.optimize import minimize_scalar
from scipy.special import logsumexp

from corefmap.core.language.schemes import SCHEMES
from corefmap.core.model.analysis import Analyser
from corefmap.core.resolvers.neural.resolver import NeuralResolver
from corefmap.core.training.model.examples import given_example
from corefmap.core.training.model.texts import TrainingText


def temperature(model: Path, texts: Iterable[TrainingText]) -> float:
    """As in the reading pass, every mention is ranked with the chains before it right."""
    questions = []
    for text in texts:
        labels = text.labels[0]
        document = Analyser(text.document.lang or "", model, detector=None).analyse(text.document)[
            0
        ]
        example = given_example(document, labels)
        scheme = labels.convention if labels.convention in SCHEMES else "gum"
        ranking, chains = NeuralResolver(scheme).prepare(example.table), example.history
        for row in range(len(chains)):
            antecedents, scores, _ = ranking.scored_entities(ranking.block_of(row), row, chains)
            right = chains[antecedents] == chains[row]
            questions.append((scores, scores[np.hstack([right, not right.any()])][0]))
    offered = np.full((len(questions), max(len(scores) for scores, _ in questions)), -np.inf)
    for padded, (scores, right) in zip(offered, questions, strict=True):
        padded[: len(scores)] = scores - right
    best = minimize_scalar(lambda t: logsumexp(offered / t, 1).sum(), bounds=(0.5, 3))
    return round(float(best.x), 2)
