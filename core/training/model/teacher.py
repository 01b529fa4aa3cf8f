"""A trained model reads texts for a smaller one to learn from."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from corefmap.core.document import Document
from corefmap.core.language.features.table import describe
from corefmap.core.model.analysis import Analyser
from corefmap.core.model.conventions import GUM_IN
from corefmap.core.model.proposals import scored_spans, sentence_runs
from corefmap.core.resolvers.neural.resolver import NeuralResolver
from corefmap.core.training.model.corpora import label_rows
from corefmap.core.training.model.texts import MARKED, Labels, TrainingText, mentions_of


def with_teachers_labels(text: TrainingText, model: Path, schemes: Sequence[str]) -> TrainingText:
    """Its word vectors, and its mentions and chains under each scheme.

    The soft labels are not stored: in training, its heads give them from those vectors.
    """
    document = Analyser(text.document.lang or "", model, detector=None).analyse(text.document)[0]
    assert document.vectors
    labels = [*text.labels, *(_labels(document, scheme) for scheme in schemes)]
    return replace(text, labels=labels, teacher_words=document.vectors.values[: len(text)].copy())


def _labels(document: Document, scheme: str) -> Labels:
    found = []
    for tokens in sentence_runs(document.tokens, len(document.tokens)):
        scored = scored_spans(document, tokens, scheme)
        ends = np.array([scored.first, scored.last, scored.last]).T
        found.append(ends[scored.chosen()] + tokens.start)
    table = describe(document, mentions_of(document, np.vstack(found), proposed=True))
    chains = NeuralResolver(scheme).prepare(table).resolve()
    convention = GUM_IN[document.lang or ""] if scheme == "gum" else scheme
    return Labels(convention, label_rows(table, chains, MARKED), "teacher")
