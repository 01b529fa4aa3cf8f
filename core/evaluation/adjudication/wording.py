"""An annotator's choice in words."""

from core.document import Mention
from core.evaluation.adjudication.disputes import Choice, Disputes
from core.workbench import Workbench, entities
from core.workbench.workbench import quote

_LOOKED_AT = 60  # mentions of a chain, in search of its name
_WITHOUT_ENTITY = {
    "new": "new entity",
    "non_referring": "non-referring",
    "no_mention": "no mention",
    "unread": "has not read this far",
}


def verdict(bench: Workbench, disputes: Disputes, row: int, who: int, choice: Choice) -> str:
    """An entity is named from the annotator's own chain, whose names may still be in dispute."""
    if choice.entity is None:
        return _WITHOUT_ENTITY[choice.kind]
    if name := bench.annotation.entity_note(bench.id(choice.entity), "name"):
        return name
    chain = disputes.chain_of(row, who)
    return entities.most_telling(bench, chain[chain != row][:_LOOKED_AT].tolist())


def describe_choices(bench: Workbench, disputes: Disputes, row: int) -> list[str]:
    """The words of the mention are given only where they are not those on show."""
    described = []
    for who, choice in enumerate(disputes.choices(row)):
        said = verdict(bench, disputes, row, who, choice)
        if choice.entity is not None:
            said = quote(said)
        if choice.spans and choice.spans != bench.annotation.order.mentions[row].spans:
            said += f", marking {quote(bench.document.wording(Mention(0, choice.spans)))}"
        described.append(said)
    return described
