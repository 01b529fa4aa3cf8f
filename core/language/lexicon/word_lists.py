"""Word lists: all that differs between languages. `en.toml` explains the form."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path
from typing import NamedTuple

from corefmap.core.language.features.categories import (
    Animacy,
    Definiteness,
    Gender,
    Number,
    Pronoun,
    Semantic,
)

_FOLDER = Path(__file__).parent


class PronounEntry(NamedTuple):
    """What a language's word list says about one pronoun."""

    type: int
    person: int
    number: int
    gender: int
    animacy: int


@dataclass(frozen=True, eq=False)
class Lexicon:
    """The word lists of one language.

    Words are in lower case, without a final full stop, unless capitals tell two apart.
    """

    grammatical_gender: bool = False
    capital_nouns: bool = False
    wordnet: bool = False
    pronouns: Mapping[str, PronounEntry] = field(default_factory=dict)
    determiners: Mapping[str, int] = field(default_factory=dict)
    sexes: Mapping[str, int] = field(default_factory=dict)  # of nouns and titles
    classes: Mapping[str, int] = field(default_factory=dict)
    spellings: Mapping[str, str] = field(default_factory=dict)  # as the parser should see them
    titles: frozenset[str] = frozenset()
    designators: frozenset[str] = frozenset()
    speech_verbs: frozenset[str] = frozenset()
    abbreviations: frozenset[str] = frozenset()
    stopwords: frozenset[str] = frozenset()
    contrasts: tuple[tuple[str, ...], ...] = ()
    endings: tuple[str, ...] = ()
    female_endings: tuple[str, ...] = ()

    def stem(self, lemma: str) -> str:
        """Without one inflectional ending, which a small lemmatiser often leaves on."""
        for ending in self.endings:
            if lemma.endswith(ending) and len(lemma) - len(ending) >= 3:
                return lemma[: -len(ending)]
        return lemma

    @cached_property
    def opposites(self) -> dict[str, set[str]]:
        """For the stem of an adjective, those that cannot describe the same thing."""
        found: dict[str, set[str]] = {}
        for group in self.contrasts:
            for stem in (stems := set(map(self.stem, group))):
                found.setdefault(stem, set()).update(stems - {stem})
        return found


def _pronoun(description: str) -> PronounEntry:
    terms = description.upper().split()

    def either(values: type[Number | Gender | Animacy]) -> int:
        return sum(value for value in values if value.name in terms) or int(values.ANY)

    kind = next((value for value in Pronoun if value.name in terms), Pronoun.PERSONAL)
    person = next((int(term) for term in terms if term.isdigit()), 3)
    return PronounEntry(int(kind), person, either(Number), either(Gender), either(Animacy))


@cache
def lexicon(lang: str | None) -> Lexicon:
    """Empty for a language without a file, which then relies on its trees alone."""
    path = next((path for path in _FOLDER.glob("*.toml") if path.stem == lang), None)
    if path is None:
        return Lexicon()
    data = tomllib.loads(path.read_text(encoding="utf-8"))

    def by_word(table: str) -> list[tuple[str, str]]:
        return [(word, key) for key, words in data.get(table, {}).items() for word in words.split()]

    def listed(name: str) -> list[str]:
        return data.get("words", {}).get(name, "").split()

    return Lexicon(
        grammatical_gender=data.get("grammatical_gender", False),
        capital_nouns=data.get("capital_nouns", False),
        wordnet=data.get("wordnet", False),
        pronouns={word: _pronoun(key) for word, key in by_word("pronouns")},
        determiners={word: int(Definiteness[key.upper()]) for word, key in by_word("determiners")},
        sexes={word: int(Gender[key.upper()]) for word, key in by_word("sexes")},
        classes={word: int(Semantic[key.upper()]) for word, key in by_word("classes")},
        spellings=dict(by_word("spellings")),
        titles=frozenset(listed("titles")),
        designators=frozenset(listed("designators")),
        speech_verbs=frozenset(listed("speech_verbs")),
        abbreviations=frozenset(listed("abbreviations")),
        stopwords=frozenset(listed("stopwords")),
        contrasts=tuple(
            tuple(group.split()) for group in data.get("words", {}).get("contrasts", ())
        ),
        endings=tuple(sorted(listed("endings"), key=len, reverse=True)),
        female_endings=tuple(listed("female_endings")),
    )


@cache
def given_names() -> dict[str, int]:
    """The usual gender of first names, in lower case. One list serves every language."""
    data = tomllib.loads((_FOLDER / "given-names.toml").read_text(encoding="utf-8"))
    return {name: int(Gender[key.upper()]) for key, names in data.items() for name in names.split()}
