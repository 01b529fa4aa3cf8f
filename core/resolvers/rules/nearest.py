"""The resolver `nearest`, the baseline of Bouma (2009): the last mention that fits."""

import numpy as np
from numpy.typing import NDArray

from corefmap.core.language.features.categories import Pronoun
from corefmap.core.resolvers.entity_ranking import Weights
from corefmap.core.resolvers.interface import ResolverSettings
from corefmap.core.resolvers.rules.comparison import LinkComparison
from corefmap.core.resolvers.rules.resolver import RuleResolver
from corefmap.core.resolvers.rules.rule import Rule

RULES = (
    Rule("nearest that agrees", lambda x: (x.pronouns != int(Pronoun.NONE)) & x.agree & x.apart),
    Rule("nearest with its head", lambda x: x.same_head),
)


def _recency(links: LinkComparison) -> tuple[Weights, NDArray[np.intp]]:
    return -2 - np.log(links.later - links.earlier + 1), np.zeros_like(links.later)


def load(settings: ResolverSettings) -> RuleResolver:
    return RuleResolver(settings, RULES, _recency)
