"""Edit an annotation until it equals a snapshot, and leave alone all that is equal already."""

from itertools import pairwise

from corefmap.core.annotation import Annotation, linking, marking
from corefmap.core.annotation.edits import Place
from corefmap.core.annotation.snapshot import Entity, Snapshot


def rewrite(annotation: Annotation, target: Snapshot) -> None:
    """Called inside an action. Mentions are matched by id, and *different* judgements stay."""
    facts = annotation.facts
    for mention in target.mentions:
        if facts.mentions.get(mention.id) != mention:
            annotation.edit(Place(mention))
    wanted = dict.fromkeys(target.relations)
    for relation in [*facts.relations, *wanted]:
        linking.relate(annotation, relation, relation in wanted)

    entity_of = {id: n for n, entity in enumerate(target.entities) for id in entity.mentions}
    for a, others in facts.same.items():
        for b in [b for b in others if entity_of.get(a, ~a) != entity_of.get(b, ~b)]:
            linking.judge(annotation, a, b, None)
    for entity in target.entities:
        _make(annotation, entity)
    for id in target.non_referring:
        linking.detach(annotation, id)
        linking.set_flag(annotation, id, "non_referring", True)
    for id in sorted(facts.mentions.keys() - entity_of.keys() - set(target.non_referring)):
        marking.delete(annotation, id)
    for id in sorted({*facts.notes["unsure"], *target.unsure}):
        linking.set_note(annotation, id, "unsure", target.unsure.get(id))


def _make(annotation: Annotation, entity: Entity) -> None:
    ids, chains = annotation.in_text_order(entity.mentions), annotation.chains
    linking.set_flag(annotation, ids[0], "non_referring", False)
    for a, b in pairwise(ids):
        if chains.of[a] != chains.of[b]:
            linking.judge(annotation, a, b, True)
    if entity.settled:
        linking.settle(annotation, ids[0])
    else:
        for id in ids:
            linking.set_flag(annotation, id, "mark", False)
    if annotation.entity_note(ids[0], "name") != entity.name:
        linking.set_entity_note(annotation, ids[0], "name", entity.name)
    if annotation.entity_note(ids[0], "type") != entity.type:
        linking.set_entity_note(annotation, ids[0], "type", entity.type)
