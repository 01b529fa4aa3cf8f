"""Word alignments as aligners write them: a line a sentence pair, with links such as `0-1`."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from corefmap.core.document import Document, IntArray
from corefmap.core.document.messages import counted
from corefmap.core.errors import CorefmapError
from corefmap.core.formats.input_files import read_text

_LINK = re.compile(r"(\d{1,9})[-p?](\d{1,9})")  # "p" and "?" mark a link as only possible

Sentence = list[range]
"""The tokens of each word that the aligner saw."""


def _by_sentence(document: Document) -> list[Sentence]:
    tokens, zeros = document.tokens, set(document.zeros)
    sentences = map(tokens.sentence, range(len(tokens.sentences)))
    return [[range(t, t + 1) for t in sentence if t not in zeros] for sentence in sentences]


def _by_line(document: Document) -> list[Sentence]:
    """An aligner splits plain text at line ends and blanks, whatever our tokeniser does."""
    if not document.raw:
        return _by_sentence(document)
    lines: list[Sentence] = [[]]
    for match in re.finditer(r"\n|\S+", document.text.rstrip()):
        if match[0] == "\n":
            lines.append([])
        else:
            lines[-1].append(document.tokens.covering(match.span()))
    return lines


def _without_blank_lines(document: Document) -> list[Sentence]:
    return [line for line in _by_line(document) if line]


def _links(line: str, source: Sentence, target: Sentence) -> Iterator[tuple[int, int]]:
    for written in line.rpartition("|||")[2].split():
        if not (match := _LINK.fullmatch(written)):
            raise ValueError(f"{written[:20]!r} is not a link")
        ours, theirs = map(int, match.groups())
        if ours >= len(source) or theirs >= len(target):
            sizes = f"{counted(len(source), 'word')} and {counted(len(target), 'word')}"
            raise ValueError(f"the link {written} lies outside sentences of {sizes}")
        yield from ((a, b) for a in source[ours] for b in target[theirs])


def read(path: Path, documents: Sequence[tuple[Document, Document]]) -> list[IntArray]:
    """For each source and its target, rows of two tokens. Lines run on across documents."""
    lines = read_text(path).splitlines()
    written = len("\n".join(lines).rstrip().splitlines())
    for split in (_by_line, _without_blank_lines, _by_sentence):
        sides = [(split(source), split(target)) for source, target in documents]
        matching = all(len(ours) == len(theirs) for ours, theirs in sides)
        if matching and written <= sum(len(ours) for ours, _ in sides) <= len(lines):
            break
    else:
        ours, theirs = (
            sum(len(_without_blank_lines(pair[n])) for pair in documents) for n in (0, 1)
        )
        cause = f"{counted(len(lines), 'line')} for {ours} source and {theirs} target sentences"
        raise CorefmapError(
            cause, "give each sentence pair one line, or leave out --alignments", path
        )
    numbered, found = enumerate(lines, 1), []
    for sources, targets in sides:
        links: list[tuple[int, int]] = []
        for source, target, (number, line) in zip(sources, targets, numbered, strict=False):
            try:
                links += _links(line, source, target)
            except ValueError as error:
                remedy = "write links as SOURCE-TARGET, counting each sentence's words from 0"
                raise CorefmapError(str(error), remedy, path, number) from None
        found.append(np.array(links, np.int32).reshape(-1, 2))
    return found
