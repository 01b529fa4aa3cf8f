"""What the lists of links share, within a document and across a folder."""

from typing import Any

from corefmap.core.document.messages import counted
from corefmap.core.errors import CorefmapError
from corefmap.core.session.sweeps import LinkOutcome, SweepEffect
from corefmap.tui.commands import NotReady
from corefmap.tui.dialogs.list_dialog import ListDialog
from corefmap.tui.render.line import Line, flowed
from corefmap.tui.state.ui import PastedText

_TAG = 11  # columns
_LONG = 3000  # links


class LinkListDialog(ListDialog):
    """A list of links. A very long one is filtered at Enter, and not at each letter."""

    def retype(self, query: str) -> None:
        if len(self.everything()) > _LONG:
            self.query, self.index = query, 0
        else:
            super().retype(query)

    def submit(self) -> None:
        if self.typing:
            self.typing = False
            self.reload()
        else:
            self.confirm()

    def confirm(self) -> None:
        super().submit()


class SweepPreview(LinkListDialog):
    """The links that a sweep will label at Enter. Each can be left out."""

    own_contexts = ("sweep",)
    empty = "No link here is open."
    same: bool
    effect: SweepEffect
    reading: bool  # whether the list is still being made

    def outcome(self, item: Any) -> LinkOutcome:
        raise NotImplementedError

    def leave_out(self, item: Any) -> None:
        """Leave a link out, or take it in again."""
        raise NotImplementedError

    def label(self) -> None:
        raise NotImplementedError

    def takes(self, key: str | PastedText) -> bool:
        """Keys that were typed ahead act on the whole list; only closing it does not wait."""
        command = self.ui.keymap.find(self.contexts(), key) if isinstance(key, str) else None
        if self.reading and not (command and command.id in ("list.close", "everywhere.quit")):
            raise NotReady
        return super().takes(key)

    def toggle(self) -> None:
        if self.item is not None:
            self.leave_out(self.item)
            self.move(1)

    def next_group(self) -> None:
        """To the next link that has another outcome, wrapping around."""
        count = len(self.items)
        others = (
            index % count
            for index in range(self.index, self.index + count)
            if self.outcome(self.items[index % count]) != self.outcome(self.item)
        )
        self.move(next(others, self.index) - self.index)

    def confirm(self) -> None:
        if not self.effect.labelled:
            key = self.ui.keymap.label("list.close")
            raise CorefmapError("this sweep would label no link", f"{key} closes it")
        self.label()
        self.close()

    def tag(self, item: Any) -> Line:
        words, style = {
            LinkOutcome.JUDGED: ("■ same", "same") if self.same else ("× different", "different"),
            LinkOutcome.FOLLOWS: ("▪ follows", "same_deduced")
            if self.same
            else ("· follows", "dim"),
            LinkOutcome.LEFT_OUT: ("○ left out", "strong"),
            LinkOutcome.OTHERWISE: ("! otherwise", "warning"),
            LinkOutcome.ALREADY: ("", ""),
        }[self.outcome(item)]
        return Line(words, style).fit(_TAG).add(" ")

    def header(self, width: int) -> list[Line]:
        effect, (word, style) = self.effect, ("same", "same") if self.same else ("different",) * 2
        key = self.ui.keymap.label("list.choose")
        parts = [
            Line(key, "key").add(f" labels {counted(effect.labelled, 'link')} ").add(word, style)
        ]
        longest = f", up to {effect.longest:,} mentions" * bool(effect.merges)
        parts.append(Line(f"{counted(effect.merges, 'chain')} merged{longest}"))
        parts.append(Line(counted(effect.conflicts, "conflict"), "error" * bool(effect.conflicts)))
        for count, words, style in (
            (effect.otherwise, "say otherwise, and stay so", "warning"),
            (effect.left_out, "left out", "strong"),
            (effect.already, "say so already", "dim"),
        ):
            parts += [Line(f"{count:,} {words}", style)] * bool(count)
        return flowed(parts, width, " · ")
