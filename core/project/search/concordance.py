"""The hits of a query in the documents of a folder."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import regex
from msgspec import Struct
from numpy.typing import NDArray

from corefmap.core.cast.cast import Cast
from corefmap.core.document import Span
from corefmap.core.language.names import words_of
from corefmap.core.project.search.query import ANY_VALUE, EVERYBODY, Query
from corefmap.core.project.search.searchable import (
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
_NO_ENTITY = EntityFacts()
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
    def stored_entities(self) -> list[EntityFacts]:
        return self.version.entities()

    @cached_property
    def attribute_columns(self) -> dict[str, tuple[list[str], memoryview]]:
        found = self.version.attributes().items()
        return {name: (values, places.cast("i")) for name, (values, places) in found}

    @cached_property
    def entities(self) -> list[EntityFacts]:
        entities, cast = self.stored_entities, self.cast
        if cast is None:
            return entities
        ids = cast.current_ids([each.cast for each in entities if each.cast])
        return [_as_member(each, ids[each.cast], cast) if each.cast else each for each in entities]

    @cached_property
    def chains(self) -> Sequence[int]:
        return self.version.column(MentionColumn.CHAIN)

    @cached_property
    def _described(self) -> Sequence[int]:
        return self.version.column(MentionColumn.ENTITY)

    def entity(self, row: int) -> EntityFacts:
        return _NO_ENTITY if row == NO_ROW else self.entities[self._described[row]]

    def attributes(self, row: int) -> dict[str, str]:
        """Those of a mention and of its entity."""
        columns = self.attribute_columns.items() if row != NO_ROW else ()
        return {name: values[places[row]] for name, (values, places) in columns if places[row]}

    def title(self, row: int) -> str:
        """The entity's name, or else the words of its first mention."""
        if row == NO_ROW or self.chains[row] == NO_ROW:
            return ""
        return self.entity(row).name or self.words(self.version.span(self.chains[row]))

    def words(self, span: Span) -> str:
        return " ".join(self.text.text[span[0] : span[1]].split())


def _as_member(entity: EntityFacts, id: str, cast: Cast) -> EntityFacts:
    name, type = (member.name, member.type) if (member := cast.member(id)) else ("", "")
    return EntityFacts(name or entity.name, type or entity.type, id, entity.settled)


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
            self._find = regex.compile(f"(?:{self._pattern}){ending}", flags).finditer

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
        version, of_mentions = shown.version, self.query.finds_mentions
        starts, ends = version.column(MentionColumn.START), version.column(MentionColumn.END)
        if not self._pattern:
            rows = np.flatnonzero(self._wanted(shown)).tolist()
            return [Hit(starts[row], ends[row], row) for row in rows]
        heads, around = version.column(MentionColumn.HEAD), version.column(MentionColumn.AROUND)
        (begins, finishes), hits, holding = self._anchors, [], set()
        for start, end in self._matches(shown.text.text):
            row = bisect_right(starts, start) - 1
            while row != NO_ROW and ends[row] < end:
                row = around[row]
            if not of_mentions:
                headed = row != NO_ROW and start <= heads[row] < end
                hits.append(Hit(start, end, row if headed else NO_ROW))
            elif row != NO_ROW and not (
                (begins and starts[row] < start) or (finishes and end < ends[row])
            ):
                holding.add(row)
        if not holding:
            return hits
        wanted = self._wanted(shown).tolist()
        return [Hit(starts[row], ends[row], row) for row in sorted(holding) if wanted[row]]

    def _matches(self, text: str) -> list[Span]:
        """Without white space at their ends. It is faster to check a word's start afterwards."""
        spans, at = [], 0
        with explaining_patterns():
            while at >= 0:
                matches, at = self._find(text, at, timeout=PATIENCE), -1
                for found in matches:
                    start, words = found.start(), found[0].strip()
                    if not words:
                        continue
                    if not self.partial and text[start - 1] != " " and _is_inside_word(text, start):
                        at = start + 1
                        break
                    start = text.index(words, start)
                    spans.append((start, start + len(words)))
        self._matches_a_word |= bool(spans)
        return spans

    def _wanted(self, shown: ShownVersion) -> NDArray[np.bool_]:
        """For each mention, whether it passes the filters."""
        chains = np.asarray(shown.chains)
        wanted = np.ones(len(chains), np.bool_)
        for name, asked in self.query.attributes:
            values, places = shown.attribute_columns.get(name, ([""], None))
            fitting = np.array([_fits(value, asked) for value in values])
            wanted &= fitting[0 if places is None else np.asarray(places)]
        if self.query.filters_entities and wanted.any():
            passing = np.array(list(map(self._is_wanted, shown.entities)))
            wanted &= passing[np.asarray(shown.version.column(MentionColumn.ENTITY))]
            wanted &= chains != NO_ROW
        return wanted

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
