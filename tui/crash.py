"""Reports of our own faults. They name places in the code, and hold nothing from a document."""

import traceback
from contextlib import suppress
from pathlib import Path

from corefmap.core.formats.journal.moves import rescue_folder


def state_folder() -> Path:
    folder = rescue_folder()
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


def report(error: BaseException) -> str:
    """Write a report, and return a line about it. The message is left out: it may quote text."""
    name = type(error).__name__
    with suppress(OSError):
        path = state_folder() / "crash.txt"
        path.write_text("".join([*traceback.format_tb(error.__traceback__), name, "\n"]), "utf-8")
        return f"internal error ({name}); please report it with {path}"
    return f"internal error ({name}); please report it"
