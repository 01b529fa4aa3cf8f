"""`corefmap train vectors`."""

from pathlib import Path
from typing import Annotated

import typer

from corefmap.tui.cli.inputs import Force
from corefmap.tui.cli.report import with_progress
from corefmap.tui.cli.training import require_training_extra

_TEACHER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"


def command(
    out: Annotated[Path, typer.Argument(metavar="OUT", help="A folder for the table.")],
    teacher: Annotated[
        str, typer.Option(metavar="MODEL", help="A Hugging Face encoder, or its folder.")
    ] = _TEACHER,
    words: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Default: the commonest of English, German and Dutch."),
    ] = None,
    force: Force = False,
) -> None:
    """Distil the table of word vectors from a sentence encoder.

    Needs the extra `train`. Pipelines and resolvers must be trained again on a new table.

    Example: corefmap train vectors table/
    """
    require_training_extra("torch", "transformers", "wordfreq")
    from corefmap.core.formats.output_files import atomic
    from corefmap.core.training import word_vectors

    keys = word_vectors.vocabulary(words)
    with atomic(out, force) as draft:
        batches = with_progress(
            word_vectors.encode(keys, teacher), "Encoding", len(keys) // word_vectors.BATCH
        )
        word_vectors.save(keys, batches, draft)
    print(f"Distilled vectors for {len(keys):,} words.")
