"""`corefmap.read` and `corefmap.write`"""

import os
from collections.abc import Iterable

from corefmap.api.calls import PathName, as_path, public_call, report, using_models
from corefmap.api.documents import Document
from corefmap.core.errors import CorefmapError
from corefmap.core.project.files import DocumentReader

Documents = Document | PathName | Iterable[Document]
"""One document, several, or a file or a folder to read them from."""


def read(
    path: PathName, *, format: str | None = None, annotator: str | None = None
) -> list[Document]:
    """The documents of a file in any format, or of a folder with the work on it.

    `format` is needed only if neither the name nor the content shows it. `annotator` chooses
    whose work is read, where several people have annotated a document.
    """
    with public_call():
        reader = DocumentReader(as_path(path), format, annotator)
        opened = [each for file in reader.files for each in reader.read(file)]
        report(problem for each in opened for problem in each.snapshot.problems)
        report(reader.notices())
    return list(map(Document._of, opened))


def write(
    documents: Documents,
    path: PathName,
    *,
    format: str | None = None,
    force: bool = False,
    analyse: bool = False,
) -> None:
    """Write all of the documents or none, in the format that the extension or `format` names.

    A path that ends in a slash is a folder. `force` overwrites a file, but never one that the
    documents came from, or a journal with somebody's work. `analyse` adds tags and trees.
    """
    from corefmap.core.output.conversion import Conversion, ConversionOptions

    named = os.path.expanduser(path)  # noqa: PTH111  (a Path would lose the last slash)
    with public_call():
        conversion = Conversion(named, format, force, ConversionOptions(analyse=analyse))
        if not (opened := [each._opened for each in as_documents(documents)]):
            raise CorefmapError("there is no document to write", "pass at least one")
        source = as_path(documents) if isinstance(documents, str | os.PathLike) else None
        with using_models():
            report(conversion.write(opened, source))


def as_documents(given: Documents) -> list[Document]:
    if isinstance(given, str | os.PathLike):
        return read(given)
    documents = list(given) if isinstance(given, Iterable) else [given]
    for each in documents:
        if not isinstance(each, Document):
            raise TypeError(f"expected a path or corefmap documents, not {type(each).__name__}")
    return documents
