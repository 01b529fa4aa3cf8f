"""What the annotators of one document agree on, and what they dispute most."""

from dataclasses import dataclass
from itertools import combinations

from corefmap.core.adjudication.disputes import Disputes
from corefmap.core.adjudication.ground import common_ground
from corefmap.core.adjudication.wording import describe_choices
from corefmap.core.annotation import Annotation
from corefmap.core.annotation.snapshot import Snapshot
from corefmap.core.document import Document, Mention
from corefmap.core.evaluation.agreement import PairAgreement
from corefmap.core.evaluation.alpha import Alpha
from corefmap.core.evaluation.opinions import UNREAD, Opinions
from corefmap.core.session import Session


@dataclass(frozen=True)
class DisputedMention:
    """A dispute, with each annotator's choice in words."""

    document: str
    sentence: int  # from 1
    offset: int
    wording: str
    mentions: int  # this one and those that go with it
    choices: dict[str, str]  # by annotator


@dataclass(frozen=True)
class NotedMention:
    """A mention that somebody is unsure of."""

    document: str
    sentence: int  # from 1
    offset: int
    wording: str
    notes: dict[str, str]  # by annotator


@dataclass(frozen=True)
class DocumentAgreement:
    """How far the annotators of one document agree."""

    name: str
    mentions: int  # that anybody marks
    disputed: int  # of those
    decisions: int  # that a new adjudication would take
    alpha: Alpha
    pairs: dict[tuple[str, str], PairAgreement]
    most_disputed: list[DisputedMention]
    noted: list[NotedMention]

    @classmethod
    def of(cls, opinions: Opinions, listed: int) -> "DocumentAgreement":
        ground, document = common_ground(opinions), opinions.document
        unsettled = [len(entity.mentions) for entity in ground.entities if not entity.settled]
        pairs = combinations(enumerate(opinions.annotators), 2)
        return cls(
            document.name,
            len(opinions.mentions),
            sum(unsettled),
            len(unsettled),
            _alpha(opinions),
            {(a, b): PairAgreement.of(*opinions.pair(i, j)) for (i, a), (j, b) in pairs},
            _most_disputed(opinions, ground, listed) if unsettled else [],
            [
                NotedMention(*_place(document, Mention(0, mention.spans)), notes)
                for mention, notes in opinions.notes.items()
            ],
        )


def _alpha(opinions: Opinions) -> Alpha:
    """A unit is a mention that two or more have read, and that all of them put in a chain."""
    units = [
        [None if chain == UNREAD else chain for chain in mention.chains]
        for mention in opinions.mentions
        if len(votes := mention.votes) > 1 and min(votes) >= 0
    ]
    return Alpha.of(list(zip(*units, strict=True)))


def _most_disputed(opinions: Opinions, ground: Snapshot, listed: int) -> list[DisputedMention]:
    """The largest disputes; among equals, those about a link before those about a span."""
    annotation = Annotation.imported(ground)
    session = Session(opinions.document, annotation)
    disputes, size = Disputes(opinions, annotation), annotation.rows.size
    marked_by = (disputes.chains >= 0).sum(axis=0)
    rows = sorted(disputes.remaining().tolist(), key=lambda row: (-size[row], -marked_by[row]))
    return [
        DisputedMention(
            *_place(opinions.document, annotation.order.mentions[row]),
            int(size[row]),
            dict(zip(opinions.annotators, describe_choices(session, disputes, row), strict=True)),
        )
        for row in rows[:listed]
    ]


def _place(document: Document, mention: Mention) -> tuple[str, int, int, str]:
    tokens = document.tokens
    sentence = tokens.sentence_of(tokens.covering(mention.spans[0]).start) + 1
    return document.name, sentence, mention.start, document.wording(mention)
