from pathlib import Path
from typing import Annotated

import typer

from corefmap.core.errors import CorefmapError
from corefmap.core.language.schemes import DEFAULT_SCHEME
from corefmap.core.resolvers.registry import LEARNED
from corefmap.tui.cli.corpora import Corpora, scheme_and_path
from corefmap.tui.cli.inputs import Force, From, read_opened
from corefmap.tui.cli.language_options import Lang, Pipeline, SchemeName
from corefmap.tui.cli.report import warn, with_progress
from corefmap.tui.cli.resolver_options import Knowledge


def command(
    corpora: Corpora,
    out: Annotated[Path, typer.Argument(help="The file to write, for use with --model.")],
    resolver: Annotated[
        str, typer.Option("--resolver", metavar="|".join(LEARNED), help="Which one to train.")
    ] = "default",
    from_scratch: Annotated[
        bool,
        typer.Option("--from-scratch", help="Do not start from the default's bundled weights."),
    ] = False,
    treebank: Annotated[
        list[Path] | None,
        typer.Option(
            metavar="PATH",
            help="One of the corpora, on whose text the bundled pipeline was trained. It is parsed "
            "several times with noise, to be as faulty as new text.",
        ),
    ] = None,
    knowledge: Knowledge = None,
    lang: Lang = None,
    pipeline: Pipeline = None,
    scheme: SchemeName = DEFAULT_SCHEME,
    from_: From = None,
    force: Force = False,
) -> None:
    """Train a resolver on annotated documents.

    Only settled chains count. The default resolver is adapted from the bundled one, so that a few
    documents are enough; pairs and ranker are trained anew.

    Example: corefmap train resolver finished/ team.model
    """
    from corefmap.core.formats.losses import counted
    from corefmap.core.formats.output_files import most_private, refuse_existing, write_bytes
    from corefmap.core.resolvers.interface import ResolverSettings
    from corefmap.core.resolvers.registry import check
    from corefmap.core.training.resolvers import fitting
    from corefmap.core.training.resolvers.texts import (
        blurred_texts,
        teaches,
        text,
        with_twins_sentences,
    )

    if resolver not in LEARNED:
        raise CorefmapError(f"{resolver!r} cannot be trained", f"choose from {', '.join(LEARNED)}")
    check(ResolverSettings(resolver, knowledge=knowledge))
    refuse_existing(out, force)
    named = [scheme_and_path(argument, scheme) for argument in corpora]
    opened = [list(read_opened([path], from_)) for _, path in named]
    if strays := set(treebank or ()) - {path for _, path in named}:
        raise CorefmapError("this is not one of the corpora", "name it as one too", min(strays))
    files = {each.file for corpus in opened for each in corpus}
    if out.resolve() in {file.resolve() for file in files}:
        raise CorefmapError("a source is never changed", "choose another name for the model", out)
    everything = [each.snapshot for corpus in opened for each in corpus]
    texts = []
    for (its_scheme, path), corpus in zip(named, opened, strict=True):
        useful = [each.snapshot for each in corpus if teaches(each.snapshot)]
        if idle := len(corpus) - len(useful):
            warn(f"{path}: left out {counted(idle, 'document')} with no settled chain")
        snapshots = with_progress(with_twins_sentences(useful, everything), "Analysing")
        if path in (treebank or ()):
            texts.append([t for s in snapshots for t in blurred_texts(s, its_scheme, lang)])
        else:
            texts.append([text(s, its_scheme, lang, pipeline) for s in snapshots])
    model = fitting.train(texts, resolver, from_scratch, knowledge, with_progress)
    # The model lists words of the documents.
    write_bytes(out, model.dumps(), force, most_private(files))
    every = [each.snapshot for corpus in texts for each in corpus if not each.parse]
    mentions = sum(len(e.mentions) for each in every for e in each.entities if e.settled)
    print(f"Trained on {counted(mentions, 'mention')} in {counted(len(every), 'document')}.")
