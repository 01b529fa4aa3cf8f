"""Keeps an open document supplied with analysis and suggestions, from the background."""

import gc
import threading
from typing import TYPE_CHECKING

from core.document import Chunk
from core.workbench import Workbench
from core.workbench.analysing import BackgroundAnalysis
from core.workbench.workbench import Advice

if TYPE_CHECKING:
    from tui.app import CorefmapApp


class Supply:
    def __init__(self, bench: Workbench) -> None:
        """The analysing process starts here, so that it loads while the screen is set up."""
        self._bench = bench
        self._analysis = None if bench.document.fully_analysed else BackgroundAnalysis(bench)
        self._app: CorefmapApp | None = None
        self._advising = False
        self._closed = False

    def start(self, app: "CorefmapApp") -> None:
        if self._app is None:
            self._app = app
            if self._analysis:
                app.spawn(self._relay, lambda _: None, self._give_up)

    def catch_up(self, row: int | None) -> None:
        """Bring the advice up to date: at once after a small edit, and otherwise in a thread."""
        bench = self._bench
        if (
            self._app is None
            or self._advising
            or bench.advised
            or bench.unadvised
            or not len(bench)
        ):
            return
        if not bench.document.analysed:
            return
        if (
            bench.advice
            and bench.advice.document is bench.document
            and abs(len(bench.advice.order) - len(bench)) < 50
        ):
            bench.advise()
        else:
            self._advising = True
            self._app.spawn(bench.advising(row), self._take, self._give_up)

    def close(self) -> None:
        self._closed = True
        if self._analysis:
            self._analysis.stop()
            gc.unfreeze()

    def _relay(self) -> None:
        """Hands over one chunk at a time, so that keys get their turn in between."""
        assert self._analysis and self._app
        taken = threading.Semaphore(0)

        def take(chunk: Chunk, lang: str) -> None:
            taken.release()
            if not self._closed:
                self._bench.extend(chunk, lang)
                gc.freeze()  # what a chunk adds stays, and would make collections ever longer

        for chunk, lang in self._analysis.chunks():
            self._app.post(take, chunk, lang)
            taken.acquire()

    def _take(self, advice: Advice) -> None:
        self._bench.advice, self._advising = advice, False

    def _give_up(self) -> None:
        self._bench.unadvised = True
