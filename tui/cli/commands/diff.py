"""`corefmap diff`"""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from corefmap.core.errors import CorefmapError
from corefmap.tui.cli.commands.open import ConfigFile, Theme, configuration, run
from corefmap.tui.cli.compared import (
    Key,
    KeyAs,
    ResponseAs,
    ResponseFormat,
    Singletons,
    compared_with,
    counts_singletons,
    read_key,
)
from corefmap.tui.cli.inputs import Json
from corefmap.tui.cli.kinds import among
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

    kinds, classes = among(kinds, KINDS, "kind of error"), among(classes, CLASSES, "class")
    if view and (as_json or summary):
        raise CorefmapError("--view prints nothing", "leave out --json and --summary, or --view")
    keys, singletons = read_key(key, key_annotator), counts_singletons(key, singletons)
    diffs = []
    for comparison in compared_with(keys, response, response_format, annotator, singletons):
        whole = diff_of(comparison)
        kept = [
            each for each in whole.errors if each.kind in kinds and each.mention_class in classes
        ]
        diffs.append(replace(whole, errors=kept))
    sides = key_annotator or SIDES[0], annotator or SIDES[1]
    if view:
        from corefmap.core.session import SessionOptions
        from corefmap.tui.screens.diff import DiffScreen

        run(DiffScreen(diffs, SessionOptions(), names=sides), configuration(config_file, theme))
    elif as_json:
        print_json(_as_json(diffs, classes) | ({} if summary else {"details": _details(diffs)}))
    else:
        for each in [] if summary else diffs:
            _print_errors(each, sides)
        _print_counts(_as_json(diffs, classes), kinds)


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
