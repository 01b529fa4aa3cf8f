"""Append to a journal as its only writer, and always know whether the work is saved."""

import errno
import fcntl
import os
import stat
import tempfile
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

from msgspec.structs import replace

from corefmap.core.annotation.edits import Action, Event, Redo, Undo
from corefmap.core.errors import CorefmapError
from corefmap.core.formats.journal.lines import HEADER_BYTES, Sitting, encode, upgraded
from corefmap.core.formats.journal.moves import record_move
from corefmap.core.formats.journal.naming import exists

_SYNC_DELAY = 0.3  # seconds in which further actions share one sync
_NO_LOCKS = (errno.ENOLCK, errno.ENOSYS, errno.EOPNOTSUPP, errno.ENOTSUP, errno.EINVAL)


class JournalInUse(CorefmapError):
    """Another program holds the journal's lock, or has just made the journal."""

    def __init__(self, path: Path) -> None:
        super().__init__("another corefmap has this journal", "close that one and reopen", path)


def lock(path: Path, create: bool = False, read_only: bool = False) -> BinaryIO:
    """The lock is on the open file, so it ends with the process and leaves nothing behind.

    On SMB a locked file can be read only through the descriptor that this returns.
    `read_only` keeps writers out of a file that we may not write ourselves.
    """
    flags = os.O_RDONLY if read_only else os.O_RDWR | os.O_APPEND | (os.O_CREAT if create else 0)
    file = os.fdopen(os.open(path, flags, 0o600), "rb" if read_only else "r+b", buffering=0)
    with suppress(BlockingIOError, PermissionError, FileNotFoundError):
        _lock_if_possible(file)
        if os.path.samestat(os.fstat(file.fileno()), path.stat()):
            return file
    file.close()
    raise JournalInUse(path)


def _lock_if_possible(file: BinaryIO) -> None:
    """Without locks, a second writer is noticed before each write, by the file's size."""
    try:
        fcntl.flock(file, (fcntl.LOCK_EX if file.writable() else fcntl.LOCK_SH) | fcntl.LOCK_NB)
    except OSError as error:
        if error.errno not in _NO_LOCKS:
            raise


def create(path: Path, content: bytes, like: os.stat_result) -> BinaryIO:
    """A whole, locked journal or none. It is never more readable than the file `like` describes."""
    with suppress(FileExistsError):
        path.parent.mkdir()
        # Whoever may write beside the source may add a journal of their own to this folder.
        with suppress(OSError):
            path.parent.chmod(stat.S_IMODE(path.parent.parent.stat().st_mode))
    with lock(path, create=True) as claim:
        if os.fstat(claim.fileno()).st_size:
            raise JournalInUse(path)
        draft, file = None, None
        try:
            descriptor, name = tempfile.mkstemp(dir=path.parent, prefix=".", suffix=".part")
            draft = Path(name)
            with os.fdopen(descriptor, "wb") as out:
                out.write(content)
                _share_like(descriptor, like)
            file = lock(draft)
            draft.replace(path)
        except BaseException:
            if file:
                file.close()
            path.unlink(missing_ok=True)
            if draft:
                draft.unlink(missing_ok=True)
            raise
    return file


def restore_rescued(rescued: Path, home: Path) -> None:
    """Move a rescue copy to the journal that could not take its last lines, if that can now."""
    with lock(rescued) as copy:
        content = copy.read()
        with lock(home) if exists(home) else create(home, content, rescued.stat()) as file:
            file.seek(0)
            if not upgraded(content).startswith(upgraded(kept := file.read())):
                raise CorefmapError("this journal has other work", "keep both", home)
            _upgrade(file)
            written = len(kept)
            while written < len(content):
                written += file.write(content[written:])
            os.fsync(file.fileno())
        rescued.unlink()


def _upgrade(file: BinaryIO) -> None:
    """Before anything is added, so that an older program refuses lines that it would misread."""
    descriptor = file.fileno()
    start = os.pread(descriptor, HEADER_BYTES, 0)
    if (new := upgraded(start)) != start:
        place = next(place for place, byte in enumerate(new) if byte != start[place])
        flags = fcntl.fcntl(descriptor, fcntl.F_GETFL)
        fcntl.fcntl(descriptor, fcntl.F_SETFL, flags & ~os.O_APPEND)  # or the byte goes at the end
        try:
            os.pwrite(descriptor, new[place : place + 1], place)
        finally:
            fcntl.fcntl(descriptor, fcntl.F_SETFL, flags)


def _share_like(descriptor: int, like: os.stat_result) -> None:
    """Let those read the file who can read `like`. Some file systems have no owners or modes."""
    mode = stat.S_IMODE(like.st_mode) & 0o064 | 0o600
    public = mode & 0o044 == 0o044
    if not public or mode & 0o020:  # else any group will do, and the folder's is the team's
        with suppress(OSError):
            os.fchown(descriptor, -1, like.st_gid)
    if os.fstat(descriptor).st_gid != like.st_gid:
        mode = 0o644 if public else 0o600
    with suppress(OSError):
        os.fchmod(descriptor, mode)


class JournalWriter:
    """Appends to a journal. It keeps its lines in memory too, in case the file fails."""

    def __init__(
        self,
        path: Path,
        start: Callable[[], bytes],
        like: os.stat_result,
        file: BinaryIO | None = None,
        edits: int = 0,
    ) -> None:
        """`start` gives what the locked `file` holds, or what a new journal is to begin with.

        `edits` counts the actions, undos and redos in that.
        """
        self._edits = edits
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
        if isinstance(event, Sitting):
            event = replace(event, after=self._edits)
        self._edits += isinstance(event, Action | Undo | Redo)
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
            if self._lines and not self._written:
                _upgrade(file)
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
        """Go on in a new file that holds everything. The folder's index finds it there."""
        if path.exists() and path.stat().st_size:
            raise CorefmapError("that file exists", "choose another name", path)
        old = self._file
        self._create(path)
        if old:
            old.close()
        record_move(self.path, path)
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
        content = upgraded(self._start()) + self._lines
        self._file = create(path, content, self._like)
        self._written, self._size = len(self._lines), len(content)
        self._sync_soon()
        return self._file

    def _sync_soon(self) -> None:
        if self._timer is None:
            self._timer = timer = threading.Timer(_SYNC_DELAY, self.sync)
            timer.daemon = True
            timer.start()
