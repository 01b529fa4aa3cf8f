"""What the annotators of one document agree on, and what they dispute most."""

from dataclasses import dataclass
from itertools import combinations

from corefmap.core.adjudication.disputes import Disputes
from corefmap.core.adjudication.ground import common_ground
from corefmap.core.adjudication.wording import describe_choices
from corefmap.core.annotation import Annotation
from corefmap.core.annotation.snapshot import Snapshot
from corefmap.core.evaluation.agreement import PairAgreement
from corefmap.core.evaluation.alpha import Alpha
from corefmap.core.evaluation.opinions import Opinions
from corefmap.core.session import Session


@dataclass(frozen=True)
class DisputedMention:
    document: str
    sentence: int  # from 1
    offset: int
    wording: str
    mentions: int  # this one and those that go with it
    choices: dict[str, str]  # by annotator


@dataclass(frozen=True)
class DocumentAgreement:
    name: str
    annotators: list[str]
    mentions: int  # that anybody marks
    disputed: int  # of those
    decisions: int  # that adjudication would take
    alpha: Alpha
    pairs: dict[tuple[str, str], PairAgreement]
    most_disputed: list[DisputedMention]

    @classmethod
    def of(cls, opinions: Opinions, listed: int) -> "DocumentAgreement":
        ground = common_ground(opinions)
        unsettled = [len(entity.mentions) for entity in ground.entities if not entity.settled]
        shared = [chains for item in opinions.items if min(chains := item.chains) >= 0]
        versions = zip(opinions.annotators, opinions.versions, strict=True)
        return cls(
            opinions.document.name,
            opinions.annotators,
            len(opinions.items),
            sum(unsettled),
            len(unsettled),
            Alpha.of(list(zip(*shared, strict=True))),
            {(a, b): PairAgreement.of(x, y) for (a, x), (b, y) in combinations(versions, 2)},
            _most_disputed(opinions, ground, listed) if unsettled else [],
        )


def _most_disputed(opinions: Opinions, ground: Snapshot, listed: int) -> list[DisputedMention]:
    """The largest disputes; among equals, those about a link before those about a span."""
    annotation, tokens = Annotation.imported(ground), opinions.document.tokens
    session = Session(opinions.document, annotation)
    disputes, size = Disputes(opinions, annotation), annotation.rows.size
    marked_by = (disputes.chains >= 0).sum(axis=0)
    rows = sorted(disputes.remaining().tolist(), key=lambda row: (-size[row], -marked_by[row]))
    found = []
    for row in rows[:listed]:
        mention = annotation.order.mentions[row]
        choices = describe_choices(session, disputes, row)
        found.append(
            DisputedMention(
                opinions.document.name,
                tokens.sentence_of(tokens.covering(mention.spans[0]).start) + 1,
                mention.start,
                opinions.document.wording(mention),
                int(size[row]),
                dict(zip(opinions.annotators, choices, strict=True)),
            )
        )
    return found
