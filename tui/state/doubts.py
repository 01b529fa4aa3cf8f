"""The doubts of the document on the screen: found in the background, and only once asked for."""

from collections.abc import Sequence

from corefmap.core.annotation.edits import Action, Dismiss, Event
from corefmap.core.doubts.doubt import WORTH_A_LOOK, Doubt, is_open, rows_of
from corefmap.core.doubts.ranked import Ranked, RankedDoubts, share_read
from corefmap.core.doubts.wording import statement
from corefmap.tui.background import BatchedJob, running
from corefmap.tui.commands import NotReady
from corefmap.tui.state.document import DocumentState


class DoubtState:
    """Marks the doubted mentions in the text, and leads the pass when it goes by doubt."""

    def __init__(self, state: DocumentState, marks: dict[int, str]) -> None:
        """`marks` are those of the text pane."""
        self._state, self._session, self._marks = state, state.session, marks
        self._wanted = False
        self._list: RankedDoubts | None = None
        self._job: BatchedJob[Ranked] | None = None
        self._marked: Sequence[Doubt] = ()
        self.by_mention: dict[int, Doubt] = {}  # of the listed ones
        self._turn: Doubt | None = None  # in the pass by doubt
        self._news = ""

    def want(self) -> None:
        self._wanted = True

    def listed(self) -> Sequence[Doubt]:
        return self._list.listed() if self._list else ()

    def activity(self) -> str:
        """Empty once the whole text has been searched."""
        if self._list is None:
            return f"reading the text: {share_read(self._session):.0%}"
        searching = self._list.share < 1 and running(self._job)
        return f"looking for doubts: {self._list.share:.0%}" * searching

    def require_current(self) -> None:
        """Wait for the first doubts, and for those that the last edit bears on."""
        if self._list is None and not self._session.suggestions_failed:
            raise NotReady
        if running(self._job) and self._list and self._list.share in (0, 1):
            raise NotReady

    @property
    def leads_pass(self) -> bool:
        return self._state.cursor.pass_order is not None

    def lead_pass(self, on: bool) -> None:
        """Have the pass go by doubt, or in the order of the text again."""
        if on != self.leads_pass:
            listeners = self._session.listeners
            (listeners.append if on else listeners.remove)(self)
        self._state.cursor.pass_order, self._turn = self._next_row if on else None, None
        if self._list:
            self._list.restart_pass()

    def complete(self, action: Action) -> None:
        """In the pass, to take the first choice is to keep the annotation."""
        doubt, session = self._turn, self._session
        if doubt and doubt.confidence < WORTH_A_LOOK and action.stamp.how == "suggestion":
            here = rows_of(session, doubt)[0] == session.row(action.mention)
            if here and is_open(session, doubt):
                session.annotation.edit(Dismiss(*doubt.key, True))

    def follow(self, event: Event) -> None:
        """Nothing outside the document depends on it."""

    def sync(self) -> None:
        if self._news:
            self._state.ui.say(self._news)
            self._news = ""
        if not self._wanted:
            return
        background = self._state.ui.background
        if self._list is None:
            if share_read(self._session) < 1:
                return
            self._list = RankedDoubts(self._session)
            self._job = BatchedJob(background, self._list.search(), self._take)
        elif self._list.outdated and not running(self._job):
            work = self._list.update_job()
            self._job = BatchedJob(background, (work() for _ in range(1)), self._take)
        self._mark(self._list.listed())

    def close(self) -> None:
        if self._job:
            self._job.stop()

    def _take(self, results: list[Ranked]) -> None:
        if results and self._list:
            self._list.take(results[-1])

    def _mark(self, doubts: Sequence[Doubt]) -> None:
        if doubts is not self._marked:
            session, self._marked = self._session, doubts
            rows = ((rows_of(session, doubt)[0], doubt) for doubt in doubts)
            self.by_mention = {session.id(row): each for row, each in rows if row is not None}
            self._marks.clear()
            self._marks.update(dict.fromkeys(self.by_mention, "?"))

    def _next_row(self, after: int) -> int | None:
        self._turn = doubt = self._list.next_in_pass() if self._list else None
        if doubt is None:
            self.lead_pass(False)
            self._news = "no doubt is left; the pass goes in the order of the text again"
            return None
        if doubt.confidence < WORTH_A_LOOK:
            self._news = f"doubt {doubt.strength}: {statement(self._session, doubt)}"
        return rows_of(self._session, doubt)[0]
