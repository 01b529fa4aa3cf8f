"""The chains that a resolver added to a jsonlines file, beside the gold ones."""

from pathlib import Path

from corefmap.core.annotation.snapshot import Snapshot
from corefmap.core.formats.json import jsonlines


def read(path: Path) -> list[Snapshot]:
    return jsonlines.read(path, predicted=True)
