"""Move an annotation from an earlier state of a source to its present state."""

from bisect import bisect_right
from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from itertools import count
from typing import TypeVar

from msgspec import structs

from corefmap.core.annotation.snapshot import Snapshot
from corefmap.core.document import Document, Mention, Span
from corefmap.core.document.alignment import Alignment, Spans
from corefmap.core.document.same_text import line_up_loosely
from corefmap.core.evaluation.aligned_annotation import moved_voices
from corefmap.core.formats.losses import without_mentions

T = TypeVar("T")
_FEW_WORDS = 3  # what a correction may add in one place


class SourceChange:
    """The difference between the text that somebody annotated and its source as it is now."""

    def __init__(self, old: Document, new: Snapshot) -> None:
        self._new = new
        self.alignment = line_up_loosely(new.document, old, ("the source", "its journal"))
        # Writers know a mention of the source by its id, so those ids are kept.
        self._ids = {mention.spans: mention.id for mention in new.mentions}
        self._fresh_ids = count(max((mention.id for mention in new.mentions), default=-1) + 1)

    @property
    def adds_text(self) -> bool:
        """Whether there are new words that somebody should read."""
        text = self._new.document.text
        added = (text[slice(*each.base)].split() for each in self.alignment.differences)
        return any(len(words) > _FEW_WORDS for words in added)

    def spans(self, spans: Spans) -> Spans:
        """In the new text. Empty if all their words are gone."""
        if not self.alignment.differences:
            return self.alignment.spans(spans)
        parts = [moved for span in spans for moved in self._whole_words(span)]
        return Alignment(self._new.document, self._new.document).spans(tuple(parts))

    def place(self, offset: int) -> int:
        """Where a character is in the new text, or where it was if it is gone."""
        before = self.alignment.spans(((0, offset),)) if offset else ()
        return before[0][1] if before else 0

    def is_new(self, offset: int) -> bool:
        """Whether a character of the new text is in a word that the old text lacks."""
        differences = self.alignment.differences
        before = bisect_right(differences, offset, key=lambda each: each.base[0])
        return before > 0 and offset < differences[before - 1].base[1]

    def keep_analysis(self, analysed: Document) -> None:
        """All that is moved from now on gets this copy of the new text."""
        self._new = replace(self._new, document=analysed)

    def mentions(self, old: Iterable[Mention]) -> dict[int, Mention]:
        """By their old ids. Of two that come to have the same words, only one is kept."""
        moved: dict[Spans, tuple[int, Mention]] = {}
        for mention in sorted(old, key=lambda each: each.proposed):
            if (spans := self.spans(mention.spans)) and spans not in moved:
                if spans not in self._ids:
                    self._ids[spans] = next(self._fresh_ids)
                id = self._ids[spans] if self._new.mentions else mention.id
                head = None if mention.head is None else self.alignment.offset(mention.head)
                moved[spans] = mention.id, Mention(id, spans, head, mention.proposed)
        return dict(moved.values())

    def moved(self, old: Snapshot) -> Snapshot:
        """The same annotation on the new text, less the mentions whose words are gone."""
        mentions = self.mentions(old.mentions)
        gone = {each.id for each in old.mentions if each.id not in mentions}
        old = without_mentions(_handed_over(old, gone), gone)
        ids = {id: mention.id for id, mention in mentions.items()}
        snapshot = replace(
            old,
            document=replace(self._new.document, lang=self._new.document.lang or old.document.lang),
            mentions=list(mentions.values()),
            entities=[
                structs.replace(each, mentions=tuple(ids[id] for id in each.mentions))
                for each in old.entities
            ],
            different=[(ids[a], ids[b]) for a, b in old.different],
            non_referring=[ids[id] for id in old.non_referring],
            relations=[
                structs.replace(each, anaphor=ids[each.anaphor], antecedent=ids[each.antecedent])
                for each in old.relations
            ],
            unsure={ids[id]: note for id, note in old.unsure.items()},
            attributes={ids[id]: values for id, values in old.attributes.items()},
            voices={key: ids[id] for key, id in moved_voices(old, self.alignment).items()},
            letters={letter: (ids[id], colour) for letter, (id, colour) in old.letters.items()},
            dismissed=frozenset(
                (kind, moved) for kind, span in old.dismissed for moved in self.spans((span,))
            ),
        )
        return snapshot.in_text_order()

    def merged(self, before: Snapshot, work: Snapshot, deleted: Collection[Spans]) -> Snapshot:
        """The changes from `before` to `work`, on top of the source's present annotation.

        A chain that the person changed is theirs. What the source has added to such a chain is
        left unsettled. All other chains follow the source.
        """
        before, work, new = self.moved(before), self.moved(work), self._new
        unchanged, old_mentions = set(before.entities), {each.id: each for each in before.mentions}
        given = {each.id: each for each in work.mentions}
        changed = [
            entity
            for entity in work.entities
            if entity not in unchanged
            or any(given[id] != old_mentions[id] for id in entity.mentions)
        ]
        idle = set(work.non_referring) - set(before.non_referring)
        theirs = idle.union(*(entity.mentions for entity in changed))
        gone = {each.id for each in new.mentions if each.spans in deleted} - theirs
        rest, whole = without_mentions(new, theirs | gone), set(new.entities)
        mentions = [*rest.mentions, *(given[id] for id in theirs)]
        ids = {mention.id for mention in mentions}
        different = _three_way(*(map(frozenset, s.different) for s in (before, work, new)))
        relations = _three_way(before.relations, work.relations, new.relations)
        unsure = _three_way(*(each.unsure.items() for each in (before, work, new)))
        attributes: dict[int, dict[str, str]] = {}
        for id, name, value in _three_way(*(_values(s.attributes) for s in (before, work, new))):
            attributes.setdefault(id, {})[name] = value
        others = (e if e in whole else structs.replace(e, settled=False) for e in rest.entities)
        snapshot = replace(
            work,
            mentions=mentions,
            entities=[*changed, *others],
            different=[(min(pair), max(pair)) for pair in different if pair <= ids],
            non_referring=[*rest.non_referring, *idle],
            relations=[each for each in relations if {each.anaphor, each.antecedent} <= ids],
            unsure={id: note for id, note in unsure if id in ids},
            attributes={id: values for id, values in attributes.items() if id in ids},
            voices={key: id for key, id in work.voices.items() if id in ids},
            letters={letter: given for letter, given in work.letters.items() if given[0] in ids},
        )
        return snapshot.in_text_order()

    def _whole_words(self, span: Span) -> Spans:
        """Among changed words the letters are only counted off, which may cut a word in two."""
        if not (moved := self.alignment.spans((span,))):
            return ()
        (start, end), old, new = moved[0], self.alignment.other.text, self._new.document.text
        while not _inside_word(old, span[0]) and _inside_word(new, start) and self.is_new(start):
            start -= 1
        while not _inside_word(old, span[1]) and _inside_word(new, end) and self.is_new(end):
            end += 1
        return ((start, end),)


def _inside_word(text: str, offset: int) -> bool:
    """Scripts that put no space between words have no case either."""
    pair = text[max(offset - 1, 0) : offset + 1]
    return len(pair) == 2 and all(c.isdigit() or c.lower() != c.upper() for c in pair)


def _handed_over(old: Snapshot, gone: Collection[int]) -> Snapshot:
    """What a lost mention carried for its entity goes to another mention of that entity."""
    heirs: dict[int, int] = {}
    for entity in old.entities if gone else ():
        if (heir := next((id for id in entity.mentions if id not in gone), None)) is not None:
            heirs |= {id: heir for id in entity.mentions if id in gone}

    def of(id: int) -> int:
        return heirs.get(id, id)

    relations = (
        structs.replace(
            each,
            anaphor=of(each.anaphor) if each.kind == "split" else each.anaphor,
            antecedent=of(each.antecedent),
        )
        for each in old.relations
    )
    different = ((of(a), of(b)) for a, b in old.different)
    return replace(
        old,
        relations=list(dict.fromkeys(relations)),
        different=[(a, b) for a, b in dict.fromkeys(different) if a != b],
        voices={key: of(id) for key, id in old.voices.items()},
        letters={letter: (of(id), colour) for letter, (id, colour) in old.letters.items()},
    )


def _values(attributes: Mapping[int, Mapping[str, str]]) -> list[tuple[int, str, str]]:
    return [(id, name, value) for id, own in attributes.items() for name, value in own.items()]


def _three_way(before: Iterable[T], work: Iterable[T], source: Iterable[T]) -> list[T]:
    """The source's items, without those that the work removed and with those that it added."""
    old, own = set(before), dict.fromkeys(work)
    kept = [item for item in source if item in own or item not in old]
    return list(dict.fromkeys([*kept, *(item for item in own if item not in old)]))
