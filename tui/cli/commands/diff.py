"""`corefmap diff`"""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from corefmap.core.errors import CorefmapError
from corefmap.tui.cli.commands.open import ConfigFile, Theme, configuration, run
from corefmap.tui.cli.inputs import Force, Json
from corefmap.tui.cli.key_and_response import (
    Key,
    KeyAs,
    ResponseAs,
    ResponseFormat,
    Singletons,
    compared_with,
    counts_singletons,
    read_key,
)
from corefmap.tui.cli.repeatable_options import among
from corefmap.tui.cli.report import print_json
from corefmap.tui.render.printable import printable

if TYPE_CHECKING:
    from corefmap.core.evaluation.diff import DocumentDiff


def command(
    key: Key,
    response: Annotated[Path, typer.Argument(metavar="RESPONSE", help="What is to be checked.")],
    view: Annotated[
        bool, typer.Option("--view", help="Step through the differences in the app.")
    ] = False,
    html: Annotated[
        Path | None,
        typer.Option(
            "--html",
            metavar="FILE",
            help="Write them as a page for a browser, and print the counts.",
        ),
    ] = None,
    force: Force = False,
    summary: Annotated[bool, typer.Option("--summary", help="Print only the counts.")] = False,
    kinds: Annotated[
        list[str] | None,
        typer.Option(
            "--kind", metavar="KIND", help="Only missing, extra, span, split or merged; repeatable."
        ),
    ] = None,
    classes: Annotated[
        list[str] | None,
        typer.Option(
            "--class",
            metavar="CLASS",
            help="Only names, nominals, he/she, it, I/you, they or other; repeatable.",
        ),
    ] = None,
    singletons: Singletons = None,
    response_format: ResponseFormat = None,
    annotator: ResponseAs = None,
    key_annotator: KeyAs = None,
    as_json: Json = False,
    theme: Theme = None,
    config_file: ConfigFile = None,
) -> None:
    """List the errors of a response in their contexts, and count them by kind and class.

    Example: corefmap diff gold.conllu system.conllu --view
    """
    from corefmap.core.evaluation.antecedents import CLASSES
    from corefmap.core.evaluation.diff import KINDS, SIDES, diff_of
    from corefmap.core.formats.output_files import refuse_existing

    kinds, classes = among(kinds, KINDS, "kind of error"), among(classes, CLASSES, "class")
    if view and (as_json or summary):
        raise CorefmapError("--view prints nothing", "leave out --json and --summary, or --view")
    if html:
        refuse_existing(html, force)
    files: set[Path] = set()
    keys, singletons = read_key(key, key_annotator, files), counts_singletons(key, singletons)
    compared = compared_with(keys, response, response_format, annotator, singletons, files=files)
    diffs = []
    for comparison in compared:
        whole = diff_of(comparison)
        kept = [
            each for each in whole.errors if each.kind in kinds and each.mention_class in classes
        ]
        diffs.append(replace(whole, errors=kept))
    sides = key_annotator or SIDES[0], annotator or SIDES[1]
    if html:
        from corefmap.core.page.writer import diff_page

        titles = _title(key, response, key_annotator), _title(response, key, annotator)
        _write_page(diff_page(diffs, compared, sides, titles), html, force, files)
    if view:
        from corefmap.core.session import SessionOptions
        from corefmap.tui.screens.diff import DiffScreen

        run(DiffScreen(diffs, SessionOptions(), names=sides), configuration(config_file, theme))
    elif as_json:
        print_json(_as_json(diffs, classes) | ({} if summary else {"details": _details(diffs)}))
    else:
        for each in [] if summary or html else diffs:
            _print_errors(each, sides)
        _print_counts(_as_json(diffs, classes), kinds)


def _title(path: Path, other: Path, annotator: str | None) -> str:
    """A page is passed on, so it names no more of a path than tells the two sides apart."""
    path, other = path.resolve(), other.resolve()
    alike = path.name == other.name and path != other
    name = f"{path.parent.name}/{path.name}" if alike else path.name
    return f"{annotator}, {name}" if annotator else name


def _write_page(page: bytes, path: Path, force: bool, read: set[Path]) -> None:
    from corefmap.core.formats.output_files import most_private, write_bytes
    from corefmap.core.formats.protection import refuse_sources

    refuse_sources([path], read)
    present = [file for file in read if file.exists()]  # a journal's source may be gone
    write_bytes(path, page, force, most_private(present))


def _as_json(diffs: Sequence["DocumentDiff"], classes: Sequence[str]) -> dict[str, Any]:
    from corefmap.core.evaluation.diff import count_kinds

    errors = [error for each in diffs for error in each.errors]
    by_class = {
        name: {
            "mentions": sum(each.classes.get(name, 0) for each in diffs),
            "errors": count_kinds(error for error in errors if error.mention_class == name),
        }
        for name in classes
    }
    documents = [{"name": each.document.name, "errors": each.counts} for each in diffs]
    return {"errors": count_kinds(errors), "classes": by_class, "documents": documents}


def _details(diffs: Sequence["DocumentDiff"]) -> list[dict[str, Any]]:
    from msgspec.structs import asdict

    from corefmap.core.session.citation import Citations

    found = []
    for each in diffs:
        cite = Citations(each.document).of
        for error in each.errors:
            detail: dict[str, Any] = {"document": each.document.name, "kind": error.kind}
            detail |= {"class": error.mention_class, **asdict(cite(each.mentions[error.mention]))}
            if error.kind == "span":
                detail["response"] = cite(each.response_mentions[error.mention])
            if error.antecedent is not None:
                detail["antecedent"] = cite(each.mentions[error.antecedent])
            found.append(detail | {"size": error.size, "explanation": each.explanation(error)})
    return found


def _print_errors(diff: "DocumentDiff", sides: tuple[str, str]) -> None:
    """A mention in the wrong entity has two errors, and is cited once."""
    from itertools import groupby

    from corefmap.core.session.citation import Citations
    from corefmap.tui.cli.citations import print_citation

    citations = Citations(diff.document)
    for id, errors in groupby(diff.errors, lambda error: error.mention):
        citation = citations.of(diff.mentions[id])
        for error in errors:
            where = f"{diff.document.name}, sentence {citation.sentence}"
            print(printable(f"{where}: {error.kind}: {diff.explanation(error, sides)}"))
        print_citation(citation)
        print()


def _print_counts(counts: dict[str, Any], kinds: Sequence[str]) -> None:
    from corefmap.tui.cli.tables import print_table

    def row(name: str, mentions: int, errors: dict[str, int]) -> list[object]:
        return [name, mentions, *(errors[kind] for kind in kinds), sum(errors.values())]

    rows = [row(name, **each) for name, each in counts["classes"].items()]
    mentions = sum(each["mentions"] for each in counts["classes"].values())
    print_table(
        ["", "in the key", *kinds, "errors"], [*rows, row("all", mentions, counts["errors"])]
    )
