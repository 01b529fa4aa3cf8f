"""The objects of a JSON file, each of which is a document, and the kind of JSON that they are."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Any

import msgspec

from corefmap.core.errors import CorefmapError

REMEDY = "each document needs 'text' or 'sentences' (lists of words), and 'clusters'"
TEXT_KEYS = ("text", "document", "content", "raw_text")
CLUSTER_KEYS = ("clusters", "coref_clusters", "chains", "coref_chains", "corefs", "entities")
_WORD_KEYS = ("sentences", "tokens", "cased_words", "document", "text")
_NAME_KEYS = ("doc_key", "id", "document_id", "doc_id", "docId")
_WRAPPER_KEYS = ("documents", "docs", "data")
_EXAMINED = 100  # objects, of which the first may have no chains
# Other tools use `entities` for a flat list of names, which is not coreference.
_NESTED = re.compile(rb'\[[\s\[\],]*\[\s*[\[{]|.{0,400}?"(?:mentions|spans)"\s*:', re.DOTALL)


@dataclass(frozen=True)
class JsonObject:
    """One document as JSON. Its values are decoded only when they are asked for."""

    content: str  # on one line
    path: Path = Path()
    line: int = 1

    def decoded(self, type: Any) -> Any:
        try:
            # Not strict, since pandas writes 3 as 3.0.
            return msgspec.json.decode(self.content, type=type, strict=False)
        except (msgspec.DecodeError, RecursionError) as error:
            raise self.error(f"this is not JSON with chains: {error}") from error

    def error(self, cause: str, remedy: str = REMEDY) -> CorefmapError:
        return CorefmapError(cause, remedy, self.path, self.line)

    @cached_property
    def values(self) -> dict[str, msgspec.Raw]:
        return self.decoded(dict[str, msgspec.Raw])

    def get(self, key: str, type: Any) -> Any:
        """None if the key is missing, or if its value has another type."""
        try:
            return msgspec.json.decode(self.values.get(key, b"null"), type=type, strict=False)
        except (msgspec.DecodeError, RecursionError):
            return None

    def starts(self, key: str, pattern: bytes) -> bool:
        return re.match(pattern, self.values.get(key, b"")) is not None

    @property
    def name(self) -> str:
        given = (self.get(key, str | int) for key in _NAME_KEYS)
        return next((str(name) for name in given if name not in (None, "")), "")

    @property
    def text_key(self) -> str | None:
        return next((key for key in TEXT_KEYS if self.starts(key, b'"')), None)

    @property
    def cluster_key(self) -> str | None:
        keys = (key for key in CLUSTER_KEYS if self.starts(key, rb"[\[{]"))
        named = "includes" in self.values
        return next(
            (k for k in keys if k != "entities" or named or _NESTED.match(self.values[k])), None
        )

    @property
    def has_words(self) -> bool:
        """Whether it lists tokens. A list of whole sentences or paragraphs does not count."""
        in_sentences = self.starts("sentences", rb'\[\s*(?:\[|\]|\{.*?"word")')
        flat = any(self.starts(key, rb'\[\s*["\]]') for key in _WORD_KEYS[1:])
        return in_sentences or (flat and any("clusters" in key for key in self.values))


def objects(content: str, path: Path) -> Iterator[JsonObject]:
    """One a line, or else one object or a list of them, which may spread over many lines."""
    try:
        whole = msgspec.json.decode(content, type=list[msgspec.Raw] | dict[str, msgspec.Raw])
    except (msgspec.DecodeError, RecursionError) as error:
        if re.match(r"\s*(?:\[|\{[ \t\r]*\n)", content):
            byte = re.search(r"byte (\d+)", str(error))
            before = content.encode()[: int(byte[1])] if byte else content.rstrip().encode()
            cause, line = f"this is not JSON with chains: {error}", before.count(b"\n") + 1
            raise CorefmapError(cause, "mend it, or export it again", path, line) from error
        lines = enumerate(content.split("\n"), 1)
        yield from (JsonObject(line.strip(), path, n) for n, line in lines if line.strip())
        return
    if isinstance(whole, dict):
        own = JsonObject(content.strip())
        lists = (key for key in _WRAPPER_KEYS if own.starts(key, rb"\[\s*\{"))
        key = None if own.text_key or own.has_words else next(lists, None)
        whole = own.get(key, list[msgspec.Raw]) if key else [msgspec.Raw(own.content)]
    line, reached = 1, 0
    for each in whole:
        part = bytes(each).decode()
        start = content.index(part, reached)
        line += content.count("\n", reached, start)
        yield JsonObject(msgspec.json.format(part, indent=0) if "\n" in part else part, path, line)
        line, reached = line + part.count("\n"), start + len(part)


def format_name(content: str, path: Path) -> str:
    """`jsonlines` for chains of tokens, `json` for chains of characters, and "" for neither."""
    for each in islice(objects(content, path), _EXAMINED):
        if "%FEATURE_STRUCTURES" in each.values or "_referenced_fss" in each.values:
            cause = "this is UIMA's JSON, which corefmap does not read"
            raise each.error(cause, "export it as UIMA CAS XMI")
        if each.text_key and each.cluster_key:
            by_tokens = each.has_words and ("sentences" in each.values or _count_tokens(each))
            return "jsonlines" if by_tokens else "json"
        if each.has_words:
            return "jsonlines"
        if each.starts("clusters", rb"\[\s*\[\s*\["):
            raise each.error("this has clusters, and neither their text nor their words")
    return ""


def _count_tokens(document: JsonObject) -> bool:
    """Beside both a text and its tokens, whether the clusters are no ranges of whole words."""
    text = document.get(document.text_key or "", str)
    tokens = document.get("tokens", list[str]) or []
    clusters = document.get("clusters", list[list[tuple[int, int]]]) or []
    spans = [span for cluster in clusters for span in cluster]
    starts = {word.start() for word in re.finditer(r"\w+|\S", text)}
    as_characters = all(start < end and start in starts for start, end in spans)
    return not as_characters and all(end <= len(tokens) for _, end in spans)
