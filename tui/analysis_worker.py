"""Keeps an open document supplied with analysis and suggestions, from the background."""

import gc
import threading
from typing import TYPE_CHECKING

from corefmap.core.document import Chunk
from corefmap.core.session import Session
from corefmap.core.session.background import BackgroundAnalysis
from corefmap.core.session.session import Suggestions

if TYPE_CHECKING:
    from corefmap.tui.app import CorefmapApp


class AnalysisWorker:
    def __init__(self, session: Session) -> None:
        """The analysing process starts here, so that it loads while the screen is set up."""
        self._session = session
        self._analysis = None if session.document.fully_analysed else BackgroundAnalysis(session)
        self._app: CorefmapApp | None = None
        self._suggesting = False
        self._closed = False

    def start(self, app: "CorefmapApp") -> None:
        if self._app is None:
            self._app = app
            if self._analysis:
                app.spawn(self._relay, lambda _: None, self._give_up)

    def sync(self, row: int | None) -> None:
        """Bring the suggestions up to date: at once after a small edit, and otherwise in a thread."""
        session = self._session
        if (
            self._app is None
            or self._suggesting
            or session.suggestions_current
            or session.suggestions_failed
            or not len(session)
        ):
            return
        if not session.document.analysed:
            return
        if (
            session.suggestions
            and session.suggestions.document is session.document
            and abs(len(session.suggestions.order) - len(session)) < 50
        ):
            session.current_suggestions()
        else:
            self._suggesting = True
            self._app.spawn(session.suggestions_job(row), self._take, self._give_up)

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
                self._session.extend(chunk, lang)
                gc.freeze()  # what a chunk adds stays, and would make collections ever longer

        for chunk, lang in self._analysis.chunks():
            self._app.post(take, chunk, lang)
            taken.acquire()

    def _take(self, suggestions: Suggestions) -> None:
        self._session.suggestions, self._suggesting = suggestions, False

    def _give_up(self) -> None:
        self._session.suggestions_failed = True
