"""Which documents to annotate next. What was worked out is kept until a file changes."""

import hashlib
import os
from contextlib import suppress
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec
from platformdirs import user_cache_path

from corefmap.core.errors import CorefmapError
from corefmap.core.formats.journal.naming import parts_folder
from corefmap.core.formats.output_files import write_bytes
from corefmap.core.project.files import journal_of, opened

if TYPE_CHECKING:
    from corefmap.core.project.committee import Committee

_OPENING_EFFORT = 20  # mentions' priority; it also keeps a tiny document from leading by chance


class Priority(msgspec.Struct, frozen=True):
    """Of one document. A finished one has no unsettled mentions, and scores 0."""

    name: str
    unsettled: int  # mentions
    disputed: float  # the sum over those of the voters' disagreement, each from 0 to 1

    @property
    def score(self) -> float:
        """Disagreement per unit of effort."""
        return self.disputed / (self.unsettled + _OPENING_EFFORT)


class _CachedPriorities(msgspec.Struct):
    state: list[tuple[str, int, int]]
    recipe: str
    priorities: list[Priority]


def _state(source: Path, annotator: str | None) -> list[tuple[str, int, int]]:
    """The name, size and time of a source and of the journals that stand for it."""
    parts = parts_folder(source)
    files = [
        source,
        journal_of(source, annotator),
        *(sorted(parts.iterdir()) if parts.is_dir() else ()),
    ]
    found = ((file.name, file.stat()) for file in files if file)
    return [(name, status.st_size, status.st_mtime_ns) for name, status in found]


def _cache_file(source: Path, annotator: str | None) -> Path:
    key = hashlib.sha256(os.fsencode(f"{source.absolute()}\n{annotator}")).hexdigest()
    return user_cache_path("corefmap") / "ranking" / f"{key}.json"


def _kept(source: Path, annotator: str | None) -> _CachedPriorities | None:
    try:
        kept = msgspec.json.decode(
            _cache_file(source, annotator).read_bytes(), type=_CachedPriorities
        )
        return kept if kept.state == _state(source, annotator) else None
    except (OSError, msgspec.DecodeError):
        return None


@cache
def _recipe(committee: "Committee") -> str:
    model = committee.settings.model
    return repr((version("corefmap"), committee, model and model.stat().st_mtime_ns))


def cached_priorities(
    source: Path, annotator: str | None = None, committee: "Committee | None" = None
) -> list[Priority] | None:
    """Those of a source's documents, if they were worked out since it changed. Reads no document.

    With a committee, only its own results count.
    """
    kept = _kept(source, annotator)
    return (
        kept.priorities if kept and (not committee or kept.recipe == _recipe(committee)) else None
    )


def priorities(
    source: Path, committee: "Committee", annotator: str | None = None, jobs: int = 1
) -> list[Priority]:
    """Work them out and keep them. This analyses and resolves the text."""
    state, found = _state(source, annotator), []
    for each in opened(source, annotator=annotator):
        snapshot = each.snapshot
        raw = not snapshot.mentions or (each.is_journal and snapshot.document.format == "text")
        found.append(committee.priority(snapshot, raw, jobs))
    with suppress(OSError, CorefmapError, UnicodeError):  # no cache only costs time
        content = msgspec.json.encode(_CachedPriorities(state, _recipe(committee), found))
        write_bytes(_cache_file(source, annotator), content, overwrite=True, like=source)
    return found
