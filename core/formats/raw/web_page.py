"""A page of HTML."""

from pathlib import Path

from corefmap.core.annotation.snapshot import Snapshot
from corefmap.core.formats.input_files import decode
from corefmap.core.formats.raw import gutenberg, markup
from corefmap.core.formats.raw.prose import ProseBuilder


def read(path: Path) -> list[Snapshot]:
    file, builder = decode(path), ProseBuilder(path)
    markup.add_page(markup.parse(file.text, path), builder)
    return gutenberg.unwrapped(builder.prose()).snapshots(path, "html", file.problems)
