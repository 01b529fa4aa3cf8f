"""A mention's attributes in a few words, for the space beside the text."""

from corefmap.core.annotation.attributes import value_of
from corefmap.core.session import Session
from corefmap.core.session.attribute_pass import attributes_of, undeclared_values
from corefmap.tui.render.line import Line


def attribute_values(session: Session, id: int) -> list[Line]:
    """Those of the project, with any that are missing. If it has none, those of the source."""
    if not session.options.project.attributes:
        return [
            _shown(name, value, "dim") for name, value in undeclared_values(session, id).items()
        ]
    parts, proposed = [], session.annotation.facts.untouched(id)
    for attribute in attributes_of(session, id):
        if value := value_of(session.annotation, id, attribute):
            parts.append(
                _shown(attribute.name, value, "" if attribute.allows(value) else "warning")
            )
        elif attribute.required and not proposed:
            parts.append(Line(f"{attribute.name}?", "warning"))
    return parts


def _shown(name: str, value: str, style: str) -> Line:
    return Line(f"{name}: ", "dim").add(value, style)
