"""What the simulated annotator knows: the right mentions and entities, and nothing else."""

from collections.abc import Hashable
from copy import copy

import numpy as np

from corefmap.core.annotation.snapshot import Snapshot
from corefmap.core.document import IntArray, Mention
from corefmap.core.document.alignment import Spans
from corefmap.core.evaluation.aligned_annotation import AlignedAnnotation
from corefmap.core.session import Session


class Oracle:
    """The gold mentions and entities of a document."""

    def __init__(self, gold: Snapshot) -> None:
        version = AlignedAnnotation(gold)
        referring = {id: number for number, chain in enumerate(version.chains()) for id in chain}
        self.mentions: list[Mention] = list(version.mentions.values())
        self.entities: dict[Spans, int | None] = {
            mention.spans: referring.get(mention.id) for mention in self.mentions
        }
        """None for a non-referring mention."""

    def first(self, count: int) -> "Oracle":
        """Of a text that ends after so many mentions."""
        shorter = copy(self)
        shorter.mentions = self.mentions[:count]
        return shorter

    def entity(self, session: Session, row: int) -> Hashable:
        """A mention that the gold lacks is an entity of its own."""
        spans = session.annotation.order.mentions[row].spans
        return self.entities.get(spans, spans)

    def chains(self, session: Session) -> IntArray:
        """A number for each row, shared by the rows that corefer."""
        found = (self.entities.get(mention.spans) for mention in session.annotation.order.mentions)
        return np.array([~row if n is None else n for row, n in enumerate(found)], np.int32)
