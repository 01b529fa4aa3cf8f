"""Whether two names are spellings of one, by the rules of Bontcheva et al. (2002)."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

from corefmap.core.language.features.categories import Gender, Semantic
from corefmap.core.language.lexicon.word_lists import Lexicon
from corefmap.core.language.pipeline.spelling import plain_spelling
from corefmap.core.resolvers.rules.name_lists import NameLists

UNKNOWN, PERSON, ORGANIZATION, PLACE, TIME = "", "person", "organization", "place", "time"

_WORD = re.compile(r"[^\W_]+(?:['.&][^\W_]+)*")
_POSSESSIVE = re.compile(r"\s*'s?$")


class Name(NamedTuple):
    """A proper name, split into the parts that spelling rules compare."""

    words: tuple[str, ...]  # in lower case, without titles, designators and a possessive ending
    core: tuple[str, ...]  # the same without articles and prepositions
    titles: frozenset[str]
    possessive: bool
    capitals: bool  # one word, all in capitals
    type: str
    sex: int  # Gender bits


@dataclass(frozen=True)
class SpellingRule:
    """One way in which two spellings can be the same name."""

    name: str
    matches: Callable[[Name, Name], bool]  # of the shorter name and the longer
    types: tuple[str, ...] = ()  # none: every type
    transitive: bool = False


def _initials(words: Iterable[str]) -> str:
    return "".join(word[0] for word in words)


def _titled(short: Name, long: Name) -> bool:
    return short.words == long.words


def _possessive(short: Name, long: Name) -> bool:
    return _titled(short, long) and short.titles == long.titles


def _exact(short: Name, long: Name) -> bool:
    return _possessive(short, long) and short.possessive == long.possessive


def _same_words(short: Name, long: Name) -> bool:
    return short.words != long.words and sorted(short.words) == sorted(long.words)


def _acronym(short: Name, long: Name) -> bool:
    spelled = _initials(long.core), _initials(long.words)
    return short.capitals and len(long.core) > 1 and short.words[0] in spelled


def _prepositional(short: Name, long: Name) -> bool:
    return short.words != long.words and sorted(short.core) == sorted(long.core)


def _abbreviation(short: Name, long: Name) -> bool:
    """Some words cut short, but no number, and a surname only to its first letters."""
    other_surname = short.core[-1] != long.core[-1] and len(short.core[-1]) > 2
    if len(short.core) != len(long.core) or (long.type == PERSON and other_surname):
        return False
    cut = [(a, b) for a, b in zip(short.core, long.core, strict=True) if a != b]
    return 0 < len(cut) < len(long.core) and all(b.startswith(a) and b.isalpha() for a, b in cut)


def _multi_word(short: Name, long: Name) -> bool:
    """All the shorter name's words, in order, up to the same last word."""
    remaining = iter(long.core)
    ordered = all(word in remaining for word in short.core)
    return len(short.core) > 1 and ordered and short.core[-1] == long.core[-1]


def _last_word(short: Name, long: Name) -> bool:
    """Not after a preposition: the University of Sheffield is not Sheffield."""
    apart = long.words[-2:] != long.core[-2:] and long.type != PERSON
    return short.core == long.core[-1:] and not apart


def _first_word(short: Name, long: Name) -> bool:
    """Only for a name of one word, which keeps Peter Kline from Peter Smith."""
    return short.core == long.core[:1]


_BOTH = (PERSON, ORGANIZATION)
SYNONYM = SpellingRule("synonym", lambda short, long: False, transitive=True)
RULES = (
    SpellingRule("same name", _exact, transitive=True),
    SYNONYM,
    SpellingRule("possessive of the name", _possessive, transitive=True),
    SpellingRule("same words", _same_words, _BOTH, transitive=True),
    SpellingRule("acronym", _acronym, (ORGANIZATION,)),
    SpellingRule("name with a preposition", _prepositional, (ORGANIZATION,), transitive=True),
    SpellingRule("name with a title", _titled),
    SpellingRule("abbreviation", _abbreviation, _BOTH),
    SpellingRule("part of the name", _multi_word, _BOTH),
    SpellingRule("last name", _last_word, _BOTH),
    SpellingRule("first name", _first_word, _BOTH),
)


class Orthomatcher:
    """Decides whether two names are spellings of one."""

    def __init__(self, lexicon: Lexicon, lists: NameLists) -> None:
        self._lexicon, self._rival_titles = lexicon, lists.rival_titles
        self._synonyms: dict[tuple[str, ...], set[int]] = {}
        for number, group in enumerate(lists.synonyms):
            for text in group:
                self._synonyms.setdefault(self._listed(text), set()).add(number)
        self._spurious = {frozenset(map(self._listed, pair)) for pair in lists.spurious}

    def name(
        self, text: str, type: str = UNKNOWN, possessor: bool = False, sex: int = Gender.ANY
    ) -> Name:
        """`possessor` says that the name stands where a genitive would."""
        lexicon = self._lexicon
        text, marked = _POSSESSIVE.subn("", plain_spelling(text))
        written = [word.replace(".", "") for word in _WORD.findall(text)] or [text]
        words = [word.lower() for word in written]
        start, stop = 0, len(words)
        while start + 1 < stop and words[start] in lexicon.determiners:
            start += 1
        while start + 1 < stop and words[stop - 1] in lexicon.designators:
            stop -= 1
            type = ORGANIZATION if lexicon.classes.get(words[stop]) == Semantic.GROUP else type
        titled = [at for at in range(start, stop - 1) if words[at] in lexicon.titles]
        if titled and type in (PERSON, UNKNOWN) and words[titled[-1] + 1] not in lexicon.stopwords:
            start, type = titled[-1] + 1, PERSON
        kept = tuple(words[start:stop])
        return Name(
            kept,
            tuple(word for word in kept if word not in lexicon.stopwords) or kept,
            frozenset(words[at] for at in titled if at < start),
            bool(marked) or (possessor and lexicon.grammatical_gender),
            len(kept) == 1 and len(kept[0]) > 1 and written[start].isupper(),
            type,
            sex if type in (PERSON, UNKNOWN) else Gender.ANY,
        )

    def keys(self, name: Name) -> Iterator[object]:
        """Two names that match have a key in common, so only those need comparing."""
        yield from (word.removesuffix("s") for word in name.core)
        yield from self._synonyms.get(name.words, ())
        if len(name.core) > 1:
            yield from (_initials(words).removesuffix("s") for words in (name.core, name.words))

    def spurious(self, a: Name, b: Name) -> bool:
        """Known to differ, however alike: by the list, or as Mr and Mrs Lind do."""
        if frozenset((a.words, b.words)) in self._spurious or not a.sex & b.sex:
            return True
        ours, theirs = a.titles & self._rival_titles, b.titles & self._rival_titles
        return bool(ours and theirs and ours.isdisjoint(theirs))

    def match(self, a: Name, b: Name) -> SpellingRule | None:
        """The first rule that joins two names. An unknown name takes the other's type."""
        if a.words != b.words and self._are_synonyms(a, b):
            return SYNONYM  # a list overrules the types, which are guessed
        if _typed_apart(a, b) or self.spurious(a, b):
            return None
        type = a.type or b.type
        readings = [
            sorted(pair, key=_size) for pair in product(_readings(a, type), _readings(b, type))
        ]
        for rule in RULES:
            applies = not rule.types or not type or type in rule.types
            if applies and any(rule.matches(short, long) for short, long in readings):
                return rule
        return None

    def admits(self, name: Name, matched: Name, chain: Iterable[Name]) -> bool:
        """Whether a name may join a chain through one name in it.

        ITV News matches News, but may not follow it into the chain of BBC News: a rule that is
        not transitive must hold for every fuller form of the name that it matched. And a name of
        unknown type has taken the type of its chain.
        """
        rule = self.match(name, matched)
        for other in chain:
            if self.spurious(name, other) or (not matched.type and _typed_apart(name, other)):
                return False
            fuller = len(other.core) > len(matched.core) and self.match(matched, other)
            if fuller and not (rule and rule.transitive) and not self.match(name, other):
                return False
        return True

    def _listed(self, text: str) -> tuple[str, ...]:
        return self.name(text).words

    def _are_synonyms(self, a: Name, b: Name) -> bool:
        return not self._synonyms.get(a.words, set()).isdisjoint(self._synonyms.get(b.words, ()))


def _readings(name: Name, type: str) -> Iterator[Name]:
    """The "s" that ends a German or Dutch possessor may be its genitive, or its own as in Hans."""
    yield (name := name._replace(type=type))
    if name.possessive and len(last := name.words[-1]) > 2 and last.endswith("s"):
        yield name._replace(words=(*name.words[:-1], last[:-1]), core=(*name.core[:-1], last[:-1]))


def _typed_apart(a: Name, b: Name) -> bool:
    return bool(a.type and b.type) and a.type != b.type


def _size(name: Name) -> tuple[int, int]:
    return len(name.core), sum(map(len, name.words))
