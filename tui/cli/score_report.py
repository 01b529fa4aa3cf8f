"""What `corefmap score` prints, for one response or for several."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import Any

from corefmap.core.evaluation.metrics import METRICS, recall_precision_f1
from corefmap.core.evaluation.resampling import Interval, PairedDifference
from corefmap.core.evaluation.scored_response import ScoredResponse
from corefmap.tui.cli.tables import F1_HEADER, f1_cells, percent, print_table
from corefmap.tui.render.printable import printable


def print_metrics(scored: ScoredResponse) -> None:
    rows = {
        metric: [name, *map(percent, recall_precision_f1(getattr(scored.total, metric)).values())]
        for metric, name in METRICS.items()
    }
    rows["conll"] = ["CoNLL", "", "", percent(scored.total.conll)]
    for metric, interval in scored.intervals.items():
        rows[metric].append(_range(interval))
    header = ["", "recall", "precision", "F1", *["95% interval"] * bool(scored.intervals)]
    print_table(header, list(rows.values()))


def print_documents(scored: ScoredResponse) -> None:
    if scored.documents:
        print_table(["F1", *F1_HEADER], [[name, *f1_cells(s)] for name, s in scored.documents])
        print()


def print_classes(scored: ScoredResponse) -> None:
    if scored.classes:
        rows = [
            [name, counts.in_key, *map(percent, recall_precision_f1(counts).values())]
            for name, counts in scored.classes.items()
        ]
        print()
        print_table(["antecedents of", "anaphors", "recall", "precision", "F1"], rows)


def several_as_json(responses: Sequence[ScoredResponse]) -> dict[str, Any]:
    return {
        "responses": [{"name": each.name, **each.as_json()} for each in responses],
        "comparisons": [
            {"response": later, "against": earlier, **differences}
            for later, earlier, differences in _pairs(responses)
        ],
    }


def print_several(responses: Sequence[ScoredResponse]) -> None:
    for each in responses:
        if each.documents or each.classes:
            print(f"# {printable(each.name)}" + "\n" * bool(each.documents))
            print_documents(each)
            print_classes(each)
            print("\n" * bool(each.classes), end="")
    rows = [[each.name, *f1_cells(each.total)] for each in responses]
    for row, each in zip(rows, responses, strict=True):
        row += [_range(each.intervals["conll"])] if each.intervals else []
    print_table(["F1", *F1_HEADER, *["95% interval"] * bool(responses[0].intervals)], rows)
    if pairs := [(later, earlier, found["conll"]) for later, earlier, found in _pairs(responses)]:
        print()
        print_table(
            ["CoNLL of", "against", "difference", "95% interval", "p"],
            [
                [later, earlier, f"{100 * d.difference:+.2f}", _range(d.interval), f"{d.p:.4f}"]
                for later, earlier, d in pairs
            ],
            words=2,
        )


def _pairs(
    responses: Sequence[ScoredResponse],
) -> Iterator[tuple[str, str, dict[str, PairedDifference]]]:
    """Each response against each earlier one."""
    for earlier, later in combinations(responses, 2):
        if earlier.bootstrap and later.bootstrap:
            yield later.name, earlier.name, later.bootstrap.less(earlier.bootstrap)


def _range(interval: Interval) -> str:
    return f"{percent(interval.low)} to {percent(interval.high)}"
