"""Fitting a name into a sentence. `inflection.toml` holds what differs by language."""

import re
from functools import cache
from pathlib import Path

import msgspec

_FILE = Path(__file__).with_name("inflection.toml")
_ANY = "Any"


class Inflection(msgspec.Struct, frozen=True):
    """One language's rules for possessives, articles and contractions."""

    possessives: list[tuple[str, str]] = []
    possessive_descriptions: bool = False
    inflects_adjectives: bool = False
    capitalises_nouns: bool = False
    articles: dict[str, dict[str, str]] = {}
    replaced_articles: frozenset[str] = frozenset()
    contractions: dict[str, str] = {}

    def possessive(self, name: str, apostrophe: str) -> str:
        ending = next(ending for pattern, ending in self.possessives if re.search(pattern, name))
        return name + ending.replace("'", apostrophe)

    def article(self, case: str, agreement: str) -> str | None:
        """The definite one. `agreement` is a UD gender, or "Plur"."""
        forms = self.articles.get(case) or self.articles.get(_ANY, {})
        return forms.get(agreement) or forms.get(_ANY)


@cache
def inflection(lang: str) -> Inflection:
    by_language = msgspec.toml.decode(_FILE.read_bytes(), type=dict[str, Inflection])
    return by_language.get(lang, Inflection())
