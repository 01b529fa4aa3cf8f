"""The screen of a training round."""

from collections.abc import Sequence

from corefmap.core.document.messages import counted
from corefmap.core.errors import CorefmapError
from corefmap.core.evaluation.agreement import value_differences
from corefmap.core.evaluation.diff import diff_of
from corefmap.core.evaluation.scoring import compare
from corefmap.core.project.practice import PracticeRound
from corefmap.core.session import SessionOptions
from corefmap.tui.dialogs.value_differences import ValueDifferenceList
from corefmap.tui.render.line import Line
from corefmap.tui.screens.base import stepped_index
from corefmap.tui.screens.diff import DiffScreen
from corefmap.tui.screens.document import DocumentScreen
from corefmap.tui.state.document import DocumentState
from corefmap.tui.state.ui import KeyPress, UiState


class _ComparisonScreen(DiffScreen):
    """The gold version beside the person's. Their document stays open beneath it."""

    beneath: DocumentScreen | None = None

    def quit(self) -> None:
        self.beneath = None
        super().quit()

    def close(self) -> list[str]:
        return [*super().close(), *(self.beneath.close() if self.beneath else ())]


class PracticeScreen(DocumentScreen):
    """A document to annotate as usual. Once it is finished, the gold version is shown beside it."""

    def __init__(
        self,
        rounds: Sequence[PracticeRound],
        index: int,
        options: SessionOptions,
        again: bool = False,
        ui: UiState | None = None,
    ) -> None:
        super().__init__(DocumentState(rounds[index].open(options, again), ui or UiState()))
        self._rounds, self._index, self._options = rounds, index, options
        self._result = ""
        self._comparison: _ComparisonScreen | None = None

    def start(self) -> None:
        if self._comparison:  # back from it
            self._comparison = None
            return
        super().start()
        key, finished = self.ui.keymap.label, self.session.annotation.facts.finished
        if finished:
            self.ui.say(
                f"you have finished this round; {key('practice.compare')} compares it again"
            )
        elif not self.ui.message:
            self.ui.say(f"annotate as usual; {key('document.finish')} finishes, and shows the gold")

    def press(self, key: KeyPress) -> None:
        facts = self.session.annotation.facts
        was_finished = facts.finished
        super().press(key)
        if facts.finished and not was_finished:
            self.compare()

    def compare(self) -> None:
        """First the mentions and links, and after that view the types and attributes."""
        if not self.session.annotation.facts.finished:
            key = self.ui.keymap.label("document.finish")
            raise CorefmapError("the gold version is shown at the end", f"finish with {key}")
        matched = compare(self._rounds[self._index].gold, self.session.snapshot(), True)
        found, values = diff_of(matched), value_differences(matched.key, matched.response)
        self._result = (
            f"{self.session.title}: CoNLL F1 {100 * matched.scores().conll:.1f}, "
            f"with {counted(len(found.errors), 'difference')} in mentions and links"
            + f" and {len(values):,} in types and attributes"
            * bool(values)
        )

        def back() -> None:
            self.app.show(self)
            if values:
                ValueDifferenceList(self.state, values).open()

        if found.errors:
            names = "gold", self.session.annotation.annotator
            self._comparison = _ComparisonScreen([found], self._options, self.ui, names, back)
            self._comparison.beneath = self
            self.app.show(self._comparison)
        elif values:
            ValueDifferenceList(self.state, values).open()
        self.ui.say(self._result, "good")

    def turn_to(self, step: int) -> None:
        index = stepped_index(self._index, step, len(self._rounds), "gold document")
        self.confirm_leaving()
        following = PracticeScreen(self._rounds, index, self._options, ui=self.ui)
        self.ui.exit_messages += self.close()
        self.app.show(following)

    def close(self) -> list[str]:
        return [*super().close(), *filter(None, [self._result])]

    def own_contexts(self) -> list[str]:
        return [*super().own_contexts(), *["practice"] * (not self.state.selection)]

    def status(self, width: int) -> Line:
        place = f" {self._index + 1}/{len(self._rounds)}" * (len(self._rounds) > 1)
        line = Line(f"practice{place}", "warning").add(" · ", "faint")
        return line.extend(super().status(width - len(line)))
