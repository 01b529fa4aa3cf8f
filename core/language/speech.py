"""Who says each quotation in prose, and to whom."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from core.document import Document, Span
from core.language.categories import Animacy
from core.language.lexicon import Lexicon
from core.language.tokenising import PARAGRAPH_BREAK
from core.language.traits import name_tokens, traits_of
from core.language.tree import NOMINAL, Tree

NOBODY = -1

# A single quote counts only where it cannot be an apostrophe.
_MARK = re.compile(
    r"""(?P<double>["“”„«»]|``|'')"""
    r"""|(?P<opens>(?<![^\s(—-])(?:[‘‚`]|(?<!s )')(?!(?i:s|ll|d|m|re|ve|em|n|k|t|tis|twas|\d+s?)\b))"""
    r"""|(?P<closes>(?<![sS])[’'‘](?!\w))"""
    rf"|(?P<paragraph>{PARAGRAPH_BREAK.pattern})"
)
_LONGEST = 6000  # code points; a longer quotation has lost its closing mark
_TAG_LENGTH = 12  # tokens beside a quotation in which "said Ada" is looked for
_TURN_GAP = 400  # code points of narration that end a conversation


@dataclass(frozen=True)
class Quotation:
    span: Span
    voice: int  # quotations by one speaker share it: the number of the first of them
    speaker: int = NOBODY  # the head token of the words that name the speaker
    answers: int = NOBODY  # the last quotation of the turn before, in a conversation
    opens_turn: bool = True
    name: str = ""  # the speaker's, in lower case, where a tag gives one


def quotation_spans(text: str) -> list[Span]:
    """Outermost quotations with their marks. One that is left open ends with its paragraph."""
    return [(start, end) for start, end in _marked(text) if end - start <= _LONGEST]


def _marked(text: str) -> Iterator[Span]:
    start, opener = 0, ""
    for match in _MARK.finditer(text):
        mark, kind = match[0], match.lastgroup
        single = opener in ("‘", "‚", "`", "'")
        if kind == "paragraph":
            if opener and not single:
                yield start, match.start()
            opener = ""
        elif kind != "double":
            if single and (kind == "closes" or (mark == "'" and not _opens(text, match))):
                yield start, match.end()
                opener = ""
            elif kind == "opens" and (single or not opener):
                start, opener = match.start(), mark
        elif not opener or (single and match.start() - start > _TURN_GAP):
            if mark not in ("”", "''") and _opens(text, match) is not False:
                start, opener = match.start(), mark
        elif not single:
            reopens = mark == opener and (mark != '"' or _opens(text, match))
            yield start, match.start() if reopens else match.end()
            start, opener = match.start(), mark if reopens else ""
    if opener and opener not in ("‘", "‚", "`", "'"):
        yield start, len(text)


def _opens(text: str, mark: re.Match[str]) -> bool | None:
    """By the spaces around a mark; None where they do not tell, as in tokenised text."""
    before, after = text[mark.start() - 1 : mark.start()], text[mark.end() : mark.end() + 1]
    if after.isalnum() and not before.isalnum() and before not in (",", ".", "!", "?"):
        return True
    if not after.strip() and (before.strip() or after != " "):
        return False
    return True if before in ("", "\n") else None


def attributed(
    document: Document, spans: Sequence[Span], words: Lexicon, known: Sequence[Quotation] = ()
) -> list[Quotation]:
    """Those of `spans` that have tokens so far, going on from the quotations that are `known`."""
    found = list(known)
    limit = int(document.tokens.ends[-1]) if len(document.tokens) else 0
    has_paragraphs = bool(PARAGRAPH_BREAK.search(document.text, 0, len(document.text) - 2))
    for number in range(len(found), len(spans)):
        start, end = spans[number]
        if start >= limit:
            break
        gap_start = spans[number - 1][1] if number else 0
        gap_end = spans[number + 1][0] if number + 1 < len(spans) else len(document.text)
        gap = document.text[gap_start:start]
        goes_on = bool(number) and _same_turn(gap, has_paragraphs)
        speaker = _tag_after(document, spans[number], gap_end, words)
        if speaker == NOBODY and not (goes_on and found[-1].speaker != NOBODY):
            speaker = _tag_before(document, gap_start, start, words)
        if goes_on:
            found.append(replace(found[-1], span=(start, end), opens_turn=False))
            if speaker != NOBODY:
                _name_turn(found, speaker, _name(document, speaker))
            continue
        answers = number - 1 if number and len(gap) < _TURN_GAP else NOBODY
        quotation = Quotation((start, end), number, speaker, answers, name=_name(document, speaker))
        if speaker == NOBODY and answers != NOBODY and found[answers].answers != NOBODY:
            earlier = found[found[answers].answers]  # two people take turns
            quotation = replace(earlier, span=(start, end), answers=answers, opens_turn=True)
        found.append(quotation)
    return found


def _same_turn(gap: str, has_paragraphs: bool) -> bool:
    if has_paragraphs:
        return len(gap) < _TURN_GAP and not PARAGRAPH_BREAK.search(gap)
    return gap.strip()[:1].isalpha() and "\n" not in gap.rstrip()


def _name_turn(found: list[Quotation], speaker: int, name: str) -> None:
    """A tag names the speaker of its own quotation, and of those before it that had a guess."""
    last = found[-1]
    opening = next(n for n in reversed(range(len(found))) if found[n].opens_turn)
    guessed = last.speaker == NOBODY or last.voice < opening
    first = opening if guessed else len(found) - 1
    found[first:] = [
        replace(each, voice=first, speaker=speaker, name=name) for each in found[first:]
    ]


def _name(document: Document, speaker: int) -> str:
    if speaker == NOBODY or document.trees.pos[speaker] != "PROPN":
        return ""
    tree = _sentence_around(document, speaker)
    return " ".join(tree.lower[t] for t in name_tokens(tree, speaker - tree.offset, 0, len(tree)))


def _sentence_around(document: Document, token: int) -> Tree:
    return Tree(document, document.tokens.sentence(document.tokens.sentence_of(token)))


def _tag_after(document: Document, quotation: Span, gap_end: int, words: Lexicon) -> int:
    """The subject of "..., said Ada" or "..., she laughed"."""
    gap = document.tokens.covering((quotation[1], gap_end))
    if not gap:
        return NOBODY
    tree = _sentence_around(document, gap.start)
    first = gap.start - tree.offset
    if PARAGRAPH_BREAK.search(document.text, quotation[1], tree.ends[first]):
        return NOBODY
    stop = min(first + _TAG_LENGTH, gap.stop - tree.offset, len(tree))
    last = document.text[quotation[0] : quotation[1]].rstrip("\"'”“’‘«» ")[-1:]
    runs_on = "," in (last, tree.words[first]) or (last in "?!" and tree.words[first].islower())
    if not runs_on and last.isalnum():
        return NOBODY  # a title or a term, not speech
    verb = next((t for t in range(first, stop) if tree.pos[t] == "VERB"), None)
    if verb is None or not (runs_on or tree.lemma(verb) in words.speech_verbs):
        return NOBODY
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
    new_paragraph = PARAGRAPH_BREAK.search(document.text, tree.ends[stop - 1], start)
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
