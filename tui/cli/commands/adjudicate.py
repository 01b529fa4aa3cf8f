"""`corefmap adjudicate`"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from corefmap.core.errors import CorefmapError
from corefmap.tui.cli.commands.open import ConfigFile, Theme, configuration, run
from corefmap.tui.cli.inputs import Force, To
from corefmap.tui.cli.language_options import Lang, Pipeline
from corefmap.tui.cli.report import warn, with_progress
from corefmap.tui.cli.team import Annotations, Annotators, read_team

if TYPE_CHECKING:
    from corefmap.core.project.team.team import SharedDocument
    from corefmap.core.session import SessionOptions
    from corefmap.tui.screens.base import BaseScreen


def command(
    paths: Annotations,
    out: Annotated[
        Path | None,
        typer.Option(
            "--out",
            "-o",
            metavar="PATH",
            help="A folder for the new journals, or one journal. With --majority, any format. "
            "Default: adjudicated, inside the folder if that is a project.",
        ),
    ] = None,
    majority: Annotated[
        bool, typer.Option("--majority", help="Decide by vote, with no interface.")
    ] = False,
    annotators: Annotators = None,
    to: To = None,
    force: Force = False,
    lang: Lang = None,
    pipeline: Pipeline = None,
    theme: Theme = None,
    config_file: ConfigFile = None,
) -> None:
    """Decide where annotators disagree. Their files are never changed.

    The same command goes on where you stopped, and takes in what they have changed since.

    Example: corefmap adjudicate ana.conll bo.conll --out gold.coref.jsonl
    """
    from corefmap.core.language.languages import primary_code
    from corefmap.core.project.adjudication import usual_folder, write_majority
    from corefmap.core.resolvers.interface import ResolverSettings
    from corefmap.core.session import SessionOptions

    if (to or force) and not majority:
        raise CorefmapError("--to and --force go with --majority", "export with corefmap convert")
    _, documents = read_team(paths, annotators or ())
    out = out or usual_folder(paths)
    if majority:
        for problem in write_majority(documents, out, to, force):
            warn(problem)
        return
    config = configuration(config_file, theme)
    flags = frozenset(name for name, value in (("lang", lang), ("pipeline", pipeline)) if value)
    lang = lang or config.defaults.lang
    options = SessionOptions(
        config.defaults.annotator,
        pipeline=pipeline or config.defaults.pipeline,
        resolver=ResolverSettings(lang=lang and primary_code(lang)),
        flags=flags,
        learns=False,  # the work is other people's
    )
    run(screen_of(documents, out, options), config)


def screen_of(
    documents: list["SharedDocument"], out: Path, options: "SessionOptions"
) -> "BaseScreen":
    """The screen of the first document that has an open dispute."""
    from corefmap.core.project.adjudication import cases
    from corefmap.tui.screens.adjudication import AdjudicationScreen

    found = cases(documents, out)
    for case in with_progress(found, "Comparing"):
        for problem in case.prepare(options):
            warn(problem)
    first = next((index for index, case in enumerate(found) if case.disputes), 0)
    return AdjudicationScreen(found, first, options)
