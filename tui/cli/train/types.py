from pathlib import Path
from typing import Annotated

import typer

from corefmap.tui.cli.inputs import Force, Json
from corefmap.tui.cli.language_options import Lang, Pipeline
from corefmap.tui.cli.report import print_json


def command(
    corpus: Annotated[Path, typer.Argument(help="A file or folder whose entities have types.")],
    out: Annotated[Path, typer.Argument(help="The model to write.")],
    test: Annotated[
        Path | None, typer.Option(metavar="PATH", help="Report the accuracy on these documents.")
    ] = None,
    lang: Lang = None,
    pipeline: Pipeline = None,
    force: Force = False,
    json: Json = False,
) -> None:
    """Train the entity typer, which tells persons from organisations, places and the rest.

    Example: corefmap train types gum/train types.npz --test gum/dev
    """
    from corefmap.core.formats.output_files import refuse_existing, write_bytes
    from corefmap.core.training.mentions.entity_types import accuracy, dumps, examples, fit
    from corefmap.tui.cli.training import parsed_documents

    refuse_existing(out, force)
    features, labels = examples(parsed_documents([corpus], lang, pipeline))
    model = fit(features, labels)
    write_bytes(out, dumps(model), force)
    report: dict[str, float] = {"mentions": len(labels)}
    if test:
        report["accuracy"] = accuracy(model, *examples(parsed_documents([test], lang, pipeline)))
    if json:
        print_json(report)
    else:
        tested = f"; {report['accuracy']:.1%} of the test mentions typed rightly" if test else ""
        print(f"trained on {len(labels):,} mentions{tested}")
