"""The first layer of a pipeline that learns from a small treebank.

Most words of a new text are not in such a treebank, so the layer leans on what they share with
those that are: their endings, their shape, and their place in the vector table.
"""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np
from spacy.lang.lex_attrs import word_shape
from spacy.strings import hash_string  # type: ignore[attr-defined]
from spacy.tokens import Doc
from spacy.util import registry
from thinc.api import (
    HashEmbed,
    Maxout,
    Model,
    Ragged,
    chain,
    concatenate,
    list2ragged,
    ragged2list,
    with_array,
)

from corefmap.core.language.lexicon.word_vectors import DIMENSIONS, FORM_DIMENSIONS, bundled, key

# Rows of the hash tables: the word, its shape, its first two letters and its last one to four.
_ROWS = (5000, 300, 500, 100, 600, 2000, 3000)
_COLUMNS = 48
_HIDDEN_WORDS = 0.4  # how often training hides a long word, to rehearse meeting a new one
_SHORT = 4
_SCALE = 3.0

Backward = Callable[[Any], list[Doc]]


@lru_cache(1 << 16)
def _spelling(word: str) -> tuple[int, ...]:
    lower = key(word)
    endings = (lower[-length:] for length in (1, 2, 3, 4))
    return tuple(map(hash_string, (lower, word_shape(word), lower[:2], *endings)))


def _spellings(_: Model[Any, Any], docs: list[Doc], is_train: bool) -> tuple[Any, Backward]:
    found = []
    for doc in docs:
        keys = np.array([_spelling(token.text) for token in doc], np.uint64).reshape(-1, len(_ROWS))
        if is_train:
            long = doc.to_array("LENGTH") > _SHORT
            keys[long & (np.random.random(len(doc)) < _HIDDEN_WORDS), 0] = 0
        found.append(keys)
    return found, lambda _: []


def _vectors(_: Model[Any, Any], docs: list[Doc], is_train: bool) -> tuple[Any, Backward]:
    words = [token.text for doc in docs for token in doc]
    vectors: Any = _SCALE * np.hstack([bundled().meanings(words), bundled().forms(words)])
    lengths: Any = np.array([len(doc) for doc in docs], np.int32)
    return Ragged(vectors, lengths), lambda _: []


def _spelling_and_vectors(width: int) -> Model[Any, Any]:
    tables: list[Any] = [
        HashEmbed(_COLUMNS, rows, column=column, seed=column, dropout=0.0)
        for column, rows in enumerate(_ROWS)
    ]
    spelling: Any = chain(
        Model("spellings", _spellings), list2ragged(), with_array(concatenate(*tables))
    )
    mix = Maxout(
        width,
        len(_ROWS) * _COLUMNS + DIMENSIONS + FORM_DIMENSIONS,
        nP=3,
        dropout=0.0,
        normalize=True,
    )
    return chain(concatenate(spelling, Model("vectors", _vectors)), with_array(mix), ragged2list())


registry.architectures.register("corefmap.SpellingAndVectors.v1", func=_spelling_and_vectors)
