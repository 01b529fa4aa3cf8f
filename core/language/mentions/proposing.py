"""The mentions that the app proposes for a parsed text."""

from collections.abc import Iterable

from core.document import Document, Span
from core.language.lexicon import lexicon
from core.language.mentions.detector import Detector
from core.language.mentions.rules import by_rule, in_story_classes
from core.language.schemes import Scheme
from core.language.tree import Extent, Tree

# Below even odds, since deleting a proposal takes one key and marking a mention several.
_LEAST_ODDS = -0.8


def propose(
    document: Document, scheme: Scheme, detector: Detector | None, surroundings: tuple[str, str]
) -> list[Span]:
    """In text order and all different. A document without trees gets none."""
    if not len(document.trees):
        return []
    tree, words = Tree(document, range(len(document.tokens))), lexicon(document.lang)
    found: Iterable[Extent]
    if detector is None:
        found = by_rule(tree, scheme, words)
    else:
        known = scheme.name in detector.index.schemes
        output = scheme.name if known else detector.index.schemes[0]
        chosen = detector.scored(document, tree, output, surroundings).chosen(_LEAST_ODDS)
        found = [
            extent
            for extent, head in chosen.items()
            if known or scheme.all_classes or in_story_classes(tree, head, extent, words)
        ]
    in_order = sorted(found, key=lambda extent: (extent[0], -extent[1]))
    return [(tree.starts[first], tree.ends[stop - 1]) for first, stop in in_order]
