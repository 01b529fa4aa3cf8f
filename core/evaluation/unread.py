"""The parts of a text that an annotator has not come to yet."""

from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import groupby
from math import inf
from operator import itemgetter

from corefmap.core.annotation.snapshot import Snapshot
from corefmap.core.document import Span
from corefmap.core.document.alignment import Alignment


@dataclass(frozen=True)
class UnreadText:
    """Where an annotator has no opinion on a mention that starts there, unless they mark it."""

    stretches: tuple[Span, ...] = ()  # in order, and not overlapping

    @classmethod
    def of(
        cls, snapshot: Snapshot, deleted: Iterable[Span] = (), stop: int | None = None
    ) -> "UnreadText":
        """Each run of untouched proposals, and the rest of the text after the last or from `stop`.

        A deleted proposal has been read, so it ends a run.
        """
        length = len(snapshot.document.text)
        places = [
            (m.order[:2], m.proposed and not snapshot.machine_made) for m in snapshot.mentions
        ]
        places += [((start, -end), False) for start, end in deleted]
        if stop is not None and stop < length:
            places.append(((max([stop, *(order[0] + 1 for order, _ in places)]), 0), True))
        places.sort()
        stretches = []
        for untouched, run in groupby(places, itemgetter(1)):
            starts = [order[0] for order, _ in run]
            if untouched:
                stretches.append((starts[0], starts[-1] + 1))
        if places and places[-1][1]:
            stretches[-1] = stretches[-1][0], length
        return cls(tuple(stretches))

    def __contains__(self, offset: int) -> bool:
        before = bisect_right(self.stretches, (offset, inf))
        return before > 0 and offset < self.stretches[before - 1][1]

    def __len__(self) -> int:
        """In code points."""
        return sum(end - start for start, end in self.stretches)

    def aligned(self, alignment: Alignment) -> "UnreadText":
        """In the offsets of the alignment's base."""
        moved = (alignment.spans((span,)) for span in self.stretches if span[0] < span[1])
        return UnreadText(tuple(span for spans in moved for span in spans))
