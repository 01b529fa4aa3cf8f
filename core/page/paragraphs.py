"""A text as the paragraphs of a page, with an element around each mention."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from html import escape
from itertools import pairwise
from typing import NamedTuple

from corefmap.core.document import Document, Span

_LONGEST = 2500  # code points; a longer paragraph is shown a sentence a line
_DEEPEST = 24  # mentions inside each other; a browser gives up at some hundreds
_CONTROLS = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x84\x86-\x9f\ud800-\udfff]")
_SPACES = re.compile("[\x0b\x0c\x85\u2028\u2029]")  # a browser would draw a box for these
_SOME_WORDS = re.compile(rf".{{1,{_LONGEST}}}(?:\s|$)|.{{{_LONGEST}}}", re.DOTALL)


class Paragraph(NamedTuple):
    """A stretch of the text that starts on a new line."""

    start: int
    end: int
    speaker: str = ""  # who begins to speak here, unless the text says so itself
    continued: bool = False  # it is a later piece of a long paragraph


class MentionElement(NamedTuple):
    """The element for a mention. Where it must be cut into pieces, each gets `attributes`."""

    spans: Sequence[Span]
    tag: str
    attributes: str
    of_first: str = ""  # more attributes, for its first piece
    of_last: str = ""


def displayable(text: str) -> str:
    """One for one, so that offsets still hold."""
    return _SPACES.sub(" ", _CONTROLS.sub("\ufffd", text))


def paragraphs_of(document: Document) -> list[Paragraph]:
    """They cover the text. A change of speaker starts one."""
    sentences: list[int] = document.tokens.starts[document.tokens.sentences].tolist()
    starts = dict.fromkeys(document.paragraphs.tolist(), "")
    for number, (before, speaker) in enumerate(pairwise(["", *document.speakers])):
        if speaker != before and not document.turns:
            named = not speaker or document.names_speaker(number)
            starts[sentences[number]] = "" if named else speaker
    found = []
    for start, end in pairwise([*sorted(starts), len(document.text)]):
        cuts = [start]
        if end - start > _LONGEST:
            inside = sentences[bisect_left(sentences, start + 1) : bisect_left(sentences, end)]
            lines = pairwise([start, *inside, end])
            cuts = [m.start() for line in lines for m in _SOME_WORDS.finditer(document.text, *line)]
        found += [
            Paragraph(cut, stop, starts.get(cut, ""), cut > start)
            for cut, stop in pairwise([*cuts, end])
        ]
    return found


def marked_up(
    text: str, paragraphs: Sequence[Paragraph], elements: Sequence[MentionElement]
) -> Iterator[str]:
    """The HTML of each paragraph's content. Its text is exactly the paragraph's.

    Elements cannot cross, so a mention that crosses another, or a paragraph's end, is cut there.
    """
    text = displayable(text)
    pieces = [(*span, element) for element in elements for span in element.spans]
    pieces.sort(key=lambda piece: (piece[0], -piece[1]))
    waiting, inside = pieces[::-1], list[tuple[int, MentionElement]]()
    for at, stop, _, _ in paragraphs:
        html: list[str] = []
        opened: list[int] = []  # for each of `inside`, the place of its start tag in `html`
        while True:
            for _, element in inside[len(opened) :]:
                opened.append(len(html))
                html.append(f"<{element.tag} {element.attributes}>")
            while waiting and waiting[-1][0] <= at < stop:
                start, end, element = waiting.pop()
                inside.append((end if len(inside) < _DEEPEST else at, element))
                opened.append(len(html))
                first = element.of_first if start == element.spans[0][0] else ""
                html.append(f"<{element.tag} {element.attributes}{first}>")
                if len(inside) > _DEEPEST:
                    break
            edge = min(stop, waiting[-1][0] if waiting else stop, *[end for end, _ in inside])
            html.append(escape(text[at:edge], quote=False))
            at = edge
            while opened and (at == stop or any(end <= at for end, _ in inside[: len(opened)])):
                place = opened.pop()
                end, element = inside[len(opened)]
                html.append(f"</{element.tag}>")
                if end <= at:
                    del inside[len(opened)]
                    if end == element.spans[-1][1] or len(opened) == _DEEPEST:
                        html[place] = f"{html[place][:-1]}{element.of_last}>"
            if at == stop:
                break
        yield "".join(html)
