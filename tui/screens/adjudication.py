"""The screen of one document under adjudication."""

from collections.abc import Sequence

from corefmap.core.adjudication.disputes import Disputes
from corefmap.core.document.messages import counted
from corefmap.core.project.adjudication import AdjudicationCase
from corefmap.core.project.settings.project_cast import join_cast
from corefmap.core.session import SessionOptions
from corefmap.tui.panes.opinions import OpinionsPane
from corefmap.tui.render.line import Line
from corefmap.tui.screens.base import stepped_index
from corefmap.tui.screens.document import DocumentScreen
from corefmap.tui.state.adjudication import AdjudicationState
from corefmap.tui.state.ui import UiState

_LEAST_FOR_BOTH = 12  # rows in which the text and the opinions fit one above the other


class AdjudicationScreen(DocumentScreen):
    """A document's panes, with the annotators' opinions in place of the ranked choices."""

    state: AdjudicationState

    def __init__(
        self,
        cases: Sequence[AdjudicationCase],
        index: int,
        options: SessionOptions,
        ui: UiState | None = None,
    ) -> None:
        self._options = options
        case = cases[index]
        session = case.open(options)
        join_cast(session, case.journal, adds=False)
        if case.news:
            session.notices.append(case.news)
            case.news = ""
        disputes = Disputes(case.opinions(session.document), session.annotation)
        super().__init__(AdjudicationState(session, ui or UiState(), disputes, cases, index))
        self._opinions = OpinionsPane(self.state)

    def turn_to(self, step: int) -> None:
        """Open the document that lies so many places ahead, or back if `step` is negative."""
        cases = self.state.cases
        index = stepped_index(self.state.index, step, len(cases))
        self.confirm_leaving()
        cases[self.state.index].disputes = len(self.state.disputes.remaining())
        following = AdjudicationScreen(cases, index, self._options, self.ui)
        self.ui.exit_messages += self.close()
        self.app.show(following)

    def own_contexts(self) -> list[str]:
        own = super().own_contexts()
        if self.state.selection:
            return own
        return [*["dispute"] * (self.state.focus == "text"), "adjudication", *own]

    def status(self, width: int) -> Line:
        state, left = self.state, len(self.state.disputes.remaining())
        line = Line(counted(left, "dispute"), "warning") if left else Line("adjudicated", "good")
        if notes := len(state.session.annotation.facts.notes["unsure"]):
            line.add(" · ", "faint").add(f"{notes:,} unsure", "warning")
        if len(state.cases) > 1:
            line.add(" · ", "faint").add(f"{state.index + 1}/{len(state.cases)}")
        line.add(" · ", "faint")
        return line.extend(super().status(width - len(line)))

    def reading_panes(self, width: int, height: int) -> list[Line]:
        if height < _LEAST_FOR_BOTH and self.state.focus != "text":
            return self.text.paint(width, height)
        lower = min(max(4, height * 3 // 7), 11)
        return [*self.text.paint(width, height - lower), *self._opinions.paint(width, lower)]
