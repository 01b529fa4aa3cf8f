"""What the panes and actions of a document under adjudication share."""

from collections.abc import Sequence

from corefmap.core.adjudication.choices import favourite
from corefmap.core.adjudication.deciding import side_with
from corefmap.core.adjudication.disputes import Disputes
from corefmap.core.project.adjudication import AdjudicationCase
from corefmap.core.session import Session
from corefmap.tui.state.document import DocumentState
from corefmap.tui.state.ui import UiState


class AdjudicationState(DocumentState):
    """An open document with its disputes, and its place among the documents to adjudicate."""

    def __init__(
        self,
        session: Session,
        ui: UiState,
        disputes: Disputes,
        cases: Sequence[AdjudicationCase],
        index: int,
    ) -> None:
        super().__init__(session, ui)
        self.disputes, self.cases, self.index = disputes, cases, index
        self.disputed = disputes.disputed
        self.repeatable: tuple[int, list[int], int] | None = None  # annotator, ids and version
        self._size = len(session)  # of the dispute last visited; larger disputes come first

    @property
    def blind(self) -> bool:
        """Adjudication never has suggestions, so that is not the person's choice."""
        return False

    @property
    def favourite(self) -> int | None:
        return favourite(self.disputes.choices(self.row))

    @property
    def next_disputed_case(self) -> int | None:
        """The index of the next other document with an open dispute, going round to the first."""
        later = (*range(self.index + 1, len(self.cases)), *range(self.index))
        return next((index for index in later if self.cases[index].disputes), None)

    def go_on(self, after: int, step: int = 1) -> None:
        """Move the cursor to the next dispute, on one of its disputed links."""
        rows = self.session.annotation.rows
        if after >= 0 and after == self.cursor.row and not rows.settled[after]:
            self._size, after = int(rows.size[after]), int(rows.chain[after])
        if (row := self.disputes.next(self._size, after, step)) is not None:
            self._size = int(rows.size[row])
            self.cursor.go(row, self.disputes.partner(row))

    def decide(self, ids: Sequence[int], who: int) -> None:
        """Side with an annotator on some mentions, in one undo step."""
        session, row = self.session, self.session.annotation.order.row_of[ids[0]]
        times = f", {len(ids)} times" if len(ids) > 1 else ""
        what = f"side with {self.disputes.opinions.annotators[who]} on {session.quoted(row)}{times}"
        with session.act(what, row, "adjudication") as annotation:
            for id in ids:
                side_with(self.disputes, annotation.order.row_of[id], who)
