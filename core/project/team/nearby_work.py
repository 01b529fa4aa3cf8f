"""Find the annotators' journals for an adjudication that does not say where they lie."""

import os
from collections import defaultdict, deque
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from corefmap.core.errors import CorefmapError
from corefmap.core.formats.journal import naming, read_header, versions_in
from corefmap.core.formats.journal.fingerprint import Fingerprint
from corefmap.core.formats.journal.replay import LoadedJournal
from corefmap.core.formats.journal.versions import JournalVersion

_MOST_FOLDERS = 500  # the folder above may be somebody's whole home


class NearbyWork:
    """The journals below an adjudication's folder, and below the folder above that."""

    def __init__(self) -> None:
        self._by_name: dict[Path, dict[str, list[Path]]] = {}

    def of(self, adjudication: LoadedJournal) -> dict[str, JournalVersion]:
        """Each person's latest work on that text. Without --as, a person is known by the folder."""
        home, own = adjudication.path.resolve().parent, Fingerprint.of(adjudication.document)
        for folder in (home, home.parent):
            versions = (v for path in self._journals(folder)[own.name] for v in versions_in(path))
            works = [v for v in versions if v.has_work and not v.adjudicated and _is_of(v, own)]
            works.sort(key=lambda each: each.last_edit)
            found = {each.annotator or each.path.parent.name: each for each in works}
            if len(found) > 1:
                return dict(sorted(found.items()))
        return {}

    def _journals(self, folder: Path) -> dict[str, list[Path]]:
        """By the name of their document."""
        if folder not in self._by_name:
            named = self._by_name[folder] = defaultdict(list)
            for path in _journals_below(folder):
                with suppress(OSError, CorefmapError):
                    named[read_header(path).name].append(path)
        return self._by_name[folder]


def _is_of(version: JournalVersion, document: Fingerprint) -> bool:
    """A corrected copy of the text counts too."""
    with suppress(OSError, CorefmapError):
        return not set(version.fingerprint.ends).isdisjoint(document.ends)
    return False


def _journals_below(root: Path) -> Iterator[Path]:
    """The nearest folders first."""
    waiting = deque([root])
    for _ in range(_MOST_FOLDERS):
        with suppress(OSError), os.scandir(waiting.popleft()) as scan:
            for entry in sorted(scan, key=lambda each: each.name):
                if entry.name[0] != "." and entry.is_dir(follow_symlinks=False):
                    waiting.append(Path(entry))
                elif naming.JOURNAL_NAME.search(entry.name) and naming.exists(Path(entry)):
                    yield Path(entry)
        if not waiting:
            return
