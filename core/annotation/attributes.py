"""A project's own attributes of mentions and entities, and their values in an annotation."""

from dataclasses import dataclass
from typing import Literal

from corefmap.core.annotation import linking
from corefmap.core.annotation.annotation import Annotation
from corefmap.core.annotation.edits import NoteName
from corefmap.core.annotation.snapshot import OF_ENTITY, OF_MENTION


@dataclass(frozen=True)
class Attribute:
    """Something that a project says about each mention, or about each entity."""

    name: str
    on: Literal["mention", "entity"] = "mention"
    values: tuple[str, ...] = ()  # the choices; with none, any text is a value
    required: bool = False
    types: tuple[str, ...] = ()  # the entity types that have it; with none, all do
    help: str = ""  # one line for the annotator

    @property
    def note(self) -> NoteName:
        """The note that stores it."""
        return (OF_ENTITY if self.on == "entity" else OF_MENTION) + self.name

    def allows(self, value: str) -> bool:
        return not self.values or value in self.values

    def applies_to(self, entity_type: str) -> bool:
        return not self.types or entity_type in self.types


def value_of(annotation: Annotation, id: int, attribute: Attribute) -> str:
    """For a mention or for its entity, as the attribute has it; empty if it is not set.

    A file, or the project before it changed, may have put the value on the other of the two.
    """
    of_mention, of_entity = OF_MENTION + attribute.name, OF_ENTITY + attribute.name
    if attribute.on == "entity":
        return annotation.entity_note(id, of_entity) or annotation.entity_note(id, of_mention)
    return annotation.facts.note(id, of_mention) or annotation.entity_note(id, of_entity)


def set_value(annotation: Annotation, id: int, attribute: Attribute, value: str) -> None:
    """Inside an action. An empty value clears it."""
    of_mention, of_entity = OF_MENTION + attribute.name, OF_ENTITY + attribute.name
    if attribute.on == "entity":
        if of_mention in annotation.facts.notes:
            linking.set_entity_note(annotation, id, of_mention, "")
        linking.set_entity_note(annotation, id, of_entity, value)
        return
    if shared := annotation.entity_note(id, of_entity):  # each mention takes it over
        for other in annotation.in_text_order(annotation.chains.chain(id)):
            own = annotation.facts.note(other, of_mention)
            linking.set_note(annotation, other, of_mention, own or shared)
        linking.set_entity_note(annotation, id, of_entity, "")
    linking.set_note(annotation, id, of_mention, value or None)
