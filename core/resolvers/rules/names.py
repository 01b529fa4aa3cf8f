"""The resolver `names`: proper names by their spelling (Bontcheva et al. 2002)."""

from core.resolvers.interface import Settings
from core.resolvers.rules import orthomatcher
from core.resolvers.rules.rule import Rule
from core.resolvers.rules.ruling import RuleResolver


def _rule(index: int, spelling: orthomatcher.Rule) -> Rule:
    return Rule(spelling.name, lambda x: x.name_rules == index, checked=not spelling.transitive)


_ALL = [(each, _rule(index, each)) for index, each in enumerate(orthomatcher.RULES)]
WHOLE = tuple(rule for each, rule in _ALL if each.transitive)
PARTIAL = tuple(rule for each, rule in _ALL if not each.transitive)


def load(settings: Settings) -> RuleResolver:
    return RuleResolver(settings, (*WHOLE, *PARTIAL))
