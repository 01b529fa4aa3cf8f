"""What the detector's two models see of tokens and of candidate spans."""

import re
from bisect import bisect_left
from collections import defaultdict
from functools import lru_cache

import numpy as np

from corefmap.core.document import Document, IntArray
from corefmap.core.language.features.traits import traits_of
from corefmap.core.language.lexicon.word_lists import Lexicon
from corefmap.core.language.pipeline.spelling import plain
from corefmap.core.language.tree import Tree

_WORD = re.compile(r"[\w\u0300-\u036f]+")
_REACH = 520  # words, not characters, so that line ends and spacing change nothing
_TELLING_CHILDREN = frozenset({"case", "det", "cop", "nsubj", "conj", "appos", "acl", "nmod"})
_STEPS = np.array([1, 2, 3, 4, 6, 9, 14, 22, 35])
_SPAN_VALUES = 64  # of each span fact
SPAN_FACTS = 12
SPAN_CODES = SPAN_FACTS * _SPAN_VALUES


@lru_cache(65536)
def _shape(word: str) -> str:
    classes = re.sub("[a-z]", "x", re.sub("[A-Z]", "X", re.sub(r"\d", "d", word)))
    return re.sub(r"(.)\1{3,}", r"\1\1\1\1", re.sub(r"[^\W\dxX]|x+", "x", classes))[:8]


@lru_cache(65536)
def _key(word: str) -> str:
    return plain(word)[:7].lower().rstrip("s")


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
    tokens = range(len(tree))
    classes = [
        str(int(traits_of(tree, token, token, token + 1, words).semantic))
        if pos in ("NOUN", "PROPN")
        else ""
        for token, pos in enumerate(tree.pos)
    ]
    reaches = np.array(tree.heads) - tokens
    return {
        "word": tree.lower,
        "ending": [word[-3:] for word in tree.lower],
        "shape": [_shape(word) + "^" * (t in starts) for t, word in enumerate(tree.words)],
        "pos": tree.pos,
        "label": tree.labels,
        "morph": tree.morph,
        "class": classes,
        "head": list(
            map(str, (np.sign(reaches) * _STEPS.searchsorted(abs(reaches), "right")).tolist())
        ),
        "children": [
            " ".join(sorted(_TELLING_CHILDREN.intersection([tree.deps[c] for c in children])))
            for children in tree.children
        ],
        "again": _recurrences(document, tree, surroundings),
    }


def token_neighbours(document: Document, tree: Tree) -> IntArray:
    """For each token: itself, two either side, its head and its first and last child, or -1."""
    tokens = np.arange(len(tree))
    sentence = _sentences(document)
    near = tokens + np.array([[0], [-1], [1], [-2], [2]])
    near = np.where(sentence.take(near, mode="clip") == sentence, near, -1)
    heads = np.where(tree.heads == tokens, -1, tree.heads)
    outer = [(each[0], each[-1]) if each else (-1, -1) for each in tree.children]
    found = np.vstack([near, heads, np.array(outer).T]).astype(np.int32)
    return np.where(found < len(tree), found, -1).clip(-1)


def _sentences(document: Document) -> IntArray:
    tokens = np.arange(len(document.tokens))
    return document.tokens.sentences.searchsorted(tokens, "right").astype(np.int32)


def span_tokens(document: Document, tree: Tree, spans: IntArray) -> IntArray:
    """For each candidate: the tokens at and beside its edges, and those that head phrases there."""
    head, first, stop, _, _, joined, _, _ = spans
    sentence = np.append(_sentences(document), -1)
    before = np.where(sentence[first - 1] == sentence[head], first - 1, -1)
    after = np.where(sentence[stop] == sentence[head], stop, -1)
    left = np.array(tree.reach[0])
    opened = np.full(len(tree) + 2, -1)
    upwards = np.array(tree.top_down[::-1], np.intp)
    opened[left[upwards]] = upwards
    punctuation = np.append(np.array(tree.pos) == "PUNCT", False)
    following = np.where(after == -1, -1, opened[stop + punctuation[stop]])
    governor = np.array(tree.heads)[head]
    columns = head, first, stop - 1, before, after, joined, left[joined], following, governor
    return np.array(columns, np.int32)


def span_codes(tree: Tree, spans: IntArray, slots: IntArray) -> IntArray:
    """`SPAN_FACTS` numbers below `SPAN_CODES` for each candidate, given its `span_tokens`."""
    head, first, stop, left, right, joined, rule_first, rule_stop = spans
    words, pos, heads = np.array(tree.words, object), np.array(tree.pos), np.array(tree.heads)

    def count(chosen: np.ndarray, start: IntArray = first) -> IntArray:
        sums = np.append(0, np.cumsum(chosen))
        return sums[stop] - sums[start]

    def place(token: IntArray) -> IntArray:
        """Where a token's head lies: before the span, before, at or after its head, or beyond."""
        above = heads[token]
        edges = np.array([first, head, head + 1, stop])
        return np.where(token == -1, 5, (above >= edges).sum(0))

    def steps(length: IntArray) -> IntArray:
        return _STEPS.searchsorted(length, "right").astype(np.int32)

    following = slots[7]
    facts = (
        left * 6 + right,
        steps(stop - first),
        steps(head - first),
        steps(stop - 1 - head) * 6 + right,
        np.sign(first - rule_first) * 3 + np.sign(stop - rule_stop) + 4,
        place(following) * 6 + right,
        place(slots[3]) * 6 + place(slots[4]),
        place(joined) * 6 + place(first),
        np.minimum(count(words == ",", head), 3) * 4 + np.minimum(count(pos == "CCONJ", head), 3),
        np.minimum(count((pos == "VERB") | (pos == "AUX"), head), 3) * 6 + right,
        count(words == '"') % 2 * 2 + (count(words == "(") != count(words == ")")),
        steps(np.array(tree.reach[1])[head] + 1 - stop) * 2
        + (np.array(tree.reach[0])[head] < first),
    )
    return (np.array(facts) + np.arange(SPAN_FACTS)[:, None] * _SPAN_VALUES).astype(np.int32)
