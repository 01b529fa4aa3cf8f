"""What an annotator would do with a disputed mention."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from corefmap.core.annotation.snapshot import Relation
from corefmap.core.document.alignment import Spans
from corefmap.core.evaluation.opinions import distinct_labels


@dataclass(frozen=True)
class AnnotatorChoice:
    """What one annotator would do with a mention and its group, given what is settled by now."""

    kind: Literal["entity", "new", "non_referring", "no_mention", "unread"]
    spans: Spans = ()
    entity: int | None = None  # the row of that entity's first mention
    head: int | None = None  # only where the annotators name different ones
    name: str = ""  # of a new entity
    type: str = ""
    relations: frozenset[Relation] = frozenset()  # an entity is given by its first mention
    chain: int = field(default=-1, compare=False)  # the annotator's own


def favourite(choices: Sequence[AnnotatorChoice]) -> int | None:
    """The first annotator with a choice that more make than any other."""
    leading = Counter(choice for choice in choices if choice.kind != "unread").most_common(2)
    if not leading or (len(leading) == 2 and leading[0][1] == leading[1][1]):
        return None
    return choices.index(leading[0][0])


def with_shared_labels(choices: list[AnnotatorChoice]) -> list[AnnotatorChoice]:
    """A name or a type that nobody contradicts holds for all who make the entity a new one."""
    names, types = _shared([c.name for c in choices]), _shared([c.type for c in choices])
    return [
        replace(choice, name=name, type=type) if choice.kind == "new" else choice
        for choice, name, type in zip(choices, names, types, strict=True)
    ]


def _shared(labels: list[str]) -> list[str]:
    spelling = {label.casefold(): label for label in distinct_labels(labels)}
    undisputed = "".join(spelling.values()) if len(spelling) == 1 else ""
    return [spelling.get(label.casefold(), undisputed) for label in labels]
