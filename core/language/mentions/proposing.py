"""The mentions that the app proposes for a parsed text."""

from collections.abc import Iterable

from corefmap.core.document import Document, Span
from corefmap.core.language.features.traits import naming_token
from corefmap.core.language.lexicon.word_lists import lexicon
from corefmap.core.language.mentions.detector import Detector
from corefmap.core.language.mentions.rules import by_rule, in_story_classes, is_head
from corefmap.core.language.schemes import Scheme
from corefmap.core.language.tree import Extent, Tree

# Below even odds, since deleting a proposal takes one key and marking a mention several.
_LEAST_ODDS = -1.1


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
        certain = _certain(tree, scheme, detector.index.partial) if scheme.all_classes else []
        chosen = detector.scored(document, tree, output, surroundings).chosen(_LEAST_ODDS, certain)
        found = [
            extent
            for extent, head in chosen.items()
            if known or scheme.all_classes or in_story_classes(tree, head, extent, words)
        ]
    in_order = sorted(found, key=lambda extent: (extent[0], -extent[1]))
    return [(tree.starts[first], tree.ends[stop - 1]) for first, stop in in_order]


def _certain(tree: Tree, scheme: Scheme, nouns: bool) -> list[int]:
    """Heads of names, and of nouns if asked: where a doubtful span is better than none."""
    named = {naming_token(tree, token, len(tree)): token for token in reversed(range(len(tree)))}
    return [
        head
        for naming, head in named.items()
        if (tree.pos[naming] == "PROPN" or (nouns and tree.pos[head] == "NOUN"))
        and tree.deps[head] not in ("compound", "amod")
        and not (head and tree.pos[head] == "PROPN" and tree.pos[head - 1] in ("PROPN", "NUM"))
        and is_head(tree, head, scheme)
    ]
