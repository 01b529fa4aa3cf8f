"""Carry a source's chains onto its translation, given the links between their words."""

from collections.abc import Sequence

from corefmap.core.annotation.snapshot import Entity, Relation, Snapshot
from corefmap.core.document import Document, IntArray, Mention
from corefmap.core.language.features.table import describe
from corefmap.core.projection.span_matching import AlignedTokens, match_mentions, possible_spans


def project(
    source: Snapshot, target: Document, mentions: Sequence[Mention], links: IntArray
) -> tuple[Snapshot, int]:
    """The machine-made annotation, and how many source mentions found no counterpart.

    Mentions that the target's file gave are all kept, and no others are made. Of proposals, only
    those that a source mention is matched with are kept.
    """
    table = describe(source.document, source.mentions)
    partners = AlignedTokens(table, links)
    given = any(not mention.proposed for mention in mentions)
    if not given:
        spans = possible_spans(table, target, partners) - {each.spans[0] for each in mentions}
        first = max((mention.id + 1 for mention in mentions), default=0)
        further = (Mention(id, (span,)) for id, span in enumerate(sorted(spans), first))
        mentions = sorted([*mentions, *further], key=lambda mention: mention.order)
    matched = match_mentions(table, describe(target, mentions), partners)
    kept = range(len(mentions)) if given else sorted(matched.values())
    moved = {source.mentions[ours].id: mentions[theirs].id for ours, theirs in matched.items()}
    place = {mentions[row].id: row for row in kept}

    entities = []
    for entity in source.entities:
        if ids := [moved[id] for id in entity.mentions if id in moved]:
            ids.sort(key=place.__getitem__)
            entities.append(Entity.with_notes(tuple(ids), False, entity.notes()))
    entities += [Entity((id,), False) for id in set(place).difference(moved.values())]
    relations = [
        Relation(each.kind, moved[each.anaphor], moved[each.antecedent], each.label)
        for each in source.relations
        if each.anaphor in moved and each.antecedent in moved
    ]
    projected = Snapshot(
        target,
        [mentions[row] for row in kept],
        sorted(entities, key=lambda entity: place[entity.mentions[0]]),
        non_referring=sorted(moved[id] for id in source.non_referring if id in moved),
        relations=relations,
        machine_made=True,
    )
    return projected, len(source.mentions) - len(moved)
