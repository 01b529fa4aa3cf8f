"""Plain text. Tokens and mentions come later, from analysis."""

from collections.abc import Sequence
from pathlib import Path

from corefmap.core.annotation.snapshot import Snapshot
from corefmap.core.document import Document
from corefmap.core.formats.draft import refuse_oversize
from corefmap.core.formats.input_files import decode
from corefmap.core.formats.losses import Losses, without_proposals
from corefmap.core.formats.registry import stem


def read(path: Path) -> list[Snapshot]:
    file = decode(path)
    refuse_oversize(file.text, path)
    return [Snapshot(Document(stem(path), file.text), problems=list(file.problems))]


def write(snapshots: Sequence[Snapshot], losses: Losses) -> dict[str, bytes]:
    (snapshot,) = snapshots
    losses.drop(len(without_proposals(snapshot).mentions), "mention")
    return {".txt": snapshot.document.text.encode()}
