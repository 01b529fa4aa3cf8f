"""Long work on many documents, whose results reach the screen as they come."""

import time
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Generic, TypeVar

if TYPE_CHECKING:
    from corefmap.tui.app import CorefmapApp

T = TypeVar("T")
_BATCH = 0.2  # seconds of results that are drawn together


class BatchedJob(Generic[T]):
    """`results` is run in a thread. `take` and `done` are called between keys, until `stop`.

    `done` is also called after a failure.
    """

    def __init__(
        self,
        app: "CorefmapApp",
        results: Iterable[T],
        take: Callable[[list[T]], object],
        done: Callable[[], object] = lambda: None,
    ) -> None:
        self.running = True
        self.count = 0  # results that have been taken
        self._app, self._results, self._take, self._done = app, results, take, done
        app.spawn(self._run, self._finish, lambda: self._finish([]))

    def stop(self) -> None:
        self.running = False

    def _run(self) -> list[T]:
        batch: list[T] = []
        due = time.monotonic() + _BATCH / 4
        for result in self._results:
            if not self.running:
                break
            batch.append(result)
            if time.monotonic() >= due:
                self._app.post(self._deliver, batch)
                batch, due = [], time.monotonic() + _BATCH
        return batch

    def _deliver(self, batch: list[T]) -> None:
        if self.running:
            self.count += len(batch)
            self._take(batch)

    def _finish(self, batch: list[T]) -> None:
        self._deliver(batch)
        if self.running:
            self.running = False
            self._done()


def busy(*streams: "BatchedJob[T] | None") -> bool:
    return any(stream and stream.running for stream in streams)
