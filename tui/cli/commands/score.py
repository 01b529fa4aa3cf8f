"""`corefmap score`"""

import gc
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from corefmap.core.errors import CorefmapError
from corefmap.tui.cli.inputs import Json, read_documents
from corefmap.tui.cli.report import print_json, warn

if TYPE_CHECKING:
    from corefmap.core.evaluation.metrics import Counts, Scores
    from corefmap.core.evaluation.scoring import MatchedChains


def command(
    key: Annotated[Path, typer.Argument(metavar="KEY", help="The right answers: file or folder.")],
    response: Annotated[Path, typer.Argument(metavar="RESPONSE", help="What is to be scored.")],
    singletons: Annotated[
        bool, typer.Option(help="Count entities of one mention, on both sides.")
    ] = True,
    match: Annotated[
        Literal["exact", "partial", "head"],
        typer.Option(help="Mentions match with the same words, a part with the head, or the head."),
    ] = "exact",
    zeros: Annotated[
        Literal["dependent", "linear", "ignore"],
        typer.Option(help="Match mentions on empty nodes by dependency, by position, or not."),
    ] = "dependent",
    per_document: Annotated[
        bool, typer.Option("--per-document", help="Also score each document.")
    ] = False,
    by_class: Annotated[
        bool, typer.Option("--by-class", help="Also score antecedents by the class of anaphor.")
    ] = False,
    response_format: Annotated[
        str | None, typer.Option("--from", metavar="FORMAT", help="The response's format.")
    ] = None,
    annotator: Annotated[
        str | None, typer.Option("--as", metavar="NAME", help="Score this annotator's work.")
    ] = None,
    key_annotator: Annotated[
        str | None,
        typer.Option(
            "--key-as",
            metavar="NAME",
            help="Take this annotator's work as the key. Default: the adjudicated or only version.",
        ),
    ] = None,
    as_json: Json = False,
) -> None:
    """Score a response against a key: MUC, B³, CEAF, LEA, BLANC and the CoNLL average.

    The two may be in different formats.

    Example: corefmap score gold.conllu system.conllu --no-singletons --match head
    """
    from corefmap.core.evaluation.corpora import compare_corpora, respellings
    from corefmap.core.evaluation.metrics import Scores
    from corefmap.core.formats.export import refuse_open_disputes

    try:
        keys = list(read_documents([key], None, key_annotator))
        for _, snapshot in keys:
            refuse_open_disputes(snapshot)
    except CorefmapError as error:
        remedy = error.remedy.replace("--as ", "--key-as ")
        raise CorefmapError(error.cause, remedy, error.path or key, error.line) from None
    gc.freeze()  # or each collection would scan every row that was read
    responses = list(read_documents([response], response_format, annotator))
    gc.freeze()
    comparisons = compare_corpora(keys, responses, singletons, match, zeros)
    if not any(snapshot.mentions for _, snapshot in responses):
        warn(f"{response}: the response has no mentions, so every score is 0")
    for problem in respellings(comparisons):
        warn(problem)
    each = [(c.key.base.name, c.scores()) for c in comparisons]
    total = sum((scores for _, scores in each), Scores())
    classes = _by_class(comparisons) if by_class else {}
    if as_json:
        report: dict[str, Any] = total.as_json()
        if per_document:
            report["documents"] = [{"name": name, **scores.as_json()} for name, scores in each]
        if by_class:
            report["antecedents"] = {name: _class_json(counts) for name, counts in classes.items()}
        print_json(report)
    else:
        _print(total, each if per_document else [], classes)


def _by_class(comparisons: list["MatchedChains"]) -> dict[str, "Counts"]:
    from corefmap.core.evaluation.antecedents import CLASSES, antecedents_by_class
    from corefmap.core.evaluation.metrics import Counts

    each = [antecedents_by_class(comparison) for comparison in comparisons]
    return {name: sum((counts[name] for counts in each), Counts()) for name in CLASSES}


def _class_json(counts: "Counts") -> dict[str, float]:
    from corefmap.core.evaluation.metrics import recall_precision_f1

    return recall_precision_f1(counts) | {"anaphors": counts.in_key}


def _print(total: "Scores", each: list[tuple[str, "Scores"]], classes: dict[str, "Counts"]) -> None:
    from corefmap.core.evaluation.metrics import METRICS, recall_precision_f1
    from corefmap.tui.cli.tables import F1_HEADER, f1_cells, percent, print_table

    if each:
        print_table(["F1", *F1_HEADER], [[name, *f1_cells(scores)] for name, scores in each])
        print()
    rows = [
        [name, *map(percent, recall_precision_f1(getattr(total, metric)).values())]
        for metric, name in METRICS.items()
    ]
    print_table(["", "recall", "precision", "F1"], [*rows, ["CoNLL", "", "", percent(total.conll)]])
    if classes:
        print()
        print_table(
            ["antecedents of", "anaphors", "recall", "precision", "F1"],
            [
                [name, c.in_key, *map(percent, recall_precision_f1(c).values())]
                for name, c in classes.items()
            ],
        )
