"""The one place where the reading pass asks the model about spans and types."""

from collections.abc import Hashable

import numpy as np
from numpy.typing import NDArray

from corefmap.core.session.session import Session


def scores_version(session: Session) -> Hashable:
    """Changes whenever the model would answer differently about the same mentions."""
    return session.document.vectors


def span_confidences(session: Session, tokens: range) -> NDArray[np.float32] | None:
    """[first, last]: the chance that these tokens, counted from the start, are a mention.

    None in blind work, and where the encoder has not read the tokens.
    """
    vectors = session.document.vectors
    if session.options.blind or not vectors or not vectors.of(np.array([tokens[-1]])).any():
        return None
    from corefmap.core.model.graphs import load_model
    from corefmap.core.model.proposals import scored_spans

    scored = scored_spans(session.document, tokens, session.options.resolver.scheme)
    odds = np.exp(scored.scores + load_model(vectors.model).info.least_odds)
    confidences = np.zeros((len(tokens), len(tokens)), np.float32)
    confidences[scored.first, scored.last] = odds / (1 + odds)
    return confidences


def likely_types(session: Session, row: int) -> list[tuple[str, float]]:
    """The types of a mention's entity with their confidences, likeliest first. It may be empty."""
    suggestions = session.suggestions
    if session.options.blind or not suggestions or not suggestions.document.vectors:
        return []
    from corefmap.core.model.conventions import TYPES
    from corefmap.core.model.mentions import type_confidences

    members = session.annotation.rows.members(row)
    members = members[members < len(suggestions.table)][:12].astype(np.int32)
    confidences = type_confidences(suggestions.table, members).mean(0)
    return sorted(zip(TYPES, confidences.tolist(), strict=True), key=lambda each: -each[1])
