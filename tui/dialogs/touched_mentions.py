"""The mentions that a change of the text touched."""

from collections.abc import Sequence
from typing import NamedTuple

from corefmap.core.document.messages import quote
from corefmap.tui.dialogs.document import DocumentDialog
from corefmap.tui.render.excerpt import in_context
from corefmap.tui.render.line import Line

_SHORT = 3  # words


class _Touched(NamedTuple):
    """A mention that has other words now, is gone, or is proposed in new words."""

    offset: int
    said: str
    id: int | None = None


class TouchedMentionList(DocumentDialog):
    """What to look at after work has been carried over to a changed text."""

    title = "Touched by the changed text"
    empty = "No change of the text has touched a mention."

    def everything(self) -> Sequence[_Touched]:
        carried, mentions = self.session.carried, self.session.annotation.facts.mentions
        if carried is None:
            return []
        said = {id: self._change(id, was) for id, was in carried.reworded.items() if id in mentions}
        said |= dict.fromkeys(carried.added, "new")
        found = [_Touched(mentions[id].start, said[id], id) for id in said.keys() & mentions.keys()]
        found += [_Touched(offset, f"gone: {quote(words)}") for offset, words in carried.lost]
        return sorted(found, key=lambda each: each[:2])

    def _change(self, id: int, was: str) -> str:
        """Of a long mention, only the words that it has lost."""
        annotation = self.session.annotation
        if annotation.entity_note(id, "name") == was:
            return f"still named {quote(was)}"
        now = self.session.document.wording(annotation.facts.mentions[id]).split()
        lost = " ".join(word for word in was.split() if word not in now)
        return f"had {quote(lost)}" if lost and len(now) > _SHORT else f"was {quote(was)}"

    def draw(self, item: _Touched, width: int) -> Line:
        line = Line(item.said, "warning").fit(width // 3).add(" ")
        if (row := self.session.row(item.id)) is not None:
            return line.extend(self.mention_in_context(row, width - len(line)))
        text = self.session.document.text
        return line.extend(in_context(text, (item.offset, item.offset), "", width - len(line)))

    def preview(self, item: _Touched) -> None:
        if item.id is not None:
            self.visit(item.id)
        elif count := len(self.session):
            following = self.session.annotation.order.starting_from(item.offset)
            self.state.cursor.go(min(following, count - 1))
