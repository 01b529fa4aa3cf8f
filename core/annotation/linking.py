"""The ways to change which mentions corefer. Each is called inside an action, with mention ids."""

from collections.abc import Collection, Iterable, Sequence
from itertools import pairwise

from msgspec.structs import replace

from corefmap.core.annotation.annotation import Annotation
from corefmap.core.annotation.edits import Flag, FlagName, Judge, Note, NoteName, Relate
from corefmap.core.annotation.snapshot import Relation


def set_flag(annotation: Annotation, id: int, name: FlagName, on: bool) -> None:
    if (id in annotation.facts.flags[name]) != on:
        annotation.edit(Flag(id, name, on))


def set_note(annotation: Annotation, id: int, name: NoteName, value: str | None) -> None:
    if annotation.facts.note(id, name) != value:
        annotation.edit(Note(id, name, value))


def judge(annotation: Annotation, a: int, b: int, same: bool | None) -> None:
    """Replace a pair's judgement; None retracts it. It is kept even if it makes a conflict."""
    if a == b or annotation.facts.judgement(a, b)[0] is same:
        return
    if same:
        set_flag(annotation, a, "non_referring", False)
        set_flag(annotation, b, "non_referring", False)
    annotation.edit(Judge(a, b, same))


def settle(annotation: Annotation, id: int) -> None:
    """Mark a mention's chain, unless it holds a mark.

    That says nothing of a machine's links, so of its mentions it settles at most this one, and only
    if it has no antecedent.
    """
    facts = annotation.facts
    set_flag(annotation, id, "non_referring", False)
    _mark(annotation, id)
    if all(facts.mentions[id].order < facts.mentions[other].order for other in facts.same[id]):
        _seen(annotation, id)


def confirm(annotation: Annotation, id: int) -> None:
    """Settle one mention in the chain that it has, and leave the chain's first mention open."""
    if id in annotation.facts.machine_mentions or not annotation.chains.settled(id):
        set_flag(annotation, id, "seen", True)


def settle_in_place(annotation: Annotation, *ids: int) -> None:
    """Settle mentions in the entities that they have. Of a machine's chain, it settles no other."""
    row_of, chain = annotation.order.row_of, annotation.rows.chain
    for id in ids:
        (settle if chain[row_of[id]] == row_of[id] else confirm)(annotation, id)


def _mark(annotation: Annotation, id: int) -> None:
    if not annotation.chains.settled(id):
        first = min(annotation.chains.chain(id), key=lambda m: annotation.facts.mentions[m].order)
        set_flag(annotation, first, "mark", True)


def _seen(annotation: Annotation, id: int) -> None:
    """A machine's mention is settled only once a person has decided on that very mention."""
    if id in annotation.facts.machine_mentions:
        set_flag(annotation, id, "seen", True)


def moves_alone(annotation: Annotation, id: int) -> bool:
    """Whether picking an entity for a mention leaves the rest of its chain behind."""
    facts, row = annotation.facts, annotation.order.row_of[id]
    if annotation.chains.settled(id):
        return True
    one_by_one = id in facts.machine_mentions or id in facts.flags["seen"]
    return one_by_one and bool(annotation.rows.chain[row] < row)


def pick(annotation: Annotation, id: int, entity: int) -> None:
    """Give a mention to the chain of `entity`.

    A settled mention moves alone, and so does a later one of a machine's chain. Any other brings
    its fragment along, and is settled by picking that fragment.
    """
    chains = annotation.chains
    if chains.of[id] == chains.of[entity]:
        if not moves_alone(annotation, id):
            settle(annotation, id)
        confirm(annotation, id)
        return
    members = annotation.rows.members(annotation.order.row_of[entity])
    earlier = int(members.searchsorted(annotation.order.row_of[id]))
    nearest = int(annotation.order.ids[members[max(earlier - 1, 0)]])
    if moves_alone(annotation, id):
        detach(annotation, id)
    judge(annotation, nearest, id, True)
    _seen(annotation, id)


def pick_all(annotation: Annotation, ids: Sequence[int], entity: int | None = None) -> None:
    """Pick one entity, or that of the first mention, for many mentions in turn, and settle it."""
    chains, (last, *others) = annotation.chains, ids if entity is None else (entity, *ids)
    for id in others:
        if chains.of[id] != chains.of[last]:
            if chains.settled(id) or id in annotation.facts.machine_mentions:
                detach(annotation, id)
            judge(annotation, last, id, True)
        _seen(annotation, id)
        last = id
    settle(annotation, ids[0])


def new_entity(annotation: Annotation, id: int) -> None:
    """Settle a chain at its first mention; detach a later mention and settle it alone."""
    row = annotation.order.row_of[id]
    if 0 <= annotation.rows.chain[row] < row:
        detach(annotation, id)
    settle(annotation, id)


def detach(annotation: Annotation, id: int) -> None:
    """Leave a mention alone and unsettled, and the rest of its chain as it was."""
    separate(annotation, {id})
    set_flag(annotation, id, "mark", False)
    set_flag(annotation, id, "seen", False)
    for name in annotation.facts.entity_notes():
        set_note(annotation, id, name, None)


def separate(annotation: Annotation, group: set[int]) -> None:
    """Make a chain of its own from some mentions of a chain.

    The rest stays connected, and keeps the mark, the entity's notes and the relations.
    """
    facts, chains = annotation.facts, annotation.chains
    cuts = [(a, b) for a in sorted(group) for b in facts.same[a] if b not in group]
    if not cuts:
        return
    outside = annotation.in_text_order({b for _, b in cuts})
    remaining = outside[0]
    was_settled = chains.settled(remaining)
    notes = {
        name: annotation.entity_note(remaining, name) for name in annotation.facts.entity_notes()
    }
    if len(group) == 1:
        # With the gap bridged first, a long chain never falls in two, which would cost time.
        for a, b in pairwise(outside):
            if b not in facts.different[a]:
                judge(annotation, a, b, True)
    for a, b in cuts:
        judge(annotation, a, b, None)
    _reconnect(annotation, outside)
    _reconnect(annotation, annotation.in_text_order({a for a, _ in cuts}))
    for id in sorted(group):
        set_flag(annotation, id, "mark", False)
        for name in annotation.facts.entity_notes():
            set_note(annotation, id, name, None)
    if was_settled:
        _mark(annotation, remaining)
    for name, value in notes.items():
        if value != annotation.entity_note(remaining, name):
            set_entity_note(annotation, remaining, name, value)
    _hand_over_relations(annotation, group, remaining)


def split(annotation: Annotation, id: int) -> None:
    """Start another entity with a mention and all later ones of its chain."""
    row, was_settled = annotation.order.row_of[id], annotation.chains.settled(id)
    members = annotation.rows.members(row)
    if members[0] < row:
        separate(annotation, set(annotation.order.ids[members[members >= row]].tolist()))
        if was_settled:
            settle(annotation, id)


def dissolve(annotation: Annotation, id: int) -> None:
    """Leave every mention of a chain alone and unsettled."""
    members = annotation.in_text_order(annotation.chains.chain(id))
    drop_relations(annotation, set(members))
    for member in reversed(members):
        for other in list(annotation.facts.same[member]):
            judge(annotation, other, member, None)
    for member in members:
        detach(annotation, member)


def set_non_referring(annotation: Annotation, id: int, on: bool) -> None:
    if on:
        detach(annotation, id)
        drop_relations(annotation, {id})
    set_flag(annotation, id, "non_referring", on)


def set_entity_note(annotation: Annotation, id: int, name: NoteName, value: str) -> None:
    """Set a chain's note, such as its name; an empty value clears it."""
    members = annotation.in_text_order(annotation.chains.chain(id))
    if annotation.facts.note(members[0], name) == value != annotation.entity_note(id, name):
        annotation.edit(Note(members[0], name, value))  # the cast says otherwise, and must hear it
    for member in members:
        set_note(annotation, member, name, value if value and member == members[0] else None)


def relate(annotation: Annotation, relation: Relation, on: bool) -> None:
    if (relation in annotation.facts.relations) != on:
        annotation.edit(Relate(relation, on))


def drop_relations(annotation: Annotation, ids: Collection[int]) -> None:
    for relation in list(annotation.facts.relations):
        if relation.anaphor in ids or relation.antecedent in ids:
            relate(annotation, relation, False)


def _hand_over_relations(annotation: Annotation, group: set[int], remaining: int) -> None:
    """Relations tie entities, and stay with the entity. Only a bridge's anaphor is one mention."""
    for old in list(annotation.facts.relations):
        new = old
        if old.antecedent in group:
            new = replace(new, antecedent=remaining)
        if old.anaphor in group and old.kind == "split":
            new = replace(new, anaphor=remaining)
        if new != old:
            relate(annotation, old, False)
            relate(annotation, new, new.anaphor != new.antecedent)


def _reconnect(annotation: Annotation, ends: Iterable[int]) -> None:
    """Join the fragments at these ends, sparing a *different* judgement if another pair will do."""
    facts, chains = annotation.facts, annotation.chains
    for a, b in pairwise(ends):
        if chains.of[a] != chains.of[b]:
            pairs = ((x, y) for x in (a, *chains.chain(a)) for y in (b, *chains.chain(b)))
            free = next(((x, y) for x, y in pairs if y not in facts.different[x]), (a, b))
            judge(annotation, *free, True)
