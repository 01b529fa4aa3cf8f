"""Mentions as runs of whole tokens, which is how most formats want them."""

from collections.abc import Iterator
from itertools import chain, groupby

import numpy as np

from corefmap.core.annotation.snapshot import Snapshot
from corefmap.core.document import Document, Tokens
from corefmap.core.formats.losses import Losses, without_mentions
from corefmap.core.formats.plain_tokens import split_text, split_tokens

Run = tuple[int, int]
"""A first and a last token, both included."""


def all_tokens(document: Document) -> Tokens:
    """The document's tokens, and plain ones for text that analysis has not reached."""
    tokens = document.tokens
    reached = int(tokens.ends[-1]) if len(tokens) else 0
    if document.format != "text" or not document.text[reached:].strip():
        return tokens
    rest = split_text(document.text, reached)
    return Tokens(
        np.hstack([tokens.starts, rest.starts]),
        np.hstack([tokens.ends, rest.ends]),
        np.hstack([tokens.sentences, rest.sentences + len(tokens)]),
    )


class TokenGrid:
    """A document's tokens, cut wherever a mention starts or ends inside one."""

    def __init__(self, snapshot: Snapshot, losses: Losses, zeros: bool = True) -> None:
        self.document = document = snapshot.document
        given = all_tokens(document)
        if not zeros and document.zeros:
            given = _without_tokens(given, list(document.zeros))
        spans = [span for mention in snapshot.mentions for span in mention.spans]
        edges = np.fromiter(chain.from_iterable(spans), np.int32).reshape(-1, 2)
        self.tokens, self.origins = split_tokens(document.text, given, edges.ravel())
        self.cut: list[int] = np.flatnonzero(np.bincount(self.origins) > 1).tolist()
        losses.note(len(self.cut), "token", "split {} at the edge of a mention")
        firsts = self.tokens.ends.searchsorted(edges[:, 0], "right").tolist()
        lasts = (self.tokens.starts.searchsorted(edges[:, 1]) - 1).tolist()
        runs = zip(firsts, lasts, strict=True)
        self.runs: dict[int, list[Run]] = {mention.id: [] for mention in snapshot.mentions}
        owners = (mention.id for mention in snapshot.mentions for _ in mention.spans)
        for id, run in zip(owners, runs, strict=True):
            if run[0] <= run[1]:
                self.runs[id].append(run)
        wordless = [id for id, runs in self.runs.items() if not runs]
        losses.drop(len(wordless), "zero mention")
        self.snapshot = without_mentions(snapshot, [*wordless, *snapshot.non_referring])

    def words(self) -> list[str]:
        spans = zip(self.tokens.starts.tolist(), self.tokens.ends.tolist(), strict=True)
        return [self.document.text[start:end] for start, end in spans]

    def pieces(self, given: int) -> range:
        """What became of a token."""
        return range(*self.origins.searchsorted(np.array([given, given + 1], np.int32)).tolist())

    def sentences(self) -> Iterator[tuple[range, str]]:
        """The tokens and the speaker of each sentence."""
        speakers, given = self.document.speakers, self.document.tokens
        for index in range(len(self.tokens.sentences)):
            tokens = self.tokens.sentence(index)
            if len(speakers) == len(self.tokens.sentences):
                yield tokens, speakers[index]
            elif speakers:  # a sentence of nothing but zeros has gone
                token = given.covering(self.tokens.span(tokens)).start
                yield tokens, speakers[given.sentence_of(token)]
            else:
                yield tokens, ""

    def keep_continuous(self, losses: Losses) -> None:
        """Afterwards each mention is one run."""
        broken = []
        for mention in self.snapshot.mentions:
            runs = self.runs[mention.id]
            if len(runs) > 1:
                if sum(last + 1 - first for first, last in runs) <= runs[-1][1] - runs[0][0]:
                    broken.append(mention.id)
                self.runs[mention.id] = [(runs[0][0], runs[-1][1])]
        losses.drop(len(broken), "discontinuous mention")
        self.snapshot = without_mentions(self.snapshot, broken)

    def keep_nested(self, losses: Losses, labelled_parts: bool = False) -> None:
        """Brackets pair up by entity, so two mentions of one entity must not cross.

        Sharing one token is crossing too: other readers open brackets before they close any.
        With `labelled_parts`, the brackets of a discontinuous mention have a label of their own.
        """
        crossing: set[int] = set()
        for entity in self.snapshot.entities:
            if len(entity.mentions) > 1:
                ids = [m for m in entity.mentions if not labelled_parts or len(self.runs[m]) == 1]
                crossing.update(self._crossing(ids))
        losses.note(len(crossing), "mention", "dropped {} crossing another of the same entity")
        self.snapshot = without_mentions(self.snapshot, crossing)

    def keep_distinct(self, losses: Losses) -> None:
        """Of the mentions that have the same tokens, the first stays."""
        mentions = self.snapshot.mentions
        firsts = {tuple(self.runs[mention.id]): mention.id for mention in reversed(mentions)}
        repeated = {mention.id for mention in mentions} - set(firsts.values())
        losses.drop(len(repeated), "repeated mention")
        self.snapshot = without_mentions(self.snapshot, repeated)

    def _crossing(self, ids: list[int]) -> Iterator[int]:
        runs = self.runs
        around: list[list[Run]] = []  # the mentions that are open, outermost first
        reached = -1  # by discontinuous mentions, whose parts must not mix
        for id in sorted(ids, key=lambda id: (runs[id][0][0], -runs[id][-1][1], len(runs[id]))):
            first, last, has_gaps = runs[id][0][0], runs[id][-1][1], len(runs[id]) > 1
            while around and around[-1][-1][1] < first:
                around.pop()
            if (has_gaps and first <= reached) or (around and _cuts(first, last, around[-1])):
                yield id
            else:
                around.append(runs[id])
                reached = last if has_gaps else reached


def _cuts(first: int, last: int, outer: list[Run]) -> bool:
    """Whether a run lies partly inside and partly outside a part of another mention."""
    return any(first <= b and a <= last and not a <= first <= last <= b for a, b in outer)


def _without_tokens(tokens: Tokens, unwanted: list[int]) -> Tokens:
    kept = np.delete(np.arange(len(tokens)), unwanted)
    sentences = np.unique(kept.searchsorted(tokens.sentences)).astype(np.int32)
    return Tokens(tokens.starts[kept], tokens.ends[kept], sentences[sentences < len(kept)])


def brackets(runs: list[tuple[Run, str, str]]) -> dict[int, list[str]]:
    """For each token its brackets, in CorefUD's order. A run has its opening and closing label."""
    marks = []
    ordered = sorted(runs, key=lambda item: (item[0][0], -item[0][1]))
    opening = {first for (first, last), _, _ in runs if first < last}
    for number, ((first, last), opens, closes) in enumerate(ordered):
        if first == last:
            marks.append((first, 3 if first in opening else 0, number, f"({opens})"))
        else:
            marks += [(first, 2, number, f"({opens}"), (last, 1, -number, f"{closes})")]
    by_token = groupby(sorted(marks), lambda mark: mark[0])
    return {token: [mark[3] for mark in group] for token, group in by_token}
