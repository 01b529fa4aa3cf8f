"""Resolve many documents on all cores, keeping each result until all of them are written."""

import hashlib
import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path

import msgspec

from corefmap.core.annotation.snapshot import Snapshot
from corefmap.core.formats import journal
from corefmap.core.formats.output_files import write_bytes
from corefmap.core.parallel import spread
from corefmap.core.resolvers.model_choice import fingerprint
from corefmap.core.resolvers.resolving import Resolving

_LONG = 100_000  # code points; a text this long keeps all cores busy by itself


class ResolveBatch:
    """Results wait in a hidden folder beside the output, under a digest of what they came from.

    So a run that was interrupted goes on where it stopped, unless a document or an option changed.
    """

    def __init__(self, resolving: Resolving, snapshots: Sequence[Snapshot], out: Path) -> None:
        self._resolving, self._snapshots = resolving, snapshots
        target = out.resolve()
        self._folder = (target if target.is_dir() else target.parent) / f".{target.name}.unfinished"
        recipe = repr(resolving) + fingerprint(resolving.settings)
        self._paths = [self._folder / _digest(recipe, snapshot) for snapshot in snapshots]
        self._results: dict[int, Snapshot] = {}
        self.waiting = [n for n, path in enumerate(self._paths) if not path.exists()]

    def run(self, jobs: int) -> Iterator[int]:
        """Yield the number of each waiting document when it is done."""
        sizes = {number: len(self._snapshots[number].document.text) for number in self.waiting}
        limit = max(_LONG, sum(sizes.values()) // jobs)
        for number in (number for number, size in sizes.items() if size > limit):
            self._results[number] = self._resolve(number, jobs)
            yield number
        rest = sorted(sizes.keys() - self._results.keys(), key=lambda number: -sizes[number])
        rest = rest[-1:] + rest[:-1]  # the first is done alone, so it should be the shortest
        for number, result in zip(rest, spread(self._resolve, rest, jobs), strict=True):
            self._results[number] = result
            yield number

    def results(self) -> list[Snapshot]:
        done = self._results
        return [done.get(n) or journal.read(path)[0] for n, path in enumerate(self._paths)]

    def discard(self) -> None:
        shutil.rmtree(self._folder, ignore_errors=True)

    def _resolve(self, number: int, jobs: int = 1) -> Snapshot:
        result = self._resolving.of(self._snapshots[number], jobs)
        self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        write_bytes(self._paths[number], journal.dumps(result), overwrite=True)
        return result


def _digest(recipe: str, snapshot: Snapshot) -> str:
    # A journal stamps its mentions with the time, so they are encoded apart.
    document = journal.dumps(Snapshot(snapshot.document))
    mentions = msgspec.json.encode([snapshot.mentions, snapshot.non_referring])
    return hashlib.sha256(recipe.encode() + document + mentions).hexdigest() + journal.SUFFIX
