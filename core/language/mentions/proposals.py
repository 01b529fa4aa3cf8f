"""The mentions that the rules or a CRF propose for a parsed text."""

from corefmap.core.document import Document, Span
from corefmap.core.language.languages import MODELS
from corefmap.core.language.lexicon.word_lists import lexicon
from corefmap.core.language.mentions.crf_detector import CrfDetector, trained_detector
from corefmap.core.language.mentions.detectors import CRF
from corefmap.core.language.mentions.rules import by_rule, has_litbank_type
from corefmap.core.language.schemes import Scheme
from corefmap.core.language.tree import Tree


def proposed_from_trees(
    document: Document,
    scheme: Scheme,
    detector: str,
    own: CrfDetector | None,
    surroundings: tuple[str, str],
) -> list[Span]:
    """In text order and all different. The rules stand in where a language has no CRF."""
    if not len(document.trees):
        return []
    tree, words = Tree(document, range(len(document.tokens))), lexicon(document.lang)
    crf = detector == CRF and (own or trained_detector(MODELS / str(document.lang) / "mentions"))
    if not crf:
        found = by_rule(tree, scheme, words)
    elif scheme.name in crf.info.schemes:
        found = crf.extents(document, tree, scheme.name, surroundings)
    else:
        found = {
            extent
            for extent in crf.extents(document, tree, crf.info.schemes[0], surroundings)
            if scheme.all_classes or has_litbank_type(tree, tree.head_of(*extent), extent, words)
        }
    in_order = sorted(found, key=lambda extent: (extent[0], -extent[1]))
    return [(tree.starts[first], tree.ends[stop - 1]) for first, stop in in_order]
