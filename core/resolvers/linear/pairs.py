"""Logistic regression on pairs of mentions (Guha et al. 2015): each takes its likeliest link."""

from corefmap.core.language.tree import Tree
from corefmap.core.resolvers import weights
from corefmap.core.resolvers.interface import ResolverSettings
from corefmap.core.resolvers.linear.resolver import LinearMethod, LinearResolver

_CONTEXT = 2  # tokens on each side
_LONGEST = 8  # tokens of a mention that count


def _cues(tree: Tree, first: int, stop: int, head: int) -> tuple[list[str], list[str]]:
    """The tagged words in and around a mention."""
    stretches = {
        "has": range(first, stop)[:_LONGEST],
        "follows": range(max(0, first - _CONTEXT), first),
        "precedes": range(stop, min(stop + _CONTEXT, len(tree))),
    }
    words = [
        f"{where} {tree.lower[token]}/{tree.pos[token]}"
        for where, tokens in stretches.items()
        for token in tokens
    ]
    return [f"earlier {word}" for word in words], [f"later {word}" for word in words]


METHOD = LinearMethod(_cues, ranks=False)


def load(settings: ResolverSettings) -> LinearResolver:
    return LinearResolver(METHOD, weights.chosen(settings), settings)
