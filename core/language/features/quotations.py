"""Where quotations start and end, in English, German, Dutch and French typography."""

import re
from collections.abc import Iterator

from corefmap.core.document import Span
from corefmap.core.document.paragraphs import BLANK_LINE

_CLITIC = r"(?i:s|ll|d|m|re|ve|em|n|k|t|tis|twas|\d+s?)\b"
# A single mark counts only where it cannot be an apostrophe.
_MARK = re.compile(
    r"""(?P<double>["“”„«»]|``|'')"""
    rf"""|(?P<opens>(?<![^\s(—-])(?:[‘‚`]|(?<!s )')(?!{_CLITIC}))"""
    r"""|(?P<closes>(?<![sS])[’'‘](?!\w))"""
    rf"|(?P<paragraph>{BLANK_LINE.pattern})"
)
_SINGLE = ("‘", "‚", "`", "'")
_LONGEST = 6000  # code points; a longer quotation has lost its closing mark
_LONGEST_AROUND = 400  # before a double mark inside it; else the single mark was an apostrophe


def quotation_spans(text: str) -> list[Span]:
    """Outermost quotations with their marks. One that is left open ends at a blank line.

    A single line break does not end it, since a file may have one sentence on each line.
    """
    return [(start, end) for start, end in _marked(text) if end - start <= _LONGEST]


def _marked(text: str) -> Iterator[Span]:
    start, opener = 0, ""
    for match in _MARK.finditer(text):
        mark, kind = match[0], match.lastgroup
        single = opener in _SINGLE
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
        elif not opener or (single and match.start() - start > _LONGEST_AROUND):
            if mark not in ("”", "''") and _opens(text, match) is not False:
                start, opener = match.start(), mark
        elif not single:
            reopens = mark == opener and (mark != '"' or _opens(text, match))
            yield start, match.start() if reopens else match.end()
            start, opener = match.start(), mark if reopens else ""
    if opener and opener not in _SINGLE:
        yield start, len(text)


def _opens(text: str, mark: re.Match[str]) -> bool | None:
    """By the spaces around a mark; None where they do not tell, as in tokenised text."""
    before, after = text[mark.start() - 1 : mark.start()], text[mark.end() : mark.end() + 1]
    if after.isalnum() and not before.isalnum() and before not in (",", ".", "!", "?"):
        return True
    if not after.strip() and (before.strip() or after != " "):
        return False
    return True if before in ("", "\n") else None
