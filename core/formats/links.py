"""Chains from files that give links between mentions, and links that spell chains."""

import re
from collections.abc import Hashable, Iterable, Iterator
from itertools import pairwise
from typing import Literal

from corefmap.core.annotation.snapshot import Entity
from corefmap.core.formats.draft import Draft, DraftMention

LinkKind = Literal["same", "different", "split", "bridge"]
DraftLink = tuple[LinkKind, DraftMention, DraftMention, str]
"""Its kind, its anaphor, its antecedent and its label."""

_KINDS: tuple[tuple[LinkKind, str], ...] = (
    ("split", r"split|bridg\w*[:_-]aggr"),
    ("bridge", r"bridg"),
    ("different", r"different|not?n?[_-]?(coref|same)"),
    ("same", r".*(co-?ref|koref|anaph|cataph|antecedent)|(ana|cata)$|ident|same|alias|equiv"),
)


def kind_of(label: str) -> LinkKind | None:
    """What a relation means, going by the names that projects give to theirs."""
    return next((kind for kind, pattern in _KINDS if re.match(pattern, label.lower())), None)


def bridge_label(label: str) -> str:
    """The "part" of "bridge:part" or "Bridge-part"."""
    return re.sub(r"(?i)^bridg[a-z]*[:_-]?", "", label)


class UnionFind:
    """Union-find over any keys."""

    def __init__(self) -> None:
        self._parent: dict[Hashable, Hashable] = {}

    def root(self, key: Hashable) -> Hashable:
        parent = self._parent
        while (above := parent.get(key, key)) != key:
            parent[key] = parent.get(above, above)
            key = parent[key]
        return key

    def join(self, a: Hashable, b: Hashable) -> bool:
        """False if they were together already."""
        a, b = self.root(a), self.root(b)
        self._parent[b] = a
        return a != b


def add_links(draft: Draft, links: Iterable[DraftLink]) -> None:
    """`same` joins the chains of its two ends."""
    chains = UnionFind()
    for kind, anaphor, antecedent, label in links:
        if anaphor is antecedent or anaphor.chain is None or antecedent.chain is None:
            continue
        if kind == "same":
            chains.join(antecedent.chain, anaphor.chain)
        elif kind == "different":
            draft.different.append((antecedent, anaphor))
        else:
            detail = bridge_label(label) if kind == "bridge" else ""
            draft.relations.append((kind, anaphor, antecedent, detail))
    for found in draft.found:
        found.chain = chains.root(found.chain)


def missing_links(entities: Iterable[Entity], linked: UnionFind) -> Iterator[tuple[int, int]]:
    """The (anaphor, antecedent) pairs that it takes to hold each entity's mentions together."""
    for entity in entities:
        for earlier, later in pairwise(entity.mentions):
            if linked.join(earlier, later):
                yield later, earlier
