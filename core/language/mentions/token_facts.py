"""What the CRF is told about each token, besides its place in the tree."""

import re
from bisect import bisect_left
from collections import defaultdict
from functools import lru_cache

import numpy as np

from corefmap.core.document import Document
from corefmap.core.language.features.traits import traits_of
from corefmap.core.language.lexicon.word_lists import Lexicon
from corefmap.core.language.pipeline.spelling import plain_spelling
from corefmap.core.language.tree import Tree

_WORD = re.compile(r"[\w\u0300-\u036f]+")
_REACH = 520  # words, not characters, so that line ends and spacing change nothing


@lru_cache(65536)
def _shape(word: str) -> str:
    classes = re.sub("[a-z]", "x", re.sub("[A-Z]", "X", re.sub(r"\d", "d", word)))
    return re.sub(r"(.)\1{3,}", r"\1\1\1\1", re.sub(r"[^\W\dxX]|x+", "x", classes))[:8]


@lru_cache(65536)
def _key(word: str) -> str:
    return plain_spelling(word)[:7].lower().rstrip("s")


def _recurrences(document: Document, tree: Tree, surroundings: tuple[str, str]) -> list[str]:
    """How often each word also stands within `_REACH` before and after: "01" is once, after."""
    before, after = (_WORD.findall(text) for text in surroundings)
    matches = list(_WORD.finditer(document.text))
    before = before[-_REACH:]
    places = defaultdict(list)
    for place, word in enumerate([*before, *(match[0] for match in matches), *after[:_REACH]]):
        places[_key(word)].append(place - len(before))
    positions = np.searchsorted([match.start() for match in matches], tree.starts).tolist()
    found = []
    for word, pos, place in zip(tree.words, tree.pos, positions, strict=True):
        if pos in ("NOUN", "PROPN", "NUM", "ADJ", "X"):
            own = places[_key(word)]
            here = bisect_left(own, place)
            earlier = here - bisect_left(own, place - _REACH)
            later = bisect_left(own, place + _REACH) - here - 1
            found.append(f"{min(earlier, 3)}{min(later, 3)}")
        else:
            found.append("")
    return found


def token_facts(
    document: Document, tree: Tree, words: Lexicon, surroundings: tuple[str, str] = ("", "")
) -> dict[str, list[str]]:
    """Columns of strings, one entry a token."""
    starts = set(document.tokens.sentences.tolist())
    classes = [
        str(int(traits_of(tree, token, token, token + 1, words).semantic))
        if pos in ("NOUN", "PROPN")
        else ""
        for token, pos in enumerate(tree.pos)
    ]
    return {
        "shape": [_shape(word) + "^" * (t in starts) for t, word in enumerate(tree.words)],
        "class": classes,
        "again": _recurrences(document, tree, surroundings),
    }
