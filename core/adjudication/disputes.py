"""What is left to decide between annotators, and the deciding.

A dispute is simply an unsettled chain of the new annotation, so the journal holds all the state:
undo, a restart and the app's ordinary keys need nothing more.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from corefmap.core.adjudication.merging import mention_of
from corefmap.core.annotation import Annotation, linking, marking
from corefmap.core.annotation.cells import RowArray
from corefmap.core.annotation.edits import Place
from corefmap.core.annotation.rows import MentionOrder
from corefmap.core.document import IntArray, Mention
from corefmap.core.document.alignment import Spans
from corefmap.core.evaluation.opinions import ABSENT, NON_REFERRING, Item, Opinions

_AHEAD_COUNTS = 4  # times as far as the same distance back


@dataclass(frozen=True)
class Choice:
    """What one annotator would do with a mention, given what is settled by now."""

    kind: Literal["entity", "new", "non_referring", "no_mention", "unread"]
    spans: Spans = ()
    entity: int | None = None  # the row of that entity's first mention


def favourite(choices: Sequence[Choice]) -> int | None:
    """The first annotator with a choice that more make than any other."""
    leading = Counter(choice for choice in choices if choice.kind != "unread").most_common(2)
    if not leading or (len(leading) == 2 and leading[0][1] == leading[1][1]):
        return None
    return choices.index(leading[0][0])


class Disputes:
    """Mentions are rows of the annotation as it is now."""

    def __init__(self, opinions: Opinions, annotation: Annotation) -> None:
        self.opinions, self.annotation = opinions, annotation
        self._order: MentionOrder | None = None
        self._looked_up: dict[int, Mention] = {}
        self._by_id = self._by_row = np.zeros((len(opinions.annotators), 0), np.int32)

    @property
    def chains(self) -> IntArray:
        """For each annotator and row: their chain, `ABSENT` or `NON_REFERRING`."""
        order, known = self.annotation.order, self._looked_up
        if order is not self._order:
            more = len(order.row_of) - self._by_id.shape[1]
            self._by_id = np.pad(self._by_id, ((0, 0), (0, more)))
            for mention in [m for m in order.mentions if known.get(m.id) is not m]:
                known[mention.id], item = mention, self._item_of(mention)
                self._by_id[:, mention.id] = item.chains if item else ABSENT
            self._order, self._by_row = order, self._by_id[:, order.ids]
        return self._by_row

    def remaining(self) -> NDArray[np.intp]:
        """The first row of each dispute: the large ones first, since the small refer to them."""
        rows = self.annotation.rows
        firsts = rows.firsts[~rows.settled[rows.firsts]]
        return firsts[np.argsort(-rows.size[firsts], kind="stable")]

    def next(self, size: int, row: int, step: int = 1) -> int | None:
        """The dispute whose turn follows (1) or precedes (-1) one of this size at this row."""
        remaining, sizes = self.remaining(), self.annotation.rows.size
        if not len(remaining):
            return None
        passed = remaining <= row if step > 0 else remaining < row
        before = (sizes[remaining] > size) | ((sizes[remaining] == size) & passed)
        return int(remaining[(before.sum() - (step < 0)) % len(remaining)])

    def partner(self, row: int) -> int | None:
        """The other end of one of a mention's disputed links."""
        ends = np.flatnonzero(self.disputed(np.array([row]), np.arange(len(self.annotation.order))))
        return next(iter(self.closest(row, ends, 1)), None)

    def chain_of(self, row: int, who: int) -> NDArray[np.intp]:
        """The rows that an annotator links with this one."""
        chains = self.chains[who]
        return np.flatnonzero((chains == chains[row]) & (chains >= 0))

    def closest(self, row: int, others: NDArray[np.intp], count: int) -> list[int]:
        """Mentions to read beside this one, in text order: settled, near, and better earlier."""
        others = others[others != row]
        distance = np.where(others < row, row - others, _AHEAD_COUNTS * (others - row))
        best = np.lexsort((distance, ~self.annotation.rows.settled[others]))[:count]
        return sorted(others[best].tolist())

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
                read = self.annotation.order.starts[row] < self.opinions.reaches[who]
                choices.append(Choice("no_mention" if read else "unread"))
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

    def take_favourites(self) -> None:
        """Decide every dispute in which one choice leads. Called inside an action."""
        annotation, unwanted = self.annotation, []
        for id in annotation.order.ids[self.remaining()].tolist():
            row = int(annotation.order.row_of[id])
            who = favourite(choices := self.choices(row))
            if who is not None and choices[who].spans:
                self.take(row, who)
            elif who is not None:
                unwanted.append(id)
        for id in unwanted:  # last, since each deletion makes the rows stale
            marking.delete(annotation, id)

    def take(self, row: int, who: int) -> None:
        """Side with an annotator. Called inside an action."""
        annotation, item, choice = self.annotation, self._item(row), self.choices(row)[who]
        mention, ids, group = annotation.order.mentions[row], annotation.order.ids, self.group(row)
        if item is None or not choice.spans:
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
        return self._item_of(self.annotation.order.mentions[row])

    def _item_of(self, mention: Mention) -> Item | None:
        """A mention that the adjudicator resized is known by the words that it had."""
        edits = (edit for step in self.annotation.history.done for edit in step.reverse)
        former = (e.mention for e in edits if isinstance(e, Place) and e.mention.id == mention.id)
        found = (self.opinions.at.get(each.spans) for each in chain([mention], former))
        return next(filter(None, found), None)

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
