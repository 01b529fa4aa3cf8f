"""Take the annotators' later changes into an adjudication, and keep the adjudicator's decisions.

This is a three-way merge of the common ground as it was (`old`), the common ground as it is now
(`new`) and the adjudication (`ours`). A mention is *decided* where `ours` differs from `old`, and
then it stays as it is. All other mentions become as they are in `new`. At the end a decision opens
again if somebody now holds a view of it that the adjudicator has not seen.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Literal, TypeVar

import numpy as np
from msgspec import structs

from corefmap.core.adjudication.choices import AnnotatorChoice
from corefmap.core.adjudication.disputes import Disputes, Group, former_spans
from corefmap.core.adjudication.ground import common_ground
from corefmap.core.adjudication.record import AdjudicationRecord
from corefmap.core.adjudication.rewriting import rewrite
from corefmap.core.annotation import Annotation, linking
from corefmap.core.annotation.edits import Finish
from corefmap.core.annotation.snapshot import OF_MENTION, Entity, Relation, Snapshot, SpeechRole
from corefmap.core.document import Mention
from corefmap.core.document.alignment import Spans
from corefmap.core.evaluation.label_values import as_labels, rival_values, uncontradicted
from corefmap.core.evaluation.opinions import Opinions, TeamMention

_Key = TypeVar("_Key", bound=Hashable)
_Value = TypeVar("_Value", bound=Hashable)
_Label = tuple[Literal["new", "ours"], int]
"""A chain of the result: one of the new ground, or one of the adjudication."""


def update(annotation: Annotation, opinions: Opinions, record: AdjudicationRecord) -> Snapshot:
    """Called inside an action. Returns the new common ground."""
    document = opinions.document
    before, old = record.opinions(document), record.ground.snapshot(document)
    spans = {mention.id: mention.spans for mention in old.mentions}
    settled = (spans[id] for entity in old.entities if entity.settled for id in entity.mentions)
    ground = common_ground(opinions, {opinions.at[s] for s in settled if s in opinions.at})
    merge = _ThreeWayMerge(annotation, _Side(old, before), _Side(ground, opinions))
    rewrite(annotation, merge.result())
    if before:
        _reopen(Disputes(before, annotation), Disputes(opinions, annotation), merge.decisions())
    if annotation.facts.finished and not annotation.rows.settled.all():
        annotation.edit(Finish(False))
    return ground


class _Side:
    """One of the three snapshots. A non-referring mention counts as a chain of its own."""

    def __init__(self, snapshot: Snapshot, opinions: Opinions | None = None) -> None:
        self.snapshot, self._at = snapshot, opinions.at if opinions else {}
        self.has_opinions = opinions is not None
        self.mentions = {mention.id: mention for mention in snapshot.mentions}
        self.chains = [*snapshot.entities, *(Entity((id,)) for id in snapshot.non_referring)]
        self.chain_of = {id: n for n, chain in enumerate(self.chains) for id in chain.mentions}
        self.id_at = {spans: id for id in self.mentions for spans in self.variants(id)}

    def variants(self, id: int) -> list[Spans]:
        """A mention's own spans, and then those that the annotators give it."""
        spans = self.mentions[id].spans
        return [spans, *(self._at[spans].variants if spans in self._at else ())]

    def state(self, chain: int) -> Literal["settled", "open", "non_referring"]:
        if chain >= len(self.snapshot.entities):
            return "non_referring"
        return "settled" if self.chains[chain].settled else "open"


class _ThreeWayMerge:
    """Mentions are given by their ids in the adjudication, and those that it lacks get new ones."""

    def __init__(self, annotation: Annotation, old: _Side, new: _Side) -> None:
        self._old, self._new = old, new
        self._ours = ours = _Side(annotation.snapshot(new.snapshot.document))
        former = former_spans(annotation)
        known = {id: [m.spans, *former.get(id, ())] for id, m in ours.mentions.items()}
        self._in_old = _matched(known, old.id_at)
        for id, old_id in self._in_old.items():
            known[id] += old.variants(old_id)
        self._in_new = _matched(known, new.id_at)
        self._added = dict(enumerate(self._additions(), annotation.facts.next_id))
        self._in_new |= self._added

        self._origin = self._origins()
        self._decided = {id for id in ours.mentions if not self._is_untouched(id)}
        self._decided -= self._split_off()
        self._successor = _commonest(
            (ours.chain_of[id], chain)
            for id in ours.mentions
            if id not in self._decided
            and (chain := self._new_chain(id)) is not None
            and new.state(chain) != "non_referring"
            and ours.chain_of[id] in self._origin
            and self._old_chain(id) == self._origin[ours.chain_of[id]]
        )
        self._labels = self._labelled()

    def result(self) -> Snapshot:
        members: dict[_Label, list[int]] = defaultdict(list)
        for id, label in self._labels.items():
            members[label].append(id)
        edited = self._edited_labels()
        entities, non_referring = [], []
        for (source, number), ids in members.items():
            side = self._new if source == "new" else self._ours
            if side.state(number) == "non_referring":
                non_referring += ids
            else:
                chain, own = side.chains[number], edited.get(number, {}) if source == "new" else {}
                notes = {label: value for label, value in (chain.notes() | own).items() if value}
                entities.append(Entity.with_notes(tuple(ids), chain.settled, notes))
        return replace(
            self._ours.snapshot,
            mentions=list(map(self._mention, self._labels)),
            entities=entities,
            non_referring=non_referring,
            relations=self._relations(),
            unsure={id: note for id in self._labels if (note := self._note(id)) is not None},
            attributes={id: values for id in self._labels if (values := self._attributes(id))},
            voices=self._voices(),
        )

    def decisions(self) -> list[list[int]]:
        """The decided mentions, in the groups that stay together. The small groups come first."""
        groups = defaultdict(list)
        for id in self._ours.mentions:
            if id in self._decided:
                chain = self._new_chain(id)
                groups[self._labels[id], ~id if chain is None else chain].append(id)
        return sorted(groups.values(), key=len)

    def _old_chain(self, id: int) -> int | None:
        return self._old.chain_of[self._in_old[id]] if id in self._in_old else None

    def _new_chain(self, id: int) -> int | None:
        return self._new.chain_of[self._in_new[id]] if id in self._in_new else None

    def _additions(self) -> list[int]:
        """The new ground's mentions that we lack, but for those that the adjudicator deleted."""
        old, new = self._old, self._new
        deleted = old.mentions.keys() - self._in_old.values()
        rejected = {spans for id in deleted for spans in old.variants(id)}
        seen = rejected.issuperset if old.has_opinions else rejected.intersection
        present = set(self._in_new.values())
        return [id for id in new.mentions if id not in present and not seen(new.variants(id))]

    def _origins(self) -> dict[int, int]:
        """For each of our chains that the adjudicator did not make: the old chain that it was."""
        old, ours = self._old, self._ours
        pairs = [(old.chain_of[old_id], ours.chain_of[id]) for id, old_id in self._in_old.items()]
        heir, overlap = _commonest(pairs), Counter(pairs)
        return _commonest(
            (now, was)
            for was, now in pairs
            if heir[was] == now
            and old.state(was) == ours.state(now)
            and (ours.state(now) != "open" or overlap[was, now] == len(ours.chains[now].mentions))
        )

    def _is_untouched(self, id: int) -> bool:
        chain = self._old_chain(id)
        if chain is None or chain != self._origin.get(self._ours.chain_of[id]):
            return False
        was, now = self._old.mentions[self._in_old[id]], self._ours.mentions[id]
        return (was.spans, was.head) == (now.spans, now.head)

    def _split_off(self) -> set[int]:
        """Where annotators now cut through a decided group, only its largest part stays decided."""
        parts = {
            id: ((self._old_chain(id), self._ours.chain_of[id]), chain)
            for id in self._ours.mentions
            if id in self._decided
            and id in self._in_old
            and (chain := self._new_chain(id)) is not None
        }
        largest = _commonest(parts.values())
        return {
            id
            for id, (group, chain) in parts.items()
            if chain != largest[group] and self._new.state(chain) == "open"
        }

    def _labelled(self) -> dict[int, _Label]:
        """A decided mention stays with the rest of its chain, and an added one joins its group."""
        labels: dict[int, _Label] = {}
        for id, own in self._ours.chain_of.items():
            if id in self._decided:
                successor = self._successor.get(own)
                labels[id] = ("ours", own) if successor is None else ("new", successor)
            elif (chain := self._new_chain(id)) is not None:
                labels[id] = "new", chain
        usual = _commonest((self._new_chain(id), label) for id, label in labels.items())
        for id, new_id in self._added.items():
            chain = self._new.chain_of[new_id]
            source, number = label = usual.get(chain, ("new", chain))
            refers = source == "new" or self._ours.state(number) != "non_referring"
            labels[id] = label if refers else ("new", chain)
        return labels

    def _edited_labels(self) -> dict[int, dict[str, str]]:
        """The entities' notes that the adjudicator gave, by the new chain that takes them."""
        edited: dict[int, dict[str, str]] = defaultdict(dict)
        for own, successor in self._successor.items():
            was, now = self._old.chains[self._origin[own]], self._ours.chains[own]
            for label, _ in sorted(was.notes().items() ^ now.notes().items()):
                edited[successor][label] = now.notes().get(label, "")
        return edited

    def _mention(self, id: int) -> Mention:
        if id in self._decided:
            return self._ours.mentions[id]
        return structs.replace(self._new.mentions[self._in_new[id]], id=id)

    def _note(self, id: int) -> str | None:
        was = self._old.snapshot.unsure.get(self._in_old.get(id, -1))
        theirs = self._new.snapshot.unsure.get(self._in_new.get(id, -1))
        own = self._ours.snapshot.unsure.get(id)
        if own == was or theirs in (was, own):
            return theirs if own == was else own
        return "; ".join(note for note in (own, theirs) if note) or own

    def _attributes(self, id: int) -> dict[str, str]:
        return _three_way(
            self._old.snapshot.attributes.get(self._in_old.get(id, -1), {}),
            self._ours.snapshot.attributes.get(id, {}),
            self._new.snapshot.attributes.get(self._in_new.get(id, -1), {}),
        )

    def _voices(self) -> dict[tuple[int, SpeechRole], int]:
        def with_our_ids(
            side: _Side, theirs: Mapping[int, int]
        ) -> dict[tuple[int, SpeechRole], int]:
            ours = {their: our for our, their in theirs.items()}
            return {key: ours[id] for key, id in side.snapshot.voices.items() if id in ours}

        old, new = with_our_ids(self._old, self._in_old), with_our_ids(self._new, self._in_new)
        merged = _three_way(old, self._ours.snapshot.voices, new)
        return {key: id for key, id in merged.items() if id in self._labels}

    def _relations(self) -> list[Relation]:
        old = set(_renumbered(self._old.snapshot.relations, self._in_old))
        own = dict.fromkeys(self._ours.snapshot.relations)
        theirs = _renumbered(self._new.snapshot.relations, self._in_new)
        kept = [each for each in own if each not in old or each.anaphor in self._decided]
        kept += [each for each in theirs if each in own or each not in old]
        return [r for r in kept if r.anaphor in self._labels and r.antecedent in self._labels]


def _reopen(before: Disputes, now: Disputes, decisions: Iterable[Sequence[int]]) -> None:
    annotation = now.annotation
    seen, held = _views(before.opinions), _views(now.opinions)
    for ids in decisions:
        group = np.sort(annotation.order.row_of[list(ids)]).astype(np.intp)
        row = int(group[0])
        was, is_now = seen.get(before.team_mention(row)), held.get(now.team_mention(row))
        if was == is_now or not annotation.rows.settled[row]:
            continue
        known, choices = before.choices(row, group), now.choices(row, group)
        _fill_in(now, row, known, choices)
        if any(_is_new_view(now, row, group, known, choice) for choice in choices):
            linking.separate(annotation, set(ids))
            for id in ids:
                linking.set_flag(annotation, id, "mark", False)
                linking.set_flag(annotation, id, "non_referring", False)


def _fill_in(
    now: Disputes, row: int, known: list[AnnotatorChoice], choices: list[AnnotatorChoice]
) -> None:
    """A decided entity takes a label that nobody gave before and that nobody contradicts now."""
    annotation, id = now.annotation, now.annotation.order.mentions[row].id
    if annotation.rows.chain[row] == row:
        had = {label for choice in known for label, _ in choice.labels}
        for label, value in uncontradicted(rival_values(c.labels for c in choices)).items():
            if label not in had and not annotation.entity_note(id, label):
                linking.set_entity_note(annotation, id, label, value)


def _is_new_view(
    now: Disputes, row: int, group: Group, known: list[AnnotatorChoice], choice: AnnotatorChoice
) -> bool:
    """Links and values count apart, so that a new attribute does not reopen every decision."""
    link, *links = (replace(each, labels=(), attributes=()) for each in (choice, *known))
    if choice.kind != "unread" and link not in links and not now.holds(row, link, group):
        return True
    seen = {pair for each in known for pair in each.labels}
    seen |= {(OF_MENTION + name, value) for each in known for name, value in each.attributes}
    is_own_entity = now.annotation.rows.chain[row] == row
    weighed = choice if is_own_entity else replace(choice, labels=())
    return not seen.issuperset(now.unmet(row, weighed).items())


def _views(opinions: Opinions) -> dict[TeamMention | None, set[Hashable]]:
    """For each mention, a value that changes if anybody's view of it or of its chain does."""
    content: dict[tuple[int, int], set[Hashable]] = defaultdict(set)
    for mention in opinions.mentions:
        for who, opinion in enumerate(mention.opinions):
            if opinion.chain >= 0:
                content[who, opinion.chain].add(opinion.spans)
    for (who, chain), own in content.items():
        own.add(as_labels(opinions.entity(who, chain).notes()))
    for who, relations in enumerate(opinions.relations):
        for kind, anaphor, antecedent, label in relations:
            ends = anaphor.spans, antecedent.spans
            content[who, anaphor.opinions[who].chain].add((kind, ends, label))
    chains = {key: hash(frozenset(value)) for key, value in content.items()}
    return {
        mention: {
            (each.spans, each.head, each.attributes, chains.get((who, each.chain), each.chain))
            for who, each in enumerate(mention.opinions)
        }
        for mention in opinions.mentions
    }


def _matched(known: Mapping[int, Sequence[Spans]], id_at: Mapping[Spans, int]) -> dict[int, int]:
    """Our ids to the other side's, one to one. A mention's present spans go before its others."""
    matched: dict[int, int] = {}
    taken = set()
    for part in (slice(1), slice(1, None)):
        for id, variants in known.items():
            for spans in variants[part]:
                if id not in matched and spans in id_at and id_at[spans] not in taken:
                    matched[id] = id_at[spans]
                    taken.add(id_at[spans])
    return matched


def _three_way(
    old: Mapping[_Key, _Value], ours: Mapping[_Key, _Value], new: Mapping[_Key, _Value]
) -> dict[_Key, _Value]:
    """The new values, but for those that the adjudicator has set or cleared."""
    kept = {key: value for key, value in new.items() if ours.get(key) == old.get(key)}
    return kept | {key: value for key, value in ours.items() if value != old.get(key)}


def _commonest(pairs: Iterable[tuple[_Key, _Value]]) -> dict[_Key, _Value]:
    """For each key, the value that it is paired with most often; among equals the first."""
    found: dict[_Key, _Value] = {}
    for (key, value), _ in Counter(pairs).most_common():
        found.setdefault(key, value)
    return found


def _renumbered(relations: Iterable[Relation], theirs: Mapping[int, int]) -> list[Relation]:
    """With our ids. `theirs` gives the other side's id for each of ours."""
    ours = {their: our for our, their in theirs.items()}
    return [
        structs.replace(each, anaphor=ours[each.anaphor], antecedent=ours[each.antecedent])
        for each in relations
        if each.anaphor in ours and each.antecedent in ours
    ]
