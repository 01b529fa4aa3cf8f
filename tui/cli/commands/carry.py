"""`corefmap carry`"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from corefmap.core.errors import CorefmapError
from corefmap.tui.cli.report import warn
from corefmap.tui.render.printable import printable

if TYPE_CHECKING:
    from corefmap.core.project.carry.carried_journal import CarryReport


def command(
    path: Annotated[Path, typer.Argument(exists=True, help="A changed source, or its folder.")],
    annotator: Annotated[
        str | None,
        typer.Option("--as", metavar="NAME", help="Only this person's work. Default: everybody's."),
    ] = None,
) -> None:
    """Carry the work in journals over to sources that have changed since it began.

    Each old journal is kept, with .old after its name. Mentions whose words changed are listed.

    Example: corefmap carry texts/
    """
    from corefmap.core.project.carry.carrying import carry, outdated_journals
    from corefmap.core.project.files import read_error
    from corefmap.core.project.index.index import FolderIndex

    index, outdated, failed = FolderIndex(path), [], False
    for file in index.files:
        try:
            for document in index.documents_of(file) if index.journals_of(file) else ():
                outdated += [(document, each) for each in outdated_journals(document, annotator)]
        except (OSError, CorefmapError) as error:
            warn(read_error(file, error))
            failed = True
    for document, journal in outdated:
        try:
            _print(journal, *carry(document, journal))
        except (OSError, CorefmapError) as error:
            warn(read_error(journal, error))
            failed = True
    if failed:
        raise typer.Exit(2)
    if not outdated:
        warn(f"{path}: no source has changed under a journal with edits")


def _print(journal: Path, report: "CarryReport", kept_as: Path) -> None:
    from corefmap.core.document.messages import counted

    count = counted(report.carried, "mention")
    lines = [
        f"{journal}: carried {count} over; the old journal is {kept_as.name}",
        *(f'  changed: "{before}" is now "{after}"' for before, after in report.reworded),
        *(f'  left out, since its words are gone: "{words}"' for words in report.lost),
        *(f'  proposed in the new words: "{words}"' for words in report.added),
        *(f'  an entity is still named "{name}": rename or merge it' for name in report.old_names),
        *["  no longer marked finished, since there is new text"] * report.reopened,
    ]
    print("\n".join(map(printable, lines)))
