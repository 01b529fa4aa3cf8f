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
    """For a mention or for its entity, as the attribute has it; empty if it is not set."""
    if attribute.on == "entity":
        return annotation.entity_note(id, attribute.note)
    return annotation.facts.note(id, attribute.note) or ""


def set_value(annotation: Annotation, id: int, attribute: Attribute, value: str) -> None:
    """Inside an action. An empty value clears it."""
    if attribute.on == "entity":
        linking.set_entity_note(annotation, id, attribute.note, value)
    else:
        linking.set_note(annotation, id, attribute.note, value or None)
