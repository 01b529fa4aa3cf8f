"""The hits of a query in the documents of a folder."""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import compress
from typing import NamedTuple

import regex
from msgspec import Struct, structs

from corefmap.core.cast.cast import Cast
from corefmap.core.cast.names import words_of
from corefmap.core.document import Span
from corefmap.core.project.query import ANY_VALUE, EVERYBODY, Query
from corefmap.core.project.searchable import (
    NO_ROW,
    EntityFacts,
    LinedText,
    MentionColumn,
    Refusal,
    SearchableDocument,
    SearchableVersion,
)
from corefmap.core.session.search import PATIENCE, explaining_patterns

# A letter of a script that puts spaces between its words.
_LETTER = (
    r"(?![\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}])[\p{L}\p{M}\p{N}]"
)
_INSIDE_WORD = rf"(?<={_LETTER}){_LETTER}"
_is_inside_word = regex.compile(_INSIDE_WORD).match


class Hit(Struct, frozen=True, gc=False):
    """Some words of a text, and the mention that they stand for, if any."""

    start: int
    end: int
    row: int


@dataclass(eq=False)
class ShownVersion:
    """One version of a document, with its entities as the cast has them now."""

    document: SearchableDocument
    version: SearchableVersion
    cast: Cast | None
    own: bool = False  # the person who is looking may change it

    @property
    def text(self) -> LinedText:
        return self.document.texts[self.version.text]

    @cached_property
    def entities(self) -> list[EntityFacts]:
        entities, cast = self.version.entities, self.cast
        if cast is None:
            return entities
        ids = cast.current_ids(each.cast for each in entities if each.cast)
        return [structs.replace(e, **cast.notes(ids[e.cast])) if e.cast else e for e in entities]

    @cached_property
    def chains(self) -> Sequence[int]:
        return self.version.column(MentionColumn.CHAIN)

    @cached_property
    def _described(self) -> Sequence[int]:
        return self.version.column(MentionColumn.ENTITY)

    def entity(self, row: int) -> EntityFacts:
        return self.entities[0 if row == NO_ROW else self._described[row]]

    def attributes(self, row: int) -> dict[str, str]:
        """Those of a mention and of its entity."""
        own = 0 if row == NO_ROW else self.version.column(MentionColumn.ATTRIBUTES)[row]
        return dict(self.entity(row).attributes + self.version.attributes[own])

    def title(self, row: int) -> str:
        """The entity's name, or else the words of its first mention."""
        if row == NO_ROW or self.chains[row] == NO_ROW:
            return ""
        return self.entity(row).name or self.words(self.version.span(self.chains[row]))

    def words(self, span: Span) -> str:
        return " ".join(self.text.text[span[0] : span[1]].split())


class DocumentHits(NamedTuple):
    """The hits in one version of a document, in text order."""

    shown: ShownVersion
    hits: Sequence[Hit]


def versions_to_read(
    document: SearchableDocument, annotator: str | None
) -> list[SearchableVersion] | Refusal:
    """As every command chooses: that person's, or else the adjudicated or the only one."""
    if annotator == EVERYBODY and document.works:
        return [document.versions[place] for place in document.works]
    chosen = document.chosen.get("" if annotator in (None, EVERYBODY) else annotator or "", 0)
    return chosen if isinstance(chosen, Refusal) else [document.versions[chosen]]


class Search:
    """One query, ready to be put to many documents."""

    def __init__(self, query: Query, cast: Cast | None) -> None:
        self.query, self._cast = query, cast
        self.partial = query.partial  # whether parts of words are matched
        self._anchors = begins, ends = query.anchors
        self._pattern = query.pattern[begins : len(query.pattern) - ends]
        self._compile()
        self._entity_words = words_of(query.entity or "")
        self._members = self._members_called(query.entity or "")

    def results(self, versions: Sequence[ShownVersion]) -> Iterator[DocumentHits]:
        """One for each version. If no whole word matches, all again for parts of words."""
        for shown in versions:
            yield DocumentHits(shown, self._hits(shown))
        if self._pattern and not (self.partial or self._matches_a_word):
            self.partial = True
            self._compile()
            yield from self.results(versions)

    def _compile(self) -> None:
        flags = 0 if self.query.minds_case else regex.IGNORECASE
        ending = "" if self.partial else f"(?!{_INSIDE_WORD})"
        self._matches_a_word = False
        with explaining_patterns():
            regex.compile(self._pattern)  # alone, so that an error names the place as it was typed
            self._find = regex.compile(f"(?:{self._pattern}){ending}", flags).search

    def _members_called(self, name: str) -> set[str]:
        """By id, letter or whole name. With none, any name that has those words will do."""
        if not (name and self._cast):
            return set()
        cast = self._cast
        if id := cast.by_letter.get(name) or (cast.has_entered(name) and cast.current_id(name)):
            return {id}
        namesakes = cast.sharing_a_word(self._entity_words)
        return {each.id for each in namesakes if words_of(each.name) == self._entity_words}

    def _hits(self, shown: ShownVersion) -> Sequence[Hit]:
        version, wanted = shown.version, self._wanted(shown)
        starts, ends = version.column(MentionColumn.START), version.column(MentionColumn.END)
        if wanted is None:
            return ()
        if not self._pattern:
            rows = compress(range(len(starts)), map(wanted, range(len(starts))))
            return [Hit(starts[row], ends[row], row) for row in rows]
        heads, around = version.column(MentionColumn.HEAD), version.column(MentionColumn.AROUND)
        of_mentions, (begins, finishes), hits = self.query.finds_mentions, self._anchors, []
        for start, end in self._matches(shown.text.text):
            row = bisect_right(starts, start) - 1
            while row != NO_ROW and ends[row] < end:
                row = around[row]
            if not of_mentions:
                hits.append(
                    Hit(start, end, row if row != NO_ROW and start <= heads[row] < end else NO_ROW)
                )
            elif row != NO_ROW and wanted(row):
                loose = (begins and starts[row] < start) or (finishes and end < ends[row])
                if not loose:
                    hits.append(Hit(starts[row], ends[row], row))
        return sorted(set(hits), key=lambda hit: hit.row) if of_mentions else hits

    def _matches(self, text: str) -> list[Span]:
        spans, at = [], 0
        with explaining_patterns():
            while at <= len(text) and (found := self._find(text, at, timeout=PATIENCE)):
                start, end = found.span()
                words = found[0].strip()
                if not words or not (self.partial or _is_inside_word(text, start) is None):
                    at = start + 1
                    continue
                start = text.index(words, start)
                spans.append((start, start + len(words)))
                at = end
        self._matches_a_word |= bool(spans)
        return spans

    def _wanted(self, shown: ShownVersion) -> Callable[[int], bool] | None:
        """Tells of each mention whether it passes the filters. None if no mention does."""
        query = self.query
        if not (query.filters_entities or query.attributes):
            return lambda row: True
        passing = list(map(self._is_wanted, shown.entities))
        if not any(passing):
            return None
        entities, chains = shown.version.column(MentionColumn.ENTITY), shown.chains
        if not query.attributes:
            return lambda row: passing[entities[row]] and chains[row] != NO_ROW
        own, known = shown.version.column(MentionColumn.ATTRIBUTES), dict[tuple[int, int], bool]()

        def has_attributes(row: int) -> bool:
            if (key := (entities[row], own[row])) not in known:
                values = shown.attributes(row)
                fitting = (_fits(values.get(name, ""), asked) for name, asked in query.attributes)
                known[key] = passing[key[0]] and all(fitting)
            return known[key] and not (query.filters_entities and chains[row] == NO_ROW)

        return has_attributes

    def _is_wanted(self, entity: EntityFacts) -> bool:
        query = self.query
        if query.type is not None and not _fits(entity.type, query.type):
            return False
        if query.in_cast is not None:
            outside = bool(entity.name) and entity.settled and not entity.cast
            if not (entity.cast if query.in_cast else outside):
                return False
        if query.entity is None or entity.cast == query.entity:
            return True
        if self._members:
            return entity.cast in self._members
        asked = self._entity_words
        return bool(asked and entity.name) and set(asked) <= set(words_of(entity.name))


def _fits(value: str, asked: str) -> bool:
    return bool(value) if asked == ANY_VALUE else value.casefold() == asked.casefold()


def with_hits(results: Iterable[DocumentHits]) -> list[DocumentHits]:
    return [each for each in results if each.hits]
