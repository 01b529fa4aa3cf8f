"""Every span that may be a mention if the tree is nearly right."""

from enum import IntEnum

import numpy as np

from corefmap.core.document import IntArray
from corefmap.core.document.heads import NOMINAL
from corefmap.core.language.mentions.rules import balanced, phrase
from corefmap.core.language.schemes import DEFAULT_SCHEME, SCHEMES
from corefmap.core.language.tree import Extent, Tree

_LONGEST = 80  # tokens
_CUTS, _EXTENSIONS, _CHILDREN = 4, 2, 8  # of each kind of edge for one head, at most
_ARGUMENTS = frozenset({"nsubj", "obj", "iobj", "obl", "nmod", "appos", "vocative", "dep"})
_MODIFIERS = frozenset(
    {"nmod", "obl", "acl", "advcl", "conj", "appos", "parataxis", "dep", "ccomp"}
)
_BEFORE_NOUNS = frozenset({"DET", "ADJ", "NOUN", "PROPN", "NUM", "PRON"})
_FUNCTION_WORDS = frozenset({"case", "cop", "aux", "mark", "cc", "nsubj", "punct"})


class Edge(IntEnum):
    """Why a span may start or end at a token."""

    RULE = 0
    HEAD = 1
    CHILD = 2
    CUT = 3  # the parser may have put too much under the head
    EXTENSION = 4  # or too little
    NEIGHBOUR = 5


FIELDS = ("head", "first", "stop", "left", "right", "joined", "rule_first", "rule_stop")


def candidates(tree: Tree, extra: set[Extent]) -> IntArray:
    """A column for each of `FIELDS`. `joined` heads the last phrase inside; no span comes twice."""
    found: dict[Extent, tuple[int, ...]] = {}
    openers = _openers(tree)
    for head in tree.top_down:
        if not _may_head(tree, head):
            continue
        rule_first, rule_stop = phrase(tree, head, SCHEMES[DEFAULT_SCHEME])
        rights = _right_edges(tree, head, rule_stop, openers)
        for first, left in _left_edges(tree, head, rule_first).items():
            for stop, (right, joined) in rights.items():
                if stop - first <= _LONGEST and (left == Edge.RULE or right <= Edge.HEAD):
                    span = balanced(tree, first, stop)
                    if span not in found:
                        found[span] = (head, *span, left, right, joined, rule_first, rule_stop)
    for first, stop in sorted(extra - found.keys()):
        head = tree.head_of(first, stop)
        rule = phrase(tree, head, SCHEMES[DEFAULT_SCHEME])
        found[first, stop] = (head, first, stop, Edge.NEIGHBOUR, Edge.NEIGHBOUR, stop - 1, *rule)
    return np.array(list(found.values()), np.int32).reshape(-1, len(FIELDS)).T


def _may_head(tree: Tree, token: int) -> bool:
    pos, dep = tree.pos[token], tree.deps[token]
    if pos in NOMINAL or pos in ("NUM", "X", "SYM") or "Poss=Yes" in tree.morph[token]:
        return True
    if dep in _ARGUMENTS or "PronType=Dem" in tree.morph[token]:
        return pos != "PUNCT"
    titled = pos in ("ADJ", "ADV", "VERB") and tree.words[token][0].isupper()
    return titled or pos == "ADV" or tree.child(token, "det") is not None


def _openers(tree: Tree) -> dict[int, int]:
    """The highest token whose phrase starts at each place."""
    left = tree.reach[0]
    return {left[token]: token for token in reversed(tree.top_down) if tree.deps[token] != "punct"}


def _left_edges(tree: Tree, head: int, rule_first: int) -> dict[int, int]:
    left = tree.reach[0]
    edges: dict[int, int] = {rule_first: Edge.RULE}
    edges.setdefault(head, Edge.HEAD)
    for child in [child for child in tree.children[head] if child < head][-_CHILDREN:]:
        if tree.deps[child] not in _FUNCTION_WORDS:
            edges.setdefault(left[child], Edge.CHILD)
    token = rule_first - 1
    while token >= max(0, rule_first - 3) and tree.pos[token] in _BEFORE_NOUNS:
        edges.setdefault(token, Edge.NEIGHBOUR)
        token -= 1
    return edges


def _right_edges(
    tree: Tree, head: int, rule_stop: int, openers: dict[int, int]
) -> dict[int, tuple[int, int]]:
    left, right = tree.reach
    edges: dict[int, tuple[int, int]] = {head + 1: (Edge.HEAD, head)}
    later = [c for c in tree.children[head] if c > head and tree.deps[c] != "punct"][:_CHILDREN]
    for child in later:
        edges[right[child] + 1] = Edge.CHILD, child
    edges[rule_stop] = Edge.RULE, edges.get(rule_stop, (0, later[-1] if later else head))[1]

    cuts = 0
    for token in range(head + 2, min(right[head] + 1, head + _LONGEST)):
        opened = openers.get(token)
        if opened is not None and tree.deps[opened] in _MODIFIERS and tree.heads[opened] > head:
            stop = token - (tree.pos[token - 1] == "PUNCT")
            if stop not in edges and stop > head and (cuts := cuts + 1) <= _CUTS:
                edges[stop] = Edge.CUT, tree.heads[opened]

    stop = right[head] + 1
    if stop < len(tree) and tree.pos[stop] in ("NOUN", "PROPN", "NUM", "PART"):
        edges.setdefault(stop + 1, (Edge.NEIGHBOUR, stop))
    for _ in range(_EXTENSIONS if tree.pos[head] != "PRON" else 0):
        stop += stop < len(tree) and tree.words[stop] in (",", "(", "-", ")", '"')
        opened = openers.get(stop)
        if opened is None or tree.heads[opened] >= left[opened]:
            break
        stop = right[opened] + 1
        edges.setdefault(stop, (Edge.EXTENSION, opened))
    return edges
