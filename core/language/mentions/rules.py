"""Mentions read off the tree: nested noun phrases, names, pronouns and possessives."""

from core.document import Document
from core.language.schemes import Scheme

Extent = tuple[int, int]
"""Tokens; the end is exclusive."""

_NOMINAL = {"NOUN", "PROPN", "PRON"}
_PARTS = {"flat", "fixed", "goeswith", "expl"}
_OUTSIDE = {
    *("case", "cc", "conj", "mark", "cop", "aux", "nsubj", "csubj", "advcl", "obl", "punct"),
    *("parataxis", "discourse", "appos", "advmod", "expl", "vocative", "dep", "list"),
}


def by_rule(document: Document, scheme: Scheme) -> set[Extent]:
    trees = document.trees
    deps = [dep.partition(":")[0] for dep in trees.deps]
    left, right = list(range(len(trees))), list(range(len(trees)))
    children: list[list[int]] = [[] for _ in deps]
    for token, offset in enumerate(trees.heads):
        if offset:
            children[token + offset].append(token)
    order = [token for token, offset in enumerate(trees.heads) if not offset]
    for token in order:
        order += children[token]
    for token in reversed(order):
        if deps[token] != "punct":
            head = token + trees.heads[token]
            left[head], right[head] = min(left[head], left[token]), max(right[head], right[token])
    found = set()
    for token, pos in enumerate(trees.pos):
        possessive = "Poss=Yes" in trees.morph[token]
        if (pos not in _NOMINAL and not possessive) or deps[token] in _PARTS:
            continue
        if trees.deps[token] in ("compound", "nmod:desc") or "PronType=Rel" in trees.morph[token]:
            continue
        kept = [
            child
            for child in children[token]
            if deps[child] not in _OUTSIDE
            or (deps[child] == "case" and child > token and scheme.possessive_in_span)
        ]
        first = min([token, *(left[child] for child in kept)])
        found.add((first, max([token, *(right[child] for child in kept)]) + 1))
    return found
