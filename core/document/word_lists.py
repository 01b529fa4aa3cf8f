"""The words by which heads and turns are found without a parser. See `word_lists.toml`."""

import re
import tomllib
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path

_SAMPLE = 3000  # code points


@dataclass(frozen=True, eq=False)
class WordLists:
    """The function words and heading words of one language, in lower case."""

    lang: str
    determiners: frozenset[str]
    connectors: frozenset[str]
    pronouns: frozenset[str]
    participants: frozenset[str]
    headings: frozenset[str]


@cache
def all_word_lists() -> dict[str, WordLists]:
    data = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    return {
        lang: WordLists(lang, **{name: frozenset(words.split()) for name, words in lists.items()})
        for lang, lists in data.items()
    }


def word_lists(lang: str | None, text: str) -> WordLists:
    """Those of a language or, if it is unknown or has none, those that fit the text best."""
    return all_word_lists().get(lang or "") or _best_fitting(text[:_SAMPLE])


@lru_cache(8)
def _best_fitting(sample: str) -> WordLists:
    words = re.findall(r"\w+", sample.lower())

    def hits(lists: WordLists) -> int:
        known = lists.determiners | lists.connectors | lists.pronouns | lists.participants
        return sum(word in known for word in words)

    return max(all_word_lists().values(), key=hits)
