from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from corefmap.core.errors import Problem
from corefmap.core.language.schemes import DEFAULT_SCHEME, SCHEMES, scheme_named
from corefmap.tui.cli.inputs import As, Force, From, To, read_opened
from corefmap.tui.cli.language_options import Lang, Pipeline
from corefmap.tui.cli.report import warn, with_progress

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
    from corefmap.core.project.conversion import Preparation
    from corefmap.tui.cli.outputs import OutputTarget

    out, scheme = Path(named), scheme_named(named_scheme or DEFAULT_SCHEME).name
    table = (to or out.suffix).lower().removeprefix(".")
    if table in _TABLES:
        refuse_existing(out, force)
        opened = list(read_opened([source], from_, annotator))
        preparation = Preparation("pairs", lang, pipeline, scheme, analyse or bool(pipeline))
        _write_pairs(opened, _prepared(opened, preparation), out, table, window, force)
        return
    output = OutputTarget(out, to, force)
    opened = list(read_opened([source], from_, annotator))
    if named.endswith("/") or (output.format.name == "brat" and not out.suffix):
        out.mkdir(parents=True, exist_ok=True)
    output.plan(source, opened)
    target = "resolved" if output.rewrites else output.format.name
    trees = analyse or bool(pipeline) or output.rewrites
    snapshots = _prepared(opened, Preparation(target, lang, pipeline, scheme, trees))
    if named_scheme:
        snapshots = [replace(each, scheme=each.scheme or scheme) for each in snapshots]
    output.write(snapshots)


def _prepared(opened: Sequence["InputDocument"], preparation: "Preparation") -> list["Snapshot"]:
    """Analysis uses every core: for the parts of one document, or for several documents."""
    snapshots = [each.snapshot for each in opened]
    if not any(map(preparation.analyses, snapshots)):
        return list(map(preparation.ready, snapshots))
    from corefmap.core.parallel import cores, spread

    if len(snapshots) == 1:
        return [preparation.ready(snapshots[0], cores(), with_progress)]
    ready = spread(preparation.ready, snapshots, cores())
    return list(with_progress(ready, "Analysing", len(snapshots)))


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
