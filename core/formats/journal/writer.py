"""Append to a journal as its only writer, and always know whether the work is saved."""

import fcntl
import os
import stat
import tempfile
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

from corefmap.core.annotation.edits import Event
from corefmap.core.errors import CorefmapError
from corefmap.core.formats.journal.lines import encode

_SYNC_DELAY = 0.3  # seconds in which further actions share one sync


class JournalInUse(CorefmapError):
    def __init__(self, path: Path) -> None:
        super().__init__("another corefmap has this journal", "close that one and reopen", path)


def lock(path: Path, create: bool = False) -> BinaryIO:
    """The lock is on the open file, so it ends with the process and leaves nothing behind."""
    flags = os.O_RDWR | os.O_APPEND | (os.O_CREAT if create else 0)
    file = os.fdopen(os.open(path, flags, 0o600), "r+b", buffering=0)
    with suppress(BlockingIOError):
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        if os.path.samestat(os.fstat(file.fileno()), path.stat()):
            return file
    file.close()
    raise JournalInUse(path)


def create(path: Path, content: bytes, like: os.stat_result) -> BinaryIO:
    """A whole, locked journal or none. It is never more readable than the file `like` describes."""
    with suppress(FileExistsError):
        path.parent.mkdir()
        # Whoever may write beside the source may add a journal of their own to this folder.
        path.parent.chmod(stat.S_IMODE(path.parent.parent.stat().st_mode))
    with lock(path, create=True) as claim:
        if os.fstat(claim.fileno()).st_size:
            raise JournalInUse(path)
        draft = None
        try:
            descriptor, name = tempfile.mkstemp(dir=path.parent, prefix=".", suffix=".part")
            draft = Path(name)
            with os.fdopen(descriptor, "wb") as out:
                out.write(content)
                _share_like(descriptor, like)
            file = lock(draft)
            draft.replace(path)
        except BaseException:
            path.unlink(missing_ok=True)
            if draft:
                draft.unlink(missing_ok=True)
            raise
    return file


def _share_like(descriptor: int, like: os.stat_result) -> None:
    mode = stat.S_IMODE(like.st_mode) & 0o064 | 0o600
    try:
        os.fchown(descriptor, -1, like.st_gid)
    except PermissionError:
        mode &= 0o604 if mode & 0o040 else 0o600  # it is another group that would read it
    os.fchmod(descriptor, mode)


class JournalWriter:
    """Holds every line in memory too, so that the work can be saved whatever befalls the file."""

    def __init__(
        self,
        path: Path,
        start: Callable[[], bytes],
        like: os.stat_result,
        file: BinaryIO | None = None,
    ) -> None:
        """`start` gives what the locked `file` holds, or what a new journal is to begin with."""
        self.path = path
        self.trouble: str | None = None  # why the file does not hold all the work
        self.wanted = file is not None  # no file is made before it is
        self._start, self._like, self._file = start, like, file
        self._lines = bytearray()
        self._written = 0  # of `_lines`
        self._size = 0 if file is None else os.fstat(file.fileno()).st_size
        self._timer: threading.Timer | None = None
        self._sync_failure: str | None = None

    def append(self, event: Event) -> None:
        self._lines += encode(event)
        self.flush()

    def want(self) -> None:
        """Have the file from now on. Raises `JournalInUse` if another program made it meanwhile."""
        if not self.wanted:
            with suppress(OSError):  # `flush` tries again, and keeps the reason
                self._create(self.path)
            self.wanted = True
            self.flush()

    def flush(self) -> None:
        """Write what is waiting, and bring `trouble` up to date."""
        if not self.wanted:
            return
        try:
            file = self._file or self._create(self.path)
            found = self.path.stat()
            if not os.path.samestat(found, os.fstat(file.fileno())) or found.st_size != self._size:
                self.trouble = "the journal was replaced or changed by another program"
                return
            while self._written < len(self._lines):
                count = file.write(self._lines[self._written :])
                self._written += count
                self._size += count
                self._sync_soon()
            self.trouble = self._sync_failure
        except FileNotFoundError:
            self.trouble = "the journal was deleted or moved"
        except OSError as error:
            self.trouble = (error.strerror or "it cannot be written").lower()
        except JournalInUse as error:
            self.trouble = error.cause

    def sync(self) -> None:
        """Some file systems refuse a write only now. The next `flush` makes that `trouble`."""
        self._timer = None
        try:
            if self._file:
                os.fsync(self._file.fileno())
        except ValueError:
            pass  # closed meanwhile, and synced then
        except OSError as error:
            # The kernel reports a lost write once, so this stays until the work is saved elsewhere.
            self._sync_failure = (error.strerror or "it cannot be synced").lower()

    def save_as(self, path: Path) -> None:
        """Go on in a new file that holds everything."""
        if path.exists() and path.stat().st_size:
            raise CorefmapError("that file exists", "choose another name", path)
        old = self._file
        self._create(path)
        if old:
            old.close()
        self.path, self.wanted, self.trouble, self._sync_failure = path, True, None, None

    def close(self) -> None:
        self.flush()
        if self._timer:
            self._timer.cancel()
        if self._file:
            self.sync()
            self._file.close()
        self.trouble = self.trouble or self._sync_failure
        self._file, self.wanted = None, False

    def _create(self, path: Path) -> BinaryIO:
        content = self._start() + self._lines
        self._file = create(path, content, self._like)
        self._written, self._size = len(self._lines), len(content)
        self._sync_soon()
        return self._file

    def _sync_soon(self) -> None:
        if self._timer is None:
            self._timer = timer = threading.Timer(_SYNC_DELAY, self.sync)
            timer.daemon = True
            timer.start()
