"""The resolver `nearest`, the baseline of Bouma (2009): the last mention that fits."""

import numpy as np
from numpy.typing import NDArray

from core.language.categories import Pronoun
from core.resolvers.interface import Settings
from core.resolvers.ranking import Weights
from core.resolvers.rules.comparison import Comparison
from core.resolvers.rules.rule import Rule
from core.resolvers.rules.ruling import RuleResolver

RULES = (
    Rule("nearest that agrees", lambda x: (x.pronouns != int(Pronoun.NONE)) & x.agree & x.apart),
    Rule("nearest with its head", lambda x: x.same_head),
)


def _recency(links: Comparison) -> tuple[Weights, NDArray[np.intp]]:
    return -2 - np.log(links.later - links.earlier + 1), np.zeros_like(links.later)


def load(settings: Settings) -> RuleResolver:
    return RuleResolver(settings, RULES, _recency)
