from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from corefmap.tui.cli.inputs import As, From, Json, read_documents
from corefmap.tui.cli.report import print_json

if TYPE_CHECKING:
    from corefmap.core.project.statistics import CorpusStatistics

_COLUMNS = ("sentences", "tokens", "mentions", "nested_mentions", "entities", "singletons")
_IF_ANY = ("non_referring", "unsettled_chains", "proposed")
_BAR = 40


def command(
    paths: Annotated[list[Path], typer.Argument(metavar="PATH...", help="Files or folders.")],
    per_document: Annotated[
        bool, typer.Option("--per-document", help="Add a row for each document.")
    ] = False,
    annotator: As = None,
    format: From = None,
    json: Json = False,
) -> None:
    """Count documents, tokens, mentions and entities, and draw the lengths of the chains.

    Example: corefmap stats corpus/ --per-document
    """
    from corefmap.core.project.statistics import CorpusStatistics

    read = read_documents(paths, format, annotator)
    each = [(file, s.document.name, CorpusStatistics.of(s)) for file, s in read]
    total = sum((counts for _, _, counts in each), CorpusStatistics())
    if json:
        listed = [{"file": str(f), "name": name} | counts.as_json() for f, name, counts in each]
        print_json(total.as_json() | ({"per_document": listed} if per_document else {}))
        return
    if per_document:
        from corefmap.tui.cli.tables import print_table

        header = ["document", *(column.partition("_")[0] for column in _COLUMNS)]
        rows = [[name, *(f"{getattr(counts, c):,}" for c in _COLUMNS)] for _, name, counts in each]
        print_table(header, rows)
        print()
    _print_totals(total)
    _print_histogram(total)


def _print_totals(total: "CorpusStatistics") -> None:
    for name in ("documents", *_COLUMNS, *(name for name in _IF_ANY if getattr(total, name))):
        label = name.replace("non_", "non-").replace("_", " ")
        print(f"{label:<17}{getattr(total, name):>10,}")
    print(f"{'mention density':<17}{total.mention_density:>10.3f} a token")


def _print_histogram(total: "CorpusStatistics") -> None:
    if bins := total.histogram():
        most = max(count for _, count in bins)
        print(f"\n{'chain length':<17}{'entities':>10}")
        for lengths, count in bins:
            label = f"{lengths[0]}-{lengths[-1]}" if len(lengths) > 1 else str(lengths[0])
            print(f"{label:<17}{count:>10,} {'█' * -(-_BAR * count // most)}".rstrip())
