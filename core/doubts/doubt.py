"""A place where the model doubts an annotation, and whether that doubt is still open."""

from collections.abc import Iterable
from typing import Literal, get_args
from weakref import WeakKeyDictionary

import numpy as np
from msgspec import Struct

from corefmap.core.annotation import marking
from corefmap.core.annotation.rows import MentionOrder
from corefmap.core.document import Span
from corefmap.core.document.alignment import Spans
from corefmap.core.document.messages import chance
from corefmap.core.session.session import Session

DoubtKind = Literal["link", "span", "extra", "missing"]
DOUBT_KINDS: tuple[DoubtKind, ...] = get_args(DoubtKind)
WORTH_A_LOOK = 0.9  # the confidence under which the app lists a doubt
# Each edit has all listed doubts looked at again, but few edits change the rows.
_ROWS: WeakKeyDictionary[MentionOrder, dict[Spans | None, int | None]] = WeakKeyDictionary()


class Doubt(Struct, frozen=True, omit_defaults=True):
    """Mentions are named by their spans, so that it holds in any copy of the document."""

    kind: DoubtKind
    spans: Spans
    confidence: float  # that the annotation is right here
    antecedent: Spans | None = None  # for `link` and `missing`; None for a new entity
    with_later: bool = False  # for `link`: the later mentions of its chain go along
    better: Span | None = None  # for `span`
    reason: str = ""

    @property
    def strength(self) -> str:
        """The chance of an error, as it is shown."""
        return chance(1 - self.confidence)

    @property
    def key(self) -> tuple[str, Span]:
        """What a journal records when it is dismissed. An unlikely span is one doubt."""
        kind = "extra" if self.kind == "span" else self.kind
        return kind, (self.spans[0][0], self.spans[-1][1])


def one_a_mention(doubts: Iterable[Doubt]) -> list[Doubt]:
    """The strongest doubt about each place, least likely first."""
    strongest: dict[Spans, Doubt] = {}
    for doubt in sorted(doubts, key=lambda doubt: (doubt.confidence, doubt.spans)):
        strongest.setdefault(doubt.spans, doubt)
    return list(strongest.values())


def rows_of(session: Session, doubt: Doubt) -> tuple[int | None, int | None]:
    """Of its mention and of the better antecedent, where they exist."""
    known = _ROWS.setdefault(session.annotation.order, {None: None})
    for spans in (doubt.spans, doubt.antecedent):
        if spans and spans not in known:
            known[spans] = session.row(marking.mention_at(session.annotation, spans))
    return known[doubt.spans], known[doubt.antecedent]


def left_behind(session: Session, doubt: Doubt) -> np.ndarray:
    """The rows of its chain from which the better choice would part the mention."""
    row = rows_of(session, doubt)[0]
    if row is None or doubt.kind != "link":
        return np.empty(0, np.intp)
    members = session.annotation.rows.members(row)
    return members[members < row if doubt.with_later else members != row]


def is_open(session: Session, doubt: Doubt) -> bool:
    """Whether the better choice can still be made, and nobody has dismissed it."""
    annotation, (row, antecedent) = session.annotation, rows_of(session, doubt)
    if doubt.key in annotation.facts.dismissed or (row is None) != (doubt.kind == "missing"):
        return False
    if doubt.better:
        return marking.mention_at(annotation, (doubt.better,)) is None
    if row is None or doubt.kind != "link":
        return True
    chain = annotation.rows.chain
    if doubt.antecedent is None:
        return bool(0 <= chain[row] < row)
    return antecedent is not None and bool(-1 != chain[antecedent] != chain[row] != -1)
