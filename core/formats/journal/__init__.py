"""The append-only JSON-lines file that holds a document's work. See docs/reference/journal.md."""

from pathlib import Path

from corefmap.core.annotation.snapshot import Snapshot
from corefmap.core.formats.journal.lines import Header, first_lines, read_header
from corefmap.core.formats.journal.naming import SUFFIX
from corefmap.core.formats.journal.replay import load
from corefmap.core.formats.journal.versions import versions_in

__all__ = ["SUFFIX", "dumps", "load", "read", "read_header", "versions_in"]


def read(path: Path) -> list[Snapshot]:
    return [load(path).snapshot()]


def dumps(snapshot: Snapshot) -> bytes:
    """A new journal that starts from a snapshot."""
    return first_lines(Header.of(snapshot), snapshot)
