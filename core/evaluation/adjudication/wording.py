"""An annotator's choice in words."""

from core.document import Mention
from core.evaluation.adjudication.disputes import Choice, Disputes

_NAMING_MENTIONS = 40  # how many of an entity's first mentions may lend it a name
_WITHOUT_ENTITY = {
    "new": "new entity",
    "non_referring": "non-referring",
    "no_mention": "no mention",
}


def describe_choice(disputes: Disputes, row: int, choice: Choice) -> str:
    """The words of the mention are given only where they are not those on show."""
    annotation, document = disputes.annotation, disputes.opinions.document
    if choice.entity is None:
        said = _WITHOUT_ENTITY[choice.kind]
    else:
        said = f'with "{entity_name(disputes, choice.entity)}"'
    if choice.spans and choice.spans != annotation.order.mentions[row].spans:
        return f"[{document.wording(Mention(0, choice.spans))}] {said}"
    return said


def entity_name(disputes: Disputes, row: int) -> str:
    annotation, document = disputes.annotation, disputes.opinions.document
    return document.wording(annotation.order.mentions[row])
