"""The formats, and which of them a file is in."""

import re
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from types import ModuleType

from corefmap.core.errors import CorefmapError
from corefmap.core.formats.input_files import read_bytes


@dataclass(frozen=True)
class Format:
    """Its module has `read(path) -> list[Snapshot]` and, if it can be written,
    `write(snapshots, losses) -> dict[str, bytes]`, the content of each file by its extension.
    """

    name: str
    title: str
    extensions: tuple[str, ...]  # the first is the one that we write
    signature: str = ""  # a pattern that only a file in this format has near its start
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
        Format("webanno", "WebAnno TSV", (".tsv",), r"\A\s*#FORMAT=WebAnno"),
        Format("conll", "CoNLL-2012", (".conll", "_conll"), r"(?mi)^#\s*begin document", many=True),
        Format(
            "conllu",
            "CoNLL-U",
            (".conllu",),
            r"(?m)^1(\t[^\t\n]*){5}\t(\d+|_)(\t.+){3}$",
            many=True,
        ),
        Format("jsonlines", "jsonlines", (".jsonlines",), r'\A[\s\[]*\{\s*"', many=True),
        Format("brat", "brat", (".ann",)),
        Format("predicted", "predicted_clusters", (), writable=False),
        Format("mmax", "MMAX2", (".mmax",), writable=False),
    )
}
_START = 50_000  # bytes
_ALIASES = {"txt": "text", "corefud": "conllu", "conll2012": "conll", "ann": "brat"}
_ALIASES |= {"tsv": "webanno", "mmax2": "mmax", "jsonl": "jsonlines", "coref.jsonl": "journal"}


def named(name: str) -> Format:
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


def format_of(path: Path) -> Format:
    """By extension, or else by content. People name CoNLL-U files `.conll` too."""
    found = by_extension(path)
    if found and found.name != "conll":
        return found
    if path.is_fifo() or path.is_char_device():  # a look at its start would use that up
        if found:
            return found
        raise CorefmapError("a pipe does not say its format", "add --from, or name a file", path)
    # Signatures are ASCII, so dropping the other bytes of any encoding leaves them whole.
    letters = read_bytes(path, _START).replace(b"\0", b"").decode("ascii", "ignore")
    start = "\n".join(line[:500] for line in letters.splitlines())
    signed = (f for f in FORMATS.values() if f.signature and re.search(f.signature, start))
    return next(signed, found or FORMATS["text"])
