"""The proper name in a mention, and whether two names can be those of one entity."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from itertools import islice
from typing import NamedTuple

from corefmap.core.document import Document, Mention
from corefmap.core.document.common_words import common_words
from corefmap.core.document.heads import head_word
from corefmap.core.language.features.categories import Gender, Semantic
from corefmap.core.language.languages import bundled_languages
from corefmap.core.language.lexicon.word_lists import Lexicon, given_names, lexicon

SAME_NAME, PART_OF_NAME = 1.0, 0.5
_PARTICLE = re.compile(r"of|d[aeiu]|del(la)?|v[ao]n|[dt]e[nr]|zu|l[ae]|al|bin|[-.]")
_POSSESSIVE = re.compile(r"\s?['’]s?$")
_WORD = re.compile(r"\w+")
_NAMING = 12  # mentions from the start of a chain, in which a name is looked for
_LONGEST = 80  # code points; a mention beyond that is searched no further than this from its head


class ComparedName(NamedTuple):
    """A name as it is compared: in lower case, with its titles apart."""

    titles: frozenset[str]
    words: tuple[str, ...]
    gender: int


@cache
def _lexicons() -> list[Lexicon]:
    """A cast may span languages, and a title is seldom another language's surname."""
    return list(map(lexicon, bundled_languages()))


def words_of(name: str) -> list[str]:
    return _WORD.findall(unicodedata.normalize("NFKC", name).casefold())


@lru_cache(1 << 15)
def _spaced(name: str) -> str:
    return " " + " ".join(words_of(name))


def begins_words(typed: Sequence[str], name: str) -> bool:
    """Whether each of some lower-case words is the beginning of one in a name."""
    return all(f" {word}" in _spaced(name) for word in typed)


@lru_cache(1 << 15)
def parsed(name: str) -> ComparedName:
    words, lists = words_of(name), _lexicons()
    count = 0
    while count < len(words) - 1 and any(words[count] in each.titles for each in lists):
        count += 1
    sexes = [each.sexes.get(word) for word in words[: count or 1] for each in lists]
    if not count and words:
        sexes.append(given_names().get(words[0]))
    gender = next(filter(None, sexes), int(Gender.ANY))
    return ComparedName(frozenset(words[:count]), tuple(words[count:]), gender)


def likeness(one: str, other: str) -> float:
    """`PART_OF_NAME` for "Darcy" and "Mr. Darcy", and 0 for "Mr. Hurst" and "Mrs. Hurst"."""
    a, b = parsed(one), parsed(other)
    if not (a.words and b.words and a.gender & b.gender):
        return 0.0
    if a.titles and b.titles and a.titles.isdisjoint(b.titles):
        return 0.0
    if a.words == b.words and a.titles == b.titles:
        return SAME_NAME
    if len(a.words) > len(b.words):
        a, b = b, a
    inflected = [
        *b.words,
        *(word + "s" for word in b.words),
        *(w.removesuffix("s") for w in b.words),
    ]
    return PART_OF_NAME * all(word in inflected for word in a.words)


def name_in(document: Document, mention: Mention) -> str:
    """ "Mr. Bennet" for "my dear Mr. Bennet"; empty for a pronoun, a description or a date."""
    text, head = document.text, head_word(document, mention)
    if text[head[0]].islower():
        return ""
    start, end = next((each for each in mention.spans if head[0] < each[1]), mention.spans[-1])
    spans = document.words_within(max(start, head[0] - _LONGEST), min(end, head[1] + _LONGEST))
    if head not in spans:
        return ""
    words, at = [text[slice(*span)] for span in spans], spans.index(head)
    first, last = _extent(words, at, document)
    if not _is_name(document, mention, head, words[first : last + 1], words[last + 1 :]):
        return ""
    name = text[max(start, spans[first][0]) : min(end, spans[last][1])]
    return _POSSESSIVE.sub("", " ".join(name.split())).strip("_*")


def first_name_in(document: Document, chain: Iterable[Mention]) -> str:
    """The first name among the early mentions of a chain."""
    return next(filter(None, (name_in(document, each) for each in islice(chain, _NAMING))), "")


def _extent(words: Sequence[str], head: int, document: Document) -> tuple[int, int]:
    """The first and the last word of the run of capitalised words around the head."""
    listed, common = lexicon(document.lang), common_words(document.lang, document.text)

    def belongs(word: str) -> bool:
        lower = word.lower().rstrip(".")
        if lower in listed.titles:
            return True
        function = common.determiners, common.connectors, common.participants, common.greetings
        return word[0].isupper() and (
            len(lower) == 1 or not any(lower in each for each in function)
        )

    def reach(step: int) -> int:
        edge, place = head, head + step
        while 0 <= place < len(words):
            if belongs(words[place]) and (step < 0 or words[place][0].isupper()):
                edge = place
            elif not _PARTICLE.fullmatch(words[place]):
                break
            place += step
        return edge

    return reach(-1), reach(1)


def _is_name(
    document: Document,
    mention: Mention,
    head: tuple[int, int],
    name: Sequence[str],
    rest: Sequence[str],
) -> bool:
    text, trees, listed = document.text, document.trees, lexicon(document.lang)
    word = text[slice(*head)]
    lower = word.lower()
    if (len(name) < 3 and listed.classes.get(lower) == Semantic.TIME) or not word[0].isalpha():
        return False
    covered = document.tokens.covering((mention.start, mention.end))
    if covered and covered.stop <= len(trees):
        token = document.tokens.covering(head).start
        conjuncts = (t for t in covered if trees.deps[t] == "conj" and t + trees.heads[t] == token)
        titled = len(name) > 1 and name[0].lower().rstrip(".") in listed.titles
        return (trees.pos[token] == "PROPN" or titled) and next(conjuncts, None) is None
    common = common_words(document.lang, text)
    if not word[0].isupper() or any(each[0].isupper() for each in rest):
        return False
    if any(lower in each for each in (common.pronouns, common.participants, common.determiners)):
        return False
    return len(name) > 1 or not re.search(rf"{re.escape(lower)}\b(?<!\w.{{{len(lower)}}})", text)
