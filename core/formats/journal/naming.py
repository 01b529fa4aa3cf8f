"""The names of journals. A name is chosen for a new journal, but it decides nothing afterwards."""

import re
import stat
from collections.abc import Iterator
from itertools import count, takewhile
from pathlib import Path

from corefmap.core.errors import CorefmapError
from corefmap.core.formats.registry import stem

SUFFIX = ".coref.jsonl"
PARTS_SUFFIX = ".coref"
UNNAMED = "unnamed"  # for --as: whoever worked without it
JOURNAL_NAME = re.compile(r"\.coref(\W.*)?\.jsonl$", re.IGNORECASE)
_ANNOTATOR = re.compile(r"\w[\w-]*")
_COPY = re.compile(r"(\.recovered|\.branch-\d+)+$")


def is_journal(path: Path) -> bool:
    """Also `story.coref (1).jsonl`, as a browser or a sync service names a second copy."""
    return JOURNAL_NAME.search(path.name) is not None


def exists(path: Path) -> bool:
    """An empty file does not count: a program that died while making a journal leaves one."""
    try:
        status = path.stat()
    except OSError:
        return False
    return stat.S_ISREG(status.st_mode) and status.st_size > 0


def check_annotator(annotator: str | None) -> None:
    if annotator and not _ANNOTATOR.fullmatch(annotator):
        cause = f"{annotator!r} cannot be part of a file name"
        raise CorefmapError(cause, "give --as a name made of letters, digits, - and _")


def own_name(annotator: str | None) -> str:
    """What a journal's header says for a value of --as: `ana` for `ana~2`, "" for `unnamed`."""
    name = re.sub(r"~\d+$", "", annotator or "")
    return "" if name == UNNAMED else name


def journal_paths(source: Path, annotator: str | None = None, part: str = "") -> Iterator[Path]:
    """The names for a new journal, best first and without end.

    `story.txt` gets `story.coref.jsonl`, `story.txt.coref.jsonl`, `story-2.coref.jsonl`, ….
    `part` is the file-safe name of one document in a file of many.
    """
    check_annotator(annotator)
    ending = f".{annotator}{SUFFIX}" if annotator else SUFFIX
    folder, base = (parts_folder(source), part) if part else (source.parent, stem(source))
    yield folder / (base + ending)
    if not part and not is_journal(source):
        yield folder / (source.name + ending)
    for number in count(2):
        yield folder / f"{base}-{number}{ending}"


def free_path(source: Path, annotator: str | None = None, part: str = "") -> Path:
    return next(path for path in journal_paths(source, annotator, part) if not exists(path))


def split_name(journal: Path) -> tuple[str, str]:
    """`story` and `ana` for `story.ana.coref.jsonl`. The second may be empty, or no annotator."""
    base = _COPY.sub("", stem(journal))
    document, dot, annotator = base.rpartition(".")
    return (document, annotator) if dot and _ANNOTATOR.fullmatch(annotator) else (base, "")


def parts_folder(source: Path) -> Path:
    """Where the journals of a file of many documents are made."""
    return source.with_name(source.name + PARTS_SUFFIX)


def source_of_parts(folder: Path) -> Path | None:
    """The file whose `parts_folder` this is, if it is one."""
    is_parts = folder.suffix == PARTS_SUFFIX and folder.with_suffix("").is_file()
    return folder.with_suffix("") if is_parts else None


def recovered_path(damaged: Path) -> Path:
    return damaged.with_name(f"{stem(damaged)}.recovered{SUFFIX}")


def branch_paths(forked: Path) -> Iterator[Path]:
    """The names for copies of single branches, without end."""
    return (forked.with_name(f"{stem(forked)}.branch-{number}{SUFFIX}") for number in count(1))


def copies_of(journal: Path) -> list[Path]:
    """Those that the app has made beside a damaged or forked journal."""
    return [*filter(exists, [recovered_path(journal)]), *takewhile(exists, branch_paths(journal))]
