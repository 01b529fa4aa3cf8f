"""The lines of one CoNLL-U document, as words, sentences and trees."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np

from corefmap.core.document import Trees
from corefmap.core.document.document import ZERO
from corefmap.core.formats.draft import Draft

ID, FORM, LEMMA, UPOS, XPOS, FEATS, HEAD, DEPREL, DEPS, MISC = range(10)
_WIDTH = 10
_NO_WORD = re.compile(r"\n(?:(#.*+(?:\n#.*+)*+)|(?![0-9]+\t).*+)")
_RANGE = re.compile(r"(\d{1,9})-(\d{1,9})")
_EMPTY = re.compile(r"\d+\.\d+")
_SPEAKER = re.compile(r"(?m)^#[ \t]*speaker(?:_id)?[ \t]*=(.*)")
_PLACEHOLDERS = {("X", "root"), ("X", "dep"), ("X", "parataxis")}

Row = list[str]


def columns(line: str) -> Row:
    """An editor may have turned the tabs into spaces."""
    return line.rstrip().split("\t") if "\t" in line.strip() else line.split(None, MISC)


@dataclass
class NodeTable:
    """The rows of a document. Its tokens are the words, and the empty nodes that mentions need."""

    heading: Collection[int] = ()  # which of the empty nodes without brackets are heads
    bare_count: int = 0  # of the empty nodes without brackets
    cells: list[str] = field(default_factory=list)  # the ten of each token, one row after another
    lines: list[int] = field(default_factory=list)  # one a token, counted from 0
    hidden: list[int] = field(default_factory=list)  # the lines of the other empty nodes
    zeros: list[int] = field(default_factory=list)
    sentences: list[int] = field(default_factory=list)
    speakers: list[str] = field(default_factory=list)
    paragraphs: list[int] = field(default_factory=list)  # first tokens
    multiwords: list[tuple[int, Row]] = field(default_factory=list)  # by first token
    stray: list[int] = field(default_factory=list)

    def __len__(self) -> int:
        return len(self.lines)

    def column(self, column: int) -> list[str]:
        return self.cells[column::_WIDTH]

    def cell(self, token: int, column: int) -> str:
        return self.cells[token * _WIDTH + column]

    def words(self) -> list[str]:
        words = list(map(str.strip, self.column(FORM)))
        if not all(words):
            words = [word or "_" for word in words]
        for token in self.zeros:
            words[token] = ZERO
        return words

    def gaps(self, words: Sequence[str]) -> dict[int, str]:
        """What follows a token, where that is not a space or the line break after a sentence."""
        gaps = {n: "" for n, misc in enumerate(self.column(MISC)) if "SpaceAfter=No" in misc}
        for first, row in self.multiwords:
            start, end = map(int, row[ID].split("-"))
            last = first + end - start
            if first <= last < len(words):
                if "".join(words[first : last + 1]) == row[FORM]:
                    gaps |= dict.fromkeys(range(first, last), "")
                if "SpaceAfter=No" in row[MISC]:
                    gaps[last] = ""
        for token in self.zeros:
            if gaps.pop(token - 1, None) is not None:
                gaps[token] = ""
        for first in (*self.sentences, len(words)):
            gaps.pop(first - 1, None)
        return gaps | {first - 1: "\n\n" for first in self.paragraphs if 0 < first < len(words)}


def scan(content: str, heading: Collection[int] = ()) -> NodeTable:
    """Words that follow each other are split in one step, which is most of the speed of reading."""
    scanner = _NodeScanner(NodeTable(heading))
    content, reached = f"\n{content}\n", 0
    for other in _NO_WORD.finditer(content):
        if other.start() > reached:
            scanner.add_words(content[reached + 1 : other.start()])
        if other[1]:
            scanner.add_comments(other[1])
        else:
            scanner.add_line(other[0][1:])
        reached = other.end()
    return scanner.nodes


@dataclass(slots=True)
class _NodeScanner:
    """Takes the lines of a document in order."""

    nodes: NodeTable
    number: int = 0  # of the next line
    speaker: str = ""
    inside: bool = False  # of a sentence

    def add_words(self, lines: str) -> None:
        cells, count = lines.replace("\n", "\t").split("\t"), lines.count("\n") + 1
        ids, miscs = cells[ID::_WIDTH], list(map(str.rstrip, cells[MISC::_WIDTH]))
        regular = len(cells) == _WIDTH * count and all(miscs) and "".join(ids).isdecimal()
        if regular and "1" not in ids[1:]:
            cells[MISC::_WIDTH] = miscs
            self._add_tokens(cells, count)
        else:
            for line in lines.split("\n"):
                self.add_line(line)

    def add_comments(self, lines: str) -> None:
        if "\n# newpar" in f"\n{lines}":
            self.nodes.paragraphs.append(len(self.nodes))
        if "speaker" in lines and (named := _SPEAKER.findall(lines)):
            self.speaker = named[-1].strip()
        self.number += lines.count("\n") + 1

    def add_line(self, line: str) -> None:
        if not line.strip():
            self.inside = False
        elif _is_token(row := columns(line), self.number, self.nodes):
            self._add_tokens(row, 1)
            return
        self.number += 1

    def _add_tokens(self, cells: list[str], count: int) -> None:
        """Word 1 starts a sentence even where the blank line before it was lost."""
        nodes = self.nodes
        if not self.inside or (cells[ID] == "1" and not nodes.cell(-1, ID).startswith("0.")):
            nodes.sentences.append(len(nodes))
            nodes.speakers.append(self.speaker)
            self.speaker, self.inside = "", True
        nodes.cells += cells
        nodes.lines += range(self.number, self.number + count)
        self.number += count


def _is_token(row: Row, number: int, nodes: NodeTable) -> bool:
    if len(row) != _WIDTH:
        nodes.stray.append(number)
    elif row[ID].isdecimal():
        return True
    elif _RANGE.fullmatch(row[ID]):
        nodes.multiwords.append((len(nodes), row))
    elif not _EMPTY.fullmatch(row[ID]):
        nodes.stray.append(number)
    else:
        bare = not _has_mention(row[MISC])
        nodes.bare_count += bare
        if not bare or nodes.bare_count - 1 in nodes.heading:
            nodes.zeros.append(len(nodes))
            return True
        nodes.hidden.append(number)
    return False


def _has_mention(misc: str) -> bool:
    return "Entity=" in misc or "ClusterId" in misc


def node_lines(lines: Sequence[str], nodes: NodeTable) -> list[range]:
    """The lines of each sentence, from its first comment to its last node."""
    stops = []
    for following in (*nodes.sentences[1:], len(nodes)) if nodes else ():
        stop = nodes.lines[following - 1] + 1
        while stop < len(lines) and _EMPTY.match(lines[stop]) and not _has_mention(lines[stop]):
            stop += 1
        stops.append(stop)
    bounds = []
    for start, stop in zip([0, *stops], stops, strict=False):
        filled = next(number for number in range(start, stop) if lines[number].strip())
        bounds.append(range(filled, stop))
    return bounds


def trees(nodes: NodeTable, draft: Draft, first_line: int) -> Trees:
    """Empty if the file has only placeholders for them. A faulty head makes its word a root."""
    ids, pos, parents, deps = map(nodes.column, (ID, UPOS, HEAD, DEPREL))
    if all(dep == "_" or (tag, dep) in _PLACEHOLDERS for tag, dep in zip(pos, deps, strict=True)):
        return Trees()
    for token in nodes.zeros:
        parents[token], _, deps[token] = nodes.cell(token, DEPS).split("|")[0].partition(":")
    heads: list[int] = []
    for start, stop in pairwise([*nodes.sentences, len(ids)]):
        position = dict(zip(ids[start:stop], range(start, stop), strict=True))
        heads += map(position.get, parents[start:stop], range(start, stop))
    found, own = np.array(heads), np.arange(len(ids))
    tops = found
    for _ in range(int(np.diff([*nodes.sentences, len(ids)]).max()).bit_length()):
        tops = tops[tops]
    cyclic = tops[found[tops] != tops]
    found[cyclic] = cyclic
    zeros = set(nodes.zeros)
    for token in np.flatnonzero(found == own).tolist():
        if parents[token] not in ("0", "_") and token not in zeros:
            message = f"head {parents[token]} is missing or makes a cycle; read as a root"
            draft.report(message, first_line + nodes.lines[token])
    morph = ["" if features == "_" else features for features in nodes.column(FEATS)]
    return Trees(nodes.column(LEMMA), pos, nodes.column(XPOS), morph, (found - own).tolist(), deps)
