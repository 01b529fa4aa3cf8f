"""The files with which a project begins."""

from importlib.resources import files
from pathlib import Path

from corefmap.core.errors import CorefmapError
from corefmap.core.formats.output_files import write_bytes
from corefmap.core.language.project_settings import PROJECT_FILE

GUIDELINES = "GUIDELINES.md"
_GUIDELINES_TEXT = """\
# Guidelines

Annotators read this file in the app with the key K. They are told when it changes.

## What is a mention

## Which mentions belong to one entity

## Hard cases
"""


def begin_project(folder: Path, lang: str | None = None, scheme: str | None = None) -> list[Path]:
    """Returns the files that were made. One that exists is never changed."""
    if folder.exists() and not folder.is_dir():
        raise CorefmapError("this is a file", "name a folder, new or with your texts", folder)
    path, guidelines = folder / PROJECT_FILE, folder / GUIDELINES
    if path.exists():
        raise CorefmapError("this project has its settings already", "edit that file", path)
    text = files(__package__).joinpath("new_project.toml").read_text(encoding="utf-8")
    if lang:
        text = text.replace('# lang = "en"', f'lang = "{lang}"', 1)
    if scheme:
        text = text.replace('# scheme = "gum"', f'scheme = "{scheme}"', 1)
    made = {} if guidelines.exists() else {guidelines: _GUIDELINES_TEXT}
    made[path] = text
    for file, content in made.items():
        write_bytes(file, content.encode())
    return list(reversed(made))
