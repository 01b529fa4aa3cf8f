from pathlib import Path
from typing import Annotated

import typer

from corefmap.core.language.schemes import SCHEMES, scheme_named
from corefmap.tui.cli.language_options import Lang
from corefmap.tui.cli.report import warn
from corefmap.tui.render.printable import printable


def command(
    folder: Annotated[
        Path, typer.Argument(metavar="FOLDER", help="New, or with your texts. Default: this one.")
    ] = Path(),
    lang: Lang = None,
    scheme: Annotated[
        str | None, typer.Option(metavar="|".join(SCHEMES), help="The nearest conventions.")
    ] = None,
) -> None:
    """Begin a project: write corefmap.toml, with comments, and a file for your guidelines.

    Its settings hold for everything below the folder, for every command and annotator.

    Example: corefmap init novel/ --lang en --scheme litbank
    """
    from corefmap.core.formats.journal.branches import shell_word
    from corefmap.core.project.settings.new_project import begin_project
    from corefmap.core.project.settings.project_file import project_root

    outer = project_root(folder)
    made = begin_project(folder, lang, scheme and scheme_named(scheme).name)
    if outer:
        warn(f"{folder}: this is a project of its own now, and takes no settings from {outer}")
    print(printable(f"wrote {' and '.join(map(str, made))}"))
    print(printable(f"Edit the settings, add your texts, then run: corefmap {shell_word(folder)}"))
