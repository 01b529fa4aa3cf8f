"""How far the work on a document is. Numbers and names only, since they are kept in a cache."""

from collections.abc import Sequence
from datetime import datetime
from itertools import pairwise

from msgspec import Struct

from corefmap.core.annotation.edits import Action, Stamp
from corefmap.core.annotation.snapshot import Snapshot
from corefmap.core.formats.export import conflicts
from corefmap.core.formats.journal.replay import LoadedJournal

_BREAK = 300  # seconds without an action after which nobody is taken to be working


class Progress(Struct, frozen=True, omit_defaults=True, gc=False):
    """The state of the work on one document, in a source or a journal."""

    mentions: int = 0
    settled: int = 0
    conflicts: int = 0
    finished: bool = False  # somebody said so
    problems: int = 0  # that the reader met
    seconds: int = 0
    edited: str = ""  # the time of the last action, ISO 8601
    by: tuple[str, ...] = ()
    batches: tuple[str, ...] = ()  # the ids of the folder's actions that stand in the journal
    undoes: str = ""  # the one that an undo would take back
    redoes: str = ""
    analysed: float = 1.0  # the share of a raw text in which mentions have been looked for

    @property
    def share(self) -> float:
        """Of the mentions, those that are settled. Marking a document finished settles none."""
        share = self.settled / self.mentions if self.mentions else float(self.finished)
        return share if self.finished else share * self.analysed

    @classmethod
    def of_source(cls, snapshot: Snapshot) -> "Progress":
        settled = sum(len(entity.mentions) for entity in snapshot.entities if entity.settled)
        settled += len(snapshot.non_referring)
        return cls(
            len(snapshot.mentions),
            settled,
            len(conflicts(snapshot)),
            problems=len(snapshot.problems),
        )

    @classmethod
    def of_journal(cls, loaded: LoadedJournal) -> "Progress":
        annotation, stamps = loaded.annotation, loaded.stamps
        document = loaded.document
        unread = loaded.takes_proposals and not document.fully_analysed
        # The time between two sittings went into other documents, where it is counted.
        sittings = pairwise([0, *loaded.sitting_starts, len(stamps)])
        done = [step.action for step in annotation.history.done]
        return cls(
            len(annotation.order),
            int(annotation.rows.settled.sum()),
            len(annotation.chains.conflicts),
            annotation.facts.finished,
            len(loaded.damage),
            sum(time_spent(stamps[start:stop]) for start, stop in sittings)
            + (loaded.carried.seconds if loaded.carried else 0),
            stamps[-1].at if stamps else "",
            tuple(dict.fromkeys(stamp.by for stamp in stamps)),
            _batches(done),
            "".join(_batches(done[-1:])),
            "".join(_batches(annotation.history.undone[-1:])),
            document.analysed / len(document.text) if unread else 1.0,
        )


def time_spent(stamps: Sequence[Stamp]) -> int:
    """The seconds from each action to the next, without the breaks."""
    try:
        times = [datetime.fromisoformat(stamp.at).timestamp() for stamp in stamps]
    except ValueError:  # a journal that was edited by hand still opens
        return 0
    return round(sum(b - a for a, b in pairwise(times) if 0 < b - a <= _BREAK))


def _batches(actions: Sequence[Action]) -> tuple[str, ...]:
    return tuple(action.batch for action in actions if action.batch)
