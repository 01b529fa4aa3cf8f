"""`corefmap score`"""

from pathlib import Path
from typing import Annotated, Literal

import typer

from corefmap.tui.cli.compared import (
    Key,
    KeyAs,
    ResponseFormat,
    Singletons,
    compared_with,
    counts_singletons,
    read_key,
)
from corefmap.tui.cli.inputs import Json
from corefmap.tui.cli.report import print_json, warn

_ENOUGH_DOCUMENTS = 10  # with fewer, bootstrap intervals come out too narrow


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
    ] = 5000,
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
    from corefmap.core.document.messages import counted
    from corefmap.core.formats.journal.lines import valid_text
    from corefmap.tui.cli.score_report import ScoredResponse, print_several, several_as_json

    keys, singletons = read_key(key, key_annotator), counts_singletons(key, singletons)
    whose: list[str | None] = [*annotators] if annotators else [None]
    asked = [(path, annotator) for path in responses for annotator in whose]
    resampled = len(asked) > 1 if intervals is None else intervals
    if resampled and len(keys) < _ENOUGH_DOCUMENTS:
        effect = "there are no intervals and no test" if len(keys) == 1 else "intervals are rough"
        count = counted(len(keys), "document")
        warn(f"with {count} {effect}; they resample documents, and need about {_ENOUGH_DOCUMENTS}")
    samples *= resampled and len(keys) > 1
    scored = []
    for path, annotator in asked:
        name = f"{path} --as {annotator}" if annotator else str(path)
        compared = compared_with(keys, path, response_format, annotator, singletons, match, zeros)
        scored.append(ScoredResponse(valid_text(name), compared, per_document, by_class, samples))
    if as_json:
        print_json(scored[0].as_json() if len(scored) == 1 else several_as_json(scored))
    elif len(scored) > 1:
        print_several(scored)
    else:
        scored[0].print_documents()
        scored[0].print_metrics()
        scored[0].print_classes()
