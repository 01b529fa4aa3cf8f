"""The documents of a file or a folder, in order. In a folder, a journal stands for its source."""

import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from corefmap.core import formats
from corefmap.core.annotation.snapshot import Snapshot
from corefmap.core.errors import CorefmapError
from corefmap.core.formats.export import file_names
from corefmap.core.formats.journal import SUFFIX, has_edits, journal_path, load, naming
from corefmap.core.formats.journal.naming import PARTS_SUFFIX
from corefmap.core.formats.recognition import format_of
from corefmap.core.formats.registry import FORMATS, by_extension, named

_ABOUT = re.compile(r"(readme|licen[cs]e|copying|notice|changelog)\b|source\.txt$", re.IGNORECASE)
_RECOVERED = f".recovered{SUFFIX}"


def sources(folder: Path, format: str | None = None, lenient: bool = False) -> list[Path]:
    """The files that hold documents, at any depth. A journal is one only if its source is gone.

    With `lenient`, a file or subfolder that cannot be read is listed too, for its reader to report.
    """
    found = sorted(_walk(folder, lenient), key=lambda path: path.parts)
    if format:
        wanted = named(format)
        if matching := [path for path in found if by_extension(path) in (wanted, None)]:
            exact = [path for path in matching if by_extension(path)]
            return exact or [path for path in matching if not _ABOUT.match(path.name)]
    return list(filter(_may_be_source if lenient else _is_source, found))


def _walk(folder: Path, lenient: bool) -> Iterator[Path]:
    closed: list[Path] = []

    def fail(error: OSError) -> None:
        if not lenient or Path(error.filename) == folder:
            raise error
        closed.append(Path(error.filename))

    for parent, folders, files in os.walk(folder, onerror=fail):
        folders[:] = [
            name
            for name in folders
            if name[0] != "."
            and name != "__MACOSX"
            and name.removesuffix(PARTS_SUFFIX) not in files
        ]
        paths = (Path(parent, name) for name in files if name[0] != ".")
        yield from filter(os.path.isfile, paths)
    yield from closed


def _may_be_source(path: Path) -> bool:
    try:
        return path.is_dir() or _is_source(path)
    except (OSError, CorefmapError):
        if not path.name.endswith(SUFFIX):
            return True
        bases = {path.name.removesuffix(SUFFIX), Path(path.name.removesuffix(SUFFIX)).stem}
        endings = ("", *(ending for each in FORMATS.values() for ending in each.extensions))
        beside = {path.with_name(base + ending) for base in bases for ending in endings} - {path}
        return not any(other.is_file() and not other.name.endswith(SUFFIX) for other in beside)


def _is_source(path: Path) -> bool:
    format = by_extension(path)
    if format is FORMATS["text"]:
        annotated = path.with_suffix(".ann").exists() and not _edited(path)
        return not annotated and not _ABOUT.match(path.name)
    if format is FORMATS["webanno"]:
        with path.open("rb") as file:
            return b"#FORMAT=WebAnno" in file.read(200).replace(b"\0", b"")
    if format is FORMATS["journal"]:
        return naming.exists(path) and not _has_source(path)
    return format is not None


def _edited(source: Path) -> bool:
    return (journal := journal_of(source)) is not None and has_edits(journal)


def _has_source(journal: Path) -> bool:
    if journal.name.endswith(_RECOVERED):
        return journal.with_name(journal.name.removesuffix(_RECOVERED) + SUFFIX).exists()
    header = naming.read_header(journal)
    base = journal.name.removesuffix(SUFFIX).removesuffix(f".{header.annotator}")
    endings = FORMATS[header.format].extensions if header.format in FORMATS else ()
    names = (base, *(base + ending for ending in endings), Path(header.source).name)
    return any(name and (journal.parent / name).is_file() for name in names)


def part_names(snapshots: Sequence[Snapshot]) -> list[str]:
    """For a file of many documents, the `part` by which each finds its journal."""
    return file_names(snapshots, numbered=True)


def journal_of(source: Path, annotator: str | None = None, part: str | None = None) -> Path | None:
    """The journal in which work on a source goes on, if any has begun."""
    path = journal_path(source, annotator, part)
    if not naming.exists(path):
        return None
    while naming.exists(recovered := naming.recovered_path(path)) and load(path).damage:
        path = recovered
    return path


def edited_journal(source: Path) -> Path | None:
    """The journal, or folder of journals, with edits that reading the source itself would miss."""
    parts = naming.parts_folder(source)
    if parts.is_dir() and any(map(has_edits, parts.glob(f"*{SUFFIX}"))):
        return parts
    journal = journal_of(source)
    return journal if journal and journal != source and has_edits(journal) else None


class InputDocument(NamedTuple):
    source: Path
    file: Path  # what was read: the source, or its journal
    snapshot: Snapshot
    is_journal: bool


def opened(
    source: Path, format: str | None = None, annotator: str | None = None, journals: bool = True
) -> list[InputDocument]:
    """The documents of a source; with `journals`, each from its journal if it has one."""

    def from_journal(part: str | None) -> InputDocument | None:
        journal = journal_of(source, annotator, part) if journals else None
        return (
            InputDocument(source, journal, formats.read(journal, "journal")[0], True)
            if journal
            else None
        )

    if whole := from_journal(None):
        return [whole]
    found = named(format) if format else format_of(source)
    snapshots = formats.read(source, found.name)
    given = [InputDocument(source, source, each, found.name == "journal") for each in snapshots]
    if len(given) == 1:
        return given
    parts = zip(part_names(snapshots), given, strict=True)
    return [from_journal(part) or each for part, each in parts]


def sources_in(path: Path, format: str | None = None) -> list[Path]:
    """Of a file, of a folder that has some, or of the folder of journals beside a source."""
    if not path.is_dir():
        return [path]
    if source := naming.source_of_parts(path):
        return [source]
    if files := sources(path, format):
        return files
    known = ", ".join(each.extensions[0] for each in FORMATS.values() if each.extensions)
    raise CorefmapError("this folder holds no documents", f"their names end in {known}", path)


def documents(
    path: Path, format: str | None = None, annotator: str | None = None
) -> Iterator[tuple[Path, Snapshot]]:
    """Each document with its source file. A file that is named is read as it is."""
    for source in sources_in(path, format):
        for each in opened(source, format, annotator, journals=path.is_dir()):
            yield source, each.snapshot
