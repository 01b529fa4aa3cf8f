"""What an annotator would do with a disputed mention."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from corefmap.core.annotation.snapshot import Relation
from corefmap.core.document.alignment import Spans
from corefmap.core.evaluation.label_values import Labels, as_labels, rival_values, uncontradicted


@dataclass(frozen=True)
class AnnotatorChoice:
    """What one annotator would do with a mention and its group, given what is settled by now."""

    kind: Literal["entity", "new", "non_referring", "no_mention", "unread"]
    spans: Spans = ()
    entity: int | None = None  # the row of that entity's first mention
    head: int | None = None  # only where the annotators name different ones
    labels: Labels = ()  # the notes of a new entity: its name, type, cast id and attributes
    attributes: Labels = ()  # of the mention
    relations: frozenset[Relation] = frozenset()  # an entity is given by its first mention
    chain: int = field(default=-1, compare=False)  # the annotator's own


def favourite(choices: Sequence[AnnotatorChoice]) -> int | None:
    """The first annotator with a choice that more make than any other."""
    leading = Counter(choice for choice in choices if choice.kind != "unread").most_common(2)
    if not leading or (len(leading) == 2 and leading[0][1] == leading[1][1]):
        return None
    return choices.index(leading[0][0])


def with_shared_labels(choices: list[AnnotatorChoice]) -> list[AnnotatorChoice]:
    """A value that nobody contradicts holds for all who mark the mention, or make a new entity."""
    of_entity = _shared([choice.labels for choice in choices])
    of_mention = _shared([choice.attributes for choice in choices])
    return [
        replace(choice, labels=labels if choice.kind == "new" else (), attributes=attributes)
        if choice.spans and (labels or attributes)
        else choice
        for choice, labels, attributes in zip(choices, of_entity, of_mention, strict=True)
    ]


def _shared(said: list[Labels]) -> list[Labels]:
    """With one spelling for each value."""
    if not (values := rival_values(said)):
        return said
    spelling = {(label, each.casefold()): each for label, own in values.items() for each in own}
    own = ({label: spelling[label, value.casefold()] for label, value in each} for each in said)
    return [as_labels(uncontradicted(values) | each) for each in own]
