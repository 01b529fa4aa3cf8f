from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from core.errors import CorefmapError, Problem
from core.language.schemes import DEFAULT_SCHEME
from tui.cli.inputs import Force, From, To, read_opened
from tui.cli.language_options import Lang, Pipeline, SchemeName
from tui.cli.report import warn, with_progress

if TYPE_CHECKING:
    from core.annotation.snapshot import Snapshot
    from core.corpus.files import Opened

_TABLES = ("parquet", "csv")


def command(
    source: Annotated[Path, typer.Argument(metavar="IN", help="A file or a folder.")],
    out: Annotated[Path, typer.Argument(metavar="OUT", help="A file, or a folder with --to.")],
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
    scheme: SchemeName = DEFAULT_SCHEME,
) -> None:
    """Write documents in another format, and say what it could not hold.

    The extension names the format: .conllu (CorefUD), .conll (CoNLL-2012), .jsonlines, .ann
    (brat), .tsv (WebAnno), .coref.jsonl (journal), .txt, and .parquet or .csv for training
    pairs. MMAX2's .mmax is only read.

    Example: corefmap convert story.coref.jsonl story.conllu
    """
    from core import formats
    from core.corpus.converting import Preparation, stems
    from core.formats.export import target_format
    from core.formats.files import refuse_existing
    from core.formats.registry import by_extension

    table = (to or out.suffix).lower().removeprefix(".")
    target = "pairs" if table in _TABLES else target_format(out, to).name
    if not out.is_dir() or target == "pairs":
        refuse_existing(out, force)
    if out.is_file() and source.exists() and out.samefile(source):
        raise CorefmapError("a source is never changed", "choose another name for the output", out)
    opened = list(read_opened([source], from_))
    preparation = Preparation(target, lang, pipeline, scheme, analyse or bool(pipeline))
    if len(opened) == 1:
        snapshots = [preparation.ready(opened[0].snapshot, lambda c: with_progress(c, "Analysing"))]
    else:
        snapshots = [preparation.ready(o.snapshot) for o in with_progress(opened, "Preparing")]
    most_private = min({each.file for each in opened}, key=lambda file: file.stat().st_mode & 0o77)
    if target == "pairs":
        notes = _write_pairs(opened, snapshots, out, table, window, force, most_private)
    else:
        places = None
        if out.is_dir() or (source.is_dir() and not by_extension(out)):
            places = stems(
                [each.source for each in opened], source if source.is_dir() else source.parent
            )
        notes = formats.write(snapshots, out, to, force, places, most_private)
    for note in notes:
        warn(note)


def _write_pairs(
    opened: Sequence["Opened"],
    snapshots: Sequence["Snapshot"],
    out: Path,
    table: str,
    window: int | None,
    force: bool,
    like: Path,
) -> list[Problem]:
    from core.annotation import Annotation
    from core.formats import journal
    from core.formats.files import atomic
    from core.formats.losses import Losses
    from core.workbench.pairs import Annotated, pair_blocks, write_pairs

    losses = Losses(table)
    documents = [
        Annotated(
            snapshot.document,
            # Only a journal knows which links were judged, and how.
            journal.load(each.file).annotation
            if each.is_journal
            else Annotation.imported(snapshot),
            snapshot.machine_made,
        )
        for each, snapshot in zip(opened, snapshots, strict=True)
    ]
    unparsed = sum(not len(each.document.trees) for each in documents)
    losses.note(unparsed, "document", "took features from words alone in {}; --analyse adds trees")
    blocks = (block for each in documents for block in pair_blocks(each, window, losses))
    with atomic(out, force, like) as draft:
        write_pairs(with_progress(blocks, "Writing pairs"), draft, table)
    return [Problem(message, out) for message in losses.messages()]
