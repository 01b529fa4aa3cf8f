"""The options of every command that analyses text or makes suggestions."""

import re
from typing import Annotated

import typer

from corefmap.core.errors import CorefmapError
from corefmap.core.language.languages import primary_code
from corefmap.core.language.schemes import SCHEMES, scheme_named


def _checked_code(tag: str | None) -> str | None:
    if tag is not None and not re.fullmatch(r"[A-Za-z]{2,3}([-_]\w+)*", tag):
        raise CorefmapError(f"{tag!r} is not a language code", "use one such as en, de or nl")
    return tag and primary_code(tag)


Lang = Annotated[
    str | None,
    typer.Option(
        "--lang",
        metavar="CODE",
        callback=_checked_code,
        help="The text's language, such as en, de or nl. Default: from the file, or detected.",
    ),
]
Pipeline = Annotated[
    str | None,
    typer.Option(
        "--pipeline",
        metavar="NAME",
        help="An installed spaCy pipeline, its folder, or a folder from `train mentions`.",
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
