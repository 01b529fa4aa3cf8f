"""`corefmap train pipeline`."""

from pathlib import Path
from typing import Annotated

import typer

from corefmap.core.errors import CorefmapError
from corefmap.tui.cli.inputs import Force, Json
from corefmap.tui.cli.report import print_json, with_progress

_HEADER = ["LAS", "UAS", "tags", "features", "lemmas", "sentences"]


def _treebanks(paths: list[Path] | None) -> list[Path]:
    found = []
    for path in paths or ():
        if not (files := sorted(path.rglob("*.conllu")) if path.is_dir() else [path]):
            raise CorefmapError("this folder holds no .conllu file", "name a treebank", path)
        found += files
    return found


def command(
    treebanks: Annotated[
        list[Path], typer.Argument(metavar="TREEBANK...", help="CoNLL-U files or folders.")
    ],
    out: Annotated[Path, typer.Argument(metavar="OUT", help="A folder, for --pipeline.")],
    lang: Annotated[
        str | None, typer.Option(metavar="CODE", help="Default: from the first file, or detected.")
    ] = None,
    dev: Annotated[
        list[Path] | None,
        typer.Option(metavar="TREEBANK", help="Report on this, and never train on it."),
    ] = None,
    related: Annotated[
        list[Path] | None,
        typer.Option(metavar="TREEBANK", help="Learn from a related language too; repeatable."),
    ] = None,
    epochs: Annotated[int, typer.Option(min=1, help="Passes over the treebanks.")] = 30,
    force: Force = False,
    json: Json = False,
) -> None:
    """Train a tagger, lemmatiser and parser on Universal Dependencies treebanks.

    Example: corefmap train pipeline sv-train.conllu swedish/ --dev sv-dev.conllu
    """
    from corefmap.core import formats
    from corefmap.core.formats.output_files import atomic, refuse_existing
    from corefmap.core.language.languages import language_of
    from corefmap.tui.cli.tables import percent, print_table

    if out.is_file():
        raise CorefmapError("a file has this name", "end with a folder for the pipeline", out)
    refuse_existing(out, force)
    own, held_back, others = _treebanks(treebanks), _treebanks(dev), _treebanks(related)
    reported = {path.resolve() for path in held_back}
    own, others = ([p for p in paths if p.resolve() not in reported] for paths in (own, others))
    if not own:
        raise CorefmapError("nothing is left to train on", "give --dev a file of its own")

    from corefmap.core.training import pipeline

    recipe = pipeline.recipe_for(pipeline.word_count(own))
    pipeline.word_count(held_back + others)
    nlp = pipeline.untrained(language_of(formats.read(own[0], "conllu")[0].document, lang), recipe)
    data, unseen, borrowed = (pipeline.examples(nlp, paths) for paths in (own, held_back, others))
    # Entered first, so that a folder that cannot be written is found before the long work.
    with atomic(out, force) as draft:
        for _ in with_progress(
            pipeline.train(nlp, data, epochs, recipe, borrowed), "Training", epochs
        ):
            pass
        nlp.to_disk(draft)
    scores = pipeline.scores(nlp, unseen) if unseen else {}
    if json:
        print_json({"lang": nlp.lang, **scores})
        return
    print(f"Trained a pipeline for {nlp.lang}; use it with --pipeline.")
    if scores:
        print_table(_HEADER, [[percent(score) for score in scores.values()]], words=0)
