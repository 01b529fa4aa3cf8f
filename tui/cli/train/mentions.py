from pathlib import Path
from typing import Annotated

import typer

from core.language.schemes import DEFAULT_SCHEME, SCHEMES
from tui.cli.language_options import Lang, Pipeline, SchemeName
from tui.cli.report import with_progress


def command(
    corpora: Annotated[
        list[str],
        typer.Argument(
            metavar="[SCHEME=]PATH...",
            help="Annotated files or folders. Without a prefix they follow --scheme.",
        ),
    ],
    out: Annotated[Path, typer.Argument(help="The folder to write, for use with --pipeline.")],
    partial: Annotated[
        list[Path] | None,
        typer.Option(help="A corpus that leaves mentions out; it teaches only where they end."),
    ] = None,
    lang: Lang = None,
    pipeline: Pipeline = None,
    scheme: SchemeName = DEFAULT_SCHEME,
    force: Annotated[bool, typer.Option("--force", help="Overwrite OUT.")] = False,
) -> None:
    """Train a mention detector.

    Example: corefmap train mentions finished/ detector/
    """
    from core.corpus.files import documents
    from core.formats.files import atomic, refuse_existing
    from core.language.languages import language_of
    from core.language.training.mentions import Corpus, steps, train

    def corpus(scheme: str, path: Path, complete: bool) -> Corpus:
        return Corpus(scheme, [snapshot for _, snapshot in documents(path)], complete)

    refuse_existing(out, force)
    found = []
    for argument in corpora:
        prefix, _, rest = argument.partition("=")
        named = prefix in SCHEMES and rest
        found.append(corpus(prefix if named else scheme, Path(rest if named else argument), True))
    found += [corpus(scheme, path, False) for path in partial or ()]
    lang = language_of(found[0].snapshots[0].document, lang)
    with atomic(out, force) as draft:
        for _ in with_progress(train(found, lang, pipeline, draft), "Training", steps(found)):
            pass
