"""Where the panes of a document go."""

from typing import TYPE_CHECKING

from corefmap.tui.panes.map import LABELLED_WIDTH
from corefmap.tui.render.box import beside
from corefmap.tui.render.line import Line

if TYPE_CHECKING:
    from corefmap.tui.screens.document import DocumentScreen

_ROOMY = 34  # rows from which both halves are large enough, wherever the focus is
_LEAST = 8  # rows of the half that has to give way
_SIDE_BY_SIDE = 70  # columns that two panes need
_LEAST_MATRIX = 28  # columns; with fewer to spare, the focused map takes them all


def arrange(screen: "DocumentScreen", width: int, height: int) -> list[Line]:
    """Text and choices above; matrix and map, or the open dialog, below."""
    dialog = screen.dialogs[-1] if screen.dialogs else None
    if dialog and (dialog.tall or height < 2 * _LEAST):
        return dialog.paint(width, height)
    if dialog:
        upper = height // 2
        return [*screen.text.paint(width, upper), *dialog.paint(width, height - upper)]
    if screen.maximised or height < 2 * _LEAST:
        if screen.focus == "text":
            return screen.reading_panes(width, height)
        return (screen.matrix if screen.focus == "matrix" else screen.map).paint(width, height)
    if height >= _ROOMY:
        upper = height // 2
    elif screen.focus == "text":
        upper = height - max(_LEAST, height // 3)
    else:
        upper = max(_LEAST, height // 3)
    return [*screen.reading_panes(width, upper), *_links(screen, width, height - upper)]


def text_and_choices(screen: "DocumentScreen", width: int, height: int) -> list[Line]:
    side = max(min(28, width * 2 // 5), min(width * 7 // 20, 72))
    return beside(screen.text.paint(width - side, height), screen.choices.paint(side, height))


def _links(screen: "DocumentScreen", width: int, height: int) -> list[Line]:
    if width < _SIDE_BY_SIDE:
        return (screen.map if screen.focus == "map" else screen.matrix).paint(width, height)
    left = width // 2
    if screen.focus == "map":
        left = min(left, width - LABELLED_WIDTH)
        if left < _LEAST_MATRIX:
            return screen.map.paint(width, height)
    elif width < 110 and screen.focus == "matrix":
        left = width * 13 // 20
    return beside(screen.matrix.paint(left, height), screen.map.paint(width - left, height))
