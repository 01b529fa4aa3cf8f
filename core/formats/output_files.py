"""Writing files so that no half-written one is ever left."""

import os
import shutil
import stat
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from corefmap.core.errors import CorefmapError
from corefmap.core.formats.protection import refuse_hand_work


def refuse_existing(path: Path, overwrite: bool) -> None:
    """Call this before long work too. An empty folder is not worth protecting.

    A journal with edits is refused even with `overwrite`.
    """
    refuse_hand_work(path)
    if os.path.lexists(path) and not overwrite and (not path.is_dir() or any(path.iterdir())):
        raise CorefmapError("this already exists", "choose another name, or add --force", path)


@contextmanager
def atomic(path: Path, overwrite: bool = False, like: Path | None = None) -> Iterator[Path]:
    """Yield a path at which to make a file or a folder, which then becomes `path` in one step.

    A folder made for an existing folder is merged into it, so files that were not written stay.
    No file ends up more readable than `like`, or than the file that it replaces.
    """
    refuse_existing(path, overwrite)
    target = path.resolve()
    if target.exists() and not (target.is_file() or target.is_dir()):
        raise CorefmapError("this is a device or a pipe", "name a file", path)
    nearby = target if target.is_dir() else target.parent
    try:
        nearby.mkdir(parents=True, exist_ok=True)
        workshop = Path(tempfile.mkdtemp(prefix=".corefmap-", dir=nearby))
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error
    try:
        draft = workshop / (target.name or "root")
        yield draft
        if target.exists() and target.is_dir() != draft.is_dir():
            kind = "folder" if target.is_dir() else "file"
            raise CorefmapError(f"a {kind} has this name", "choose another name", path)
        files = [f for f in draft.rglob("*") if f.is_file()] if draft.is_dir() else [draft]
        moves = {file: target / file.relative_to(draft) for file in files}
        for file, final in moves.items():
            refuse_hand_work(final)
            _seal(file, [model for model in (like, final) if model and model.is_file()])
        refuse_existing(path, overwrite or nearby == target)
        for made, final in (moves if target.is_dir() else {draft: target}).items():
            final.parent.mkdir(parents=True, exist_ok=True)
            made.replace(final)
    finally:
        shutil.rmtree(workshop, ignore_errors=True)


def most_private(files: Iterable[Path]) -> Path:
    """The `like` for what is made from several files."""
    return min(files, key=lambda file: file.stat().st_mode & 0o77)


def _seal(file: Path, models: list[Path]) -> None:
    with file.open("rb") as handle:
        os.fsync(handle.fileno())
    for model in models:
        own, other = file.stat(), model.stat()
        if own.st_gid != other.st_gid and not other.st_mode & stat.S_IROTH:
            with suppress(OSError):
                os.chown(file, -1, other.st_gid)
        mode = own.st_mode & (other.st_mode | 0o600)
        if file.stat().st_gid != other.st_gid and not other.st_mode & stat.S_IROTH:
            mode &= ~stat.S_IRWXG  # another group would read it
        if mode != own.st_mode:
            with suppress(OSError):  # some file systems have no modes
                file.chmod(mode)


def write_bytes(path: Path, data: bytes, overwrite: bool = False, like: Path | None = None) -> None:
    with atomic(path, overwrite, like) as draft:
        draft.write_bytes(data)
