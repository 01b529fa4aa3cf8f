"""Plain text. Tokens and mentions come later, from analysis."""

from pathlib import Path

from core.annotation.snapshot import Snapshot
from core.document import Document
from core.formats.draft import refuse_oversize
from core.formats.files import read_text


def read(path: Path) -> list[Snapshot]:
    text = read_text(path)
    refuse_oversize(text, path)
    return [Snapshot(Document(path.stem, text))]
