"""The word lines of CoNLL-U: made for a document that had none, and reshaped for its mentions."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, field

from corefmap.core.document import Document
from corefmap.core.formats.conllu.nodes import (
    DEPREL,
    DEPS,
    FORM,
    HEAD,
    ID,
    LEMMA,
    MISC,
    NodeTable,
    Row,
    columns,
    node_lines,
)
from corefmap.core.formats.conllu.trees import syntax_columns
from corefmap.core.formats.raw.columns import as_comments
from corefmap.core.formats.token_grid import TokenGrid, all_tokens

_NO_SPACE = "SpaceAfter=No"
_TEXT = re.compile(r"#\s*text\s*=")


def one_line(text: str) -> str:
    return " ".join(text.split())


def plain_lines(document: Document, name: str) -> Iterator[str]:
    """A document from another format, without its mentions."""
    text, tokens = document.text, all_tokens(document)
    starts, ends = tokens.starts.tolist(), tokens.ends.tolist()
    paragraphs = set(tokens.starts.searchsorted(document.paragraphs).tolist())
    yield f"# newdoc id = {name}"
    if document.lang:
        yield f"# meta::lang = {document.lang}"
    yield from (f"# meta::{key} = {value}" for key, value in as_comments(document))
    for index in range(len(tokens.sentences)):
        sentence = tokens.sentence(index)
        first, last = sentence[0], sentence[-1]
        if first and first in paragraphs:
            yield "# newpar"
        yield f"# sent_id = {re.sub(r'[ /]', '_', name)}-{index + 1}"
        if index < len(document.speakers) and document.speakers[index]:
            yield f"# speaker = {one_line(document.speakers[index])}"
        words = [one_line(text[starts[token] : ends[token]]) or "_" for token in sentence]
        glued = [
            ends[t] == starts[t + 1] and not unicodedata.combining(text[ends[t]])
            for t in range(first, last)
        ] + [False]
        spaced = (
            word if no_space else f"{word} " for word, no_space in zip(words, glued, strict=True)
        )
        yield f"# text = {''.join(spaced).rstrip()}"
        for place, syntax in enumerate(syntax_columns(document.trees, sentence)):
            misc = _NO_SPACE if glued[place] else "_"
            yield f"{place + 1}\t{words[place]}\t{syntax}\t_\t{misc}"
        yield ""
    yield ""


def reshaped(lines: list[str], nodes: NodeTable, grid: TokenGrid, joins: set[int]) -> list[str]:
    """Split the tokens that the grid cuts, and join each sentence in `joins` to the one before."""
    bounds = node_lines(lines, nodes)
    groups: list[list[int]] = []
    for sentence in range(len(bounds)):
        if sentence not in joins:
            groups.append([])
        groups[-1].append(sentence)
    words, stray = grid.words(), set(nodes.stray)
    pieces = {nodes.lines[token]: grid.pieces(token) for token in grid.cut}
    result, done = [], 0
    for group in groups:
        top, bottom = bounds[group[0]].start, bounds[group[-1]].stop
        if len(group) > 1 or any(number in pieces for number in range(top, bottom)):
            sentence_lines = _RebuiltSentence(grid, words, pieces, "\r" * lines[top].endswith("\r"))
            for sentence in group:
                sentence_lines.add(lines, bounds[sentence], stray)
            result += lines[done:top] + sentence_lines.lines()
            done = bottom
    return result + lines[done:]


@dataclass
class _RebuiltSentence:
    """One sentence made of one or more, with its words numbered anew."""

    grid: TokenGrid
    words: list[str]
    pieces: dict[int, range]  # by line
    line_end: str
    comments: list[str] = field(default_factory=list)
    rows: list[Row] = field(default_factory=list)
    count: int = 0
    empties: int = 0
    root: str = ""

    def lines(self) -> list[str]:
        return [line + self.line_end for line in (*self.comments, *map("\t".join, self.rows))]

    def add(self, lines: list[str], numbers: range, stray: set[int]) -> None:
        filled = [n for n in numbers if lines[n].strip() and n not in stray]
        self._add_comments([lines[n].rstrip() for n in filled if lines[n][0] == "#"])
        rows = {n: columns(lines[n]) for n in filled if lines[n][0] != "#"}
        firsts, lasts = self._numbering(rows)
        root, inside = self.root, 0
        for number, row in rows.items():
            start, dash, end = row[ID].partition("-")
            if dash:
                row[ID] = f"{firsts.get(start, start)}-{lasts.get(end, end)}"
                inside = int(lasts.get(end, 0))
                self.rows.append(row)
                continue
            row[ID], row[HEAD] = firsts[row[ID]], firsts.get(row[HEAD], row[HEAD])
            edges = (edge.partition(":") for edge in row[DEPS].split("|"))
            row[DEPS] = "|".join(firsts.get(head, head) + colon + dep for head, colon, dep in edges)
            if row[HEAD] == "0" and row[DEPREL] != "_":
                self.root = self.root or row[ID]
                if root:
                    row[HEAD], row[DEPREL] = root, "parataxis"
                    row[DEPS] = row[DEPS].replace("0:root", f"{root}:parataxis")
            self.rows += (
                self._split(row, self.pieces[number], inside) if number in self.pieces else [row]
            )

    def _add_comments(self, comments: list[str]) -> None:
        """The first sentence's comments win, but texts add up."""
        if not self.rows:
            self.comments = comments
            return
        known = {comment.partition("=")[0]: n for n, comment in enumerate(self.comments)}
        for comment in comments:
            key, _, value = comment.partition("=")
            if key in known and _TEXT.match(comment):
                glued = _NO_SPACE in self.rows[-1][MISC]
                self.comments[known[key]] += value.lstrip() if glued else value
            elif key not in known and "newpar" not in key:
                self.comments.append(comment)

    def _numbering(self, rows: dict[int, Row]) -> tuple[dict[str, str], dict[str, str]]:
        """The new ids of each node's first and last piece."""
        firsts, lasts = {}, {}
        for number, row in rows.items():
            if row[ID].isdecimal():
                firsts[row[ID]] = str(self.count + 1)
                self.count += len(self.pieces.get(number, range(1)))
                lasts[row[ID]], self.empties = str(self.count), 0
            elif "." in row[ID]:
                self.empties += 1
                firsts[row[ID]] = f"{self.count}.{self.empties}"
        return firsts, lasts

    def _split(self, row: Row, pieces: range, multiword_end: int) -> list[Row]:
        """The first piece keeps the word's place in the tree, and the others hang from it."""
        tokens, id, parsed = self.grid.tokens, int(row[ID]), row[DEPREL] != "_"
        misc = [item for item in row[MISC].split("|") if item != "_"]
        spacing = [item for item in misc if item.startswith(("SpaceAfter=", "SpacesAfter="))]
        rows = []
        for offset, token in enumerate(pieces):
            piece = list(row)
            if offset:
                tree = (
                    ["X", "_", "_", str(id), "dep"] if parsed else ["_", "_", "_", row[HEAD], "_"]
                )
                piece = [
                    str(id + offset),
                    "",
                    "_",
                    *tree,
                    "_" if row[DEPS] == "_" else f"{id}:dep",
                    "",
                ]
            piece[FORM] = self.words[token]
            if piece[LEMMA] == row[FORM]:
                piece[LEMMA] = piece[FORM]
            items = [] if offset else [item for item in misc if item not in spacing]
            if token == pieces[-1]:
                items += spacing
            elif id > multiword_end and tokens.ends[token] == tokens.starts[token + 1]:
                items.append(_NO_SPACE)
            piece[MISC] = "|".join(items) or "_"
            rows.append(piece)
        return rows
