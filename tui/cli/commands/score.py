"""`corefmap score`"""

from pathlib import Path
from typing import Annotated, Literal

import typer

from corefmap.core.evaluation import SAMPLES
from corefmap.tui.cli.inputs import Json
from corefmap.tui.cli.key_and_response import (
    Key,
    KeyAs,
    ResponseFormat,
    Singletons,
    compared_with,
    counts_singletons,
    read_key,
)
from corefmap.tui.cli.report import print_json, warn


def command(
    key: Key,
    responses: Annotated[
        list[Path], typer.Argument(metavar="RESPONSE...", help="What is to be scored.")
    ],
    singletons: Singletons = None,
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
    intervals: Annotated[
        bool | None,
        typer.Option(
            help="Add 95% intervals over documents. Default: for several responses.",
            show_default=False,
        ),
    ] = None,
    samples: Annotated[
        int,
        typer.Option(metavar="N", min=100, max=100_000, help="For intervals and the paired test."),
    ] = SAMPLES,
    response_format: ResponseFormat = None,
    annotators: Annotated[
        list[str] | None,
        typer.Option("--as", metavar="NAME", help="Score this annotator's work; repeatable."),
    ] = None,
    key_annotator: KeyAs = None,
    as_json: Json = False,
) -> None:
    """Score responses against a key: MUC, B³, CEAF, LEA, BLANC and the CoNLL average.

    They may be in different formats. Several responses get intervals, and a paired test of each
    difference.

    Example: corefmap score gold.conllu system.conllu --no-singletons --match head
    """
    from corefmap.core.evaluation.scored_response import ScoredResponse, too_few_documents
    from corefmap.core.formats.journal.lines import valid_text
    from corefmap.tui.cli import score_report

    keys, singletons = read_key(key, key_annotator), counts_singletons(key, singletons)
    whose: list[str | None] = [*annotators] if annotators else [None]
    asked = [(path, annotator) for path in responses for annotator in whose]
    resampled = len(asked) > 1 if intervals is None else intervals
    for notice in too_few_documents(len(keys)) if resampled else ():
        warn(notice)
    samples *= resampled and len(keys) > 1
    scored = []
    for path, annotator in asked:
        name = f"{path} --as {annotator}" if annotator else str(path)
        compared = compared_with(keys, path, response_format, annotator, singletons, match, zeros)
        scored.append(ScoredResponse(valid_text(name), compared, per_document, by_class, samples))
    if as_json:
        print_json(
            scored[0].as_json() if len(scored) == 1 else score_report.several_as_json(scored)
        )
    elif len(scored) > 1:
        score_report.print_several(scored)
    else:
        score_report.print_documents(scored[0])
        score_report.print_metrics(scored[0])
        score_report.print_classes(scored[0])
