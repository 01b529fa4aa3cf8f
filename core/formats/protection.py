"""What no command writes over, even with --force: hand work, and the sources that it rests on."""

import os
from collections.abc import Collection, Iterable
from contextlib import suppress
from pathlib import Path

from corefmap.core.errors import CorefmapError
from corefmap.core.formats.input_files import companions
from corefmap.core.formats.journal import naming, read_header, versions_in


def refuse_hand_work(path: Path) -> None:
    """A journal with edits, under whatever name, or one that is too damaged to tell."""
    if not naming.exists(path):
        return
    if not naming.is_journal(path):
        try:
            read_header(path)
        except (OSError, CorefmapError):
            return
    if any(each.edited for each in versions_in(path)):
        cause = "this journal holds somebody's work, which is never overwritten"
        raise CorefmapError(cause, "choose another name, or move it away yourself", path)


def refuse_sources(targets: Iterable[Path], read: Collection[Path] = ()) -> None:
    """Refuse the files that were `read` to make them, and the texts that hand work rests on."""
    if not (existing := [target for target in targets if target.is_file()]):
        return
    inputs = {_identity(file) for each in read for file in _with_companions(each)}
    replaced = set(existing)
    journals: dict[Path, dict[str, list[Path]]] = {}
    for target in existing:
        if _identity(target) in inputs:
            raise CorefmapError("a source is never changed", "choose another output", target)
        real, standoff = target.resolve(), target.with_suffix(".ann")
        if target.suffix.lower() == ".txt" and standoff.is_file() and standoff not in replaced:
            cause = f"a source is never changed, and the offsets in {standoff.name} rest on this"
            raise CorefmapError(cause, "choose another output", target)
        if real.parent not in journals:
            journals[real.parent] = _journals_by_source(real.parent)
        names = [real.name, real.with_suffix(".ann").name] if real.suffix == ".txt" else [real.name]
        for journal in (path for name in names for path in journals[real.parent].get(name, ())):
            if any(each.edited for each in versions_in(journal)):
                cause = f"a source is never changed, and the work in {journal.name} rests on this"
                raise CorefmapError(cause, "choose another output", target)


def _with_companions(file: Path) -> list[Path]:
    """A brat file's text, and the source of a journal, are read with it or stand behind it."""
    files = [file, *companions(file)]
    if naming.is_journal(file):
        with suppress(OSError, CorefmapError):
            if name := Path(read_header(file).source).name:
                source = naming.source_of_parts(file.parent) or file.with_name(name)
                files += _with_companions(source) if not naming.is_journal(source) else [source]
    return [each for each in files if each.is_file()]


def _journals_by_source(folder: Path) -> dict[str, list[Path]]:
    """Those in a folder, and those just below it that have no such source beside them."""
    found: dict[str, list[Path]] = {}
    for pattern in (f"*{naming.SUFFIX}", f"*/*{naming.SUFFIX}"):
        for journal in folder.glob(pattern):
            with suppress(OSError, CorefmapError):
                name = Path(read_header(journal).source).name
                if journal.parent == folder or not os.path.lexists(journal.parent / name):
                    found.setdefault(name, []).append(journal)
    return found


def _identity(path: Path) -> tuple[int, int]:
    status = path.stat()
    return status.st_dev, status.st_ino
