"""What is left to decide between annotators, and what each of them would do.

A dispute is simply an unsettled chain of the new annotation, so the journal holds all the state:
undo, a restart and the app's ordinary keys need nothing more.
"""

from collections import defaultdict
from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.typing import NDArray

from corefmap.core.adjudication.choices import AnnotatorChoice, with_shared_labels
from corefmap.core.annotation import Annotation
from corefmap.core.annotation.cells import RowArray
from corefmap.core.annotation.edits import NoteName, Place
from corefmap.core.annotation.rows import MentionOrder
from corefmap.core.annotation.snapshot import OF_MENTION, Relation
from corefmap.core.document import IntArray, Mention
from corefmap.core.document.alignment import Spans
from corefmap.core.evaluation.label_values import Labels, as_labels
from corefmap.core.evaluation.opinions import (
    ABSENT,
    NON_REFERRING,
    UNREAD,
    Opinion,
    Opinions,
    TeamMention,
    TeamRelation,
)

_AHEAD_COUNTS = 4  # a later mention counts as so many times as far away as an earlier one

Group = NDArray[np.intp]
"""Rows that are decided together, in text order."""
EntityFinder = Callable[[int, int], int | None]
"""From a row and an annotator to the settled entity that they would give it to."""


def former_spans(annotation: Annotation) -> dict[int, list[Spans]]:
    """The words that each resized mention had, the earliest first."""
    former = defaultdict(list)
    for step in annotation.history.done:
        for edit in step.reverse:
            if isinstance(edit, Place):
                former[edit.mention.id].append(edit.mention.spans)
    return former


class Disputes:
    """The annotators' opinions, laid over the adjudication. Mentions are its present rows."""

    def __init__(self, opinions: Opinions, annotation: Annotation) -> None:
        self.opinions, self.annotation = opinions, annotation
        self._order: MentionOrder | None = None
        self._looked_up: dict[int, Mention] = {}
        self._team_mentions: dict[int, TeamMention | None] = {}  # by id
        self._ids: dict[TeamMention, int] = {}
        self._by_id = self._by_row = np.zeros((len(opinions.annotators), 0), np.int32)
        self._relations: dict[tuple[int, int], list[TeamRelation]] = defaultdict(list)
        for who, relations in enumerate(opinions.relations):
            for relation in relations:
                self._relations[who, relation.anaphor.opinions[who].chain].append(relation)

    @property
    def chains(self) -> IntArray:
        """For each annotator and row: their chain, `ABSENT`, `NON_REFERRING` or `UNREAD`."""
        self._sync()
        return self._by_row

    def team_mention(self, row: int) -> TeamMention | None:
        """None for a mention that only the adjudicator marks."""
        self._sync()
        return self._team_mentions[self.annotation.order.mentions[row].id]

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

    def rows_in(self, who: int, chain: int) -> NDArray[np.intp]:
        """The rows of one of an annotator's chains."""
        return np.flatnonzero((self.chains[who] == chain) & (chain >= 0))

    def closest(self, row: int, others: NDArray[np.intp], count: int) -> list[int]:
        """Mentions to read beside this one, in text order: settled, near, and better earlier."""
        others = others[others != row]
        distance = np.where(others < row, row - others, _AHEAD_COUNTS * (others - row))
        best = np.lexsort((distance, ~self.annotation.rows.settled[others]))[: max(count, 0)]
        return sorted(others[best].tolist())

    def group(self, row: int) -> Group:
        """The rows that a choice at this one moves."""
        members = self.annotation.rows.members(row)
        if not self.annotation.rows.settled[row]:
            return members
        own, theirs = self.chains[:, [row]], self.chains[:, members]
        if ((own < 0) & (own != UNREAD)).any():
            return np.array([row])
        same, unread = theirs == own, (theirs == UNREAD) | (own == UNREAD)
        return members[(same | unread).all(axis=0) & same.any(axis=0)]

    def choices(self, row: int, group: Group | None = None) -> list[AnnotatorChoice]:
        """One for each annotator."""
        rows = self.annotation.rows
        group = self.group(row) if group is None else group
        elsewhere = rows.settled & (rows.chain >= 0)
        elsewhere[group] = False
        return self.choices_by(row, group, partial(self._entity, among=elsewhere))

    def choices_by(self, row: int, group: Group, entity_of: EntityFinder) -> list[AnnotatorChoice]:
        everybody = range(len(self.opinions.annotators))
        return with_shared_labels([self._choice(row, group, who, entity_of) for who in everybody])

    def holds(self, row: int, choice: AnnotatorChoice, group: Group | None = None) -> bool:
        """Whether a settled mention is as a choice would have it."""
        annotation, group = self.annotation, self.group(row) if group is None else group
        rows, mention = annotation.rows, annotation.order.mentions[row]
        if choice.spans != mention.spans or choice.head not in (None, mention.head):
            return False
        if choice.relations != self.present_relations(group, choice.kind == "new").keys():
            return False
        if self.unmet(row, choice):
            return False
        if choice.kind != "new":
            return bool(rows.chain[row] == (-1 if choice.entity is None else choice.entity))
        return bool(rows.chain[row] >= 0 and rows.size[row] == len(group))

    def unmet(self, row: int, choice: AnnotatorChoice) -> dict[NoteName, str]:
        """The values of a choice that the mention or its entity does not have, by their notes."""
        annotation, id = self.annotation, self.annotation.order.mentions[row].id
        labels = dict(choice.labels)
        ours = {label: annotation.entity_note(id, label) for label in labels}
        if "cast" in labels and labels["cast"] == ours["cast"]:
            del ours["cast"]  # its name and type are copies, which may be from before a renaming
            ours = {label: own for label, own in ours.items() if label not in ("name", "type")}
        for name, value in choice.attributes:
            labels[OF_MENTION + name] = value
            ours[OF_MENTION + name] = annotation.facts.note(id, OF_MENTION + name) or ""
        return {n: labels[n] for n, own in ours.items() if own.casefold() != labels[n].casefold()}

    def alike(self, row: int) -> list[int]:
        """The other disputes over a lone mention with the same words and the same opinions."""
        rows, mentions = self.annotation.rows, self.annotation.order.mentions
        same = (self.chains == self.chains[:, [row]]).all(axis=0) & ~rows.settled & (rows.size == 1)
        same[row] = False

        def wordings(row: int) -> list[str]:
            theirs = self.team_mention(row)
            variants = theirs.variants if theirs else [mentions[row].spans]
            return [self.opinions.document.wording(Mention(0, spans)) for spans in variants]

        def attributes(row: int) -> list[Labels]:
            theirs = self.team_mention(row)
            return [opinion.attributes for opinion in theirs.opinions] if theirs else []

        own = wordings(row), attributes(row)
        others = np.flatnonzero(same).tolist()
        return [other for other in others if (wordings(other), attributes(other)) == own]

    def disputed(self, earlier: RowArray, later: RowArray) -> NDArray[np.bool_]:
        """The undecided links that some readers make and others do not. Rows broadcast."""
        one, other = self.chains[:, earlier], self.chains[:, later]
        same, settled = (one == other) & (one >= 0), self.annotation.rows.settled
        apart = ~same & (one != UNREAD) & (other != UNREAD)
        return same.any(axis=0) & apart.any(axis=0) & ~(settled[earlier] & settled[later])

    def present_relations(self, group: Group, whole_entity: bool) -> dict[Relation, Relation]:
        """Those that start from a group in the adjudication, under their form in a choice."""
        ids = (
            set(self.annotation.order.ids[group].tolist())
            if self.annotation.facts.relations
            else ()
        )
        return {
            self._by_entity(relation, group): relation
            for relation in self.annotation.facts.relations
            if relation.anaphor in ids and (whole_entity or relation.kind == "bridge")
        }

    def wanted_relations(
        self, group: Group, whole_entity: bool, who: int, chain: int
    ) -> dict[Relation, Relation]:
        """Those that start from a group for an annotator, under their form in a choice."""
        if (who, chain) not in self._relations:
            return {}
        self._sync()
        ids, wanted = self.annotation.order.ids[group].tolist(), {}
        members = set(ids)
        for kind, anaphor, antecedent, label in self._relations[who, chain]:
            start = self._ids.get(anaphor, -1)
            if start not in members and kind == "split":
                start = ids[0]
            if start in members and (whole_entity or kind == "bridge"):
                end = self._antecedent(who, antecedent)
                if end is not None and end not in members:
                    relation = Relation(kind, start, end, label)
                    wanted[self._by_entity(relation, group)] = relation
        return wanted

    def _sync(self) -> None:
        """Look up the opinions on each mention that is new or resized."""
        order, at = self.annotation.order, self.opinions.at
        if order is self._order:
            return
        self._by_id = np.pad(self._by_id, ((0, 0), (0, len(order.row_of) - self._by_id.shape[1])))
        changed = [m for m in order.mentions if self._looked_up.get(m.id) is not m]
        resized = any(mention.spans not in at for mention in changed)
        former = former_spans(self.annotation) if resized else {}
        for mention in changed:
            known = (at.get(spans) for spans in (mention.spans, *former.get(mention.id, ())))
            theirs = self._team_mentions[mention.id] = next(filter(None, known), None)
            self._looked_up[mention.id] = mention
            if theirs:
                self._ids[theirs], self._by_id[:, mention.id] = mention.id, theirs.chains
            else:
                unread = [mention.start in each for each in self.opinions.unread]
                self._by_id[:, mention.id] = np.where(unread, UNREAD, ABSENT)
        self._order, self._by_row = order, self._by_id[:, order.ids]

    def _choice(self, row: int, group: Group, who: int, entity_of: EntityFinder) -> AnnotatorChoice:
        theirs, own = self.team_mention(row), self.chains[who, group]
        opinion = theirs.opinions[who] if theirs else Opinion()
        chain = int(self.chains[who, row])
        if len(group) > 1 and (own >= 0).any():  # they may have read only a part of the group
            chain = int(np.bincount(own[own >= 0]).argmax())
        if chain in (ABSENT, UNREAD):
            return AnnotatorChoice("no_mention" if chain == ABSENT else "unread")
        spans = opinion.spans or self.annotation.order.mentions[row].spans
        head = opinion.head if theirs and len(set(theirs.heads)) > 1 else None
        choice = partial(AnnotatorChoice, spans=spans, head=head, attributes=opinion.attributes)
        if chain == NON_REFERRING:
            return choice("non_referring")
        entity = entity_of(int(group[own == chain][0]), who)
        relations = frozenset(self.wanted_relations(group, entity is None, who, chain))
        if entity is not None:
            return choice("entity", entity=entity, relations=relations, chain=chain)
        labels = as_labels(self.opinions.entity(who, chain).notes())
        return choice("new", labels=labels, relations=relations, chain=chain)

    def _entity(self, row: int, who: int, among: NDArray[np.bool_]) -> int | None:
        """The settled entity that holds most of an annotator's chain for a mention.

        A like mention that was decided against the annotator does not make its entity theirs.
        """
        entity_of, chains = self.annotation.rows.chain, self.chains[who]
        mates = np.flatnonzero(among & (chains == chains[row]))
        if not len(mates):
            return None
        held = np.bincount(entity_of[mates], minlength=len(chains))
        marked = np.bincount(entity_of[among & (chains >= 0)], minlength=len(chains))
        theirs = 2 * held > marked
        unlike = (self.chains[:, mates] != self.chains[:, [row]]).any(axis=0)
        theirs[entity_of[mates[unlike]]] = True
        return int((held * theirs).argmax()) if theirs.any() else None

    def _antecedent(self, who: int, mention: TeamMention) -> int | None:
        """A mention of the chain that holds most of an annotator's entity: this one if possible."""
        order, chain_of = self.annotation.order, self.annotation.rows.chain
        rows = self.rows_in(who, mention.opinions[who].chain)
        rows = rows[chain_of[rows] >= 0]
        if not len(rows):
            return None
        ids = order.ids[rows[chain_of[rows] == np.bincount(chain_of[rows]).argmax()]].tolist()
        return self._ids[mention] if self._ids.get(mention) in ids else int(ids[0])

    def _by_entity(self, relation: Relation, group: Group) -> Relation:
        """With each entity given by its first mention, so that equal relations compare equal."""
        order, kind = self.annotation.order, relation.kind
        anaphor = relation.anaphor if kind == "bridge" else int(order.ids[group[0]])
        row = order.row_of[relation.antecedent]
        first = self.annotation.rows.chain[row]
        return Relation(kind, anaphor, int(order.ids[row if first < 0 else first]), relation.label)
