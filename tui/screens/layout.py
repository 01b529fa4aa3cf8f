"""Where the panes of a document go."""

from collections.abc import Callable
from typing import NamedTuple

from corefmap.tui.panes.map import LABELLED_WIDTH
from corefmap.tui.render.box import beside
from corefmap.tui.render.line import Line
from corefmap.tui.state.document import DocumentState

_ROOMY = 34  # rows from which both halves are large enough, wherever the focus is
_LEAST = 8  # rows of the smaller half
_SIDE_BY_SIDE = 70  # columns that two panes need
_WITH_MAP, _WIDE = 100, 170  # columns from which the focused matrix has a small map; a named one
_NAMED_MAP = 76  # columns in which the map's regions have their names
_TALL_MAP = 24  # rows in which a node has two lines, so that names hide no marks
_STRIP = 88  # columns of the text and the choices, above a matrix that has the full width
_LEAST_MATRIX = 28  # columns; if the focused map leaves fewer, the matrix goes beside the text

Painter = Callable[[int, int], list[Line]]
"""Gives lines of exactly a width and a height."""


class Painters(NamedTuple):
    """The parts of a document's screen."""

    text: Painter
    reading: Painter  # the text together with the choices
    matrix: Painter
    map: Painter
    wide_matrix: bool = False  # it shows more than the mentions near the cursor


def arrange(state: DocumentState, panes: Painters, width: int, height: int) -> list[Line]:
    """Text and choices above; matrix and map, or the open dialog, below."""
    if state.ui.dialogs:
        dialog, upper = state.ui.dialogs[-1], height // 2
        if dialog.tall or height < 2 * _LEAST:
            return dialog.paint(width, height)
        return [*panes.text(width, upper), *dialog.paint(width, height - upper)]
    if state.ui.layout.maximised or height < 2 * _LEAST:
        alone = {"text": panes.reading, "matrix": panes.matrix, "map": panes.map}[state.focus]
        return alone(width, height)
    if state.focus == "matrix" and panes.wide_matrix:
        return [*_strip(panes, width), *panes.matrix(width, height - _LEAST)]
    smaller = height // 2 if height >= _ROOMY else max(_LEAST, height // 3)
    upper = height - smaller if state.focus == "text" and height < _ROOMY else smaller
    if state.focus == "map" and height >= _TALL_MAP + _LEAST:
        upper = min(upper, height - _TALL_MAP)
    lower = height - upper
    if width < _SIDE_BY_SIDE:
        below = panes.map if state.focus == "map" else panes.matrix
        return [*panes.reading(width, upper), *below(width, lower)]
    left = width // 2
    if state.focus == "map":
        left = min(width * 2 // 5, width - LABELLED_WIDTH)
        if left < _LEAST_MATRIX:
            above = _side_by_side(panes.text, panes.matrix, width * 11 // 20, width, upper)
            return [*above, *panes.map(width, lower)]
    elif state.focus == "matrix":
        if width < _WITH_MAP:
            return [*panes.reading(width, upper), *panes.matrix(width, lower)]
        left = width - (max(_NAMED_MAP, width // 3) if width >= _WIDE else width * 3 // 10)
    links = _side_by_side(panes.matrix, panes.map, left, width, lower)
    return [*panes.reading(width, upper), *links]


def _strip(panes: Painters, width: int) -> list[Line]:
    """Above a matrix whose cursor jumps through the text, so that each key sends little."""
    if width < _STRIP + _LEAST_MATRIX:
        return panes.reading(width, _LEAST)
    return _side_by_side(panes.reading, panes.map, _STRIP, width, _LEAST)


def text_and_choices(text: Painter, choices: Painter, width: int, height: int) -> list[Line]:
    side = max(min(28, width * 2 // 5), min(width * 7 // 20, 72))
    return _side_by_side(text, choices, width - side, width, height)


def _side_by_side(left: Painter, right: Painter, split: int, width: int, height: int) -> list[Line]:
    return beside(left(split, height), right(width - split, height))
