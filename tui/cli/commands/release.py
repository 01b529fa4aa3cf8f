"""`corefmap release`"""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from corefmap.core.errors import CorefmapError, Problem
from corefmap.tui.cli.inputs import Json, report_passed_over
from corefmap.tui.cli.report import print_json, warn, with_progress
from corefmap.tui.render.printable import printable

if TYPE_CHECKING:
    from corefmap.core.formats.losses import Losses
    from corefmap.core.project.release.release import ReadyDocument


def command(
    folder: Annotated[Path, typer.Argument(exists=True, help="The project's folder.")],
    out: Annotated[Path, typer.Argument(help="A new folder, outside the project's.")],
    to: Annotated[str, typer.Option(metavar="FORMAT", help="The corpus's format.")] = "conllu",
    split: Annotated[
        str | None,
        typer.Option(
            metavar="80/10/10",
            help="The shares of train, dev and test. A document stays in its part for good.",
        ),
    ] = None,
    annotator: Annotated[
        str | None, typer.Option("--as", metavar="NAME", help="Only this person's finished work.")
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Replace an earlier release.")] = False,
    as_json: Json = False,
) -> None:
    """Write the corpus with a data card, and name each document that is not ready.

    A document is ready if it is adjudicated, or finished by the one person that it needed.

    Example: corefmap release texts corpus-1.0 --split 80/10/10
    """
    from corefmap.core.document.messages import counted
    from corefmap.core.formats.export import target_format
    from corefmap.core.formats.losses import Losses
    from corefmap.core.project.index.index import FolderIndex
    from corefmap.core.project.release import release_folder
    from corefmap.core.project.release.data_card import DataCard
    from corefmap.core.project.release.release import ReleaseSelection
    from corefmap.core.project.release.split import parse_shares, part_for
    from corefmap.core.project.settings.project_file import project_of

    format, shares = target_format(out, to), parse_shares(split) if split else {"corpus": 1.0}
    project = project_of(folder)
    release_folder.refuse_place(project.root or folder, out, force)
    selection = ReleaseSelection(FolderIndex(folder), annotator)
    for file in with_progress(selection.index.files, "Reading"):
        selection.add(file)
    report_passed_over(selection.index)
    for place, reason in selection.left_out.items():
        warn(f"left out {place}: {reason}")
    if not selection.ready:
        raise CorefmapError("no document is ready", "finish or adjudicate one first", folder)

    parts: dict[str, list[ReadyDocument]] = {part: [] for part in shares}
    losses = Losses(format.title)
    for document in with_progress(selection.ready, "Preparing"):
        part = part_for(document.snapshot.document.name, shares)
        parts[part].append(_prepared(document, format.name, losses))
    card = DataCard(folder.resolve().name, project, parts, len(selection.left_out))
    release_folder.write_release(out, release_folder.release_files(card, format, losses), card)
    empty = [f"no document falls into {name} yet" for name, own in parts.items() if not own]
    for message in [*losses.messages(), *empty]:
        warn(Problem(message, out))
    if as_json:
        print_json(card.as_json() | {"left_out": selection.left_out})
        return
    sizes = ", ".join(f"{len(own):,} {name}" for name, own in parts.items())
    total = counted(len(selection.ready) + len(selection.left_out), "document")
    said = f"released {len(selection.ready):,} of {total}" + f" ({sizes})" * bool(split)
    print(printable(f"{said}; the data card is {out / release_folder.CARD}"))


def _prepared(document: "ReadyDocument", target: str, losses: "Losses") -> "ReadyDocument":
    """As its project has it, and with tokens: work may be finished before the analysis is."""
    from corefmap.core.formats.losses import without_mentions, without_proposals
    from corefmap.core.output.preparation import Preparation
    from corefmap.core.project.settings.project_file import project_of
    from corefmap.core.resolvers.interface import ResolverSettings
    from corefmap.core.session.violations import singletons

    project, given = project_of(document.source), document.snapshot
    snapshot = without_proposals(given)
    untouched, alone = len(given.mentions) - len(snapshot.mentions), singletons(snapshot, project)
    losses.note(untouched, "proposed mention", "left out {} that nobody touched")
    losses.note(len(alone), "singleton", "left out {}, as the project asks")
    settings = ResolverSettings(lang=snapshot.document.lang or project.lang)
    target = "conllu" if target == "journal" else target  # a journal would get proposals
    preparation = Preparation(target, settings, project.pipeline, False)
    snapshot = preparation.ready(without_mentions(snapshot, alone))
    return replace(document, result=replace(document.result, snapshot=snapshot))
