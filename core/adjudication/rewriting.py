"""Edit an annotation until it equals a snapshot, and leave alone all that is equal already."""

from collections.abc import Mapping
from itertools import pairwise

from corefmap.core.annotation import Annotation, linking, marking
from corefmap.core.annotation.edits import Place, Voice
from corefmap.core.annotation.snapshot import OF_MENTION, Entity, Snapshot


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
    values = {
        (id, OF_MENTION + name): value
        for id, own in target.attributes.items()
        for name, value in own.items()
    }
    present = [(id, n) for n, own in facts.notes.items() if n.startswith(OF_MENTION) for id in own]
    for id, name in sorted({*values, *present}):
        linking.set_note(annotation, id, name, values.get((id, name)))
    voices = {key: id for key, id in facts.voices.items() if id in facts.mentions}
    for key in sorted({*voices, *target.voices}):
        if voices.get(key) != target.voices.get(key):
            annotation.edit(Voice(*key, target.voices.get(key)))


def set_entity_notes(annotation: Annotation, id: int, notes: Mapping[str, str]) -> None:
    """A mention's entity gets these notes, and no others."""
    for label in dict.fromkeys([*annotation.facts.entity_notes(), *notes]):
        if annotation.entity_note(id, label) != (value := notes.get(label, "")):
            linking.set_entity_note(annotation, id, label, value)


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
    set_entity_notes(annotation, ids[0], entity.notes())
