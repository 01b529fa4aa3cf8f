"""The lines of one CoNLL-U document, as words, sentences and trees."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

import numpy as np

from corefmap.core.document import Trees
from corefmap.core.formats.draft import Draft

ID, FORM, LEMMA, UPOS, XPOS, FEATS, HEAD, DEPREL, DEPS, MISC = range(10)
ZERO = "∅"
_RANGE = re.compile(r"(\d{1,9})-(\d{1,9})")
_EMPTY = re.compile(r"\d+\.\d+")
_SPEAKER = re.compile(r"#\s*speaker(?:_id)?\s*=(.*)")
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
    rows: list[Row] = field(default_factory=list)  # one a token
    lines: list[int] = field(default_factory=list)  # one a token, counted from 0
    hidden: list[int] = field(default_factory=list)  # the lines of the other empty nodes
    zeros: list[int] = field(default_factory=list)
    sentences: list[int] = field(default_factory=list)
    speakers: list[str] = field(default_factory=list)
    paragraphs: list[int] = field(default_factory=list)  # first tokens
    multiwords: list[tuple[int, Row]] = field(default_factory=list)  # by first token
    stray: list[int] = field(default_factory=list)

    def words(self) -> list[str]:
        words = [row[FORM].strip() or "_" for row in self.rows]
        for token in self.zeros:
            words[token] = ZERO
        return words

    def gaps(self, words: Sequence[str]) -> dict[int, str]:
        """What follows a token, where that is not a space or the line break after a sentence."""
        gaps = {n: "" for n, row in enumerate(self.rows) if "SpaceAfter=No" in row[MISC]}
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


def scan(lines: Sequence[str], heading: Collection[int] = ()) -> NodeTable:
    nodes = NodeTable(heading)
    rows, speaker, inside = nodes.rows, "", False
    for number, line in enumerate(lines):
        row = line.rstrip().split("\t")
        if len(row) != 10 or not row[ID].isdecimal():
            if not line.strip():
                inside = False
                continue
            if line[0] == "#":
                if line.startswith("# newpar"):
                    nodes.paragraphs.append(len(rows))
                elif named := _SPEAKER.match(line):
                    speaker = named[1].strip()
                continue
            row = columns(line)
            if not _is_token(row, number, nodes):
                continue
        # Word 1 starts a sentence even where the blank line before it was lost.
        if not inside or (row[ID] == "1" and not rows[-1][ID].startswith("0.")):
            nodes.sentences.append(len(rows))
            nodes.speakers.append(speaker)
            speaker, inside = "", True
        rows.append(row)
        nodes.lines.append(number)
    return nodes


def _is_token(row: Row, number: int, nodes: NodeTable) -> bool:
    if len(row) != 10:
        nodes.stray.append(number)
    elif row[ID].isdecimal():
        return True
    elif _RANGE.fullmatch(row[ID]):
        nodes.multiwords.append((len(nodes.rows), row))
    elif not _EMPTY.fullmatch(row[ID]):
        nodes.stray.append(number)
    else:
        bare = not _has_mention(row[MISC])
        nodes.bare_count += bare
        if not bare or nodes.bare_count - 1 in nodes.heading:
            nodes.zeros.append(len(nodes.rows))
            return True
        nodes.hidden.append(number)
    return False


def _has_mention(misc: str) -> bool:
    return "Entity=" in misc or "ClusterId" in misc


def node_lines(lines: Sequence[str], nodes: NodeTable) -> list[range]:
    """The lines of each sentence, from its first comment to its last node."""
    stops = []
    for following in (*nodes.sentences[1:], len(nodes.rows)) if nodes.rows else ():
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
    rows = nodes.rows
    if all(row[DEPREL] == "_" or (row[UPOS], row[DEPREL]) in _PLACEHOLDERS for row in rows):
        return Trees()
    ids, _, lemmas, pos, tags, morph, parents, deps, _, _ = map(list, zip(*rows, strict=True))
    for token in nodes.zeros:
        parents[token], _, deps[token] = rows[token][DEPS].split("|")[0].partition(":")
    heads: list[int] = []
    for start, stop in zip(nodes.sentences, [*nodes.sentences[1:], len(rows)], strict=True):
        position = dict(zip(ids[start:stop], range(start, stop), strict=True))
        heads += map(position.get, parents[start:stop], range(start, stop))
    found, own = np.array(heads), np.arange(len(rows))
    tops = found
    for _ in range(len(rows).bit_length()):
        tops = tops[tops]
    cyclic = np.unique(tops[found[tops] != tops])
    found[cyclic] = cyclic
    zeros = set(nodes.zeros)
    for token in np.flatnonzero(found == own).tolist():
        if parents[token] not in ("0", "_") and token not in zeros:
            message = f"head {parents[token]} is missing or makes a cycle; read as a root"
            draft.report(message, first_line + nodes.lines[token])
    morph = ["" if features == "_" else features for features in morph]
    return Trees(lemmas, pos, tags, morph, (found - own).tolist(), deps)
