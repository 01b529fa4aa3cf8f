"""`corefmap adjudicate`"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from corefmap.core.errors import CorefmapError
from corefmap.tui.cli.commands.open import ConfigFile, Theme, configuration, run
from corefmap.tui.cli.inputs import Force, To
from corefmap.tui.cli.language_options import Lang, Pipeline
from corefmap.tui.cli.report import warn, with_progress
from corefmap.tui.cli.team import Annotations, read_team

if TYPE_CHECKING:
    from corefmap.core.project.team import SharedDocument
    from corefmap.core.session import SessionOptions
    from corefmap.tui.screens.base import BaseScreen


def command(
    paths: Annotations,
    out: Annotated[
        Path,
        typer.Option(
            "--out",
            "-o",
            metavar="PATH",
            help="A folder for the new journals, or one journal. With --majority, any format.",
        ),
    ] = Path("adjudicated"),
    majority: Annotated[
        bool, typer.Option("--majority", help="Decide by vote, with no interface.")
    ] = False,
    to: To = None,
    force: Force = False,
    lang: Lang = None,
    pipeline: Pipeline = None,
    theme: Theme = None,
    config_file: ConfigFile = None,
) -> None:
    """Decide where annotators disagree. Their files are never changed.

    The same command goes on where you stopped.

    Example: corefmap adjudicate ana.conll bo.conll --out gold.coref.jsonl
    """
    from corefmap.core.language.languages import primary_code
    from corefmap.core.project.adjudication import write_majority
    from corefmap.core.resolvers.interface import ResolverSettings
    from corefmap.core.session import SessionOptions

    if (to or force) and not majority:
        raise CorefmapError("--to and --force go with --majority", "export with corefmap convert")
    _, documents = read_team(paths)
    if majority:
        for problem in write_majority(documents, out, to, force):
            warn(problem)
        return
    config = configuration(config_file, theme)
    lang = lang or config.defaults.lang
    options = SessionOptions(
        config.defaults.annotator,
        pipeline=pipeline or config.defaults.pipeline,
        resolver=ResolverSettings(lang=lang and primary_code(lang)),
    )
    run(view_of(documents, out, options), config)


def view_of(
    documents: list["SharedDocument"], out: Path, options: "SessionOptions"
) -> "BaseScreen":
    """Of the first document with a dispute left."""
    from corefmap.core.project.adjudication import cases
    from corefmap.tui.screens.adjudication import AdjudicationScreen

    docket, undecided = cases(documents, out), []
    for index, case in enumerate(with_progress(docket, "Comparing")):
        so_far = case.begun()
        for problem in so_far.problems:
            warn(problem)
        if not all(entity.settled for entity in so_far.entities):
            undecided.append(index)
    return AdjudicationScreen(docket, min(undecided, default=0), options)
