"""While the map's cursor moves fast, the other panes keep their picture until it stops.

Each node moves the shared cursor to another link. Without this, the text and the matrix would be
sent again for every node that is passed.
"""

import time
from collections.abc import Callable

from textual.timer import Timer

from corefmap.tui.background import Background
from corefmap.tui.render.line import Line

_REST = 0.12  # seconds


class RepaintThrottle:
    """Repaints only the map during a run of its cursor keys."""

    def __init__(self) -> None:
        self._last_step = -_REST
        self._stepped = False
        self._body: list[Line] = []  # as last painted, if nothing but quick steps came since
        self._timer: Timer | None = None

    def step(self, background: Background) -> None:
        before, self._last_step = self._last_step, time.monotonic()
        self._stepped = self._last_step - before < _REST
        if self._timer:
            self._timer.stop()
        self._timer = background.refresh_after(_REST) if self._stepped else None

    def sync(self) -> None:
        if not self._stepped:
            self._body, self._timer = [], None
        self._stepped = False

    def body(
        self, size: tuple[int, int], whole: Callable[[], list[Line]], map: Callable[[], list[Line]]
    ) -> list[Line]:
        """The map lies in the bottom right corner."""
        if not (self._timer and self._body) or (len(self._body[0]), len(self._body)) != size:
            self._body = whole()
            return self._body
        corner = map()
        top, left = size[1] - len(corner), size[0] - len(corner[0])
        beside = (Line.of(line.cells[:left], line.styles[:left]) for line in self._body[top:])
        return [*self._body[:top], *(a.extend(b) for a, b in zip(beside, corner, strict=True))]
