"""Under the two texts: what differs at the current mention, in words."""

from bisect import bisect_left

from corefmap.core.evaluation.diff import ErrorKind
from corefmap.tui.render.box import MARGIN, boxed
from corefmap.tui.render.line import Line, flowed
from corefmap.tui.state.diff import DiffState

_LEGEND = "! differs · { } is not marked on that side"
_KIND_WIDTH = len("missing ")


def difference_pane(state: DiffState, width: int, height: int) -> list[Line]:
    errors, inner, row = state.errors_here, width - MARGIN, state.cursor.row
    if not errors or row is None:
        said = "The two agree on this mention." if state.stops else "The two agree throughout."
        return boxed([Line(said, "dim")], width, height, "Difference")
    told = [(each.kind, state.diff.explanation(each, state.names)) for each in errors]
    lines = [line for kind, words in told for line in _wrapped(kind, words, inner)]
    if len(lines) > height - 2:
        lines = [error_kind(kind).add(words) for kind, words in told]
    place = f"{bisect_left(state.stops, row) + 1:,} of {len(state.stops):,}"
    detail, legend = f"{place} · {errors[0].mention_class}", Line(_LEGEND, "dim")
    return boxed(lines, width, height, "Difference", detail, note=legend)


def error_kind(kind: ErrorKind) -> Line:
    return Line(kind, "warning").fit(_KIND_WIDTH)


def _wrapped(kind: ErrorKind, words: str, width: int) -> list[Line]:
    first, *rest = flowed(map(Line, words.split()), width - _KIND_WIDTH)
    return [
        error_kind(kind).extend(first),
        *(Line().fit(_KIND_WIDTH).extend(each) for each in rest),
    ]
