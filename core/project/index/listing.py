"""Sort the files of a folder into sources, journals, and files that are passed over."""

import os
import re
from collections import deque
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path

from corefmap.core.cast.cast_file import CAST_NAME
from corefmap.core.document.natural_order import natural_key
from corefmap.core.formats.journal import naming
from corefmap.core.formats.journal.fingerprint import Signature
from corefmap.core.formats.raw.folder_files import unwanted_containers
from corefmap.core.formats.recognition import listed_format, why_no_source
from corefmap.core.formats.registry import GZIP, by_extension, format_named, unpacked_name
from corefmap.core.language.project_settings import ASSIGNMENTS_FILE, PROJECT_FILE
from corefmap.core.project.settings.project_file import project_of

_ABOUT = re.compile(
    r"(?i:(readme|licen[cs]e|copying|notice|changelog|guidelines)(\.\w+)?)"
    r"|SOURCE\.txt|(README|LICEN[CS]E)[-_.].*"
)
_SET_ASIDE = re.compile(r".*\.coref.*\.jsonl\.(torn|old\d*)")  # by corefmap itself
_PROJECT_FILES = PROJECT_FILE, ASSIGNMENTS_FILE
_READ_WITH = {".txt": ".ann", ".tokens": ".entities"}  # of brat and of BookNLP
COMPANION = "read with another file"  # so it needs no notice


@dataclass
class FolderListing:
    """The files of a folder by their names and first bytes, in the order of their paths."""

    sources: list[Path] = field(default_factory=list)  # a subfolder too, if it cannot be read
    journals: list[Path] = field(default_factory=list)
    passed_over: dict[Path, str] = field(default_factory=dict)  # with the reason
    folders: dict[Path, Path] = field(default_factory=dict)  # that were listed, by their real paths

    @classmethod
    def of_folder(cls, folder: Path, format: str | None = None) -> "FolderListing":
        """At any depth. With `format`, only files in that format are sources."""
        listing = cls()
        files, closed = listing._walk(folder)
        project = project_of(folder)
        named = (Path(each) for each in (project.guidelines, project.model) if each)
        own = {each.name: each.resolve() for each in named}  # the project's, whatever their names
        files = [path for path in files if path.name not in own or own[path.name] != path.resolve()]
        present = set(files)
        for path in files:
            if naming.is_journal(path) and path.name[0] != ".":
                listing.journals += [path] * naming.exists(path)
            elif reason := _reason_to_pass_over(path, present):
                listing.passed_over[path] = reason
            else:
                listing.sources.append(path)
        if format:
            listing._keep_to(format)
        else:
            listing.passed_over |= unwanted_containers(listing.sources, _text_column)
            listing.sources = [path for path in listing.sources if path not in listing.passed_over]
        listing.sources = in_order([*listing.sources, *closed])
        return listing

    @classmethod
    def near(cls, file: Path) -> "FolderListing":
        """The journals in a file's folder and in the folders just below, and the files by them."""
        listing = cls()
        home, real = home_folder(file), home_folder(file).resolve()
        entries = _entries(home)
        below = {real / each.name: home / each.name for each in entries if _is_folder(each)}
        for group in chain([entries], map(_entries, below.values())):
            if any(naming.JOURNAL_NAME.search(each.name) for each in group):
                for path in (Path(each) for each in group if not _is_folder(each)):
                    if not naming.is_journal(path):
                        listing.sources.append(path)
                    elif naming.exists(path):
                        listing.journals.append(path)
        own = listing.journals if naming.is_journal(file) else listing.sources
        own += [file] * (file not in own)
        if source := naming.source_of_parts(file.parent):
            listing.sources += [source] * (source not in listing.sources)
        return cls(in_order(listing.sources), in_order(listing.journals), {}, below | {real: home})

    def _walk(self, root: Path) -> tuple[list[Path], list[Path]]:
        """All files, and the folders that cannot be read. Linked folders are entered last."""
        files, closed = [], []
        waiting, real_root = deque([root]), root.resolve()
        while waiting:
            folder = waiting.popleft()
            real = folder.resolve()
            if real in self.folders or real in real_root.parents:
                self.passed_over[folder] = "a link to a folder that is read already, or above it"
                continue
            self.folders[real] = folder
            try:
                with os.scandir(folder) as scan:
                    entries = sorted(scan, key=lambda entry: entry.name)
            except OSError:
                if folder == root:
                    raise
                closed.append(folder)
                continue
            for entry in entries:
                path, hidden = folder / entry.name, entry.name[0] == "."
                if _is_folder(entry):
                    if not hidden and entry.name != "__MACOSX":
                        (waiting.append if entry.is_symlink() else waiting.appendleft)(path)
                elif not _is_file(entry):
                    self.passed_over[path] = "a broken link, or not a regular file"
                elif (not hidden or by_extension(path)) and not _is_our_own(entry.name):
                    files.append(path)
        return in_order(files), closed

    def _keep_to(self, format: str) -> None:
        """Files with that format's extension, or if there are none, those with no known one."""
        wanted, everything = format_named(format), [*self.sources, *self.passed_over]
        visible = [p for p in everything if p.name[0] != "." and not _ABOUT.fullmatch(p.name)]
        named = {path: listed_format(path) for path in visible}
        kept = [path for path in visible if named[path] == wanted]
        if not kept and wanted.name != "journal":
            kept = [path for path in visible if not named[path] and path.is_file()]
            if not kept:
                return
        self.passed_over |= dict.fromkeys(self.sources, f"not in the format {wanted.name}")
        self.sources = kept
        for path in kept:
            del self.passed_over[path]


def folder_state(folder: Path) -> dict[bytes, Signature]:
    """Of all files below a folder but its cast, by their paths from it. It opens none of them."""
    states, waiting, seen = {}, [(str(folder), "")], {os.path.realpath(folder)}
    for path, prefix in waiting:
        for entry in _entries(Path(path)):
            with suppress(OSError):
                if not CAST_NAME.fullmatch(entry.name):
                    status, name = entry.stat(), prefix + entry.name
                    if not entry.is_dir():
                        states[os.fsencode(name)] = (
                            status.st_size,
                            status.st_mtime_ns,
                            status.st_ctime_ns,
                        )
                    elif (real := os.path.realpath(entry)) not in seen and not _above(real, folder):
                        seen.add(real)
                        states[os.fsencode(name)] = status.st_mode, 0, 0
                        waiting.append((entry.path, name + os.sep))
    return states


def _above(real: str, folder: Path) -> bool:
    return Path(real) in folder.resolve().parents


def in_order(paths: list[Path]) -> list[Path]:
    return sorted(paths, key=lambda path: [natural_key(part) for part in path.parts])


def home_folder(file: Path) -> Path:
    """The folder of a file; for a journal of one document among many, that of their source."""
    return (naming.source_of_parts(file.parent) or file).parent


def _text_column(path: Path) -> str:
    return project_of(path).text_column


def _is_our_own(name: str) -> bool:
    """Such a file is no document, and passing over it needs no notice."""
    return name in _PROJECT_FILES or bool(_SET_ASIDE.fullmatch(name) or CAST_NAME.fullmatch(name))


def _entries(folder: Path) -> list[os.DirEntry[str]]:
    with suppress(OSError), os.scandir(folder) as scan:
        return [entry for entry in scan if entry.name[0] != "."]
    return []


def _is_folder(entry: os.DirEntry[str]) -> bool:
    with suppress(OSError):  # a link may lead in a circle, or to a private place
        return entry.is_dir()
    return False


def _is_file(entry: os.DirEntry[str]) -> bool:
    with suppress(OSError):
        return entry.is_file()
    return False


def _reason_to_pass_over(path: Path, present: set[Path]) -> str:
    if path.name[0] == ".":
        return "hidden"
    if _ABOUT.fullmatch(path.name):
        return "about the folder, by the name"
    main = _READ_WITH.get((plain := unpacked_name(path)).suffix.lower())
    if main and not present.isdisjoint(plain.with_suffix(each) for each in (main, main + GZIP)):
        return COMPANION
    return why_no_source(path)
