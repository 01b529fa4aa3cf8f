"""`corefmap.resolve`"""

import os
from collections.abc import Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING, overload

from corefmap.api.calls import PathName, as_path, public_call, report, using_models
from corefmap.api.documents import Document
from corefmap.api.files import read
from corefmap.core.annotation.snapshot import Snapshot
from corefmap.core.errors import CorefmapError
from corefmap.core.language.languages import checked_code

if TYPE_CHECKING:
    from corefmap.core.resolvers.resolving import Resolving

_LONG = 50_000  # characters


@overload
def resolve(  # type: ignore[overload-overlap]  # a str is also an iterable of strs
    texts: str | Document,
    *,
    lang: str | None = None,
    model: PathName | None = None,
    scheme: str | None = None,
    resolver: str | None = None,
    pipeline: PathName | None = None,
    given_mentions: bool = False,
    across: bool = False,
    threads: int | None = None,
) -> Document: ...


@overload
def resolve(
    texts: Iterable[str | Document] | os.PathLike[str],
    *,
    lang: str | None = None,
    model: PathName | None = None,
    scheme: str | None = None,
    resolver: str | None = None,
    pipeline: PathName | None = None,
    given_mentions: bool = False,
    across: bool = False,
    threads: int | None = None,
) -> list[Document]: ...


def resolve(
    texts: str | Document | Iterable[str | Document] | os.PathLike[str],
    *,
    lang: str | None = None,
    model: PathName | None = None,
    scheme: str | None = None,
    resolver: str | None = None,
    pipeline: PathName | None = None,
    given_mentions: bool = False,
    across: bool = False,
    threads: int | None = None,
) -> Document | list[Document]:
    """Find mentions and chains. One text gives one document, and several give a list.

    A string is always a text; a file or a folder is named by a `Path`. A document keeps its tokens
    and trees, and with `given_mentions` its mentions. `across` gives the entities that the
    documents share one `cast_id`. `threads` is one for each core by default. The other arguments
    are the options of `corefmap resolve`.
    """
    from corefmap.core.cast.across import AcrossDocuments
    from corefmap.core.parallel import cores
    from corefmap.core.project.given_attributes import count_dropped, with_given_attributes
    from corefmap.core.project.settings.project_options import (
        asked_settings,
        one_project,
        unknown_languages,
    )
    from corefmap.core.resolvers.resolving import Resolving

    if threads is not None and threads < 1:
        raise ValueError("threads must be at least 1")
    opened = [each._opened for each in _documents(texts)]
    with public_call(), using_models():
        project = one_project({each.source for each in opened})
        settings = asked_settings(
            project,
            name=resolver,
            lang=lang and checked_code(lang),
            model=model and _name_or_path(model),
            scheme=scheme,
        )
        parser = _name_or_path(pipeline) if pipeline else project.pipeline
        resolving, jobs = Resolving(settings, parser, given_mentions), threads or cores()
        given = [each.snapshot for each in opened]
        if given_mentions and given and not any(each.mentions for each in given):
            raise CorefmapError("there are no mentions to keep", "leave out --given-mentions")
        sharing = AcrossDocuments(resolving, given) if across else None
        results = _resolved(resolving, sharing.texts if sharing else given, jobs)
        if sharing:
            results = sharing.results(results)
        if given_mentions:
            pairs = zip(results, given, strict=True)
            results = [with_given_attributes(*pair, project) for pair in pairs]
            report(filter(None, [count_dropped(results, given)]))
        report(unknown_languages(settings, results))
    documents = [
        Document._of(each._replace(snapshot=result, journal=None))
        for each, result in zip(opened, results, strict=True)
    ]
    return documents[0] if isinstance(texts, str | Document) else documents


def _resolved(resolving: "Resolving", texts: list[Snapshot], threads: int) -> list[Snapshot]:
    """A long text keeps all threads busy by itself, and short ones get a thread each.

    The first is done alone too, since it loads the models.
    """
    alone = [n for n, each in enumerate(texts) if n == 0 or len(each.document.text) > _LONG]
    results = {n: resolving.of(texts[n], threads) for n in alone}
    rest = [n for n in range(len(texts)) if n not in results]
    pool = ThreadPoolExecutor(threads)
    try:
        results.update(zip(rest, pool.map(lambda n: resolving.of(texts[n]), rest), strict=True))
    finally:
        pool.shutdown(cancel_futures=True)
    return [results[n] for n in range(len(texts))]


def _documents(texts: object) -> list[Document]:
    """Several strings are named by their places, from 0."""
    if isinstance(texts, os.PathLike):
        return read(texts)
    if isinstance(texts, Document):
        return [texts]
    if isinstance(texts, str):
        if os.path.isfile(texts):  # noqa: PTH113  (a Path raises an error if the name is too long)
            report([f"took {texts!r} as a text; to resolve that file, pass Path({texts!r})"])
        return [Document(texts)]
    if isinstance(texts, bytes | Mapping) or not isinstance(texts, Iterable):
        raise TypeError(f"expected texts or documents, not {type(texts).__name__}")
    documents = []
    for place, each in enumerate(texts):
        if not isinstance(each, str | Document):
            raise TypeError(f"expected a text at index {place}, not {type(each).__name__}")
        documents.append(Document(each, name=f"text-{place}") if isinstance(each, str) else each)
    return documents


def _name_or_path(given: PathName) -> str:
    return str(as_path(given))
