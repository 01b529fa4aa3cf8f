"""The journal and every outside format. A format's module is imported when it is first used."""

import gc
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from corefmap.core.annotation.snapshot import Snapshot
from corefmap.core.errors import CorefmapError, Problem
from corefmap.core.formats.recognition import format_of
from corefmap.core.formats.registry import format_named


@contextmanager
def _without_collection() -> Iterator[None]:
    """Rows hold no cycles, and the collector would scan all of them again and again."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def read(path: Path, format: str | None = None, text_column: str = "") -> list[Snapshot]:
    """The documents of one file, in order: at least one.

    The format `table:COLUMN` names the column with a table's texts, in place of `text_column`,
    and `inception:NAME` names an annotator.
    """
    with _without_collection():
        found = format_named(format) if format else format_of(path)
        if not found.read_by:
            raise CorefmapError(f"{found.title} can only be written", "name its source", path)
        choice = (format or "").partition(":")[2] or text_column * (found.name == "table")
        return found.reader.read(path, choice) if choice else found.reader.read(path)


def read_suggestions(path: Path) -> list[Snapshot]:
    """As `read`, but a resolver's chains where a file has them beside the gold ones."""
    snapshots = read(path)
    if all(each.document.format == "jsonlines" for each in snapshots):
        with suppress(CorefmapError):
            return read(path, "predicted")
    return snapshots


def write(
    snapshots: Sequence[Snapshot],
    path: Path,
    format: str | None = None,
    overwrite: bool = False,
    stems: Sequence[str] | None = None,
    like: Path | None = None,
    inputs: Collection[Path] = (),
) -> list[Problem]:
    """Write all of it or nothing, and return what was left out or changed, with counts.

    `path` is a folder if it is one already, if the format takes a file for each of several
    documents, or if `stems` gives each document's place in it. Nothing written is more readable
    than the file `like`, and none of the `inputs` is written over.
    """
    from corefmap.core.formats.export import export, target_format

    with _without_collection():
        return export(snapshots, path, target_format(path, format), overwrite, stems, like, inputs)
