"""Annotated documents as training commands need them."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from corefmap.core.annotation.snapshot import Snapshot
from corefmap.core.document import Trees
from corefmap.core.language.analysis import Analyser
from corefmap.core.language.languages import bundled_languages, language_of
from corefmap.tui.cli.inputs import read_documents


def parsed_documents(
    paths: Iterable[Path], lang: str | None, pipeline: str | None
) -> Iterator[Snapshot]:
    """With the pipeline's own trees where there is one: a model should meet its mistakes."""
    for _, snapshot in read_documents(paths):
        document = snapshot.document
        own = language_of(document, lang)
        if pipeline or own in bundled_languages():
            document = replace(document, trees=Trees(), analysed=0)
        yield replace(
            snapshot, document=Analyser(own, pipeline, proposes=False).analyse(document)[0]
        )
