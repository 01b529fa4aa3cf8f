"""What fills the screen: a status line, a body, perhaps a dialog, and a footer."""

from typing import TYPE_CHECKING

from corefmap.tui.commands import Command
from corefmap.tui.render.line import Line, joined, paragraph

if TYPE_CHECKING:
    from corefmap.tui.app import CorefmapApp
    from corefmap.tui.dialogs.list_dialog import ListDialog

SMALLEST = 40, 12
_MESSAGE_LINES = 4
RUN = "run "  # before a command's id, this makes a key that runs it


class BaseScreen:
    app: "CorefmapApp"

    def __init__(self) -> None:
        self.dialogs: list[ListDialog] = []  # only the last is shown
        self.message: tuple[str, str] | None = None  # text and style, until the next key
        self.switched_off: set[str] = set()  # ids of commands that the footer does not offer
        self._hints: tuple[object, Line] = None, Line()

    def start(self) -> None:
        """Begin background work. Called each time the view is shown."""

    def changed_outside(self) -> bool:
        """Asked once a second. Nothing is drawn unless it says so."""
        return False

    def sync(self) -> None:
        """Called after each key and each piece of background work."""
        if self.dialogs:
            self.dialogs[-1].sync()

    def look_ahead(self) -> None:
        """Between two keys: work out what the next one is likely to need."""

    def close(self) -> list[str]:
        """Release everything, and return what the person must be told."""
        return []

    def quit(self) -> None:
        self.app.leave()

    def own_contexts(self) -> list[str]:
        """Where commands are looked up while no dialog is open, most particular first."""
        raise NotImplementedError

    def status(self, width: int) -> Line:
        raise NotImplementedError

    def body(self, width: int, height: int) -> list[Line]:
        """Exactly that size, with the open dialog in it."""
        raise NotImplementedError

    def say(self, text: str, style: str = "") -> None:
        self.message = text, style

    def open(self, dialog: "ListDialog") -> None:
        dialog.begin()
        self.dialogs.append(dialog)

    def contexts(self) -> list[str]:
        return self.dialogs[-1].contexts() if self.dialogs else [*self.own_contexts(), "everywhere"]

    def press(self, key: str) -> None:
        self.message = None
        if self.dialogs and self.dialogs[-1].takes(key):
            return
        keymap = self.app.keymap
        if key.startswith(RUN):
            self.run(keymap.commands[key.removeprefix(RUN)])
        elif command := keymap.find(self.contexts(), key):
            self.run(command, keymap.keys(command).index(key))

    def run(self, command: Command, place: int = 0) -> None:
        command.run(self, *([place] if command.series else []))

    def paint(self, width: int, height: int) -> list[Line]:
        if width < SMALLEST[0] or height < SMALLEST[1]:
            lines = paragraph("corefmap needs {}×{} or more".format(*SMALLEST), width)
            return [
                (lines[y] if y < len(lines) else Line()).fit(width) for y in range(max(height, 1))
            ]
        status = Line(" ").extend(self.status(width - 2)).fit(width)
        status.styles = [f"bar {style}" for style in status.styles]
        frame = [status, *self.body(width, height - 2), self._footer(width)]
        notice = ("waiting for the analysis; ctrl+c drops the keys typed ahead", "dim")
        if said := self.message or (notice if self.app.waiting else None):
            lines = paragraph(said[0], width - 2, said[1] or "strong")[:_MESSAGE_LINES]
            frame[height - len(lines) :] = [Line(" ").extend(line).fit(width) for line in lines]
        return frame

    def _footer(self, width: int) -> Line:
        contexts, keymap = self.contexts(), self.app.keymap
        if self._hints[0] != (contexts, width):
            hinted = [each for each in keymap.offered(contexts) if each.hint and keymap.keys(each)]
            hinted = [each for each in hinted if each.id not in self.switched_off]
            if not self.dialogs:  # the entity's commands are hinted at in its list
                hinted = [each for each in hinted if each.context != "entity"]
            hints = [Line(keymap.label(c.id), "key").add(f" {c.hint}", "dim") for c in hinted]
            while len(hints) > 1 and len(joined(hints, "  ")) > width - 2:
                del hints[-2]  # the last one says where to get help
            self._hints = (contexts, width), Line(" ").extend(joined(hints, "  ")).fit(width)
        return self._hints[1]
