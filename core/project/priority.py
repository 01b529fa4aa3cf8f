"""Which documents to annotate next. What was worked out is kept until a file changes."""

import hashlib
import os
from contextlib import suppress
from pathlib import Path

import msgspec
from platformdirs import user_cache_path

from corefmap.core.errors import CorefmapError
from corefmap.core.formats.output_files import write_bytes
from corefmap.core.project.index import FolderIndex

_OPENING_EFFORT = 20  # in mentions; it also keeps a tiny document from leading by chance
FilesState = list[tuple[str, int, int]]


class Priority(msgspec.Struct, frozen=True):
    """How much the resolvers disagree about one document. A finished one scores 0."""

    name: str
    unsettled: int  # mentions
    disputed: float  # the sum over those of the voters' disagreement, each from 0 to 1

    @property
    def score(self) -> float:
        """Disagreement per unit of effort."""
        return self.disputed / (self.unsettled + _OPENING_EFFORT)


class _CachedPriorities(msgspec.Struct):
    """Those of one source, with what they were worked out from."""

    state: FilesState
    settings: str
    priorities: list[Priority]


def files_state(index: FolderIndex, source: Path) -> FilesState:
    """The name, size and time of a source and of its journals."""
    found = ((file.name, file.stat()) for file in (source, *index.journals_of(source)))
    return [(ascii(name), status.st_size, status.st_mtime_ns) for name, status in found]


def _cache_file(source: Path, annotator: str | None) -> Path:
    key = hashlib.sha256(os.fsencode(f"{source.absolute()}\n{annotator}")).hexdigest()
    return user_cache_path("corefmap") / "ranking" / f"{key}.json"


def cached_priorities(
    index: FolderIndex, source: Path, annotator: str | None = None, settings: str | None = None
) -> list[Priority] | None:
    """Those of a source's documents, if they were worked out since it changed. Reads no document.

    With a committee's `settings`, only its own results count.
    """
    with suppress(OSError, msgspec.DecodeError):
        content = _cache_file(source, annotator).read_bytes()
        cached = msgspec.json.decode(content, type=_CachedPriorities)
        if cached.state == files_state(index, source) and settings in (None, cached.settings):
            return cached.priorities
    return None


def cache_priorities(
    source: Path, annotator: str | None, state: FilesState, settings: str, found: list[Priority]
) -> None:
    with suppress(OSError, CorefmapError, UnicodeError):  # no cache only costs time
        content = msgspec.json.encode(_CachedPriorities(state, settings, found))
        write_bytes(_cache_file(source, annotator), content, overwrite=True, like=source)
