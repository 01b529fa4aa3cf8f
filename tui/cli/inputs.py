"""Reading the files and folders that a command is given."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tui.cli.report import warn, with_progress

if TYPE_CHECKING:
    from core.annotation.snapshot import Snapshot

From = Annotated[
    str | None,
    typer.Option("--from", metavar="FORMAT", help="The input's format. Default: by extension."),
]
To = Annotated[
    str | None,
    typer.Option("--to", metavar="FORMAT", help="The output's format. Default: by extension."),
]
Force = Annotated[bool, typer.Option("--force", help="Overwrite files that exist.")]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]

_MOST_PROBLEMS = 20


def read_documents(
    paths: Iterable[Path], format: str | None = None, problems: bool = True
) -> Iterator[tuple[Path, "Snapshot"]]:
    """Each document with its source. Warns of what readers repaired."""
    from core.corpus.files import documents, edited_journal

    for path in paths:
        found = documents(path, format)
        if path.is_dir():
            found = with_progress(found, "Reading")
        elif path.is_file() and (journal := edited_journal(path)):
            warn(f"{path}: read as it is; name {journal} to include the edits made there")
        for file, snapshot in found:
            if problems:
                for problem in snapshot.problems[:_MOST_PROBLEMS]:
                    warn(problem)
                if (more := len(snapshot.problems) - _MOST_PROBLEMS) > 0:
                    warn(f"{file}: and {more:,} more problems, which corefmap check lists")
            yield file, snapshot
