from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from corefmap.core.errors import Problem
from corefmap.core.language.project_settings import PROJECT_FILE
from corefmap.core.language.schemes import DEFAULT_SCHEME, SCHEMES
from corefmap.tui.cli.inputs import As, Force, From, To, read_opened
from corefmap.tui.cli.language_options import Lang, Pipeline
from corefmap.tui.cli.report import warn, with_progress
from corefmap.tui.cli.resolver_options import SuggestionOptions

if TYPE_CHECKING:
    from corefmap.core.annotation.snapshot import Snapshot
    from corefmap.core.project.conversion import Preparation
    from corefmap.core.project.files import InputDocument

_TABLES = ("parquet", "csv")


def command(
    source: Annotated[Path, typer.Argument(metavar="IN", help="A file or a folder.")],
    named: Annotated[str, typer.Argument(metavar="OUT", help="A file, or a folder with --to.")],
    annotator: As = None,
    from_: From = None,
    to: To = None,
    force: Force = False,
    window: Annotated[
        int | None,
        typer.Option(
            min=0,
            metavar="N",
            help="Training pairs: pair each mention with the N before it; 0 for all. "
            "Default: all up to 2,000 mentions, then 100.",
        ),
    ] = None,
    analyse: Annotated[
        bool, typer.Option("--analyse", help="Add tags and trees where a file has none.")
    ] = False,
    machine_made: Annotated[
        bool,
        typer.Option(
            "--machine-made", help="Mark it as a system's output, so that it opens unsettled."
        ),
    ] = False,
    lang: Lang = None,
    pipeline: Pipeline = None,
    named_scheme: Annotated[
        str | None,
        typer.Option(
            "--scheme",
            metavar="|".join(SCHEMES),
            help=f"What counts as a mention; a journal records it. Default: {DEFAULT_SCHEME}.",
        ),
    ] = None,
) -> None:
    """Write documents in another format, and say what it could not hold.

    The extension names the format: .conllu (CorefUD), .conll (CoNLL-2012), .jsonlines, .ann
    (brat), .tsv (WebAnno), .coref.jsonl (journal), .txt, and .parquet or .csv for training
    pairs. MMAX2's .mmax is only read. --to resolved writes the text with names for its anaphors.

    Example: corefmap convert story.coref.jsonl story.conllu
    """
    from corefmap.core.formats.output_files import refuse_existing
    from corefmap.tui.cli.outputs import OutputTarget

    out, asked = Path(named), SuggestionOptions(lang=lang, pipeline=pipeline, scheme=named_scheme)
    asked.settings()
    table = (to or out.suffix).lower().removeprefix(".")
    if table in _TABLES:
        refuse_existing(out, force)
        opened = _read(source, from_, annotator, machine_made)
        snapshots = _prepared(opened, "pairs", asked, analyse or bool(pipeline))
        _write_pairs(opened, snapshots, out, table, window, force)
        return
    output = OutputTarget(out, to, force)
    opened = _read(source, from_, annotator, machine_made)
    if named.endswith("/") or (output.format.name == "brat" and not out.suffix):
        out.mkdir(parents=True, exist_ok=True)
    output.plan(source, opened)
    target = "resolved" if output.rewrites else output.format.name
    snapshots = _prepared(opened, target, asked, analyse or bool(pipeline) or output.rewrites)
    output.write(snapshots if target == "journal" else _counting(opened, snapshots, out))


def _read(
    source: Path, format: str | None, annotator: str | None, machine_made: bool
) -> list["InputDocument"]:
    from corefmap.core.formats.losses import without_proposals

    opened = list(read_opened([source], format, annotator))
    if not machine_made:
        return opened
    return [e._replace(snapshot=without_proposals(e.snapshot).as_machine_made()) for e in opened]


def _prepared(
    opened: Sequence["InputDocument"], target: str, asked: SuggestionOptions, analyse: bool
) -> list["Snapshot"]:
    """Each as its project has it. Analysis uses every core, also for the parts of one document."""
    from corefmap.core.project.conversion import Preparation
    from corefmap.core.project.project_file import project_of

    jobs = []
    for each in opened:
        project, snapshot = project_of(each.source), each.snapshot
        if scheme := asked.scheme or project.scheme:
            snapshot = replace(snapshot, scheme=snapshot.scheme or scheme)
        # Only the proposals in a journal need a model.
        options = asked.within(project if target == "journal" else replace(project, model=None))
        jobs.append((Preparation(target, options.settings(), options.pipeline, analyse), snapshot))
    if not any(preparation.analyses(snapshot) for preparation, snapshot in jobs):
        return list(map(_ready, jobs))
    from corefmap.core.parallel import cores, spread

    if len(jobs) == 1:
        return [jobs[0][0].ready(jobs[0][1], cores(), with_progress)]
    return list(with_progress(spread(_ready, jobs, cores()), "Analysing", len(jobs)))


def _ready(job: tuple["Preparation", "Snapshot"]) -> "Snapshot":
    return job[0].ready(job[1])


def _counting(
    opened: Sequence["InputDocument"], snapshots: Sequence["Snapshot"], out: Path
) -> list["Snapshot"]:
    """Without the singletons of a project that wants none."""
    from corefmap.core.document.messages import counted
    from corefmap.core.formats.export import refuse_open_disputes
    from corefmap.core.formats.losses import without_mentions, without_proposals
    from corefmap.core.project.project_file import project_of
    from corefmap.core.session.violations import singletons

    kept, count = [], 0
    for each, snapshot in zip(opened, snapshots, strict=True):
        if alone := singletons(without_proposals(snapshot), project_of(each.source)):
            refuse_open_disputes(snapshot)  # the unsettled mentions that show them may be alone
        kept.append(without_mentions(snapshot, alone))
        count += len(alone)
    if count:
        warn(Problem(f"left out {counted(count, 'singleton')}, as {PROJECT_FILE} asks", out))
    return kept


def _write_pairs(
    opened: Sequence["InputDocument"],
    snapshots: Sequence["Snapshot"],
    out: Path,
    table: str,
    window: int | None,
    force: bool,
) -> None:
    from corefmap.core.annotation import Annotation
    from corefmap.core.formats.export import refuse_open_disputes
    from corefmap.core.formats.losses import Losses
    from corefmap.core.formats.output_files import atomic, most_private
    from corefmap.core.formats.protection import refuse_sources
    from corefmap.core.session.training_pairs import AnnotatedDocument, pair_blocks, write_pairs

    refuse_sources([out], [path for each in opened for path in (each.source, each.file)])
    for snapshot in snapshots:
        refuse_open_disputes(snapshot)
    losses = Losses(table)
    documents = [
        AnnotatedDocument(
            snapshot.document,
            # Only a journal knows which links were judged, and how.
            each.journal.load().annotation if each.journal else Annotation.imported(snapshot),
            snapshot.machine_made,
        )
        for each, snapshot in zip(opened, snapshots, strict=True)
    ]
    unparsed = sum(not len(each.document.trees) for each in documents)
    losses.note(unparsed, "document", "took features from words alone in {}; --analyse adds trees")
    blocks = (block for each in documents for block in pair_blocks(each, window, losses))
    with atomic(out, force, most_private(each.file for each in opened)) as draft:
        write_pairs(with_progress(blocks, "Writing pairs"), draft, table)
    for message in losses.messages():
        warn(Problem(message, out))
