"""From printed lines back to prose: no running heads, whole words and whole paragraphs."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from corefmap.core.formats.raw.prose import PARAGRAPH, SPACE, Prose, ProseBuilder

_PAGE_NUMBER = re.compile(r"(?i)\W*(?:page )?(?:\d{1,4}|[ivx]{1,6})(?: ?(?:/|of) ?\d{1,4})?[^\w.]*")
_NUMBER = re.compile(r"\d{1,5}")
_STOP = re.compile(r"[.!?:…。！？][\"'”’“»«)\]]*\d{0,3}$")
_WORD = re.compile(r"\w+(?:-\w+)*")
_BROKEN = re.compile(r"(?<!\w)([^\W\d]+)[-\xad‐]$")
_BULLET = re.compile(r"[•◦▪\uf0b7\uf0a7]\s*")
_NEIGHBOURS = 8  # lines on each side that show where a column ends
_WIDE = 1.25  # times the usual distance between two lines


class PrintedLine(NamedTuple):
    """One line of a page. Lengths are points, from the page's lower left corner."""

    text: str
    page: int
    left: float
    right: float
    bottom: float
    height: float


def flowed(pages: Sequence[Sequence[PrintedLine]], path: Path) -> Prose:
    leading = _usual_leading([line for page in pages for line in page])
    margins = set(_running_heads(pages, leading))
    lines = [line for page in pages for line in page if line not in margins]
    unbroken = " ".join(line.text + "\0" * bool(_BROKEN.search(line.text[-40:])) for line in lines)
    words = set(_WORD.findall(re.sub(r"(?<!\w)\w++.\0 \w+", "", unbroken).lower()))
    builder = ProseBuilder(path)
    for number, line in enumerate(lines):
        bullet = _BULLET.match(line.text)
        text, gap = line.text[bullet.end() if bullet else 0 :], SPACE
        if following := lines[number + 1 : number + 2]:
            broken, rest = _BROKEN.search(text[-40:]), _WORD.match(following[0].text)
            if broken and rest:
                text, gap = text[:-1] + _joint(broken[1], rest[0], words), 0
            elif _ends_paragraph(lines, number, leading):
                gap = PARAGRAPH
            elif text.endswith("—") and not text.endswith(" —"):
                gap = 0
        builder.add(text, line.page)
        builder.gap(gap)
    return builder.prose()


def _usual_leading(lines: Sequence[PrintedLine]) -> float:
    """The distance between two lines of a paragraph, in heights of a line."""
    steps = Counter(
        round((a.bottom - b.bottom) / a.height, 1)
        for a, b in pairwise(lines)
        if a.page == b.page and 0 < a.height < 2 * (a.bottom - b.bottom) and b.text[0].islower()
    )
    return steps.most_common(1)[0][0] if steps else 1.2


def _running_heads(pages: Sequence[Sequence[PrintedLine]], leading: float) -> Iterator[PrintedLine]:
    """Lines apart from the text that are a page's number, or that recur from page to page."""
    alike: dict[Hashable, list[PrintedLine]] = defaultdict(list)
    for page in pages:
        downwards = sorted(page, key=lambda line: -line.bottom)
        for line in {*_set_apart(downwards, leading), *_set_apart(downwards[::-1], leading)}:
            if _PAGE_NUMBER.fullmatch(line.text):
                yield line
            wording, level = _NUMBER.sub("", line.text), round(line.bottom / 4)
            alike[line.text, level].append(line)
            for number in set(_NUMBER.findall(line.text)):  # "Chapter 2" is not on the next page
                alike[wording, level, int(number) - line.page].append(line)
    for lines in alike.values():
        close = sum(0 < b.page - a.page <= 2 for a, b in pairwise(lines))
        if close >= max(min(2, len(pages) - 1), len(lines) // 2, 1):
            yield from lines


def _set_apart(inwards: Sequence[PrintedLine], leading: float) -> Sequence[PrintedLine]:
    """The few lines at one edge of a page that a wide gap parts from the others."""
    gaps = (
        count
        for count, (outer, inner) in enumerate(pairwise(inwards[:4]), 1)
        if abs(outer.bottom - inner.bottom) > _WIDE * leading * max(outer.height, inner.height)
    )
    return inwards[: max(gaps, default=0)]


def _joint(first: str, second: str, words: Collection[str]) -> str:
    """What a hyphen at the end of a line becomes, by how the text spells its words elsewhere."""
    if (
        second in ("and", "or", "und", "oder", "en", "of")
        and f"{first}{second}".lower() not in words
    ):
        return "- "  # "pre- and post-war"
    start, end = first.lower(), second.lower()
    if f"{start}-{end}" in words:
        return "-"
    if start + end in words:
        return ""
    is_compound = start in words and end in words and min(len(start), len(end)) > 2
    return "-" if is_compound or not (second[0].islower() or first.isupper()) else ""


def _ends_paragraph(lines: Sequence[PrintedLine], number: int, leading: float) -> bool:
    line, following = lines[number], lines[number + 1]
    height, drop = max(line.height, following.height), line.bottom - following.bottom
    below = line.page == following.page and drop > 0
    stops = bool(_STOP.search(line.text[-12:]))
    if _BULLET.match(following.text):
        return True
    if following.text[0].islower() and not (stops and below):
        return False
    if below and drop > _WIDE * leading * height:
        return True
    if min(line.height, following.height) < 0.85 * height and (abs(drop) > height / 2 or not below):
        return True  # a heading or a footnote
    if not stops or following.text[0].islower():
        return False
    if following.left > min(each.left for each in _column(lines, number + 1)) + height / 2:
        return True  # it is indented
    letter = (following.right - following.left) / len(following.text)
    needed = letter * (len(following.text.split(maxsplit=1)[0]) + 3)
    return line.right + needed < max(each.right for each in _column(lines, number))


def _column(lines: Sequence[PrintedLine], number: int) -> Iterator[PrintedLine]:
    """A line and those near it that begin at about the same margin."""
    own = lines[number]
    near = lines[max(0, number - _NEIGHBOURS) : number + _NEIGHBOURS]
    reach = 4 * own.height
    return (e for e in near if e is own or (e.page == own.page and abs(e.left - own.left) < reach))
