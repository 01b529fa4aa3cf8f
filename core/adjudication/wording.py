"""An annotator's choice in words."""

from corefmap.core.adjudication.disputes import Choice, Disputes
from corefmap.core.document import Mention
from corefmap.core.document.quoting import quote
from corefmap.core.session import Session, entities

_LOOKED_AT = 60  # mentions of a chain, in search of its name
_WITHOUT_ENTITY = {
    "new": "new entity",
    "non_referring": "non-referring",
    "no_mention": "no mention",
    "unread": "has not read this far",
}


def verdict(session: Session, disputes: Disputes, row: int, who: int, choice: Choice) -> str:
    """An entity is named from the annotator's own chain, whose names may still be in dispute."""
    if choice.entity is None:
        return _WITHOUT_ENTITY[choice.kind]
    if name := session.annotation.entity_note(session.id(choice.entity), "name"):
        return name
    chain = disputes.chain_of(row, who)
    return entities.best_wording(session, chain[chain != row][:_LOOKED_AT].tolist())


def describe_choices(session: Session, disputes: Disputes, row: int) -> list[str]:
    """The words of the mention are given only where they are not those on show."""
    described = []
    for who, choice in enumerate(disputes.choices(row)):
        said = verdict(session, disputes, row, who, choice)
        if choice.entity is not None:
            said = quote(said)
        if choice.spans and choice.spans != session.annotation.order.mentions[row].spans:
            said += f", marking {quote(session.document.wording(Mention(0, choice.spans)))}"
        described.append(said)
    return described
