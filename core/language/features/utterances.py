"""Quotations, turns and letters, with the mentions that stand for speaker and addressee."""

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import Literal, NamedTuple

import numpy as np

from corefmap.core.document import IntArray, Span
from corefmap.core.document.common_words import common_words
from corefmap.core.document.correspondence import NameLine, find_letters
from corefmap.core.language.features.categories import Animacy, Kind, Number, Role
from corefmap.core.language.features.phrases import NONE
from corefmap.core.language.features.quotations import quotation_spans
from corefmap.core.language.features.table import MentionTable

UtteranceKind = Literal["quotation", "turn", "letter"]
_LOOKED_BACK = 2000  # rows in which an earlier mention with the same name is looked for
_INDENT = 10  # code points, at most
_ASIDE = frozenset(',.!?;:"“”‘’—–-…')  # marks that set a vocative apart
_CLOSING_MARKS = frozenset("\"'“”‘’«»")
_TO = ("to", "zu", "tegen", "aan")


class Party(NamedTuple):
    """The mentions that stand for the speaker of an utterance, or for its addressee."""

    named: int  # the row of "Ada" in "said Ada", "Ada:", "Dear Ada" or "Look, Ada"; or NONE
    pronouns: list[int]  # the rows of "I", "me" and "my", or of "you" and "your"

    @property
    def rows(self) -> list[int]:
        return [self.named] * (self.named != NONE) + self.pronouns


@dataclass(frozen=True)
class Utterance:
    """What one person says or writes at a time."""

    kind: UtteranceKind
    number: int  # among those of its kind
    spans: tuple[Span, ...]
    speaker: Party
    addressee: Party
    answers: bool = False  # it follows the one before in a conversation
    whole: bool = True  # else its parts may be several people's, in a file with no paragraphs
    voice: int = 0  # the code of the speaker's name, where the text or the file gives one

    def parties(self, row: int) -> tuple[Party, Party] | None:
        """The one that a mention stands for, and the other one."""
        for own, other in ((self.speaker, self.addressee), (self.addressee, self.speaker)):
            if row == own.named or row in own.pronouns:
                return own, other
        return None


class Utterances:
    """Finds the utterances of a table where they are asked for."""

    def __init__(self, table: MentionTable) -> None:
        self.table, self._discourse = table, table.discourse
        # A cache of a bound method would be a cycle, which the app's frozen heap never frees.
        self._known: dict[tuple[UtteranceKind, int], Utterance] = {}

    def at(self, offset: int) -> Utterance | None:
        """The innermost one around an offset. Its tag and the words between its parts count too."""
        return next(self.around(offset), None)

    def around(self, offset: int) -> Iterator[Utterance]:
        """Innermost first."""
        turns = self._discourse.turns
        number = bisect_right(turns, offset, key=lambda turn: turn.spans[0][0])
        for each in range(max(0, number - 1), min(number + 1, len(turns))):
            turn = turns[each]
            start, end = turn.spans[0][0], turn.spans[-1][1]
            if turn.tag:
                words = self._discourse.divided.tokens.word(turn.tag.token)
                start, end = min(start, words[0]), max(end, words[1])
            if start <= offset < end:
                yield self.numbered("quotation", each)
        starts, codes = self._turns
        if codes[number := int(starts.searchsorted(offset, "right")) - 1]:
            yield self.numbered("turn", number)
        letters = find_letters(self.table.document.text)
        number = bisect_right(letters, offset, key=lambda letter: letter.start) - 1
        if number >= 0 and offset < letters[number].end:
            yield self.numbered("letter", number)

    def of(self, row: int) -> Utterance | None:
        """The one whose speaker or addressee a mention stands for."""
        table = self.table
        if table.kind.item(row) == Kind.OTHER or table.animacy.item(row) == Animacy.INANIMATE:
            return None
        head = self._discourse.divided.tokens.starts.item(table.head.item(row))
        return next((each for each in self.around(head) if each.parties(row)), None)

    def before(self, utterance: Utterance | None) -> Utterance | None:
        """The one that it answers."""
        if utterance is None or not utterance.answers:
            return None
        return self.numbered(utterance.kind, utterance.number - 1)

    def same_name(self, named: int, before: int) -> int:
        """The last row before another that has the name of the row `named`; or NONE."""
        table, start = self.table, max(0, before - _LOOKED_BACK)
        if named == NONE or table.kind.item(named) != Kind.NAME:
            return NONE
        near = slice(start, before)
        core, cores = table.core.item(named), table.core[near]
        # "Tom" and "Brandt" both name Tom Brandt, but Anna Brandt does not.
        alike = (cores == core) | (table.opening[near] == core) | (table.lemma[near] == core)
        alike |= (cores == table.opening.item(named)) | (cores == table.lemma.item(named))
        alike &= (table.kind[near] == Kind.NAME) & (table.animacy[near] != Animacy.INANIMATE)
        alike &= table.coordinated[near] == 0
        alike &= table.sex[near] & table.sex.item(named) > 0  # Mr and Mrs Lind are two
        return start + found.item(-1) if len(found := alike.nonzero()[0]) else NONE

    def follows_at_once(self, utterance: Utterance, before: Utterance) -> bool:
        """Whether a quotation opens the paragraph after that of the one before."""
        paragraphs, start = self._discourse.paragraphs, utterance.spans[0][0]
        edges = np.array((before.spans[-1][1], start), np.int32)
        earlier, own = paragraphs.searchsorted(edges, "right").tolist()
        return own == earlier + 1 and start - paragraphs.item(own - 1) < _INDENT

    def converse(self, before: Utterance, utterance: Utterance) -> bool:
        """Whether two are said to each other. In the news, quotations merely follow each other."""
        if utterance.kind != "quotation" or self.follows_at_once(utterance, before):
            return True
        return self.is_addressed(before) or self.is_addressed(utterance)

    def is_pronoun(self, row: int) -> bool:
        return bool(self.table.kind.item(row) == Kind.PRONOUN)

    def is_addressed(self, utterance: Utterance) -> bool:
        """Whether it is said to somebody, who may answer."""
        end = utterance.spans[-1][1]
        return bool(utterance.addressee.rows) or "?" in self.table.document.text[end - 3 : end]

    def has_sure_tag(self, utterance: Utterance) -> bool:
        """Whether a verb of speech names a quotation's speaker, as in "she said"."""
        tag, table = utterance.speaker.named, self.table
        if utterance.kind != "quotation" or tag == NONE or not utterance.whole:
            return False
        return table.strings[table.governor_lemma.item(tag)] in self._discourse.words.speech_verbs

    def people_near(self, utterance: Utterance, count: int) -> Iterator[tuple[int, bool]]:
        """The rows of persons, nearest first: in so many rows before it, in it, and just after.

        With each comes whether it may bring in somebody new, as a name does the first time.
        """
        table = self.table
        edges = np.array((utterance.spans[0][0], utterance.spans[-1][1]), np.int32)
        first, stop = table.start.searchsorted(edges).tolist()
        rows = np.arange(max(0, first - count), min(stop + count // 20, first + count, len(table)))
        rows = rows[(table.animacy[rows] == Animacy.ANIMATE) | (table.kind[rows] == Kind.NAME)]
        unsure = (table.animacy[rows] != Animacy.ANIMATE) | (table.person[rows] < 3)
        rows = rows[np.lexsort((np.abs(rows - first), unsure))]
        for row in rows[table.animacy[rows] != Animacy.INANIMATE].tolist():
            yield row, not self.is_pronoun(row) and self.same_name(row, row) == NONE

    @cached_property
    def voices(self) -> frozenset[int]:
        """The codes of the names of all who have turns."""
        return frozenset(self._turns[1].tolist()) - {0}

    @cached_property
    def _turns(self) -> tuple[IntArray, IntArray]:
        """The offset at which each run of one speaker's sentences starts, and that speaker."""
        tokens, codes = self.table.document.tokens, self._discourse.given_speakers[0]
        if not self.table.document.speakers:
            return np.zeros(1, np.int32), np.zeros(1, np.int32)
        firsts = np.flatnonzero(np.diff(codes, prepend=-1))
        starts = tokens.starts[tokens.sentences[firsts]]
        starts[0] = 0
        return starts, codes[firsts]

    def numbered(self, kind: UtteranceKind, number: int) -> Utterance:
        if (kind, number) not in self._known:
            make = {"quotation": self._quotation, "turn": self._turn, "letter": self._letter}[kind]
            self._known[kind, number] = make(number)
        return self._known[kind, number]

    def _quotation(self, number: int) -> Utterance:
        table, turn = self.table, self._discourse.turns[number]
        rows = [row for span in turn.spans for row in self._own_rows(self._inside(span))]
        tag = table.rows_headed_by(np.array([turn.tag.token])).item() if turn.tag else NONE
        found = self._utterance("quotation", number, turn.spans, rows, tag)
        if found.addressee.named == NONE and tag != NONE:
            found = replace(found, addressee=found.addressee._replace(named=self._told(tag)))
        gaps = (table.document.text[a[1] : b[0]] for a, b in pairwise(turn.spans))
        # A speech of several paragraphs has a closing mark only after its last one.
        end = self._discourse.turns[number - 1].spans[-1][1]
        runs_on = table.document.text[max(0, end - 3) : end].rstrip()[-1:] not in _CLOSING_MARKS
        whole = self._discourse.in_paragraphs or not any("\n" in gap for gap in gaps)
        return replace(found, answers=turn.answers and not runs_on, whole=whole)

    def _turn(self, number: int) -> Utterance:
        (starts, codes), table = self._turns, self.table
        last = number + 1 == len(starts)
        span = starts.item(number), len(table.document.text) if last else starts.item(number + 1)
        rows, voice = self._own_rows(span), codes.item(number)
        labels = (row for row in rows[:3] if table.string.item(row) == voice)
        label = next(labels, NONE) if table.document.turns else NONE
        found = self._utterance("turn", number, (span,), rows, label)
        return replace(found, answers=bool(number and codes[number - 1]), voice=voice)

    def _letter(self, number: int) -> Utterance:
        letter = find_letters(self.table.document.text)[number]
        span = letter.start, letter.end
        rows = self._own_rows(span)
        signer = self._named(letter.signature)
        found = self._utterance("letter", number, (span,), rows, signer)
        if letter.signature and signer != NONE:
            found.speaker.pronouns.extend(self._described_before(letter.signature.name[0], rows))
        return replace(
            found, addressee=found.addressee._replace(named=self._named(letter.greeting))
        )

    def _utterance(
        self, kind: UtteranceKind, number: int, spans: tuple[Span, ...], rows: list[int], tag: int
    ) -> Utterance:
        table = self.table
        pronouns = [row for row in rows if self.is_pronoun(row)]
        singular = [row for row in pronouns if table.number.item(row) & Number.SINGULAR]
        me, you = ([row for row in singular if table.person.item(row) == n] for n in (1, 2))
        called = [row for row in rows if row != tag and self._is_vocative(row)]
        several = len({table.core.item(row) for row in called}) > 1
        addressee = Party(called[0] if called and not several else NONE, [] if several else you)
        return Utterance(kind, number, spans, Party(tag, me), addressee)

    def _inside(self, quotation: Span) -> Span:
        """Without its marks, which in some corpora are `` and ''."""
        start, end = quotation
        mark = 2 if self.table.document.text.startswith("``", start) else 1
        return start + mark, max(start + mark, end - mark)

    def _own_rows(self, span: Span) -> list[int]:
        """Those that begin in a span, but not in a quotation within it."""
        table = self.table
        low, high = table.start.searchsorted(np.array(span, np.int32)).tolist()
        own = np.ones(high - low, np.bool_)
        for quoted in quotation_spans(table.document.text[slice(*span)]):
            first, stop = table.start[low:high].searchsorted(np.add(quoted, span[0]))
            own[first:stop] = False
        return (own.nonzero()[0] + low).tolist()

    def _is_vocative(self, row: int) -> bool:
        """As in "Look, Ada", "Thanks Ada" and "@Ada". The parser misses most of them."""
        table, words = self.table, self._discourse.divided
        if table.kind.item(row) == Kind.PRONOUN or table.coordinated.item(row):
            return False
        if table.role.item(row) == Role.VOCATIVE:
            return table.animacy.item(row) != Animacy.INANIMATE
        start, end = table.start.item(row), table.end.item(row)
        if "@" in words.text[max(0, start - 1) : start + 1] and " " not in words.text[start:end]:
            return not words.text[max(0, start - 2) : start].rstrip("@")[-1:].isalnum()
        known = table.string.item(row) in self.voices
        person = table.kind.item(row) == Kind.NAME and table.animacy.item(row) != Animacy.INANIMATE
        if not (known or person):
            return False
        before = words.text[max(0, start - 20) : start].split() or ["."]
        after = words.text[end : end + 3].lstrip(" ")[:1]
        common = common_words(self._discourse.lang, words.text)
        greeted = before[-1].lower() in common.greetings | common.closings
        apart = greeted or before[-1][-1] in _ASIDE
        after_you = row > 0 and table.person.item(row - 1) == 2
        after_you = after_you and words.text[table.end.item(row - 1) : start].strip() == ","
        return (after in _ASIDE or not after.strip()) and apart and (known or greeted or after_you)

    def _told(self, tag: int) -> int:
        """The "Bo" of "Ada said to Bo" and of "Ada asked Bo"."""
        table = self.table
        for row in range(tag + 1, min(tag + 4, len(table))):
            same_verb = table.governor.item(row) == table.governor.item(tag) != NONE
            if same_verb and table.animacy.item(row) == Animacy.ANIMATE:
                told = table.role.item(row) in (Role.OBJECT, Role.INDIRECT_OBJECT)
                verb, words = table.strings[table.governor_lemma.item(row)], self._discourse.words
                to = table.strings[table.preposition.item(row)] in _TO
                if (told or to) and verb in words.speech_verbs and not table.quotation.item(row):
                    return row
        return NONE

    def _described_before(self, signature: int, rows: list[int]) -> list[int]:
        """The "Your loving aunt" above a signature."""
        table = self.table
        return [
            row
            for row in rows[-8:]
            if table.kind.item(row) == Kind.NOUN and table.animacy.item(row) == Animacy.ANIMATE
            if table.document.text[table.end.item(row) : signature].strip() == ","
        ][:1]

    def _named(self, line: NameLine | None) -> int:
        """The longest mention that ends with the name of a greeting or signature."""
        if line is None:
            return NONE
        table = self.table
        low, high = table.start.searchsorted(np.array((line.formula[0], line.name[1]))).tolist()
        rows = (row for row in range(low, high) if table.end.item(row) > line.name[0])
        return next((row for row in rows if table.kind.item(row) != Kind.PRONOUN), NONE)
