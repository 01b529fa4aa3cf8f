"""The mentions that the app proposes for a parsed text."""

from collections.abc import Iterable

from core.document import Document, Span
from core.language.lexicon import lexicon
from core.language.mentions.detector import Detector
from core.language.mentions.rules import by_rule, in_story_classes
from core.language.schemes import SCHEMES, Scheme
from core.language.tree import Extent, Tree

# Below even odds, since deleting a proposal takes one key and marking a mention several. Without
# singletons the detector has learnt which mentions corefer, and the resolver is the better judge.
LEAST_ODDS = {True: -0.8, False: -2.0}


def propose(
    document: Document, scheme: Scheme, detector: Detector | None, surroundings: tuple[str, str]
) -> list[Span]:
    """In text order and all different. A document without trees gets none."""
    if not len(document.trees):
        return []
    tree = Tree(document, range(len(document.tokens)))
    found = sorted(
        _extents(document, tree, scheme, detector, surroundings), key=lambda e: (e[0], -e[1])
    )
    return [(tree.starts[first], tree.ends[stop - 1]) for first, stop in found]


def _extents(
    document: Document,
    tree: Tree,
    scheme: Scheme,
    detector: Detector | None,
    surroundings: tuple[str, str],
) -> Iterable[Extent]:
    words = lexicon(document.lang)
    if detector is None:
        return by_rule(tree, scheme, words)
    if scheme.name in detector.index.schemes:
        scored = detector.scored(document, tree, scheme.name, surroundings)
        return scored.chosen(LEAST_ODDS[scheme.singletons])
    nearest = SCHEMES[detector.index.schemes[0]]
    found = detector.scored(document, tree, nearest.name, surroundings).chosen(
        LEAST_ODDS[nearest.singletons]
    )
    return [
        extent
        for extent, head in found.items()
        if scheme.all_classes or in_story_classes(tree, head, extent, words)
    ]
