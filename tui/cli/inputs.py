"""Reading the files and folders that a command is given."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from corefmap.core.errors import CorefmapError
from corefmap.tui.cli.report import warn, with_progress

if TYPE_CHECKING:
    from corefmap.core.annotation.snapshot import Snapshot
    from corefmap.core.project.files import InputDocument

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


def mention_journal(file: Path) -> None:
    """A command reads the very file that it is given, which may surprise its annotator."""
    from corefmap.core.project.files import edited_journal

    journal = None
    with suppress(OSError, CorefmapError):  # a damaged or private journal does not bar its source
        journal = edited_journal(file) if file.is_file() else None
    if journal:
        warn(f"{file}: read as it is; name its journal, {journal}, to include the edits")


def read_opened(paths: Iterable[Path], format: str | None = None) -> Iterator["InputDocument"]:
    """Warns of what readers repaired."""
    from corefmap.core.project.files import opened, sources_in

    for path in paths:
        files = sources_in(path, format)
        mention_journal(path)
        for file in with_progress(files, "Reading") if len(files) > 1 else files:
            for each in opened(file, format, journals=path.is_dir()):
                problems = each.snapshot.problems
                for problem in problems[:_MOST_PROBLEMS]:
                    warn(problem)
                if (more := len(problems) - _MOST_PROBLEMS) > 0:
                    warn(f"{each.file}: and {more:,} more problems, which corefmap check lists")
                yield each


def read_documents(
    paths: Iterable[Path], format: str | None = None
) -> Iterator[tuple[Path, "Snapshot"]]:
    """Each document with its source."""
    return ((each.source, each.snapshot) for each in read_opened(paths, format))
