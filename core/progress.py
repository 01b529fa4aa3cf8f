"""How long work tells whoever is waiting how far it is."""

from collections.abc import Iterable
from typing import Protocol, TypeVar

T = TypeVar("T")


class ProgressReporter(Protocol):
    """Passes on the steps of some work, as a progress bar does."""

    def __call__(self, items: Iterable[T], label: str, total: int | None = None) -> Iterable[T]: ...


def silently(items: Iterable[T], label: str, total: int | None = None) -> Iterable[T]:
    return items
