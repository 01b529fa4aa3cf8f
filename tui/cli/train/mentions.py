from pathlib import Path
from typing import Annotated

import typer

from corefmap.core.language.schemes import DEFAULT_SCHEME
from corefmap.tui.cli.corpora import Corpora, scheme_and_path
from corefmap.tui.cli.inputs import Force
from corefmap.tui.cli.language_options import Lang, Pipeline, SchemeName
from corefmap.tui.cli.report import with_progress


def command(
    corpora: Corpora,
    out: Annotated[Path, typer.Argument(help="The folder to write, for use with --pipeline.")],
    partial: Annotated[
        bool,
        typer.Option(
            "--partial", help="Noun phrases that are left unmarked may still be mentions."
        ),
    ] = False,
    lang: Lang = None,
    pipeline: Pipeline = None,
    scheme: SchemeName = DEFAULT_SCHEME,
    force: Force = False,
) -> None:
    """Train a mention detector.

    Example: corefmap train mentions finished/ detector/
    """
    from corefmap.core.formats.output_files import atomic, refuse_existing
    from corefmap.core.language.languages import language_of
    from corefmap.core.project.files import documents
    from corefmap.core.training.mentions.mention_examples import Corpus
    from corefmap.core.training.mentions.mentions import steps, train

    def corpus(argument: str) -> Corpus:
        own, path = scheme_and_path(argument, scheme)
        return Corpus(own, [snapshot for _, snapshot in documents(path)], not partial)

    refuse_existing(out, force)
    found = [corpus(argument) for argument in corpora]
    lang = language_of(found[0].snapshots[0].document, lang)
    with atomic(out, force) as draft:
        for _ in with_progress(train(found, lang, pipeline, draft), "Training", steps(found)):
            pass
