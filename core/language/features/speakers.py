"""Who says each quotation in prose, and to whom."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from corefmap.core.document import Document, Span
from corefmap.core.document.heads import NOMINAL
from corefmap.core.language.features.categories import Animacy, Gender, Kind
from corefmap.core.language.features.traits import name_tokens, traits_of
from corefmap.core.language.lexicon.word_lists import Lexicon
from corefmap.core.language.tree import Tree

NOBODY = -1
NARRATOR = ""
_TAG_LENGTH = 12  # tokens after a quotation in which "said Ada" is looked for
_TURN_GAP = 400  # code points of narration that end a conversation


@dataclass(frozen=True)
class SpeechTag:
    """The words that name a quotation's speaker: the "Ada" of "said Ada"."""

    token: int
    name: str | None  # in lower case; None for "she", and NARRATOR for "I"
    gender: int


@dataclass(frozen=True)
class QuotedTurn:
    """One speaker's quotations in a row."""

    spans: tuple[Span, ...]
    tag: SpeechTag | None
    answers: bool  # it follows the turn before in one conversation


@dataclass(frozen=True)
class Speaker:
    """Who says a quotation."""

    name: str  # the same for one speaker
    token: int  # the head of the nearest words that name the speaker, or NOBODY


def turns_of(
    document: Document, spans: Sequence[Span], words: Lexicon, known: Sequence[QuotedTurn] = ()
) -> list[QuotedTurn]:
    """Of the quotations that have tokens so far, going on from the turns that are `known`."""
    turns = list(known)
    limit = int(document.tokens.ends[-1]) if len(document.tokens) else 0
    for number in range(sum(len(turn.spans) for turn in turns), len(spans)):
        span = spans[number]
        if span[0] >= limit:
            break
        gap_start = spans[number - 1][1] if number else 0
        gap_end = spans[number + 1][0] if number + 1 < len(spans) else len(document.text)
        gap = document.text[gap_start : span[0]]
        tag = _tag(document, _tag_after(document, span, gap_end, words), words)
        last = turns[-1] if turns and _same_turn(document, gap_start, span[0]) else None
        if not tag and not (last and last.tag):
            tag = _tag(document, _tag_before(document, gap_start, span[0], words), words)
        if last and _may_be_one(last.tag, tag):
            turns[-1] = replace(last, spans=(*last.spans, span), tag=last.tag or tag)
        else:
            turns.append(QuotedTurn((span,), tag, bool(turns) and len(gap) < _TURN_GAP))
    return turns


def speakers_of(turns: Sequence[QuotedTurn]) -> list[Speaker]:
    """In a conversation two people take turns, for as long as the tags do not say otherwise."""
    runs: list[list[int]] = []  # for each turn, the turns of its speaker
    tags: list[SpeechTag | None] = []  # and the most telling tag of those so far
    for number, turn in enumerate(turns):
        alternates = turn.answers and turns[number - 1].answers
        repeats = turn.tag and turn.answers and _same_name(tags[-1], turn.tag)
        if alternates and not repeats and _may_be_one(tags[-2], turn.tag):
            runs.append(runs[-2])
            own = turn.tag and (turn.tag.name is not None or not tags[-2])
            tags.append(turn.tag if own else tags[-2])
        else:
            runs.append([])
            tags.append(turn.tag)
        runs[-1].append(number)
    voices = []
    nearest: dict[int, SpeechTag | None] = {}  # by the first turn of a run
    for turn, run in zip(turns, runs, strict=True):
        best = tags[run[-1]]
        nearest[run[0]] = tag = turn.tag or nearest.get(run[0]) or best
        name = best.name if best and best.name is not None else f"voice {run[0]}"
        voices.append(Speaker(name, tag.token if tag else NOBODY))
    return voices


def _same_name(a: SpeechTag | None, b: SpeechTag) -> bool:
    return a is not None and a.name is not None and a.name == b.name


def _may_be_one(a: SpeechTag | None, b: SpeechTag | None) -> bool:
    if a is None or b is None or _same_name(a, b):
        return True
    names = a.name, b.name
    return None in names and NARRATOR not in names and bool(a.gender & b.gender)


def has_paragraphs(document: Document) -> bool:
    """Whether a change of speaker shows in the layout."""
    return document.raw or len(document.paragraphs) > 1


def _paragraph_between(document: Document, end: int, start: int) -> bool:
    """Whether a new paragraph starts after the offset `end`, and not later than `start`."""
    before, after = document.paragraphs.searchsorted(np.array([end, start], np.int32), "right")
    return bool(before != after)


def _same_turn(document: Document, end: int, start: int) -> bool:
    """Of two quotations: where the first ends, and where the second starts."""
    if has_paragraphs(document):
        return start - end < _TURN_GAP and not _paragraph_between(document, end, start)
    gap = document.text[end:start].strip()  # in a corpus with a sentence a line
    return gap[:1].isalpha() and "\n" not in gap


def _tag(document: Document, token: int, words: Lexicon) -> SpeechTag | None:
    if token == NOBODY:
        return None
    tree = _sentence_around(document, token)
    head = token - tree.offset
    traits = traits_of(tree, head, 0, len(tree), words)
    if traits.kind == Kind.PRONOUN:
        return SpeechTag(token, NARRATOR if traits.person == 1 else None, traits.gender)
    name = " ".join(tree.lower[each] for each in name_tokens(tree, head, 0, len(tree)))
    return SpeechTag(token, name, traits.sex if traits.sex != Gender.ANY else traits.gender)


def _sentence_around(document: Document, token: int) -> Tree:
    return Tree(document, document.tokens.sentence_around(token))


def _tag_after(document: Document, quotation: Span, gap_end: int, words: Lexicon) -> int:
    """The subject of "..., said Ada" or "..., she laughed"."""
    gap = document.tokens.covering((quotation[1], gap_end))
    if not gap:
        return NOBODY
    tree = _sentence_around(document, gap.start)
    first = gap.start - tree.offset
    if _paragraph_between(document, quotation[1], tree.starts[first]):
        return NOBODY
    stop = min(first + _TAG_LENGTH, gap.stop - tree.offset, len(tree))
    last = document.text[quotation[0] : quotation[1]].rstrip("\"'”“’‘«» ")[-1:]
    runs_on = "," in (last, tree.words[first]) or (last in "?!" and tree.words[first].islower())
    if not runs_on and last.isalnum():
        return NOBODY  # a title or a term, not speech
    verb = next((t for t in range(first, stop) if tree.pos[t] == "VERB"), None)
    if verb is None or not (runs_on or tree.lemma(verb) in words.speech_verbs):
        return NOBODY
    if not runs_on and "that" in tree.lower[verb + 1 : verb + 2]:
        return NOBODY  # "I said that I would" reports the answer
    subject = tree.child(verb, "nsubj")
    if subject is None or not first <= subject < gap.stop - tree.offset:
        subject = _first_nominal(tree, first, stop)
    return NOBODY if subject is None else tree.offset + subject


def _first_nominal(tree: Tree, first: int, stop: int) -> int | None:
    for token in range(first, stop):
        inner = tree.deps[token] in ("compound", "flat", "nmod", "det")
        if tree.pos[token] in NOMINAL and not (inner and token < tree.heads[token] < stop):
            return token
    return None


def _tag_before(document: Document, gap_start: int, start: int, words: Lexicon) -> int:
    """The subject of "Ada said: ...", or of the sentence before in the same paragraph."""
    gap = document.tokens.covering((gap_start, start))
    if not gap:
        return NOBODY
    tree = _sentence_around(document, gap.stop - 1)
    first, stop = max(0, gap.start - tree.offset), gap.stop - tree.offset
    lead = tree.words[stop - 1]
    new_paragraph = _paragraph_between(document, tree.ends[stop - 1], start)
    if lead == "." and (new_paragraph or first):
        return NOBODY
    verbs = [t for t in range(first, stop) if tree.lemma(t) in words.speech_verbs][::-1]
    if not lead.isalnum():
        verbs += [t for t in range(first, stop) if tree.heads[t] == t]
    for verb in verbs:
        subject = tree.child(verb, "nsubj")
        if subject is None and tree.deps[verb] in ("conj", "advcl", "xcomp"):
            subject = tree.child(tree.heads[verb], "nsubj")
        if subject is not None and first <= subject < stop and _may_speak(tree, subject, words):
            return tree.offset + subject
    return NOBODY


def _may_speak(tree: Tree, token: int, words: Lexicon) -> bool:
    return traits_of(tree, token, token, token + 1, words).animacy != Animacy.INANIMATE
