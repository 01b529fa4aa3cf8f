"""Speakers' turns in chats, transcripts and interviews, where lines start with `Name:`."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from corefmap.core.document.common_words import common_words_by_language
from corefmap.core.document.mention import Span
from corefmap.core.document.paragraphs import BLANK_LINE, lines_of

_TIME = r"[\[(]?\d[\d/.,:\- ]{2,22}(?:\s?[AaPp][Mm])?[\])]?"
_NAME = r"[^\W\d_][\w.'’\u0300-\u036f-]{0,24}(?: [\w.'’\u0300-\u036f-]{1,24}){0,3}"
LABEL = re.compile(
    rf"(?:{_TIME}[ \t]+(?:[-–][ \t])?|[-–>]+[ \t]?)?"  # "[10:02] Ana:", "- Ana:"
    rf"[*_]*@?(?P<name>{_NAME})[*_]*"  # "**Ana:**"
    r"(?: ?[\[(][^\])\n]{1,40}[\])])?"  # "Ana (laughing):"
    r"[ \xa0]?(?::[*_]*(?=\s|[^\W\d])|：)"
)
GIVEN_TURNS = "turns"
"""In a document's `source`, if its file marks them: each one's start, name's end and end."""
_PARTICLES = frozenset({"van", "von", "de", "der", "den", "da", "di", "del", "la", "le", "al"})
_WORD = re.compile(r"\w+|[?？]")
_OPENING = 400  # code points of a turn that are searched for signs of conversation
_MOST_WITHOUT_RETURN = 4  # turns; in a longer conversation, somebody speaks again
_MOST_PARAGRAPHS = 4  # for each turn, in a text that is all conversation


class Turn(NamedTuple):
    """What one speaker says at a time, with the label before it. Offsets are code points."""

    start: int  # of the label
    name: Span
    speech: int  # where the label ends
    end: int
    speaker: str  # the name, spelled as in that speaker's first turn

    def shifted(self, by: int) -> "Turn":
        name = self.name[0] + by, self.name[1] + by
        return Turn(self.start + by, name, self.speech + by, self.end + by, self.speaker)


@lru_cache(4)
def find_turns(text: str) -> Sequence[Turn]:
    """In order. There are none in prose, even if some of its lines start like "Note: …"."""
    labels = _labels(text)
    limits = [*(label.start() for label in labels[1:]), len(text)]
    if not labels or not _is_conversation(text, labels, limits):
        return ()
    spellings = {_key(label): label["name"] for label in reversed(labels)}
    return [
        Turn(label.start(), label.span("name"), label.end(), end, spellings[_key(label)])
        for label, end in zip(labels, _ends(text, labels, limits), strict=True)
    ]


def given_turns(text: str, given: Sequence[Sequence[int]]) -> Sequence[Turn]:
    """See `GIVEN_TURNS`. Each label is a name and a colon."""
    return [Turn(start, (start, at), at + 1, end, text[start:at]) for start, at, end in given]


def _key(label: re.Match[str]) -> str:
    return label["name"].lower()


def _labels(text: str) -> list[re.Match[str]]:
    found = (
        LABEL.match(text, offset + len(line) - len(line.lstrip()), offset + len(line))
        for offset, line in lines_of(text)
        if ":" in line or "：" in line
    )
    labels = [label for label in found if label and may_be_name(label["name"])]
    # A nickname in lower case must recur, or be the custom: wrapped prose has such lines too.
    counts = Counter(map(_key, labels))
    custom = all(label["name"][0].islower() for label in labels)
    return [
        each for each in labels if custom or counts[_key(each)] > 1 or not each["name"].islower()
    ]


def may_be_name(name: str) -> bool:
    words = name.split()
    heading = words[0].lower().rstrip(".")
    if any(heading in lists.headings for lists in common_words_by_language().values()):
        return False
    return len(words) == 1 or all(not word[0].islower() or word in _PARTICLES for word in words)


def _is_conversation(text: str, labels: list[re.Match[str]], limits: list[int]) -> bool:
    """Several people speak, and they ask questions or say "I" and "you", as no form does."""
    counts = Counter(map(_key, labels))
    signs = {"?", "？"}.union(
        *(lists.participants for lists in common_words_by_language().values())
    )
    personal = sum(
        not signs.isdisjoint(_WORD.findall(text[label.end() : limit][:_OPENING].lower()))
        for label, limit in zip(labels, limits, strict=True)
    )
    if len(counts) < 2:
        return False
    if 3 * sum(count for count in counts.values() if count > 1) >= len(labels):
        return 5 * personal >= len(labels)
    # With nobody who speaks twice, only a short text of nothing but turns is clear enough.
    lines = sum(bool(line.strip()) for line in text.splitlines())
    return lines - 1 <= len(labels) <= _MOST_WITHOUT_RETURN and 2 * personal > len(labels)


def _ends(text: str, labels: list[re.Match[str]], limits: list[int]) -> list[int]:
    """A turn ends at a blank line, except in an interview, whose answers have paragraphs."""
    ends = []
    for label, limit in zip(labels, limits, strict=True):
        speech = limit - len(text[label.end() : limit].lstrip())
        blank = BLANK_LINE.search(text, speech, limit)
        ends.append(blank.end() if blank else limit)
    paragraphs = len(BLANK_LINE.findall(text))
    interview = len(labels) - 1 <= paragraphs <= _MOST_PARAGRAPHS * len(labels)
    return limits if interview and ends[:-1] != limits[:-1] else ends
