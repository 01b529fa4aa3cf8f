"""The cast of the project that a file belongs to."""

import os
from pathlib import Path

from corefmap.core.cast.cast import Cast, cast_in
from corefmap.core.cast.document_cast import DocumentCast
from corefmap.core.errors import CorefmapError
from corefmap.core.formats.journal.lines import valid_text
from corefmap.core.project.project_file import project_of
from corefmap.core.session import Session


def cast_of(path: Path) -> Cast | None:
    """None outside a project, and in one that has turned its cast off."""
    project = project_of(path)
    return cast_in(project.root) if project.root and project.cast else None


def document_key(cast: Cast, source: Path, part: str = "") -> str:
    """How a cast's files name a document."""
    return valid_text(os.path.relpath(source, cast.root)) + f" › {part}" * bool(part)


def join_cast(session: Session, source: Path, part: str = "", adds: bool = True) -> None:
    """Let an open document know its project's entities and, if it `adds`, add its own to them."""
    try:
        cast = cast_of(source)
    except CorefmapError as error:  # a document opens alone
        session.notices.append(str(error))
        return
    if cast:
        own = DocumentCast(cast, session, document_key(cast, source, part), source.stat(), adds)
        session.notices += [*map(str, cast.problems[:1]), *own.kept_apart()[: not session.locked]]
