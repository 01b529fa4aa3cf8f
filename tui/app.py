"""The Textual app: takes keys in order, runs background work, and has the current view painted."""

import asyncio
import os
import signal
import threading
from collections import deque
from collections.abc import Callable
from typing import Any, TypeVar

from textual import events
from textual.app import App, ComposeResult

from corefmap.core.errors import CorefmapError
from corefmap.tui import crash
from corefmap.tui.commands import Keymap, NotReady
from corefmap.tui.config import Config
from corefmap.tui.render.frame_widget import FrameWidget
from corefmap.tui.render.theme import Theme
from corefmap.tui.screens.base import BaseScreen

T = TypeVar("T")

_PASTED = {"\r": "enter", "\n": "enter", "\t": "tab", " ": "space"}
_PAUSE = 0.003  # seconds after a frame, in which it goes out undisturbed
_WHEEL: dict[type, str] = {events.MouseScrollDown: "down", events.MouseScrollUp: "up"}


class CorefmapApp(App[None], inherit_bindings=False):
    ENABLE_COMMAND_PALETTE = False
    CSS = "Screen { overflow: hidden; } FrameWidget { width: 100%; height: 100%; }"

    def __init__(self, view: BaseScreen, config: Config) -> None:
        super().__init__(ansi_color=True)
        self.view, self.config = view, config
        self.keymap = Keymap(config.keys)
        self.colours = config.chosen_theme()
        self.frame_widget = FrameWidget(self.colours)
        self.waiting: deque[str] = deque()  # keys that were typed ahead of background work
        self.jobs = 0
        self.exit_messages: list[str] = []  # printed once the terminal is restored
        self._redraw_due = False
        self._pause: asyncio.TimerHandle | None = None
        self._leaving = False

    def compose(self) -> ComposeResult:
        yield self.frame_widget

    def on_mount(self) -> None:
        if not self.is_headless:
            loop = asyncio.get_running_loop()
            loop.add_signal_handler(signal.SIGHUP, self._hang_up)
            for number in (signal.SIGTERM, signal.SIGINT):
                loop.add_signal_handler(number, self.leave, 128 + number)
        self.app_resume_signal.subscribe(self, lambda _: self.frame_widget.refresh())
        self.view.app = self
        self.redraw()
        self.jobs += 1
        self.call_after_refresh(self.post, self._start)  # the first screen waits for nothing
        self.set_interval(1, lambda: self._proceed() if self.view.changed_outside() else None)

    def on_resize(self) -> None:
        self.post(lambda: None)

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.Key):
            self.press(*_keys_of(event))
        elif isinstance(event, events.Paste):
            self.press(*(_PASTED.get(key, key) for key in event.text.replace("\r\n", "\n")))
        elif type(event) in _WHEEL:
            self.press(_WHEEL[type(event)])
        else:
            await super().on_event(event)

    def press(self, *keys: str) -> None:
        """Each key acts on the state that the one before it left, however fast they come."""
        for key in keys:
            if key == "ctrl+c" and self.waiting:
                self.waiting.clear()
                self.view.say("the keys that were waiting are dropped")
            else:
                self.waiting.append(key)
        self._proceed()

    def show(self, view: BaseScreen) -> None:
        """Switch to another view. Whoever does so closes the old one, or comes back to it."""
        self.view, view.app = view, self
        view.start()

    def restyle(self, theme: Theme) -> None:
        self.colours = theme
        self.frame_widget.restyle(theme)

    def spawn(
        self,
        work: Callable[[], T],
        done: Callable[[T], object],
        failed: Callable[[], object] = lambda: None,
    ) -> None:
        """Do `work` in a thread, then `done` or `failed` between keys. Failure ends nothing."""

        def finish(result: Any, error: Exception | None) -> None:
            self.jobs -= 1
            if error is None:
                done(result)
            else:
                failed()
                raise error

        def run() -> None:
            try:
                self.post(finish, work(), None)
            except Exception as error:
                self.post(finish, None, error)

        self.jobs += 1
        threading.Thread(target=run, daemon=True).start()

    def post(self, function: Callable[..., object], *arguments: Any) -> None:
        """From any thread: call a function between keys, then go on with keys that were waiting."""

        def call() -> None:
            if not self._leaving:
                self._guarded(function, *arguments)
                self._guarded(self.view.sync)
                self._proceed()

        self.call_later(call)

    def redraw(self) -> None:
        self._redraw_due = False
        if not self._leaving:
            driver = self._driver
            assert driver
            self.frame_widget.show(self.view.paint(*self.size), driver.write)
            if self._pause:
                self._pause.cancel()
            self._pause = asyncio.get_running_loop().call_later(_PAUSE, self._use_pause)

    def leave(self, status: int = 0) -> None:
        if not self._leaving:
            self._leaving = True
            try:
                self.exit_messages += self.view.close()
            except Exception as error:  # no key is taken any more, so staying would be a hang
                self.exit_messages.append(crash.report(error))
            self.exit(return_code=status)

    def fault(self, error: Exception) -> None:
        self.view.say(crash.report(error), "error")

    def _use_pause(self) -> None:
        if not (self._leaving or self._redraw_due):
            self._guarded(self.view.look_ahead)

    def _start(self) -> None:
        self.jobs -= 1
        self.view.start()

    def _proceed(self) -> None:
        while self.waiting and not self._leaving:
            try:
                self._guarded(self.view.press, self.waiting[0])
            except NotReady:
                break
            self.waiting.popleft()
            self._guarded(self.view.sync)
        # Keys that have already arrived go first, so a burst of them is drawn once.
        if not self._redraw_due:
            self._redraw_due = True
            self.call_later(self.redraw)

    def _guarded(self, function: Callable[..., object], *arguments: Any) -> None:
        try:
            function(*arguments)
        except NotReady:
            raise
        except CorefmapError as error:
            self.view.say(str(error), "error")
        except OSError as error:
            self.view.say(f"{error.filename or 'a file'}: {error.strerror}", "error")
        except Exception as error:
            self.fault(error)

    def _hang_up(self) -> None:
        """There is no terminal left to restore, and writing to it could block."""
        self.leave()
        os._exit(128 + signal.SIGHUP)

    def _fatal_error(self) -> None:
        """Textual's own report prints local variables, which hold the document."""
        assert self._exception
        self.exit_messages += [crash.report(self._exception), *self.view.close()]
        self._leaving = True
        self._close_messages_no_wait()


def _keys_of(event: events.Key) -> list[str]:
    """A character stands for itself. Escape and a quick letter after it arrive as one key."""
    if event.key.startswith("alt+"):
        rest = event.key.removeprefix("alt+")
        if event.is_printable and event.character:
            return ["escape", _PASTED.get(event.character, event.character)]
        modifier, _, key = rest.partition("+")
        return ["escape", key.upper() if modifier == "shift" and len(key) == 1 else rest]
    if event.is_printable and event.character and event.character != " ":
        return [event.character]
    return [event.key]
