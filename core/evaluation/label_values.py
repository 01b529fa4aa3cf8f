"""The names, types and attribute values that several annotators give to one thing."""

from collections.abc import Iterable, Mapping

from corefmap.core.annotation.snapshot import OF_ENTITY

Labels = tuple[tuple[str, str], ...]
"""Names and values in order: a mention's attributes, or the notes of an entity."""


def distinct_labels(values: Iterable[str]) -> list[str]:
    """The different values among these. Case does not count, and nor does an empty one."""
    spellings: dict[str, str] = {}
    for value in filter(None, values):
        spellings.setdefault(value.casefold(), value)
    return list(spellings.values())


def label_name(label: str) -> str:
    """As a person knows it: an attribute of entities has a prefix only where it is stored."""
    return label.removeprefix(OF_ENTITY)


def as_labels(values: Mapping[str, str]) -> Labels:
    return tuple(sorted(values.items()))


def rival_values(said: Iterable[Iterable[tuple[str, str]]]) -> dict[str, list[str]]:
    """From each annotator's labels: the different values of each label."""
    values: dict[str, list[str]] = {}
    for labels in said:
        for label, value in labels:
            values.setdefault(label, []).append(value)
    return {label: distinct_labels(own) for label, own in values.items()} if values else values


def has_rivals(values: Mapping[str, list[str]]) -> bool:
    return any(len(own) > 1 for own in values.values())


def uncontradicted(values: Mapping[str, list[str]]) -> dict[str, str]:
    return {label: own[0] for label, own in values.items() if len(own) == 1}
