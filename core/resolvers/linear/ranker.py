"""A maximum-entropy mention ranker (Bouma 2009; Srivastava et al. 2017).

A mention takes its best antecedent if that scores above a threshold. The threshold is learned
with the rest, as the score of "new entity": it is minus the weight of the feature "bias".
"""

from corefmap.core.language.tree import Tree
from corefmap.core.resolvers import weights
from corefmap.core.resolvers.interface import ResolverSettings
from corefmap.core.resolvers.linear.resolver import LinearMethod, LinearResolver


def _cues(tree: Tree, first: int, stop: int, head: int) -> tuple[list[str], list[str]]:
    """The tags of the first, last and head word; for the later mention, the words too."""
    tokens = {"first": first, "last": stop - 1, "head": head}
    tags = [f"{name} tag {tree.pos[token]}" for name, token in tokens.items()]
    words = [f"{name} word {tree.lower[token]}" for name, token in tokens.items()]
    return [f"earlier {tag}" for tag in tags], [f"later {cue}" for cue in tags + words]


METHOD = LinearMethod(_cues, ranks=True)


def load(settings: ResolverSettings) -> LinearResolver:
    return LinearResolver(METHOD, weights.chosen(settings), settings)
