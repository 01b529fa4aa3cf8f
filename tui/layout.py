"""Where the panes of a document go."""

from typing import TYPE_CHECKING

from tui.drawing.box import beside
from tui.drawing.line import Line
from tui.panes.map_view import LABELLED_WIDTH

if TYPE_CHECKING:
    from tui.desk import Desk

_ROOMY = 34  # rows from which both halves are large enough, wherever the focus is
_LEAST = 8  # rows of the half that has to give way
_SIDE_BY_SIDE = 70  # columns that two panes need
_LEAST_MATRIX = 28  # columns; with fewer to spare, the focused map takes them all


def arrange(desk: "Desk", width: int, height: int) -> list[Line]:
    """Text and choices above; matrix and map, or the open sheet, below."""
    sheet = desk.sheets[-1] if desk.sheets else None
    if sheet and (sheet.tall or height < 2 * _LEAST):
        return sheet.paint(width, height)
    if sheet:
        upper = height // 2
        return [*desk.text.paint(width, upper), *sheet.paint(width, height - upper)]
    if desk.maximised or height < 2 * _LEAST:
        if desk.focus == "text":
            return desk.reading_panes(width, height)
        return (desk.matrix if desk.focus == "matrix" else desk.map).paint(width, height)
    if height >= _ROOMY:
        upper = height // 2
    elif desk.focus == "text":
        upper = height - max(_LEAST, height // 3)
    else:
        upper = max(_LEAST, height // 3)
    return [*desk.reading_panes(width, upper), *_links(desk, width, height - upper)]


def text_and_choices(desk: "Desk", width: int, height: int) -> list[Line]:
    side = max(min(28, width * 2 // 5), min(width * 7 // 20, 72))
    return beside(desk.text.paint(width - side, height), desk.choices.paint(side, height))


def _links(desk: "Desk", width: int, height: int) -> list[Line]:
    if width < _SIDE_BY_SIDE:
        return (desk.map if desk.focus == "map" else desk.matrix).paint(width, height)
    left = width // 2
    if desk.focus == "map":
        left = min(left, width - LABELLED_WIDTH)
        if left < _LEAST_MATRIX:
            return desk.map.paint(width, height)
    elif width < 110 and desk.focus == "matrix":
        left = width * 13 // 20
    return beside(desk.matrix.paint(left, height), desk.map.paint(width - left, height))
