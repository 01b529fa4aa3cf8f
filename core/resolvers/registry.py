"""Resolvers by name. A resolver's module is imported only when it is asked for."""

from importlib import import_module

from corefmap.core.errors import CorefmapError
from corefmap.core.language.mentions.detectors import DETECTORS
from corefmap.core.resolvers.interface import Resolver, ResolverSettings

_MODULES = {
    "default": "neural.resolver",
    "nearest": "rules.nearest",
    "names": "rules.names",
    "salience": "rules.salience",
    "sieve": "rules.sieve",
    "pairs": "linear.pairs",
    "ranker": "linear.ranker",
}
NAMES = tuple(_MODULES)
LEARNED = ("default", "pairs", "ranker")


def load(settings: ResolverSettings) -> Resolver:
    check(settings)
    module = "external" if settings.suggest_from else _MODULES[settings.name]
    return import_module(f"corefmap.core.resolvers.{module}").load(settings)


def check(settings: ResolverSettings) -> None:
    """Refuse an option that the chosen resolver would ignore. Loads nothing."""
    name = settings.name
    if name not in NAMES:
        raise CorefmapError(f"there is no resolver {name!r}", f"choose from {', '.join(NAMES)}")
    if settings.detector not in DETECTORS:
        remedy = f"choose from {', '.join(DETECTORS)}"
        raise CorefmapError(f"there is no detector {settings.detector!r}", remedy)
    if settings.suggest_from and (name != "default" or settings.weights):
        raise CorefmapError(
            "--suggest-from takes the place of a resolver", "leave out --resolver and --model"
        )
    if settings.weights and name not in LEARNED:
        raise CorefmapError(
            f"the resolver {name} is made of rules and has no weights",
            f"leave out --model, or choose from {', '.join(LEARNED)}",
        )
    if settings.passes_off and name != "sieve":
        raise CorefmapError("only the sieve has passes to switch off", "add --resolver sieve")
    if settings.name_lists and name not in ("names", "sieve"):
        raise CorefmapError(f"the resolver {name} reads no name lists", "add --resolver sieve")
    if settings.knowledge and name != "ranker":
        raise CorefmapError(f"the resolver {name} uses no knowledge", "add --resolver ranker")
