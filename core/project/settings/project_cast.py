"""The cast of the project that a file belongs to."""

from pathlib import Path

from corefmap.core.cast.cast import Cast, cast_in
from corefmap.core.cast.document_cast import DocumentCast
from corefmap.core.errors import CorefmapError
from corefmap.core.project.settings.document_names import document_key
from corefmap.core.project.settings.project_file import project_of
from corefmap.core.session import Session


def cast_of(path: Path) -> Cast | None:
    """None outside a project, and in one that has turned its cast off."""
    project = project_of(path)
    return cast_in(project.root) if project.root and project.cast else None


def join_cast(session: Session, source: Path, part: str = "", adds: bool = True) -> None:
    """Let an open document know its project's entities and, if it `adds`, add its own to them."""
    try:
        cast = cast_of(source)
    except CorefmapError as error:  # a document opens alone
        session.notices.append(str(error))
        return
    if cast:
        own = DocumentCast(
            cast, session, document_key(cast.root, source, part), source.stat(), adds
        )
        session.notices += [*map(str, cast.problems[:1]), *own.kept_apart()[: not session.locked]]
