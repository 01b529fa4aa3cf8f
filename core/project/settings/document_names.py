"""How a document is named in lists and in a project's own files."""

import os
from pathlib import Path

from corefmap.core.formats.journal.lines import valid_text

_BETWEEN = " › "


def with_part(file: str, part: str) -> str:
    """The name of a file and, if it holds many documents, of one of those."""
    return file + _BETWEEN + part if part else file


def document_key(root: Path, source: Path, part: str = "") -> str:
    """Its name in the files of a cast, and in the assignments."""
    return valid_text(with_part(os.path.relpath(source, root), part))


def file_of(key: str) -> str:
    return key.partition(_BETWEEN)[0]
