"""The formats that can be read or written, with their names and extensions."""

from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from types import ModuleType

from corefmap.core.errors import CorefmapError


@dataclass(frozen=True)
class Format:
    """A file format.

    Its module has `read(path) -> list[Snapshot]` and, if it can be written,
    `write(snapshots, losses) -> dict[str, bytes]`, the content of each file by its extension.
    That is empty if the format can hold none of the documents.
    """

    name: str
    title: str
    extensions: tuple[str, ...]  # the first is the one that we write
    many: bool = False  # one file holds any number of documents
    writable: bool = True

    @property
    def module(self) -> ModuleType:
        return import_module(f"corefmap.core.formats.{self.name}")


FORMATS = {
    each.name: each
    for each in (
        Format("journal", "a journal", (".coref.jsonl",)),
        Format("text", "plain text", (".txt",)),
        Format("webanno", "WebAnno TSV", (".tsv",)),
        Format("conll", "CoNLL-2012", (".conll", "_conll"), many=True),
        Format("conllu", "CoNLL-U", (".conllu",), many=True),
        Format("jsonlines", "jsonlines", (".jsonlines",), many=True),
        Format("brat", "brat", (".ann",)),
        Format("predicted", "predicted_clusters", (), writable=False),
        Format("mmax", "MMAX2", (".mmax",), writable=False),
    )
}
_ALIASES = {"txt": "text", "corefud": "conllu", "conll2012": "conll", "ann": "brat"}
_ALIASES |= {"tsv": "webanno", "mmax2": "mmax", "jsonl": "jsonlines", "coref.jsonl": "journal"}


def format_named(name: str) -> Format:
    key = name.lower().replace("-", "").removeprefix(".")
    if found := FORMATS.get(_ALIASES.get(key, key)):
        return found
    raise CorefmapError(f"there is no format '{name}'", f"choose from {', '.join(FORMATS)}")


def by_extension(path: Path) -> Format | None:
    name = path.name.lower()
    return next((each for each in FORMATS.values() if name.endswith(each.extensions)), None)


def stem(path: Path) -> str:
    """The file's name without the extension of its format."""
    found = by_extension(path)
    if found and found.name == "journal":
        return path.name[: -len(found.extensions[0])]
    return path.stem
