"""For a project without singletons: the proposals that nothing else is likely to refer to."""

import numpy as np

from corefmap.core.language.features.categories import Kind
from corefmap.core.session.session import Suggestions

_NEIGHBOURS = 30  # on each side
# The confidence of its likeliest link. It is low, since a lost antecedent takes many keys to mark.
_LEAST = 0.05


def can_tell(suggestions: Suggestions, row: int) -> bool:
    """Whether enough of the text after a mention has been analysed."""
    return suggestions.document.fully_analysed or row + _NEIGHBOURS < len(suggestions.table)


def is_lone(suggestions: Suggestions, row: int) -> bool:
    """A pronoun never is, nor a mention whose head comes up elsewhere."""
    table, document = suggestions.table, suggestions.document
    if table.kind[row] == Kind.PRONOUN or np.count_nonzero(table.lemma == table.lemma[row]) > 1:
        return False
    head = document.text[slice(*document.tokens.word(table.head[row]))]
    if document.text.find(head, document.analysed) >= 0:
        return False
    near = np.arange(max(0, row - _NEIGHBOURS), min(len(table), row + _NEIGHBOURS + 1))
    others = near[near != row].astype(np.int32)
    confidences = suggestions.ranking.link_confidence(others, np.full_like(others, row))
    return bool(confidences.max(initial=0) < _LEAST)
