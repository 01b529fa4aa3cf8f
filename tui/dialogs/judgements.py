"""Lists of judgements: why a cell is as it is, a chain's tree, and the history."""

from collections.abc import Sequence
from typing import Any

from corefmap.core.annotation import cells
from corefmap.core.annotation.edits import Action, Judge
from corefmap.core.annotation.snapshot import Pair
from corefmap.core.session import entities, judgement_tree
from corefmap.core.session.judgement_tree import JudgementBranch
from corefmap.tui.dialogs.document import DocumentDialog, stamp_line
from corefmap.tui.render.line import Line
from corefmap.tui.state.document import DocumentState


class JudgementList(DocumentDialog):
    """Judgements, as pairs of mention ids. A mention paired with itself stands for its mark."""

    own_contexts: Sequence[str] = ("judgements",)

    def pairs(self, item: Any) -> list[Pair]:
        """The judgements that retracting an item takes away."""
        return [item] if item[0] != item[1] else []

    def draw(self, item: Any, width: int) -> Line:
        (a, b), facts = item, self.session.annotation.facts
        line = self.named(a, width // 4)
        if a == b:
            idle = a in facts.flags["non_referring"]
            return line.add(" is non-referring" if idle else " starts an entity of its own", "dim")
        same, stamp = facts.judgement(a, b) if {a, b} <= facts.mentions.keys() else (None, None)
        line.add(*{True: (" = ", "same"), False: (" ≠ ", "different"), None: (" ? ", "dim")}[same])
        line.extend(self.named(b, width // 4))
        return line.between(stamp_line(stamp) if stamp else Line("retracted", "dim"), width)

    def preview(self, item: Any) -> None:
        self.visit(item[1], item[0])


class WhyDialog(JudgementList):
    """The judgements from which the current cell follows."""

    title = "Why"
    empty = (
        "Open: nothing links these two chains or keeps them apart, and they are not both settled."
    )

    def __init__(self, state: DocumentState) -> None:
        super().__init__(state)
        self.subjects = [self.session.id(row) for row in state.link]

    def detail(self) -> str:
        a, b = self.subjects
        chains = self.session.annotation.chains
        verdict = {True: "the same", False: "different", None: "open"}[chains.verdict(a, b)]
        if (min(a, b), max(a, b)) in chains.conflicts:
            verdict = "in conflict: retract one of these"
        return f"{self.named(a, 16)} and {self.named(b, 16)} are {verdict}"

    def everything(self) -> Sequence[Pair]:
        annotation = self.session.annotation
        reasons = cells.why(annotation, *annotation.order.row_of[self.subjects].tolist())
        return [(self.session.id(reason.a), self.session.id(reason.b)) for reason in reasons]


class GraphDialog(JudgementList):
    """The judgements of one chain, as a tree."""

    title = "Graph"

    def __init__(self, state: DocumentState) -> None:
        super().__init__(state)
        self.subjects = [self.session.id(int(self.session.annotation.rows.members(state.row)[0]))]

    def detail(self) -> str:
        return entities.title(
            self.session, int(self.session.annotation.order.row_of[self.subjects[0]])
        )

    def everything(self) -> Sequence[JudgementBranch]:
        return judgement_tree.tree(self.session.annotation, self.subjects[0])

    def begin(self) -> None:
        self.index = [each.mention for each in self.everything()].index(
            self.session.id(self.state.row)
        )
        super().begin()

    def pairs(self, item: JudgementBranch) -> list[Pair]:
        return [] if item.parent is None else [(item.parent, item.mention)]

    def searched(self, item: JudgementBranch) -> str:
        return str(self.named(item.mention))

    def draw(self, item: JudgementBranch, width: int) -> Line:
        rails = "│ " * (item.depth - item.opens) + "├─" * item.opens
        line = (
            Line(rails, "faint")
            .add("● " if item.held else "○ ", "same")
            .extend(self.named(item.mention))
        )
        if item.parent is None:
            return line
        column = max(8, min(40, (width - 50) * 3 // 5))
        line.fit(column + 4).add(" = ", "dim").extend(self.named(item.parent).fit(column * 2 // 3))
        line.add(
            f" holds {item.held:,}" if item.held else " a loop", "" if item.held > 1 else "dim"
        )
        return line.between(
            stamp_line(self.session.annotation.facts.same[item.parent][item.mention]), width
        )

    def preview(self, item: JudgementBranch) -> None:
        self.visit(item.mention, item.parent)


class ActionJudgementList(JudgementList):
    """The judgements that one action made."""

    title = "Judgements"
    empty = "This action made no judgement."

    def __init__(self, state: DocumentState, action: Action) -> None:
        super().__init__(state)
        self._action = action

    def detail(self) -> str:
        return self._action.what

    def everything(self) -> Sequence[Pair]:
        return [(edit.a, edit.b) for edit in _judged(self._action)]


class HistoryDialog(JudgementList):
    """Every action, latest first."""

    title = "History"
    empty = "Nothing has been done yet."
    own_contexts = ("history", "judgements")

    def everything(self) -> Sequence[Action]:
        return [step.action for step in reversed(self.session.annotation.history.done)]

    def detail(self) -> str:
        return "latest first, times in UTC"

    def pairs(self, item: Action) -> list[Pair]:
        """Only those that still stand as this action made them."""
        facts = self.session.annotation.facts
        return [
            (edit.a, edit.b)
            for edit in _judged(item)
            if {edit.a, edit.b} <= facts.mentions.keys()
            and facts.judgement(edit.a, edit.b) == (edit.same, item.stamp)
        ]

    def searched(self, item: Action) -> str:
        return " ".join([item.what, item.stamp.by, item.stamp.at, item.stamp.how])

    def draw(self, item: Action, width: int) -> Line:
        return Line(item.what).between(stamp_line(item.stamp), width)

    def preview(self, item: Action) -> None:
        judged = _judged(item)
        self.visit(*((judged[0].b, judged[0].a) if judged else (item.mention,)))


def _judged(action: Action) -> list[Judge]:
    return [edit for edit in action.edits if isinstance(edit, Judge) and edit.same is not None]
