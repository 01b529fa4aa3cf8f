"""The map of links."""

from typing import TYPE_CHECKING

from tui.drawing.box import boxed
from tui.drawing.line import Line

if TYPE_CHECKING:
    from tui.desk import Desk


class MapPane:
    def __init__(self, desk: "Desk") -> None:
        self._desk = desk

    def catch_up(self) -> None:
        """Called after each key and each piece of background work."""

    def paint(self, width: int, height: int) -> list[Line]:
        return boxed([], width, height, "Map", focused=self._desk.focus == "map")
