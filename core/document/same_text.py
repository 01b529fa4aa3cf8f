"""Decide whether two documents hold the same text, and say where they do not."""

from itertools import groupby

from corefmap.core.document import Document, Span
from corefmap.core.document.alignment import Alignment, Difference, differences, letters
from corefmap.core.errors import CorefmapError

_MOST_CHANGED = 1 / 3  # of the words or letters; beyond it, the text is another one
_CONTEXT = 24  # code points


def line_up(key: Document, response: Document) -> Alignment:
    """For scoring, where a missing word is an error.

    Words may be spaced and split differently, and a few may be respelled in their places.
    """
    if letters(key) == letters(response):
        return Alignment(key, response)
    respelled = _respelled(key, response)
    if respelled is not None:
        return Alignment(key, response, respelled)
    found = Alignment(key, response, list(differences(key, response)))
    raise CorefmapError(
        f"the tokens do not line up: {first_difference(found, 'the key', 'the response')}",
        "give both the same words, or use `corefmap agree`, which bridges small differences",
    )


def line_up_loosely(base: Document, other: Document, names: tuple[str, str]) -> Alignment:
    """For annotators' copies, which may have gained, lost or changed a few words."""
    if letters(base) == letters(other):
        return Alignment(base, other)
    found = Alignment(base, other, list(differences(base, other)))
    changed = sum(_length(one.base) + _length(one.other) for one in found.differences)
    if changed > _MOST_CHANGED * (len(base.text) + len(other.text)):
        raise CorefmapError(
            f"{names[0]} and {names[1]} have different texts: {first_difference(found, *names)}",
            "compare annotations of the same text",
        )
    return found


def first_difference(alignment: Alignment, base_name: str, other_name: str) -> str:
    difference = alignment.differences[0]
    return (
        f'in "{alignment.base.name}", {base_name} {_reads(alignment.base, difference.base)}, '
        f"but {other_name} {_reads(alignment.other, difference.other)}"
    )


def _reads(document: Document, span: Span) -> str:
    start, tokens = span[0], document.tokens
    words = " ".join(document.text[start : start + _CONTEXT].split())
    if not words:
        return f'ends after "{" ".join(document.text[-_CONTEXT:].split())}"'
    token = tokens.covering((start, start + 1)).start
    if token >= len(tokens):
        line = document.text.count("\n", 0, start) + 1
        return f'has "{words}…" in line {line}'
    sentence = tokens.sentence_of(token)
    word = token - tokens.sentence(sentence).start
    return f'has "{words}…" at sentence {sentence + 1}, token {word + 1}'


def _length(span: Span) -> int:
    return span[1] - span[0]


def _respelled(key: Document, response: Document) -> list[Difference] | None:
    """The tokens that differ, if all tokens correspond by position, as with `(` and `-LRB-`."""
    ours, theirs = _written_tokens(key), _written_tokens(response)
    if not ours or len(ours) != len(theirs):
        return None
    words = [(key.words[i], response.words[j]) for i, j in zip(ours, theirs, strict=True)]
    changed = [n for n, (our, their) in enumerate(words) if our != their]
    masked = any(len(set(side)) == 1 for side in zip(*words, strict=True))
    if not masked and (len(changed) > _MOST_CHANGED * len(words) or _shifted(words)):
        return None
    return [
        Difference(
            key.tokens.word(ours[n]),
            response.tokens.word(theirs[n]),
        )
        for n in changed
    ]


def _written_tokens(document: Document) -> list[int]:
    zeros = set(document.zeros)
    return [token for token in range(len(document.tokens)) if token not in zeros]


def _shifted(words: list[tuple[str, str]]) -> bool:
    """Whether a word has only moved: one token lost and a later one gained keep the count."""
    for differ, run in groupby(words, lambda pair: pair[0] != pair[1]):
        ours, theirs = zip(*run, strict=True)
        if differ and not set(ours).isdisjoint(theirs):
            return True
    return False
