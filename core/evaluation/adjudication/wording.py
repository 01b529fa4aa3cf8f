"""An annotator's choice in words."""

from core.document import Mention
from core.evaluation.adjudication.disputes import Choice
from core.workbench import Workbench, entities
from core.workbench.workbench import quote

WITHOUT_ENTITY = {
    "new": "new entity",
    "non_referring": "non-referring",
    "no_mention": "no mention",
}


def describe_choice(bench: Workbench, row: int, choice: Choice) -> str:
    """The words of the mention are given only where they are not those on show."""
    if choice.entity is None:
        said = WITHOUT_ENTITY[choice.kind]
    else:
        said = entities.quoted(bench, choice.entity)
    if choice.spans and choice.spans != bench.annotation.order.mentions[row].spans:
        return f"{said}, marking {quote(bench.document.wording(Mention(0, choice.spans)))}"
    return said
