"""A list of any length, with a line to type in. Every dialog is one."""

from collections.abc import Callable, Sequence
from typing import Any

from corefmap.tui.render.box import MARGIN, boxed
from corefmap.tui.render.line import Line, paragraph
from corefmap.tui.screens.base import BaseScreen


class ListDialog:
    title = ""
    empty = "Nothing here."
    own_contexts: Sequence[str] = ()  # of the commands that hold only in this kind of list
    prompt = ""  # what to type. With one, the list opens ready for typing, and Enter chooses
    tall = False  # takes the room of the text too

    def __init__(self, view: BaseScreen) -> None:
        self.view = view
        self.query = ""
        self.offered = False  # the query is only a suggestion, which typing replaces
        self.typing = bool(self.prompt)
        self.index = 0
        self.items: Sequence[Any] = ()
        self.page = 10  # rows that were last drawn
        self._top = 0
        self._state: object = None

    def everything(self) -> Sequence[Any]:
        raise NotImplementedError

    def draw(self, item: Any, width: int) -> Line:
        raise NotImplementedError

    def find(self) -> Sequence[Any]:
        """The items for the query."""
        words = self.query.casefold().split()
        if not words:
            return self.everything()
        texts = ((item, self.searched(item).casefold()) for item in self.everything())
        return [item for item, text in texts if all(word in text for word in words)]

    def searched(self, item: Any) -> str:
        return str(self.draw(item, 200))

    def state(self) -> object:
        """The items are found again whenever this changes."""
        return None

    def detail(self) -> str:
        """Follows the title."""
        return ""

    def header(self, width: int) -> list[Line]:
        """Lines that stay above the items."""
        return []

    def preview(self, item: Any) -> None:
        """The highlight has moved to an item."""

    def choose(self, item: Any) -> None:
        """Enter was pressed on an item; the list is already closed."""

    def cancel(self) -> None:
        """The list was closed with nothing chosen."""

    @property
    def item(self) -> Any:
        return self.items[self.index] if len(self.items) else None

    def begin(self) -> None:
        self.reload()

    def reload(self) -> None:
        self.items, self._state = self.find(), self.state()
        self.move(0)

    def sync(self) -> None:
        if self._state != self.state():
            self.reload()

    def move(self, step: int) -> None:
        self.index = max(0, min(self.index + step, len(self.items) - 1))
        if len(self.items):
            self.preview(self.item)

    def close(self) -> None:
        self.view.dialogs.remove(self)

    def submit(self) -> None:
        if self.typing and not self.prompt:
            self.typing = False
        elif len(self.items):
            self.close()
            self.choose(self.item)

    def contexts(self) -> list[str]:
        return ["typing"] if self.typing else [*self.own_contexts, "list", "everywhere"]

    def takes(self, key: str) -> bool:
        """While typing, every character is text."""
        typed = self.typing and (len(key) == 1 or key == "space")
        if typed:
            self.retype(("" if self.offered else self.query) + (" " if key == "space" else key))
        return typed

    def retype(self, query: str) -> None:
        self.query, self.index, self.offered = query, 0, False
        self.reload()

    def paint(self, width: int, height: int) -> list[Line]:
        inner = width - MARGIN
        lines = self.header(inner)[: max(0, height - 4)]
        if self.typing or self.query:
            typed = Line(self.query, "cursor" if self.offered else "strong")
            typed.add(" ", "cursor" if self.typing else "")
            field = Line("› ", "key").extend(typed.tail(min(len(typed), inner - 2)))
            lines.insert(0, field.add("" if self.query else f" {self.prompt}", "dim"))
        self.page = room = max(1, height - 2 - len(lines))
        if not self._top <= self.index < self._top + room:
            self._top = self.index - room // 2
        self._top = max(0, min(self._top, len(self.items) - room))
        for index in range(self._top, min(self._top + room, len(self.items))):
            line = Line("▸ " if index == self.index else "  ", "key")
            line.extend(self.draw(self.items[index], inner - 2)).fit(inner)
            lines.append(line.tint("chosen") if index == self.index else line)
        if not len(self.items):
            lines += paragraph(self.empty, inner, "dim")
        note = (
            Line(f"{self.index + 1:,} of {len(self.items):,}", "dim") if len(self.items) else None
        )
        return boxed(lines, width, height, self.title, self.detail(), True, note)


class PromptDialog(ListDialog):
    """Asks for a line of text. Suggested answers that begin with what is typed are listed below."""

    def __init__(
        self,
        view: BaseScreen,
        title: str,
        prompt: str,
        answer: Callable[[str], object],
        text: str = "",
        suggestions: Sequence[str] = (),
    ) -> None:
        self.title, self.prompt, self.empty = title, prompt, ""
        super().__init__(view)
        self.query, self._answer, self._suggestions = text, answer, suggestions
        self.offered = bool(text)

    def find(self) -> Sequence[str]:
        typed = self.query.strip()
        fitting = [
            each for each in self._suggestions if each.casefold().startswith(typed.casefold())
        ]
        fitting.sort(key=lambda each: each != typed)
        return [*fitting, typed] if self._suggestions and typed not in fitting else fitting

    def draw(self, item: str, width: int) -> Line:
        return Line(item) if item else Line("none", "dim")

    def submit(self) -> None:
        self._answer(self.item if self.items else self.query.strip())  # an error leaves it open
        self.close()
