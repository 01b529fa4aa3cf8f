"""Figures in aligned columns, as plain text."""

from collections.abc import Sequence

from rich.cells import cell_len

from corefmap.core.evaluation.metrics import METRICS, Scores
from corefmap.tui.render.printable import printable

F1_HEADER = [*METRICS.values(), "CoNLL"]


def percent(share: float) -> str:
    return f"{100 * share:.2f}"


def f1_cells(scores: Scores) -> list[str]:
    return [percent(getattr(scores, metric).f1) for metric in METRICS] + [percent(scores.conll)]


def print_table(header: Sequence[str], rows: Sequence[Sequence[object]], words: int = 1) -> None:
    """The first `words` columns are flush left and the others flush right."""
    table = [[printable(str(cell)) for cell in row] for row in (header, *rows)]
    widths = [max(map(cell_len, column)) for column in zip(*table, strict=True)]
    for row in table:
        gaps = [" " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True)]
        cells = [
            cell + gap if column < words else gap + cell
            for column, (cell, gap) in enumerate(zip(row, gaps, strict=True))
        ]
        print("  ".join(cells).rstrip())
