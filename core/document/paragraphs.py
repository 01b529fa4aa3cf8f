"""Where the paragraphs of a text start.

A blank line always starts one. In raw text, so does a line break that wrapping does not explain.
"""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import accumulate, islice, pairwise

_BREAK = r"(?:\r\n|\r(?!\n)|[\n\x0b\x85\u2028])"
# It starts with one set of characters, which lets the search skip quickly over all others.
BLANK_LINE = re.compile(
    r"[\n-\r\x85\u2028\u2029]"
    rf"(?:(?<=[\f\u2029])|(?:(?<=\r)\n|(?<!\r)|(?!\n))[^\S\r\n]*{_BREAK})\s*"
)
_NARROWEST_WRAP, _WIDEST_WRAP = 60, 130  # code points in a line of wrapped text
_HEADING_SHARE = 0.5  # of the widest line
_RAGGED = 3  # code points that a line may leave free, if its letters differ in width
_OPENERS = (*'"“„«‘',)
_STOPS = (*".!?…:\"'”’“»«。！？」",)


@lru_cache(8)
def paragraph_starts(text: str, raw: bool) -> Sequence[int]:
    """Offsets in order, from 0. In a corpus, which is not `raw`, a line is only a sentence."""
    starts = [0, *(match.end() for match in BLANK_LINE.finditer(text))]
    if raw:
        blocks = pairwise([*starts, len(text)])
        starts += [start + at for start, end in blocks for at in _inside(text[start:end].rstrip())]
    return sorted({start for start in starts if start < len(text)} | {0})


def lines_of(text: str) -> Iterator[tuple[int, str]]:
    """Each line with its line break, after its offset."""
    lines = text.splitlines(keepends=True)
    return zip(accumulate(map(len, lines), initial=0), lines, strict=False)


def _inside(block: str) -> Iterator[int]:
    """Paragraph starts in a stretch that has no blank line."""
    lines = block.splitlines()
    if len(lines) < 2:
        return
    lengths = list(map(len, lines))
    width, unwrapped = max(lengths), False
    if width > _WIDEST_WRAP:
        # Word processors save a paragraph a line. One long address in wrapped text is not that.
        unwrapped = 3 * sum(length for length in lengths if length > _WIDEST_WRAP) > len(block)
        width = max((length for length in lengths if length <= _WIDEST_WRAP), default=0)
    heading = _HEADING_SHARE * width if width >= _NARROWEST_WRAP else 0
    stops = [line.rstrip().endswith(_STOPS) for line in lines[:-1]]
    if not (unwrapped or any(stops) or min(lengths[:-1]) < _NARROWEST_WRAP):
        return
    mostly_stops = len(stops) > 1 and 3 * sum(stops) > 2 * len(stops)
    width = max(width, _NARROWEST_WRAP)
    for before, (offset, line) in enumerate(islice(lines_of(block), 1, None)):
        words = line.lstrip()
        if words and not words[0].islower():
            had_room = lengths[before] + len(words.split(None, 1)[0]) + _RAGGED < width
            ended = had_room and (stops[before] or words.startswith(_OPENERS))
            if unwrapped or ended or (stops[before] and mostly_stops) or lengths[before] < heading:
                yield offset + len(line) - len(words)
