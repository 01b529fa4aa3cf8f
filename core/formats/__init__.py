"""The journal and every outside format. A format's module is imported when it is first used."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from core.annotation.snapshot import Snapshot
from core.formats.registry import format_of, named


@contextmanager
def _without_collection() -> Iterator[None]:
    """Rows hold no cycles, and the collector would scan all of them again and again."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def read(path: Path, format: str | None = None) -> list[Snapshot]:
    """The documents of one file, in order: at least one."""
    with _without_collection():
        return (named(format) if format else format_of(path)).module.read(path)
