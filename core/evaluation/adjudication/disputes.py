"""What is left to decide between annotators, and the deciding.

A dispute is simply an unsettled chain of the new annotation, so the journal holds all the state:
undo, a restart and the app's ordinary keys need nothing more.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from core.annotation import Annotation, linking, marking
from core.annotation.cells import RowArray
from core.annotation.edits import Place
from core.annotation.rows import Order
from core.annotation.snapshot import Snapshot
from core.document import IntArray, Mention
from core.document.alignment import Spans
from core.evaluation.adjudication.merging import mention_of, merged
from core.evaluation.opinions import ABSENT, NON_REFERRING, Item, Opinions, groups


def common_ground(opinions: Opinions) -> Snapshot:
    """Everybody's mentions, linked where all link them and settled where all keep them apart.

    Of the groups that somebody merges, the largest is settled and each other is one dispute. So is
    each mention that not all mark alike.
    """
    settled: list[list[Item]] = []
    unsettled: list[list[Item]] = []
    idle, referring = [], []
    for item in opinions.items:
        if item.unanimous and min(item.chains) >= 0:
            referring.append(item)
        elif item.unanimous and max(item.chains) == NON_REFERRING:
            idle.append(item)
        else:
            unsettled.append([item])
    taken: set[tuple[int, int]] = set()
    for group in groups(referring):
        chains = set(enumerate(group[0].chains))
        if taken.isdisjoint(chains):
            taken |= chains
            settled.append(group)
        else:
            unsettled.append(group)
    return merged(opinions, settled, unsettled, idle)


@dataclass(frozen=True)
class Choice:
    """What one annotator would do with a mention, given what is settled by now."""

    kind: Literal["entity", "new", "non_referring", "no_mention"]
    spans: Spans = ()
    entity: int | None = None  # the row of that entity's first mention


class Disputes:
    """Mentions are rows of the annotation as it is now."""

    def __init__(self, opinions: Opinions, annotation: Annotation) -> None:
        self.opinions, self.annotation = opinions, annotation
        self._known: tuple[Order, IntArray] | None = None

    @property
    def chains(self) -> IntArray:
        """For each annotator and row: their chain, `ABSENT` or `NON_REFERRING`."""
        order = self.annotation.order
        if self._known is None or self._known[0] is not order:
            unmarked = (ABSENT,) * len(self.opinions.annotators)
            items = (self.opinions.at.get(mention.spans) for mention in order.mentions)
            table = np.array([item.chains if item else unmarked for item in items], np.int32)
            self._known = order, table.reshape(len(order), len(unmarked)).T.copy()
        return self._known[1]

    def remaining(self) -> NDArray[np.intp]:
        """The first row of each dispute: the large ones first, since the small refer to them."""
        rows = self.annotation.rows
        firsts = rows.firsts
        firsts = firsts[~rows.settled[firsts]]
        return firsts[np.argsort(-rows.size[firsts], kind="stable")]

    def next(self, size: int, row: int, step: int = 1) -> int | None:
        """The dispute whose turn follows (1) or precedes (-1) one of this size at this row."""
        remaining, sizes = self.remaining(), self.annotation.rows.size
        if not len(remaining):
            return None
        before = (sizes[remaining] > size) | (sizes[remaining] == size) & (
            remaining < row + (step > 0)
        )
        return int(remaining[(before.sum() - (step < 0)) % len(remaining)])

    def partner(self, row: int) -> int | None:
        """The other end of a mention's nearest disputed link, an earlier one if there is any."""
        others = np.arange(len(self.annotation.order))
        ends = np.flatnonzero(self.disputed(np.array([row]), others) & (others != row))
        return int(ends[max(ends.searchsorted(row) - 1, 0)]) if len(ends) else None

    def neighbours(self, row: int, who: int, count: int) -> list[int]:
        """Mentions of an annotator's chain near this one: first those that a choice links it to."""
        chains = self.chains[who]
        mates = np.flatnonzero((chains == chains[row]) & (chains >= 0))
        mates = mates[mates != row]
        moved = np.isin(mates, self.group(row)) & ~self.annotation.rows.settled[row]
        return sorted(mates[np.lexsort((abs(mates - row), mates > row, moved))[:count]].tolist())

    def group(self, row: int) -> NDArray[np.intp]:
        """The rows that a choice at this one moves."""
        members = self.annotation.rows.members(row)
        if not self.annotation.rows.settled[row]:
            return members
        if self.chains[:, row].min() < 0:
            return np.array([row])
        return members[(self.chains[:, members] == self.chains[:, [row]]).all(axis=0)]

    def choices(self, row: int) -> list[Choice]:
        """One for each annotator."""
        rows, item = self.annotation.rows, self._item(row)
        elsewhere = rows.settled & (rows.chain >= 0)
        elsewhere[self.group(row)] = False
        choices = []
        for who, chains in enumerate(self.chains):
            if item is None or chains[row] == ABSENT:
                choices.append(Choice("no_mention"))
            elif chains[row] == NON_REFERRING:
                choices.append(Choice("non_referring", item.opinions[who].spans))
            else:
                entity = self._entity(row, chains, elsewhere)
                kind: Literal["entity", "new"] = "new" if entity is None else "entity"
                choices.append(Choice(kind, item.opinions[who].spans, entity))
        return choices

    def holds(self, row: int, choice: Choice) -> bool:
        """Whether a settled mention is as a choice would have it."""
        rows = self.annotation.rows
        if choice.spans != self.annotation.order.mentions[row].spans:
            return False
        if choice.kind == "new":
            return bool(rows.chain[row] >= 0 and rows.size[row] == len(self.group(row)))
        return bool(rows.chain[row] == (-1 if choice.entity is None else choice.entity))

    def alike(self, row: int) -> list[int]:
        """The other disputes over a lone mention with the same words and the same opinions."""
        rows, mentions = self.annotation.rows, self.annotation.order.mentions
        same = (self.chains == self.chains[:, [row]]).all(axis=0) & ~rows.settled & (rows.size == 1)
        same[row] = False

        def wordings(row: int) -> list[str]:
            item = self._item(row)
            spans = [o.spans for o in item.opinions if o.spans] if item else [mentions[row].spans]
            return [self.opinions.document.wording(Mention(0, each)) for each in spans]

        own = wordings(row)
        return [other for other in np.flatnonzero(same).tolist() if wordings(other) == own]

    def take_each(self, ids: Iterable[int], who: int) -> None:
        for id in ids:
            self.take(int(self.annotation.order.row_of[id]), who)

    def take(self, row: int, who: int) -> None:
        """Side with an annotator. Called inside an action."""
        annotation, item, choice = self.annotation, self._item(row), self.choices(row)[who]
        mention, ids, group = annotation.order.mentions[row], annotation.order.ids, self.group(row)
        if item is None or choice.kind == "no_mention":
            marking.delete(annotation, mention.id)
            return
        if choice.kind == "non_referring":
            linking.set_non_referring(annotation, mention.id, True)
        elif choice.entity is None:
            linking.separate(annotation, set(ids[group].tolist()))
            linking.settle(annotation, mention.id)
            self._copy_notes(mention.id, who, item)
        elif choice.entity != annotation.rows.chain[row]:
            self._join(mention.id, set(ids[group].tolist()), int(ids[choice.entity]))
        if choice.spans != mention.spans:
            marking.resize(annotation, mention.id, choice.spans)
            annotation.edit(Place(mention_of(self.opinions, item, who, mention.id)))

    def disputed(self, earlier: RowArray, later: RowArray) -> NDArray[np.bool_]:
        """The undecided links that some annotators make and others do not. Rows broadcast."""
        one, other = self.chains[:, earlier], self.chains[:, later]
        same, settled = (one == other) & (one >= 0), self.annotation.rows.settled
        return same.any(axis=0) & ~same.all(axis=0) & ~(settled[earlier] & settled[later])

    def _item(self, row: int) -> Item | None:
        return self.opinions.at.get(self.annotation.order.mentions[row].spans)

    def _entity(self, row: int, chains: IntArray, among: NDArray[np.bool_]) -> int | None:
        """The settled entity that holds most of an annotator's chain for a mention.

        A like mention that was decided against the annotator does not make its entity theirs.
        """
        entity_of = self.annotation.rows.chain
        mates = np.flatnonzero(among & (chains == chains[row]))
        if not len(mates):
            return None
        held = np.bincount(entity_of[mates], minlength=len(chains))
        marked = np.bincount(entity_of[among & (chains >= 0)], minlength=len(chains))
        theirs = 2 * held > marked
        unlike = (self.chains[:, mates] != self.chains[:, [row]]).any(axis=0)
        theirs[entity_of[mates[unlike]]] = True
        return int((held * theirs).argmax()) if theirs.any() else None

    def _join(self, id: int, group: set[int], entity: int) -> None:
        annotation = self.annotation
        linking.separate(annotation, group)
        for member in group:
            linking.set_flag(annotation, member, "mark", False)
            linking.set_note(annotation, member, "name", None)
            linking.set_note(annotation, member, "type", None)
        linking.set_flag(annotation, id, "non_referring", False)
        linking.pick(annotation, id, entity)

    def _copy_notes(self, id: int, who: int, item: Item) -> None:
        theirs = self.opinions.versions[who].snapshot.entities[item.opinions[who].chain]
        linking.set_entity_note(self.annotation, id, "name", theirs.name)
        linking.set_entity_note(self.annotation, id, "type", theirs.type)
