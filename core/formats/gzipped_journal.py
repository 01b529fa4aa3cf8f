"""A journal that was packed, as for sending. It is read like any other source."""

from pathlib import Path

from corefmap.core.annotation.snapshot import Snapshot
from corefmap.core.formats.input_files import read_content
from corefmap.core.formats.journal import load


def read(path: Path) -> list[Snapshot]:
    return [load(path, read_content(path)).snapshot()]
