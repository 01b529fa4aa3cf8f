"""The options of every command that analyses text or makes suggestions."""

from typing import Annotated

import typer

from core.language.schemes import SCHEMES, scheme_named

Lang = Annotated[
    str | None,
    typer.Option(
        "--lang",
        metavar="CODE",
        help="The text's language, such as en, de or nl. Default: from the file, or detected.",
    ),
]
Pipeline = Annotated[
    str | None,
    typer.Option(
        "--pipeline",
        metavar="NAME",
        help="An installed spaCy pipeline, or its folder, in place of the bundled one.",
    ),
]
SchemeName = Annotated[
    str,
    typer.Option(
        "--scheme",
        metavar="|".join(SCHEMES),
        callback=lambda name: scheme_named(name).name,
        help="What counts as a mention and as a link.",
    ),
]
