"""What the panes and actions of a key and a response share."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import replace

from corefmap.core.annotation import Annotation
from corefmap.core.annotation.snapshot import Snapshot
from corefmap.core.evaluation.diff import DocumentDiff, ResponseError
from corefmap.core.evaluation.key_letters import KeyLetters
from corefmap.core.session import Session, SessionOptions
from corefmap.tui.state.document import DocumentState
from corefmap.tui.state.ui import UiState


class DiffState(DocumentState):
    """The response as an open document, with the key as a second one that follows its cursor.

    Both hold the mentions of both. One that a side lacks is non-referring there.
    """

    def __init__(
        self,
        diffs: Sequence[DocumentDiff],
        index: int,
        names: tuple[str, str],
        options: SessionOptions,
        ui: UiState,
    ) -> None:
        self.diffs, self.index, self.names = diffs, index, names
        self.diff = diff = diffs[index]
        super().__init__(_session(diff.response, diff, options), ui)
        self.key = DocumentState(_session(diff.key, diff, options), ui)
        ours, theirs = self.session.annotation, self.key.session.annotation
        self.key_chains = theirs.rows.chain[theirs.order.row_of[ours.order.ids]]
        self.letters.cast = KeyLetters(diff, self.key.session, self.key.letters)
        self.errors: dict[int, list[ResponseError]] = {}  # by mention
        for error in diff.errors:
            self.errors.setdefault(error.mention, []).append(error)
        self.stops = sorted(ours.order.row_of[list(self.errors)].tolist())  # their rows

    @property
    def blind(self) -> bool:
        """A comparison never has suggestions, so that is not the person's choice."""
        return False

    @property
    def errors_here(self) -> list[ResponseError]:
        id = self.cursor.position.mention
        return [] if id is None else self.errors.get(id, [])

    def go_on(self, after: int) -> None:
        self.step(after, 1)

    def step(self, row: int, step: int) -> bool:
        """To the next (1) or the previous (-1) difference from a row; False if there is none."""
        place = bisect_right(self.stops, row) if step > 0 else bisect_left(self.stops, row) - 1
        if 0 <= place < len(self.stops):
            self.visit(self.stops[place])
        return 0 <= place < len(self.stops)

    def visit(self, row: int) -> None:
        """The cursor goes to a link that one side has and the other lacks, if there is one."""
        linked = [each.antecedent for each in self.errors[self.session.id(row)]]
        self.cursor.go(
            row, self.session.row(next((id for id in linked[::-1] if id is not None), None))
        )

    def following(self, step: int) -> int | None:
        """The index of the next (1) or the previous (-1) document that has a difference."""
        others = range(self.index + step, len(self.diffs) if step > 0 else -1, step)
        return next((index for index in others if self.diffs[index].errors), None)

    def lead_key(self) -> None:
        """Put the key's cursor where the response's is."""
        key, position = self.key, self.cursor.position
        if self.focus == "text":  # each side shows its own antecedent
            position = replace(position, partner=None)
        key.cursor.position, key.focus = position, self.focus
        key.chosen_chains = self.chosen_chains


def _session(side: Snapshot, diff: DocumentDiff, options: SessionOptions) -> Session:
    own = {mention.id: mention for mention in side.mentions}
    mentions = sorted((diff.mentions | own).values(), key=lambda mention: mention.order)
    absent = [mention.id for mention in mentions if mention.id not in own]
    annotation = Annotation.imported(replace(side, mentions=mentions, non_referring=absent))
    session = Session(diff.document, annotation, replace(options, read_only=True, blind=True))
    session.proposes, session.locked = False, "this view only compares; open the file to change it"
    return session
