from pathlib import Path
from typing import Annotated

import typer

from corefmap.tui.cli.inputs import Force


def command(
    folder: Annotated[Path, typer.Argument(help="The folder with data.noun and index.noun.")],
    out: Annotated[Path, typer.Argument(help="The table to write.")],
    force: Force = False,
) -> None:
    """Derive the table of English nouns from WordNet 3.0.

    Example: corefmap train wordnet /usr/share/wordnet wordnet.npz
    """
    from corefmap.core.formats.output_files import refuse_existing, write_bytes
    from corefmap.core.training.wordnet import derive

    refuse_existing(out, force)
    write_bytes(out, derive(folder), force)
