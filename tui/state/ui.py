"""What every screen, pane, dialog and action of a running app shares."""

import time
from collections import defaultdict, deque
from dataclasses import dataclass
from typing import Protocol

from corefmap.tui.background import Background
from corefmap.tui.commands import Command, Keymap
from corefmap.tui.render.line import Line, StyleName
from corefmap.tui.render.theme import Theme
from corefmap.tui.state.layout import Layout

_READING_TIME = 4  # seconds


@dataclass(frozen=True)
class PastedText:
    """Text that the terminal marked as pasted."""

    text: str


KeyPress = str | PastedText | Command
"""A key's name, a paste, or a command that was chosen in the palette."""


class Dialog(Protocol):
    """What a screen needs of an open dialog."""

    tall: bool  # whether it takes the room of the text too
    typing: bool  # whether keys go to its input field

    def contexts(self) -> list[str]: ...
    def takes(self, key: str | PastedText) -> bool: ...
    def sync(self) -> None: ...
    def paint(self, width: int, height: int) -> list[Line]: ...
    def dismiss(self) -> None: ...


class UiState:
    """The settings, the open dialogs, the message line and the keys that are waiting."""

    # A first screen is made before the app, which sets these four.
    keymap: Keymap
    theme: Theme
    entity_types: list[str]
    background: Background

    def __init__(self) -> None:
        self.layout = Layout.remembered()
        self.dialogs: list[Dialog] = []  # only the last is shown
        self.message: tuple[str, StyleName] | None = None
        self._message_stays_until = 0.0
        self.exit_messages: list[str] = []  # printed once the terminal is restored
        self.waiting: deque[KeyPress] = deque()  # typed ahead of background work
        self.histories: dict[str, list[str]] = defaultdict(list)  # of each kind of input field

    def say(self, text: str, style: StyleName = "") -> None:
        """Show a message until the next key."""
        self.message, self._message_stays_until = (text, style), 0.0

    def keep_message(self) -> None:
        """Let the message outlast the keys that follow quickly, so that it can be read."""
        self._message_stays_until = time.monotonic() + _READING_TIME

    def clear_message(self) -> None:
        if time.monotonic() >= self._message_stays_until:
            self.message = None
