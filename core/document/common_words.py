"""The words by which heads and turns are found without a parser. See `common_words.toml`."""

import re
import tomllib
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path

_SAMPLE = 3000  # code points


@dataclass(frozen=True, eq=False)
class CommonWords:
    """The function words and heading words of one language, in lower case."""

    lang: str
    determiners: frozenset[str]
    connectors: frozenset[str]
    pronouns: frozenset[str]
    participants: frozenset[str]
    headings: frozenset[str]
    greetings: frozenset[str]
    closings: frozenset[str]


@cache
def common_words_by_language() -> dict[str, CommonWords]:
    data = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    return {
        lang: CommonWords(lang, **{name: frozenset(words.split()) for name, words in lists.items()})
        for lang, lists in data.items()
    }


def common_words(lang: str | None, text: str) -> CommonWords:
    """Those of a language or, if it is unknown or has none, those that fit the text best."""
    return common_words_by_language().get(lang or "") or _best_fitting(text[:_SAMPLE])


@lru_cache(8)
def _best_fitting(sample: str) -> CommonWords:
    words = re.findall(r"\w+", sample.lower())

    def hits(lists: CommonWords) -> int:
        known = lists.determiners | lists.connectors | lists.pronouns | lists.participants
        return sum(word in known for word in words)

    return max(common_words_by_language().values(), key=hits)
