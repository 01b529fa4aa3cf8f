"""Where this account saved journals outside their folders, so that the work is found again."""

import os
from contextlib import suppress
from pathlib import Path

from platformdirs import user_state_path

from corefmap.core.formats.journal.naming import SUFFIX


def rescue_folder() -> Path:
    """Where the app saves work that its own journal could not take."""
    return user_state_path("corefmap")


def _record() -> Path:
    """Pairs of absolute paths, the old one first. Each path ends in a zero byte."""
    return rescue_folder() / "saved-elsewhere"


def record_move(old: Path, new: Path) -> None:
    with suppress(OSError):  # the work itself is saved, and the person was told where
        rescue_folder().mkdir(mode=0o700, parents=True, exist_ok=True)
        with _record().open("ab") as file:
            file.write(b"".join(os.fsencode(path.resolve()) + b"\0" for path in (old, new)))


def moved_journals() -> dict[Path, Path]:
    """Each journal that was saved elsewhere, with the path that it had first."""
    first_paths: dict[Path, Path] = {}
    with suppress(OSError):
        paths = [Path(os.fsdecode(each)) for each in _record().read_bytes().split(b"\0")[:-1]]
        for old, new in zip(paths[::2], paths[1::2], strict=False):
            first_paths[new] = first_paths.get(old, old)
    return first_paths


def rescued_journals() -> list[Path]:
    with suppress(OSError):
        return sorted(rescue_folder().glob(f"*{SUFFIX}"))
    return []
