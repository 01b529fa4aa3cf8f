"""The resolver `salience`: pronouns by context, agreement and salience (Bontcheva et al. 2002)."""

from corefmap.core.language.features.categories import Animacy, Gender, Number
from corefmap.core.resolvers.entity_ranking import Weights
from corefmap.core.resolvers.interface import ResolverSettings
from corefmap.core.resolvers.rules.comparison import Mask
from corefmap.core.resolvers.rules.resolver import RuleResolver
from corefmap.core.resolvers.rules.rule import Rule, RuleLinks

_CONTEXT, _THING_CONTEXT = 6, 2  # sentences
_LEAST_SALIENCE = -8.0


def _salience(x: RuleLinks) -> Weights:
    return x.salience


def _plural(x: RuleLinks) -> Mask:
    return x.table.number[x.later] == int(Number.PLURAL)


def _neuter(x: RuleLinks) -> Mask:
    return x.table.gender[x.later] == int(Gender.NEUTER)


def _spoken(x: RuleLinks, *persons: int) -> Mask:
    return x.speaking & ((x.persons == persons[0]) | (x.persons == persons[-1]))


def _same_you(x: RuleLinks) -> Mask:
    return _spoken(x, 22) & x.same(x.table.addressee)


def _likely_speaker(x: RuleLinks) -> Mask:
    """The "I" of a quotation that has no "said Ada", and a person in the narration before it."""
    narrated, quoted = x.ends(x.table.quotation)
    person = x.table.animacy[x.earlier] == int(Animacy.ANIMATE)
    fits = (x.persons == 31) & (x.numbers == int(Number.SINGULAR)) & person
    return fits & (narrated == 0) & (quoted > 0) & (x.sentences_apart <= _CONTEXT)


def _candidate(x: RuleLinks, context: int = _CONTEXT) -> Mask:
    near = (x.salience > _LEAST_SALIENCE) & (x.sentences_apart <= context)
    return x.third_person & x.agree & near


SPEECH = (
    Rule("the same speaker's I", lambda x: _spoken(x, 11) & ~_plural(x), checked=False),
    Rule("I is the speaker", lambda x: _spoken(x, 31), checked=False),
    Rule("speaker of the quotation", lambda x: _spoken(x, 13), forward=True),
    Rule("the same speaker's we", lambda x: _spoken(x, 11), checked=False),
    Rule("the same speaker's you", _same_you, checked=False),
    Rule("you and I take turns", lambda x: _spoken(x, 12, 21)),
    Rule("the one spoken to", lambda x: _spoken(x, 32)),
)
RELATIVE = Rule("relative pronoun", lambda x: x.relative, checked=False)
SALIENT = (
    Rule("likely speaker", _likely_speaker, _salience),
    Rule("salient plural", lambda x: _candidate(x) & _plural(x), _salience),
    Rule("salient thing", lambda x: _candidate(x, _THING_CONTEXT) & _neuter(x), _salience),
    Rule("salient, and agrees", lambda x: _candidate(x) & ~_neuter(x), _salience),
)


def load(settings: ResolverSettings) -> RuleResolver:
    return RuleResolver(settings, (*SPEECH, RELATIVE, *SALIENT))
