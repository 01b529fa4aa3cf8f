"""What counts as a mention and as a link: projects differ on both."""

from dataclasses import dataclass

from corefmap.core.errors import CorefmapError


@dataclass(frozen=True)
class Scheme:
    """A corpus's conventions for what counts as a mention and as a link."""

    name: str
    singletons: bool  # an entity with one mention is kept
    links_appositions: bool  # "[Ada], [a miller]" are two mentions of one entity
    links_predicates: bool  # so are "[Ada] is [a miller]"
    links_indefinites: bool  # "a mill" or "mills" may refer back
    appositions_in_span: bool  # "[Ada, a miller]" is one mention
    possessive_in_span: bool  # "[Ada's] mill", not "[Ada]'s mill"
    all_classes: bool  # or else only people, places, organisations and vehicles


SCHEMES = {
    scheme.name: scheme
    for scheme in (
        Scheme(
            "gum",
            singletons=True,
            links_appositions=True,
            links_predicates=True,
            links_indefinites=True,
            appositions_in_span=False,
            possessive_in_span=True,
            all_classes=True,
        ),
        Scheme(
            "litbank",
            singletons=True,
            links_appositions=False,
            links_predicates=False,
            links_indefinites=True,
            appositions_in_span=False,
            possessive_in_span=False,
            all_classes=False,
        ),
        Scheme(
            "ontonotes",
            singletons=False,
            links_appositions=False,
            links_predicates=False,
            links_indefinites=False,
            appositions_in_span=True,
            possessive_in_span=True,
            all_classes=True,
        ),
    )
}
DEFAULT_SCHEME = "gum"


def scheme_named(name: str) -> Scheme:
    if name not in SCHEMES:
        raise CorefmapError(f"there is no scheme {name!r}", f"choose from {', '.join(SCHEMES)}")
    return SCHEMES[name]
