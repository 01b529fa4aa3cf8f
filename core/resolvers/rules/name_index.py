"""The names of a document, and which of them match. Each spelling is read once and kept."""

from bisect import bisect
from collections import defaultdict
from functools import cached_property
from threading import Lock

import numpy as np

from corefmap.core.document import IntArray
from corefmap.core.language.features.categories import Animacy, Kind, Role, Semantic
from corefmap.core.language.features.phrases import NONE
from corefmap.core.language.features.table import MentionTable
from corefmap.core.language.lexicon.inflection import inflection
from corefmap.core.language.lexicon.word_lists import lexicon
from corefmap.core.resolvers.rules.name_lists import NameLists
from corefmap.core.resolvers.rules.orthomatcher import (
    ORGANIZATION,
    PERSON,
    PLACE,
    RULES,
    TIME,
    UNKNOWN,
    Name,
    Orthomatcher,
)

_MOST_COMPARED = 40  # spellings either side of a name, among those that share a key with it
_JOINERS = ("-", "–", "&")
_TYPES: dict[int, str] = {
    Semantic.PERSON: PERSON,
    Semantic.GROUP: ORGANIZATION,
    Semantic.PLACE: PLACE,
    Semantic.TIME: TIME,
}


def _type_of(table: MentionTable, row: int) -> str:
    """Unknown where the word lists are unsure: a lone "Lincoln" may be a man, a town or a car."""
    semantic = int(table.semantic[row])
    unsure = semantic == Semantic.PERSON and table.animacy[row] == Animacy.ANY
    return UNKNOWN if unsure or table.acronym[row] else _TYPES.get(semantic, UNKNOWN)


def _written_name(table: MentionTable, row: int, type: str) -> str:
    """The capitalised words around the head: "Bank of Lund" in "the old Bank of Lund"."""
    text, tokens = table.document.text, table.document.tokens
    first, stop, head = int(table.first[row]), int(table.stop[row]), int(table.head[row])
    starts = np.maximum(tokens.starts[first:stop], table.start[row]).tolist()
    ends = np.minimum(tokens.ends[first:stop], table.end[row]).tolist()
    words = [text[start:end] for start, end in zip(starts, ends, strict=True)]
    small = lexicon(table.discourse.lang).stopwords
    low = high = head - first
    while low and (words[low - 1][:1].isupper() or words[low - 1] in (*_JOINERS, ".")):
        low -= 1
    for at, word in enumerate(words[high + 1 :], high + 1):
        inverted = word == "," and len(words) == 3  # "Lind, Ada"
        bridges = word in small and not (type == PERSON and high > low)
        if word[:1].isupper() or word[:1].isdigit() or (word[1:] == "s" and at == len(words) - 1):
            high = at
        elif not (inverted or bridges or word in _JOINERS):
            break
    return text[starts[low] : ends[high]]


class Spellings:
    """The distinct names of a document, and which of them match.

    Filed under the codes of `table.string`, so it serves every table that shares those codes.
    """

    def __init__(self, table: MentionTable, lists: NameLists) -> None:
        self.codes = table.discourse.codes
        self.matcher = Orthomatcher(lexicon(table.discourse.lang), lists)
        self.letters = np.frombuffer(table.document.text.encode("utf-32-le", "replace"), "<U1")
        self.names: dict[int, Name] = {}
        self._by_key: dict[object, list[int]] = defaultdict(list)
        self._matches: dict[int, dict[int, int]] = {}
        self._lock = Lock()

    def learn(self, table: MentionTable, rows: IntArray) -> None:
        with self._lock:
            rows = rows[~np.isin(table.string[rows], list(self.names))]
            if not len(rows):
                return
            codes, firsts = np.unique(table.string[rows], return_index=True)
            for code, row in zip(codes.tolist(), rows[firsts].tolist(), strict=True):
                type = _type_of(table, row)
                written = _written_name(table, row, type)
                genitive = table.role[row] in (Role.POSSESSOR, Role.MODIFIER)
                self.names[code] = name = self.matcher.name(
                    written, type, genitive, int(table.sex[row])
                )
                for key in dict.fromkeys(self.matcher.keys(name)):
                    self._by_key[key].append(code)
            self._matches = {}

    def matches(self, code: int) -> dict[int, int]:
        """The spellings that match one, each with the index of its rule."""
        if (found := self._matches.get(code)) is None:
            name, others = self.names[code], {code}
            for key in self.matcher.keys(name):
                place = bisect(alike := self._by_key[key], code)
                others.update(alike[max(0, place - _MOST_COMPARED) : place + _MOST_COMPARED])
            rules = ((other, self.matcher.match(name, self.names[other])) for other in others)
            found = self._matches[code] = {
                other: RULES.index(rule) for other, rule in rules if rule
            }
        return found


class NameIndex:
    """The names of one table."""

    def __init__(self, table: MentionTable, spellings: Spellings) -> None:
        self._table, self.spellings = table, spellings

    @cached_property
    def codes(self) -> IntArray:
        """The spelling of each row that is a name; else 0."""
        table = self._table
        named = table.kind == Kind.NAME
        if not inflection(table.discourse.lang).capitalises_nouns:
            # Taggers often take the "News" of "BBC News" for a common noun.
            tokens = table.discourse.divided.tokens
            capital = np.strings.isupper(self.spellings.letters[tokens.starts[table.head]])
            inside = table.head != tokens.sentences[table.sentence]
            phrase = (table.kind == Kind.NOUN) | (table.head > table.first)
            named |= capital & inside & phrase
            named |= capital & phrase & np.isin(table.word, table.word[named])
        named &= table.coordinated == 0
        self.spellings.learn(table, np.flatnonzero(named).astype(np.int32))
        return table.string * named

    @cached_property
    def _occurrences(self) -> np.ndarray:
        rows = np.flatnonzero(self.codes)
        return np.sort(self.codes[rows].astype(np.int64) << 32 | rows)

    def links(self, rows: range) -> tuple[IntArray, IntArray]:
        """To each name among `rows`, from the last mention of each spelling that matches it."""
        codes = enumerate(self.codes[rows.start : rows.stop].tolist(), rows.start)
        wanted = [
            (other, row) for row, code in codes if code for other in self.spellings.matches(code)
        ]
        others, later = np.array(wanted, np.int64).reshape(-1, 2).T
        places = self._occurrences.searchsorted(others << 32 | later) - 1
        found = self._occurrences[places]
        kept = (places >= 0) & (found >> 32 == others)
        return (found[kept] & 0xFFFFFFFF).astype(np.int32), later[kept].astype(np.int32)

    def rules(self, earlier: np.ndarray, later: np.ndarray) -> IntArray:
        """The index of the orthomatcher's rule for each link, or NONE."""
        ours, theirs = self.codes[earlier], self.codes[later]
        named = np.flatnonzero((ours > 0) & (theirs > 0))
        found = np.full(len(ours), NONE, np.int32)
        pairs = zip(ours[named].tolist(), theirs[named].tolist(), strict=True)
        found[named] = [self.spellings.matches(b).get(a, NONE) for a, b in pairs]
        return found
