"""Which attributes still hold when given mentions are put into new chains."""

from collections.abc import Iterable
from dataclasses import replace

from corefmap.core.annotation.snapshot import Snapshot
from corefmap.core.document.messages import counted
from corefmap.core.formats.mention_fields import count_values
from corefmap.core.language.project_settings import ProjectSettings

# Fields of GUM that stand on each mention but describe its chain.
_OF_THE_CHAIN = ("link", "centering", "salience")
_INFORMATION_STATUS = "infstat"  # it says, among other things, whether a mention is the first


def count_dropped(resolved: Iterable[Snapshot], given: Iterable[Snapshot]) -> str:
    """A message, or nothing if all values were kept."""
    dropped = sum(map(count_values, given)) - sum(map(count_values, resolved))
    return f"dropped {counted(dropped, 'attribute value')} of the old chains" * bool(dropped)


def with_given_attributes(
    resolved: Snapshot, given: Snapshot, project: ProjectSettings
) -> Snapshot:
    """A mention keeps what was said of it, but nothing that was said of its old chain."""
    stale = {*_OF_THE_CHAIN, *(each.name for each in project.attributes if each.on == "entity")}
    was_first = {entity.mentions[0] for entity in given.entities}
    is_first = {entity.mentions[0] for entity in resolved.entities}
    old_ids: dict[object, list[int]] = {}
    for mention in reversed(given.mentions):
        old_ids.setdefault(mention.spans, []).append(mention.id)
    attributes = {}
    for mention in resolved.mentions:
        old = old_ids[mention.spans].pop()
        kept = {k: v for k, v in given.attributes.get(old, {}).items() if k not in stale}
        if (old in was_first) != (mention.id in is_first):
            kept.pop(_INFORMATION_STATUS, None)
        if kept:
            attributes[mention.id] = kept
    return replace(resolved, attributes=attributes)
