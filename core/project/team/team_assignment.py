"""Who annotates which document: an even share each, and nothing moves without need."""

from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from itertools import permutations
from typing import NamedTuple

from msgspec import Struct


class Assignment(Struct, frozen=True, forbid_unknown_fields=True):
    """The people for each document, with the team and the overlap that they were chosen for."""

    annotators: list[str] = []
    overlap: int = 0
    documents: dict[str, list[str]] = {}


class BegunWork(NamedTuple):
    """What has been done on one document."""

    names: Collection[str] = ()
    adjudicated: bool = False
    is_finished: Callable[[str], bool] = lambda name: False  # slow, since it replays a journal


def assign(
    earlier: Assignment, annotators: Sequence[str], overlap: int, work: Mapping[str, BegunWork]
) -> Assignment:
    """`work` has every document. One that `earlier` has keeps its people while the team stays."""
    overlap = min(overlap, len(annotators))
    left = set(earlier.annotators) - set(annotators)
    plan = _Plan(annotators, work)
    wanted = {}
    for document, begun in work.items():
        names = earlier.documents.get(document)
        keeps_size = names is not None and earlier.overlap == overlap
        wanted[document] = len(names or ()) if keeps_size else overlap
        kept = [n for n in names or () if n not in left or _has_finished(begun, n)]
        if len(kept) < wanted[document]:
            others = (name for name in begun.names if name not in kept)
            kept += [name for name in others if name in annotators or begun.is_finished(name)]
        if begun.adjudicated and names is None:
            wanted[document] = min(len(kept), overlap)
        plan.give(document, kept)
    for document, size in wanted.items():
        plan.resize(document, size)
    for name in annotators if earlier.annotators else ():
        if name not in earlier.annotators:
            plan.share_with(name)
    return Assignment(list(annotators), overlap, plan.documents)


def _has_finished(begun: BegunWork, name: str) -> bool:
    return name in begun.names and begun.is_finished(name)


class _Plan:
    """An assignment in the making. A person's load is the documents that they have not begun."""

    def __init__(self, annotators: Sequence[str], work: Mapping[str, BegunWork]) -> None:
        self._annotators, self._work = annotators, work
        self.documents: dict[str, list[str]] = {}
        self._load: Counter[str] = Counter()
        self._together: Counter[tuple[str, ...]] = Counter()

    def give(self, document: str, names: list[str]) -> None:
        old, self.documents[document] = self.documents.get(document, []), names
        self._load.subtract(self._waiting(document, old))
        self._load.update(self._waiting(document, names))
        self._together.subtract(permutations(old, 2))
        self._together.update(permutations(names, 2))

    def resize(self, document: str, size: int) -> None:
        """Among equals, pair those who share the fewest documents, so that all can be compared."""
        while len(names := self.documents[document]) < size:
            free = [name for name in self._annotators if name not in names]
            if not free:
                return
            best = min(free, key=lambda name: (self._load[name], self._shared(name, names)))
            self.give(document, [*names, best])
        while len(names := self.documents[document]) > size:
            spare = self._waiting(document, names) or names
            busiest = max(reversed(spare), key=self._load.__getitem__)
            self.give(document, [name for name in names if name != busiest])

    def share_with(self, newcomer: str) -> None:
        """Take from the busiest. The last documents go first, since people start at the top."""
        offers: dict[str, list[str]] = {name: [] for name in self._annotators}
        for document, names in self.documents.items():
            for name in offers.keys() & self._waiting(document, names):
                offers[name].append(document)
        while givers := [name for name, documents in offers.items() if documents]:
            giver = max(givers, key=self._load.__getitem__)
            if self._load[giver] <= self._load[newcomer] + 1:
                return
            if newcomer not in (names := self.documents[document := offers[giver].pop()]):
                self.give(document, [newcomer if name == giver else name for name in names])

    def _waiting(self, document: str, names: list[str]) -> list[str]:
        begun = self._work[document]
        return [] if begun.adjudicated else [name for name in names if name not in begun.names]

    def _shared(self, name: str, others: list[str]) -> int:
        return sum(self._together[name, other] for other in others)
