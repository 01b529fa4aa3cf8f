"""Train the entity typer on documents whose entities have types."""

import io
import warnings
from collections.abc import Iterable

import numpy as np

from corefmap.core.annotation.snapshot import Snapshot
from corefmap.core.document import IntArray
from corefmap.core.errors import CorefmapError
from corefmap.core.language.entity_types import TYPES, Typer, type_features
from corefmap.core.language.features.table import describe
from corefmap.core.language.lexicon.word_vectors import Vectors

_HIDDEN, _EPOCHS, _DECAY = 64, 20, 0.05


def examples(snapshots: Iterable[Snapshot]) -> tuple[Vectors, IntArray]:
    """The features of each mention of an analysed document, and the index of its type."""
    features, labels = [], []
    for snapshot in snapshots:
        typed = (entity for entity in snapshot.entities if entity.type in TYPES)
        known = {id: TYPES.index(entity.type) for entity in typed for id in entity.mentions}
        rows = [row for row, mention in enumerate(snapshot.mentions) if mention.id in known]
        if rows:
            table = describe(snapshot.document, snapshot.mentions)
            features.append(type_features(table, np.array(rows, np.int32)))
            labels += [known[snapshot.mentions[row].id] for row in rows]
    if not labels:
        remedy = f"give entities some of the types {', '.join(TYPES)}"
        raise CorefmapError("no entity in these documents has a known type", remedy)
    return np.vstack(features), np.array(labels, np.int32)


def fit(features: Vectors, labels: IntArray) -> Typer:
    from sklearn.neural_network import MLPClassifier

    network = MLPClassifier([_HIDDEN], alpha=_DECAY, random_state=0)
    with warnings.catch_warnings(action="ignore", category=UserWarning):  # fewer rows than a batch
        for _ in range(_EPOCHS):
            network.partial_fit(features, labels, classes=range(len(TYPES)))
    return Typer(*map(np.vstack, zip(network.coefs_, network.intercepts_, strict=True)))


def accuracy(model: Typer, features: Vectors, labels: IntArray) -> float:
    return float(np.mean(model.likelihoods(features).argmax(axis=1) == labels))


def dumps(model: Typer) -> bytes:
    content = io.BytesIO()
    np.savez(
        content, hidden=model.hidden.astype(np.float16), output=model.output.astype(np.float16)
    )
    return content.getvalue()
