"""The resolver `sieve`: passes of rules, the most precise first (Srivastava et al. 2017)."""

from corefmap.core.errors import CorefmapError
from corefmap.core.language.features.categories import Definiteness
from corefmap.core.resolvers.interface import ResolverSettings
from corefmap.core.resolvers.rules import names, salience
from corefmap.core.resolvers.rules.comparison import Mask
from corefmap.core.resolvers.rules.resolver import RuleResolver
from corefmap.core.resolvers.rules.rule import Rule, RuleLinks

_WINDOW = 5  # sentences


def _near(x: RuleLinks) -> Mask:
    return x.sentences_apart <= _WINDOW


def _bare(x: RuleLinks) -> tuple[Mask, Mask]:
    earlier, later = x.ends(x.table.definiteness)
    return earlier == int(Definiteness.BARE), later == int(Definiteness.BARE)


def _acronym(x: RuleLinks) -> Mask:
    initials, acronyms = x.ends(x.table.initials), x.ends(x.table.acronym)
    spelled = (initials[0] == acronyms[1]) & (acronyms[1] > 0)
    spelled |= (initials[1] == acronyms[0]) & (acronyms[0] > 0)
    return spelled & x.apart & ~x.unnamed


def _included(x: RuleLinks) -> Mask:
    """ "The mill" after "the old mill", and not the other way round."""
    return x.compatible_heads & x.adds_no_words().astype(bool)


def _same_start(x: RuleLinks) -> Mask:
    """ "The old mill by the river" and "the old mill that Ada bought"."""
    modified = x.table.core[x.later] != x.table.word[x.later]
    return x.compatible_heads & modified & x.same(x.table.core)


PASSES = {
    "speaker": salience.SPEECH,
    "exact": (
        *names.WHOLE,
        Rule("same words, close by", lambda x: x.exact & ~x.indefinite & _near(x), checked=False),
        Rule("same words", lambda x: x.exact & ~x.indefinite, checked=False),
        Rule("same noun, close by", lambda x: x.exact & _bare(x)[1] & _near(x), checked=False),
        Rule("same noun", lambda x: x.exact & _bare(x)[1], checked=False),
    ),
    "apposition": (
        Rule("apposition", lambda x: x.apposition, checked=False),
        Rule("X is Y", lambda x: x.predicate, checked=False),
        salience.RELATIVE,
    ),
    "acronym": (Rule("initials", _acronym, checked=False),),
    "head": (
        Rule("same head, close by", lambda x: _included(x) & _near(x)),
        Rule("same head", lambda x: _included(x) & ~_bare(x)[0]),
    ),
    "relaxed": (*names.PARTIAL, Rule("same up to the head", _same_start)),
    "pronouns": salience.SALIENT,
}


def load(settings: ResolverSettings) -> RuleResolver:
    for name in settings.passes_off:
        if name not in PASSES:
            remedy = f"choose from {', '.join(PASSES)}"
            raise CorefmapError(f"the sieve has no pass {name!r}", remedy)
    kept = (rules for name, rules in PASSES.items() if name not in settings.passes_off)
    return RuleResolver(settings, [rule for rules in kept for rule in rules])
