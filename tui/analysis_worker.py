"""Keeps an open document supplied with analysis and suggestions, from the background."""

import gc

from corefmap.core.document import Chunk
from corefmap.core.session import Session
from corefmap.core.session.background import BackgroundAnalysis
from corefmap.core.session.session import Suggestions
from corefmap.tui.background import Background


class AnalysisWorker:
    """Runs a session's analysis and its resolver without holding up the keys."""

    def __init__(self, session: Session) -> None:
        """The analysing process starts here, so that it loads while the screen is set up."""
        self._session = session
        self._analysis = None if session.document.fully_analysed else BackgroundAnalysis(session)
        self._background: Background | None = None
        self._suggesting = False
        self._closed = False

    def start(self, background: Background) -> None:
        if self._background is None:
            self._background = background
            if self._analysis:
                background.spawn(self._relay, lambda _: None, self._give_up)

    def sync(self, row: int | None) -> None:
        """Update the suggestions: at once after a small edit, and otherwise in a worker."""
        session = self._session
        if (
            self._background is None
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
            self._background.spawn(session.suggestions_job(row), self._take, self._give_up)

    def close(self) -> None:
        self._closed = True
        if self._analysis:
            self._analysis.stop()
            gc.unfreeze()

    def _relay(self) -> None:
        """Hands over one chunk at a time, so that keys get their turn in between."""
        assert self._analysis and self._background

        def take(chunk: Chunk, lang: str) -> None:
            if not self._closed:
                self._session.extend(chunk, lang)
                gc.freeze()  # what a chunk adds stays, and would make collections ever longer

        for chunk, lang in self._analysis.chunks():
            self._background.post_and_wait(take, chunk, lang)

    def _take(self, suggestions: Suggestions) -> None:
        self._session.suggestions, self._suggesting = suggestions, False

    def _give_up(self) -> None:
        self._session.suggestions_failed = True
