"""All figures of one response, for `corefmap score` and `corefmap.score`."""

from collections.abc import Sequence
from typing import Any

from corefmap.core.document.messages import counted
from corefmap.core.evaluation.metrics import Counts, Scores, recall_precision_f1
from corefmap.core.evaluation.resampling import Bootstrap
from corefmap.core.evaluation.scoring import MatchedChains

_ENOUGH_DOCUMENTS = 10  # with fewer, bootstrap intervals come out too narrow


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


def too_few_documents(count: int) -> list[str]:
    """A notice for whoever asks for intervals, or none."""
    if count >= _ENOUGH_DOCUMENTS:
        return []
    effect = "there are no intervals and no test" if count == 1 else "intervals are rough"
    reason = f"they resample documents, and need about {_ENOUGH_DOCUMENTS}"
    return [f"with {counted(count, 'document')} {effect}; {reason}"]


def _by_class(comparisons: Sequence[MatchedChains]) -> dict[str, Counts]:
    from corefmap.core.evaluation.antecedents import CLASSES, antecedents_by_class

    each = [antecedents_by_class(comparison) for comparison in comparisons]
    return {name: sum((counts[name] for counts in each), Counts()) for name in CLASSES}
