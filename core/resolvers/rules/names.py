"""The resolver `names`: proper names by their spelling (Bontcheva et al. 2002)."""

from corefmap.core.resolvers.interface import ResolverSettings
from corefmap.core.resolvers.rules import orthomatcher
from corefmap.core.resolvers.rules.resolver import RuleResolver
from corefmap.core.resolvers.rules.rule import Rule


def _rule(index: int, spelling: orthomatcher.SpellingRule) -> Rule:
    return Rule(spelling.name, lambda x: x.name_rules == index, checked=not spelling.transitive)


_ALL = [(each, _rule(index, each)) for index, each in enumerate(orthomatcher.RULES)]
WHOLE = tuple(rule for each, rule in _ALL if each.transitive)
PARTIAL = tuple(rule for each, rule in _ALL if not each.transitive)


def load(settings: ResolverSettings) -> RuleResolver:
    return RuleResolver(settings, (*WHOLE, *PARTIAL))
