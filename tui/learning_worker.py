"""Lets an open document learn between keys, and from the annotator's other documents."""

from collections.abc import Callable
from dataclasses import replace
from subprocess import Popen
from typing import TYPE_CHECKING, NamedTuple

from corefmap.core.document import Span
from corefmap.core.session import Session
from corefmap.tui.state.document import DocumentState

if TYPE_CHECKING:
    from corefmap.core.learning.learner import Learner
    from corefmap.core.project.earlier_work import EarlierWork, Taught
    from corefmap.core.session.learning import Learning


class Recalled(NamedTuple):
    """What the cache had of the annotator's earlier work."""

    work: "EarlierWork | None"  # None without a journal, or a model for the language
    learner: "Learner | None" = None
    complete: bool = True


class LearningWorker:
    """The cache is read while the model loads, and completed after the first suggestions."""

    def __init__(self, state: DocumentState, marked: Callable[[], Span]) -> None:
        """`marked` gives the stretch of text whose mentions the last frame showed."""
        self._state, self._session, self._marked = state, state.session, marked
        self._learning: Learning | None = None
        self._recalled: Recalled | None = None
        self._work: EarlierWork | None = None  # once the learning has gone on from it
        self._process: Popen[bytes] | None = None
        self._seen: set[Span] = set()  # before there was a learning to tell
        self._shown = len(state.session) > 0  # whether any mention has been on screen
        self._last_step = state.session.annotation.history.done[-1:]  # before this sitting
        self._started = self._stopped = self._rebuilt = self._asked_again = False

    def start(self) -> None:
        if self._session.learns and not self._started:
            self._started = True
            self._recall()

    def sync(self) -> None:
        """After each key and each result, and before the cursor looks for the first mention."""
        if not self._started or self._stopped:
            return
        if self._shown:
            self._seen.add(self._marked())
        if self._session.document.vectors and self._recalled:
            self._take(self._recalled)
        while self._learning and self._seen:
            self._learning.see(*self._seen.pop())
        self._shown |= len(self._session) > 0

    def step(self) -> bool:
        """Between two keys: do a little, and say whether there is more."""
        state, learning = self._state, self._learning
        if not learning or self._stopped or (row := state.cursor.row) is None:
            return False
        learning.see(*self._marked())
        # These hold rows, which would move.
        holds_rows = state.ui.dialogs or state.prompt or state.selection or state.selected_links
        self._stopped = True  # after a fault, work goes on without learning
        more = learning.step(state.reading.shown_end(row), state.focus == "text" and not holds_rows)
        self._stopped = False
        return more

    def close(self) -> None:
        """After the journal is closed."""
        if self._process:
            self._process.kill()
            self._process.wait()
        learning, journal = self._learning, self._session.journal
        if self._work and learning and journal and not self._stopped:
            edited = self._session.annotation.history.done[-1:] != self._last_step
            if edited or learning.complete:  # a mere look must not spoil what the cache has
                complete = learning.complete and not journal.trouble
                replace(self._work, journal=journal.path).save(learning.evidence, complete)
        self._stopped = True

    def _recall(self) -> None:
        if self._stopped:
            return
        session, learning = self._session, self._learning
        own = learning.evidence if self._work and learning else None

        def keep(recalled: Recalled) -> None:
            self._recalled = recalled

        self._state.ui.background.spawn(lambda: _recalled(session, own), keep)

    def _take(self, recalled: Recalled) -> None:
        from corefmap.core.session.learning import Learning

        work = recalled.work
        if self._session.journal and not (work or self._asked_again):  # a model was downloaded
            self._asked_again, self._recalled = True, None
            self._recall()
            return
        self._learning = self._learning or Learning(self._session)
        if recalled.learner:
            self._learning.go_on_from(recalled.learner, at_start=not self._shown)
            self._work, self._recalled = work, recalled._replace(learner=None)
        if work and not (recalled.complete or self._rebuilt) and self._session.suggestions_usable:
            self._rebuilt, self._process = True, work.rebuilding()
            self._state.ui.background.spawn(self._process.wait, lambda _: self._recall())


def _recalled(session: Session, own: "Taught | None") -> Recalled:
    """In a worker, which also spares the keys these imports."""
    from corefmap.core.language.languages import language_of
    from corefmap.core.project.earlier_work import EarlierWork
    from corefmap.core.resolvers.model_choice import chosen_model

    options = session.options
    settings = replace(options.resolver, lang=language_of(session.document, options.resolver.lang))
    model = chosen_model(settings).folder
    if not (session.journal and model):
        return Recalled(None)
    options = replace(options, resolver=settings)
    work = EarlierWork(session.journal.path, options, session.annotation.annotator, model)
    return Recalled(work, *work.learner(own))
