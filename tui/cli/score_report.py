"""What `corefmap score` prints, for one response or for several."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import Any

from corefmap.core.evaluation.metrics import METRICS, Counts, Scores, recall_precision_f1
from corefmap.core.evaluation.resampling import Bootstrap, Interval, PairedDifference
from corefmap.core.evaluation.scoring import MatchedChains
from corefmap.tui.cli.tables import F1_HEADER, f1_cells, percent, print_table
from corefmap.tui.render.printable import printable


class ScoredResponse:
    """The figures of one response. Those that were not asked for are empty."""

    def __init__(
        self,
        name: str,
        comparisons: Sequence[MatchedChains],
        per_document: bool,
        by_class: bool,
        samples: int,
    ) -> None:
        each = [(c.key.base.name, c.scores()) for c in comparisons]
        self.name, self.documents = name, each if per_document else []
        self.total = sum((scores for _, scores in each), Scores())
        self.classes = _by_class(comparisons) if by_class else {}
        self.bootstrap = Bootstrap([scores for _, scores in each], samples) if samples else None
        self.intervals = self.bootstrap.intervals() if self.bootstrap else {}

    def as_json(self) -> dict[str, Any]:
        report: dict[str, Any] = self.total.as_json()
        extras = {
            "intervals": self.intervals,
            "documents": [{"name": name, **scores.as_json()} for name, scores in self.documents],
            "antecedents": {
                name: recall_precision_f1(counts) | {"anaphors": counts.in_key}
                for name, counts in self.classes.items()
            },
        }
        return report | {name: value for name, value in extras.items() if value}

    def print_metrics(self) -> None:
        rows = {
            metric: [name, *map(percent, recall_precision_f1(getattr(self.total, metric)).values())]
            for metric, name in METRICS.items()
        }
        rows["conll"] = ["CoNLL", "", "", percent(self.total.conll)]
        for metric, interval in self.intervals.items():
            rows[metric].append(_range(interval))
        header = ["", "recall", "precision", "F1", *["95% interval"] * bool(self.intervals)]
        print_table(header, list(rows.values()))

    def print_documents(self) -> None:
        if self.documents:
            print_table(["F1", *F1_HEADER], [[name, *f1_cells(s)] for name, s in self.documents])
            print()

    def print_classes(self) -> None:
        if self.classes:
            rows = [
                [name, counts.in_key, *map(percent, recall_precision_f1(counts).values())]
                for name, counts in self.classes.items()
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
            each.print_documents()
            each.print_classes()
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


def _by_class(comparisons: Sequence[MatchedChains]) -> dict[str, Counts]:
    from corefmap.core.evaluation.antecedents import CLASSES, antecedents_by_class

    each = [antecedents_by_class(comparison) for comparison in comparisons]
    return {name: sum((counts[name] for counts in each), Counts()) for name in CLASSES}
