"""Work that runs in Textual's thread workers. Its results are taken in between two keys."""

import time
from collections.abc import Callable, Iterable
from typing import Any, Generic, TypeVar

from textual.app import App
from textual.timer import Timer
from textual.worker import Worker, WorkerState

T = TypeVar("T")
_BATCH = 0.2  # seconds of results that are drawn together


class Background:
    """Starts workers, and brings their results to the thread that takes the keys."""

    def __init__(self, app: App[None], between_keys: Callable[..., None]) -> None:
        """`between_keys` calls a function with its arguments, and then updates the screen."""
        self._app, self._between_keys = app, between_keys
        self._endings: dict[Worker[Any], tuple[Callable[[], object], Callable[[], object]]] = {}

    @property
    def busy(self) -> bool:
        return bool(self._endings)

    def spawn(
        self,
        work: Callable[[], T],
        done: Callable[[T], object],
        failed: Callable[[], object] = lambda: None,
    ) -> None:
        """Do `work` in a worker, then `done` or `failed`. A failure is shown, and ends nothing."""
        # A worker is part of a cycle, so it lives until a full collection, or for good once it is
        # frozen. It must not hold on to the work or its result, each a whole state of a document.
        jobs, results = [work], list[T]()
        worker = self._app.run_worker(
            lambda: results.append(jobs.pop()()), exit_on_error=False, thread=True
        )
        self._endings[worker] = lambda: done(results.pop()), failed

    def post(self, function: Callable[..., object], *arguments: Any) -> None:
        """From any thread: have a function called between keys."""
        self._app.call_later(self._between_keys, function, *arguments)

    def post_and_wait(self, function: Callable[..., object], *arguments: Any) -> None:
        """From a worker: like `post`, but return only when the function has been called."""
        self._app.call_from_thread(self._between_keys, function, *arguments)

    def refresh(self) -> None:
        """From any thread: have the screen updated."""
        self.post(lambda: None)

    def refresh_after(self, seconds: float) -> Timer:
        return self._app.set_timer(seconds, self.refresh)

    def worker_changed(self, worker: Worker[Any]) -> None:
        if worker.is_finished and worker in self._endings:
            self._between_keys(self._finish, worker)

    def _finish(self, worker: Worker[Any]) -> None:
        done, failed = self._endings[worker]
        del self._endings[worker]
        if worker.state is WorkerState.SUCCESS:
            done()
        elif worker.state is WorkerState.ERROR and worker.error:
            failed()
            raise worker.error


class BatchedJob(Generic[T]):
    """Long work on many documents, whose results reach the screen in batches.

    A worker iterates over `results`. `take` and `done` are called between keys, until `stop`.
    `done` is also called after a failure.
    """

    def __init__(
        self,
        background: Background,
        results: Iterable[T],
        take: Callable[[list[T]], object],
        done: Callable[[], object] = lambda: None,
    ) -> None:
        self.running = True
        self.count = 0  # results that have been taken
        self._background, self._results, self._take, self._done = background, results, take, done
        background.spawn(self._run, self._finish, lambda: self._finish([]))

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
                self._background.post(self._deliver, batch)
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


def running(job: BatchedJob[T] | None) -> bool:
    return job is not None and job.running
