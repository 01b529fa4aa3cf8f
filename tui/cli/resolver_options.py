"""The options that say where suggestions come from, for the app and the commands alike."""

from pathlib import Path
from typing import Annotated

import typer

from corefmap.core.resolvers import NAMES

ResolverName = Annotated[
    str, typer.Option("--resolver", metavar="NAME", help=f"One of {', '.join(NAMES)}.")
]
Model = Annotated[
    Path | None,
    typer.Option(
        "--model",
        metavar="FILE",
        exists=True,
        dir_okay=False,
        help="Weights from `corefmap train resolver`, in place of the bundled ones.",
    ),
]
SuggestFrom = Annotated[
    Path | None,
    typer.Option(
        "--suggest-from",
        metavar="PATH",
        exists=True,
        help="Take suggestions from another system's output, in any format that corefmap reads.",
    ),
]
PassesOff = Annotated[
    list[str] | None,
    typer.Option("--skip-pass", metavar="PASS", help="Switch a sieve pass off; may be repeated."),
]
NameLists = Annotated[
    Path | None,
    typer.Option(
        "--name-lists",
        metavar="FILE",
        exists=True,
        dir_okay=False,
        help="More synonyms and spurious pairs of names, in TOML, for names and sieve.",
    ),
]
Knowledge = Annotated[
    Path | None,
    typer.Option(
        "--knowledge",
        metavar="FILE",
        exists=True,
        dir_okay=False,
        help="What `corefmap train knowledge` harvested, for the ranker.",
    ),
]
