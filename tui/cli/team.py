"""Reading the annotators' files that `agree` and `adjudicate` are given."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from corefmap.core.errors import CorefmapError
from corefmap.tui.cli.inputs import read_documents
from corefmap.tui.cli.report import warn, with_progress

if TYPE_CHECKING:
    from corefmap.core.project.team import AnnotatorWork, SharedDocument

Annotations = Annotated[
    list[Path],
    typer.Argument(
        metavar="A B...",
        help="A file or a folder for each annotator, or one folder with journals made with --as.",
    ),
]


def read_team(paths: Sequence[Path]) -> tuple[dict[str, str], list["SharedDocument"]]:
    """Each annotator's short name with the name that the user gave, and the shared documents."""
    from corefmap.core.project import team

    if len(paths) > 1:
        names = dict(zip(team.short_names(paths), map(str, paths), strict=True))
        documents = team.match_up({name: _works(Path(path)) for name, path in names.items()})
    elif paths[0].is_dir():
        journals = [own for own in team.journals_in(paths[0]) if own.keys() != {team.UNNAMED}]
        names = {name: name for name in sorted({name for own in journals for name in own})}
        documents = [
            {name: _journal(own[name]) for name in sorted(own)}
            for own in with_progress(journals, "Reading")
        ]
    else:
        names, documents = {}, []
    if not any(len(shared) > 1 for shared in documents):
        raise CorefmapError(
            "no document has two annotations",
            "name a file or folder for each annotator, or one folder annotated with --as NAME",
            paths[0],
        )
    compared = [shared for shared in documents if len(shared) > 1]
    unread = [problem for shared in compared for problem in team.unread_parts(shared)]
    for problem in [*team.lone_documents(documents), *team.mixed_schemes(compared), *unread]:
        warn(problem)
    return names, compared


def _journal(path: Path) -> "AnnotatorWork":
    from corefmap.core.formats.journal import load
    from corefmap.core.project.team import AnnotatorWork

    work = AnnotatorWork.of_journal(load(path))
    for problem in work.snapshot.problems:
        warn(problem)
    return work


def _works(path: Path) -> list["AnnotatorWork"]:
    """In a folder, a document that nobody has begun is left out."""
    from corefmap.core.formats.journal import SUFFIX
    from corefmap.core.formats.journal.naming import exists
    from corefmap.core.project.files import sources_in
    from corefmap.core.project.team import AnnotatorWork, journals_in

    if not path.is_dir():
        if path.name.endswith(SUFFIX) and exists(path):
            return [_journal(path)]
        works = [AnnotatorWork(file, snapshot) for file, snapshot in read_documents([path])]
        if not any(work.snapshot.mentions for work in works):
            raise CorefmapError("this file has no mentions", "name an annotator's journal", path)
        return works
    journals = journals_in(path)
    if crowded := next((own for own in journals if len(own) > 1), None):
        cause = f"this folder holds the journals of {' and '.join(crowded)}"
        raise CorefmapError(cause, "name it alone to compare them", path)
    begun = [_journal(file) for own in journals for file in own.values()]
    if begun and all(source.name.endswith(SUFFIX) for source in sources_in(path)):
        return begun
    texts = {work.snapshot.document.text for work in begun}
    return begun + [
        AnnotatorWork(file, snapshot)
        for file, snapshot in read_documents([path])
        if snapshot.document.text not in texts and any(not m.proposed for m in snapshot.mentions)
    ]
