"""`corefmap agree`"""

from typing import Annotated

import typer

from corefmap.tui.cli.inputs import Json
from corefmap.tui.cli.report import print_json, warn, with_progress
from corefmap.tui.cli.team import Annotations, Annotators, read_team


def command(
    paths: Annotations,
    annotators: Annotators = None,
    top: Annotated[
        int,
        typer.Option(min=0, metavar="N", help="How many disputed documents and mentions to list."),
    ] = 10,
    as_json: Json = False,
) -> None:
    """Measure how far annotators agree, and list what they dispute most.

    Example: corefmap agree ana.conll bo.conll
    """
    from corefmap.core.project.team.agreement import TeamAgreement
    from corefmap.tui.cli.agreement_report import print_agreement

    names, documents = read_team(paths, annotators or ())
    agreement = TeamAgreement(names, top)
    for shared in with_progress(documents, "Comparing"):
        agreement.add(shared)
    for notice in agreement.notices:
        warn(notice)
    if as_json:
        print_json(agreement.as_json())
    else:
        print_agreement(agreement)
