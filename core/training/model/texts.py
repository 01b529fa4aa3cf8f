"""A training text: its parses, and what each corpus or the teacher says about it."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from corefmap.core.document import Document, IntArray, Mention
from corefmap.core.language.pipeline.sections import part_of

# Columns of `Labels.rows`.
FIRST, LAST, HEAD, CHAIN, TYPE, STATUS = range(6)
# Values of STATUS.
MARKED = 0  # by the corpus or the teacher
UNMARKED = 1  # a phrase that the corpus leaves out; it is an entity of its own
DISTRACTOR = 2  # no mention, though a detector may propose it
UNKNOWN = 3  # a mention whose entity nobody has given
ASKED = 4  # the one mention whose entity a corpus of questions gives


@dataclass(frozen=True)
class Labels:
    """One annotation of a text."""

    convention: str
    rows: IntArray  # [mention, column], in text order; the first three columns are tokens
    # "chains" leaves out singletons; "questions" has nothing but one pronoun and its names;
    # "spans" has no chains; "examples" is like "chains", but never shown without the singletons.
    kind: Literal["complete", "chains", "examples", "questions", "spans", "teacher"] = "complete"
    # [phrase, (first, head, last)]: spans around these heads may be mentions that were left out.
    unjudged: IntArray = field(default_factory=lambda: np.zeros((0, 3), np.int32))
    # [phrase, (first, last, head)]: mentions whose last token is only our parser's guess.
    open_ended: IntArray = field(default_factory=lambda: np.zeros((0, 3), np.int32))

    def within(self, tokens: range) -> "Labels":
        rows = self.rows[(self.rows[:, FIRST] >= tokens.start) & (self.rows[:, LAST] < tokens.stop)]
        rows[:, :CHAIN] -= tokens.start
        unjudged, open_ended = self.unjudged - tokens.start, self.open_ended - tokens.start
        open_ended = open_ended[(open_ended[:, FIRST] >= 0) & (open_ended[:, LAST] < len(tokens))]
        return replace(self, rows=rows, unjudged=unjudged, open_ended=open_ended)


@dataclass(frozen=True)
class TrainingText:
    """A text with everything that can be learned from it."""

    parses: Sequence[Document]  # alike but for their trees
    labels: Sequence[Labels] = ()
    arcs: IntArray | None = None  # from each token to its head, where people have drawn the trees
    teacher_words: NDArray[np.int8] | None = None  # the teacher's vector for each token

    @property
    def document(self) -> Document:
        return self.parses[0]

    def __len__(self) -> int:
        return len(self.document.tokens)

    def within(self, tokens: range) -> "TrainingText":
        """Some whole sentences as a text of their own."""
        part = slice(tokens.start, tokens.stop)
        return TrainingText(
            [part_of(each, *each.tokens.span(tokens)) for each in self.parses],
            [each.within(tokens) for each in self.labels],
            None if self.arcs is None else self.arcs[part],
            None if self.teacher_words is None else self.teacher_words[part],
        )

    def short(self, random: np.random.Generator) -> "TrainingText":
        """A few sentences, often the opening ones."""
        edges = np.hstack([self.document.tokens.sentences, len(self)])
        first = 0 if random.random() < 0.1 else int(random.integers(len(edges) - 1))
        stop = int(edges.searchsorted(edges[first] + random.integers(8, 60)))
        return self.within(range(edges[first], edges[min(stop, len(edges) - 1)]))


def in_text_order(rows: Sequence[Sequence[int]] | IntArray) -> IntArray:
    """Of two rows with one span, the first is kept."""
    table = np.array(rows, np.int32).reshape(-1, STATUS + 1)
    keys = table[:, FIRST].astype(np.int64) << 32 | (2**31 - 1 - table[:, LAST])
    return table[np.unique(keys, return_index=True)[1]]


def mentions_of(document: Document, rows: IntArray, proposed: bool) -> list[Mention]:
    """Without trees they name their heads, as the model's own proposals then do."""
    starts, ends = document.tokens.starts.tolist(), document.tokens.ends.tolist()
    parsed = len(document.trees) > 0
    return [
        Mention(id, ((starts[first], ends[last]),), None if parsed else starts[head], proposed)
        for id, (first, last, head) in enumerate(rows[:, :CHAIN].tolist())
    ]
