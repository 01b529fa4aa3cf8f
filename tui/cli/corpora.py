"""The corpora that a `train` command learns from, each of which may follow its own scheme."""

from pathlib import Path
from typing import Annotated

import typer

from corefmap.core.language.schemes import SCHEMES

Corpora = Annotated[
    list[str],
    typer.Argument(
        metavar="[SCHEME=]PATH...",
        help="Annotated files or folders. Without a prefix they follow --scheme.",
    ),
]


def scheme_and_path(argument: str, scheme: str) -> tuple[str, Path]:
    prefix, _, rest = argument.partition("=")
    return (prefix, Path(rest)) if prefix in SCHEMES and rest else (scheme, Path(argument))
