"""Open a source or a journal for work: resume, repair, lock, or fall back to reading only."""

import getpass
import hashlib
import os
from contextlib import ExitStack
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from pathlib import Path

from corefmap.core import formats
from corefmap.core.annotation import Annotation
from corefmap.core.annotation.snapshot import Snapshot
from corefmap.core.errors import CorefmapError
from corefmap.core.formats import journal
from corefmap.core.formats.input_files import read_bytes
from corefmap.core.formats.journal import naming, writer
from corefmap.core.formats.journal.lines import Header, first_lines
from corefmap.core.formats.journal.replay import LoadedJournal
from corefmap.core.formats.output_files import write_bytes
from corefmap.core.formats.registry import stem
from corefmap.core.language.schemes import SCHEMES
from corefmap.core.session.session import Session, SessionOptions


@dataclass(frozen=True)
class Part:
    """One document of a file that holds many."""

    name: str  # unique in that file, and safe as a file name
    snapshot: Snapshot


class ManyDocuments(CorefmapError):
    def __init__(self, path: Path, snapshots: list[Snapshot]) -> None:
        super().__init__("this file holds many documents", "choose one of them", path)
        self.snapshots = snapshots


class _Outdated(Exception):
    """The journal held no work, only an analysis with other options, and has been removed."""


def open_session(path: Path, options: SessionOptions, part: Part | None = None) -> Session:
    if not path.is_file():
        raise CorefmapError("no such file", "check the path, or see corefmap --help", path)
    own = journal.journal_path(path, options.annotator, part.name if part else None)
    if own == path:
        session = _resume(path, options)
    elif naming.exists(own):
        try:
            session = _resume(own, options, path)
        except _Outdated:
            session = _begin(path, own, options, part)
    else:
        session = _begin(path, own, options, part)
    if options.resolver.suggest_from:
        from corefmap.core.resolvers.external import output_for

        output_for(options.resolver.suggest_from, session.document)  # a wrong file is refused now
    session.title = f"{path.name} › {part.name}" if part else path.name
    session.annotation.annotator = options.annotator or _user()
    return session


def _user() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # a container's user may have no name
        return str(os.getuid())


def _digest(source: Path) -> str:
    status = source.stat()
    return _hashed(source, status.st_size, status.st_ctime_ns)


@lru_cache(maxsize=4)
def _hashed(source: Path, *state: int) -> str:
    """A file of many documents is hashed once, and not for each of them."""
    return hashlib.sha256(read_bytes(source)).hexdigest()


def _begin(source: Path, path: Path, options: SessionOptions, part: Part | None) -> Session:
    snapshots = [part.snapshot] if part else formats.read(source)
    if len(snapshots) > 1:
        raise ManyDocuments(source, snapshots)
    snapshot = snapshots[0]
    if not snapshot.document.text.strip():
        raise CorefmapError("there is no text in this file", "open one that has some", source)
    header = Header.of(snapshot, source.name, _digest(source), options.annotator or "")
    file = None
    if not options.read_only:
        file = writer.JournalWriter(
            path, cache(lambda: first_lines(header, snapshot)), source.stat()
        )
        if not snapshot.mentions:
            file.want()  # analysis is worth keeping, but a mere look at a corpus leaves no trace
    annotation = Annotation.imported(snapshot)
    session = Session(snapshot.document, annotation, options, file, snapshot.machine_made)
    session.proposes = not snapshot.mentions
    session.problems = list(snapshot.problems)
    if snapshot.problems:
        session.notices.append(
            f"{len(snapshot.problems)} problems in this file are among the findings"
        )
    if part is None and path.name.startswith(f"{source.name}."):
        session.notices.append(
            f"{stem(source)}{journal.SUFFIX} is another file's: using {path.name}"
        )
    return session


def _resume(path: Path, options: SessionOptions, source: Path | None = None) -> Session:
    file, locked = None, ""
    with ExitStack() as on_error:
        try:
            file = None if options.read_only else on_error.enter_context(writer.lock(path))
        except writer.JournalInUse as error:
            locked = error.cause
        except OSError as error:
            locked = f"{path.name} cannot be written: {(error.strerror or '').lower()}"
        loaded = journal.load(path)
        if loaded.damage and (file or naming.exists(naming.recovered_path(path))):
            return _recover(loaded, options, source)
        options = _with_own_scheme(options, loaded)
        other = _other_options(options, loaded)
        if other and file and source and not loaded.stamps and _is_spare(loaded, source):
            path.unlink()
            raise _Outdated
        session = Session(
            loaded.document, loaded.annotation, options, None, loaded.header.machine_made
        )
        session.proposes = not loaded.imported
        session.notices += map(str, loaded.damage[:1])
        if other:
            session.notices.append(
                f"{other} came too late for the mentions, which were found before; "
                f"move {path.name} away to start afresh"
            )
        if locked:
            session.locked = locked
            session.notices.append(f"read-only: {locked}")
        if file:
            if loaded.torn:
                session.notices.append(
                    f"the last line was cut short: set aside in {_set_aside(loaded)}"
                )
                file.truncate(len(loaded.readable))
            file.write(loaded.readable[path.stat().st_size :])  # a line end, if only that was lost
            session.journal = writer.JournalWriter(path, lambda: loaded.readable, path.stat(), file)
        if source and loaded.header.digest not in ("", _digest(source)):
            session.notices.append(
                f"{source.name} has changed since annotation began: this is the text as it was; "
                f"move {path.name} away to start afresh"
            )
        on_error.pop_all()
    return session


def _with_own_scheme(options: SessionOptions, loaded: LoadedJournal) -> SessionOptions:
    scheme = loaded.analysed_with.get("scheme", "")
    if options.scheme_asked or scheme not in SCHEMES:
        return options
    return replace(options, resolver=replace(options.resolver, scheme=scheme))


def _other_options(options: SessionOptions, loaded: LoadedJournal) -> str:
    """Those that would have given other proposals than the journal has, as they are typed."""
    if loaded.imported or not loaded.analysed_with:
        return ""
    asked = {"lang": options.resolver.lang, **options.of_analysis()}
    return " ".join(
        f"--{name} {value}"
        for name, value in asked.items()
        if value and value != loaded.analysed_with.get(name)
    )


def _is_spare(loaded: LoadedJournal, source: Path) -> bool:
    """Whether its text can be had from the source again."""
    return not loaded.torn and loaded.header.digest == _digest(source)


def _set_aside(loaded: LoadedJournal) -> str:
    aside = loaded.path.with_name(f"{loaded.path.name}.torn")
    earlier = aside.read_bytes() if aside.exists() else b""
    write_bytes(aside, earlier + loaded.torn + b"\n", overwrite=True, like=loaded.path)
    return aside.name


def _recover(loaded: LoadedJournal, options: SessionOptions, source: Path | None) -> Session:
    """The damaged journal stays as it is, and work goes on in a copy of what could be read."""
    copy = naming.recovered_path(loaded.path)
    if not copy.exists():
        write_bytes(copy, loaded.readable, like=loaded.path)
    session = _resume(copy, options, source)
    first, more = loaded.damage[0], len(loaded.damage) - 1
    others = f" (and {more} that rest on it)" if more else ""
    session.notices.insert(
        0, f"{loaded.path.name}: line {first.line} is damaged{others}; the rest is in {copy.name}"
    )
    return session
