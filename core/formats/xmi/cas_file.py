"""The records of an XMI file. An edit changes only the bytes of the records that it reaches."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, count
from pathlib import Path
from xml.sax.saxutils import escape

from msgspec import Struct

from corefmap.core.annotation.marking import normalise_spans
from corefmap.core.document import Span
from corefmap.core.errors import CorefmapError
from corefmap.core.formats.draft import refuse_oversize
from corefmap.core.formats.offset_units import Utf16Offsets
from corefmap.core.formats.xml_input import XmlParser

ID = "xmi:id"
NOT_FEATURES = (ID, "sofa", "begin", "end")
_SOFA, _VIEW = "uima.cas.Sofa", "uima.cas.View"
# XML 1.1 may hold control characters, which the parser refuses. Private ones stand in for them.
_CONTROL = re.compile(r"&#(?:0*([1-8]|1[124-9]|2\d|3[01])|x0*([1-8bcef]|1[0-9a-f]));", re.I)
_STAND_IN = re.compile(rb"&#x10FF([01][0-9A-F]);")
_FIRST_STAND_IN = 0x10FF00
_ILLEGAL = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_ESCAPES = {'"': "&quot;", "\n": "&#10;", "\r": "&#13;", "\t": "&#9;"}


def legal(text: str) -> str:
    """Of the same length, and without the characters that XML 1.0 cannot hold."""
    return _ILLEGAL.sub(lambda found: " " if found[0].isspace() else "\ufffd", text)


def escaped(value: str) -> str:
    return escape(legal(value), _ESCAPES)


def namespace(package: str) -> str:
    return f"http:///{package.replace('.', '/')}.ecore"


class CasRecord(Struct, eq=False, gc=False):
    """A feature structure: one child of the file's root."""

    type: str  # with its package
    features: dict[str, str]
    strings: tuple[tuple[str, str], ...] = ()  # the items of its lists of strings, by feature
    line: int | None = None
    place: int = -1  # among the file's records
    start: int = -1  # its first byte; -1 if it is new

    @property
    def id(self) -> str:
        return self.features.get(ID, "")

    @property
    def short_type(self) -> str:
        return self.type.rpartition(".")[2]


class CasFile:
    """The records of the initial view, and the text that their offsets count in UTF-16 units."""

    def __init__(self, content: str, path: Path) -> None:
        self._data = _CONTROL.sub(_stand_in, content).encode()
        self.records: list[CasRecord] = []
        self._prefixes: dict[str, str] = {}  # by package
        self._parse(path)
        self.by_id: dict[str, CasRecord] = {}
        for record in (each for each in self.records if each.type != _VIEW):
            if not record.id or self.by_id.setdefault(record.id, record) is not record:
                cause = f"the xmi:id '{record.id[:20]}' is {'taken' if record.id else 'missing'}"
                raise CorefmapError(cause, "export the file again", path, record.line)
        sofas = [each for each in self.records if each.type == _SOFA]
        sofa = min(sofas, key=lambda s: s.features.get("sofaID") != "_InitialView", default=None)
        if sofa is None or "sofaString" not in sofa.features:
            raise CorefmapError("this XMI holds no text", "export it as UIMA CAS XMI", path)
        self.sofa, self.text = sofa.id, sofa.features["sofaString"]
        if b"&#x10FF" in self._data:
            self.text = self.text.translate({_FIRST_STAND_IN + n: n for n in range(32)})
        refuse_oversize(self.text, path)
        self._offsets = Utf16Offsets(self.text)
        self.by_type: dict[str, list[CasRecord]] = {}
        for record in self.records:
            if record.features.get("sofa", self.sofa) == self.sofa:
                self.by_type.setdefault(record.type, []).append(record)
        self._changed: set[CasRecord] = set()
        self.removed: set[CasRecord] = set()
        self._declared = set(self._prefixes)
        self._ids: Iterator[int] | None = None

    def _parse(self, path: Path) -> None:
        parser, records = XmlParser(self._data, path, "utf-8"), self.records
        packages: dict[str, str] = {}
        types: dict[str, str] = {}
        depth, pieces = 0, list[str]()

        def declare(attributes: dict[str, str]) -> None:
            for name in (name for name in attributes if name.startswith("xmlns:")):
                package = attributes[name].removeprefix("http:///").removesuffix(".ecore")
                packages[name.removeprefix("xmlns:")] = package.replace("/", ".")

        def start(tag: str, attributes: dict[str, str]) -> None:
            nonlocal depth
            depth += 1
            pieces.clear()
            if depth == 1:
                declare(attributes)
                self._prefixes = {package: prefix for prefix, package in packages.items()}
                self._root = parser.byte + len(f"<{tag}".encode())
            elif depth == 2:
                if tag not in types:
                    declare(attributes)
                    prefix, _, name = tag.rpartition(":")
                    types[tag] = f"{packages.get(prefix, 'uima.noNamespace')}.{name}"
                place = len(records)
                records.append(
                    CasRecord(types[tag], attributes, (), parser.line, place, parser.byte)
                )

        def end(tag: str) -> None:
            nonlocal depth
            depth -= 1
            if depth == 2:
                lists.setdefault(records[-1], []).append((tag, "".join(pieces)))
            elif depth == 0:
                self._end = parser.byte

        lists: dict[CasRecord, list[tuple[str, str]]] = {}
        parser.parse(start, end, pieces.append)
        for record, items in lists.items():
            record.strings = tuple(items)

    def span(self, record: CasRecord) -> Span | None:
        """In code points. None unless it lies in the text."""
        edges = record.features.get("begin", "0"), record.features.get("end", "")
        if not all(edge.isdecimal() and len(edge) < 10 for edge in edges):
            return None
        start, end = self._offsets.point(int(edges[0])), self._offsets.point(int(edges[1]))
        return (start, end) if start < end <= len(self.text) else None

    def spans(self, records: Iterable[CasRecord]) -> tuple[Span, ...]:
        """Those of a mention. Empty if they cover no word."""
        given = [
            span for span in map(self.span, records) if span and self.text[slice(*span)].strip()
        ]
        return normalise_spans(self.text, given) if given else ()

    def at(self, span: Span) -> dict[str, str]:
        """The features of an annotation there."""
        begin, end = map(self._offsets.units, span)
        return {"sofa": self.sofa, "begin": str(begin), "end": str(end)}

    def referenced(self, record: CasRecord, feature: str) -> list[CasRecord]:
        """What a feature points to, also by way of arrays and lists."""
        waiting, seen, found = record.features.get(feature, "").split(), {record.id}, []
        for id in waiting:
            if id not in seen and (other := self.by_id.get(id)):
                seen.add(id)
                if other.type.startswith("uima.cas.") and "FS" in other.type:
                    for name in ("elements", "head", "tail"):
                        waiting += other.features.get(name, "").split()
                else:
                    found.append(other)
        return found

    def add(self, type: str, features: dict[str, str]) -> CasRecord:
        if self._ids is None:
            members = (v.features.get("members", "").split() for v in self.by_type.get(_VIEW, ()))
            taken = (
                int(id) for id in chain(self.by_id, *members) if id.isdecimal() and len(id) < 18
            )
            self._ids = count(max(taken, default=0) + 1)
        given = {name: value for name, value in features.items() if value}
        record = CasRecord(type, {ID: str(next(self._ids)), **given}, place=len(self.records))
        self.records.append(record)
        return record

    def update(self, record: CasRecord, features: dict[str, str]) -> None:
        """An empty value clears a feature."""
        for name, value in features.items():
            if record.features.get(name, "") != value:
                self._changed.add(record)
                if value:
                    record.features[name] = value
                else:
                    del record.features[name]

    def touch(self, record: CasRecord) -> None:
        """Its type or its strings have been changed."""
        self._changed.add(record)

    def remove_dependent(self) -> int:
        """Clear what points to removed records. Returns how many others had to go too."""
        before, gone = len(self.removed), {record.id for record in self.removed} - {""}
        for record in self.records if gone else ():
            features = record.features
            if any(features.get(name) in gone for name in ("Governor", "Dependent", "Mention")):
                self.removed.add(record)
            elif features.get("target") in gone and "role" in features:
                self.update(record, {"target": ""})
            elif record.type == "uima.cas.FSArray":
                kept = (id for id in features.get("elements", "").split() if id not in gone)
                self.update(record, {"elements": " ".join(kept)})
        return len(self.removed) - before

    def dumps(self) -> bytes:
        """New records stand before the first view, and are members of that of the text."""
        old = [record for record in self.records if record.start >= 0]
        new = [record for record in self.records[len(old) :] if record not in self.removed]
        gone = {record.id for record in self.removed}
        views = self.by_type.get(_VIEW) or [self.add(_VIEW, {"sofa": self.sofa})]
        members = [id for id in views[0].features.get("members", "").split() if id not in gone]
        self.update(views[0], {"members": " ".join(members + [record.id for record in new])})
        data, body = self._data, []
        for record, end in zip(old, [*(each.start for each in old[1:]), self._end], strict=True):
            piece = data[record.start : end]
            if record is views[0]:
                before = data[max(record.start - 80, 0) : record.start]
                body += [self._element(each) + before[len(before.rstrip()) :] for each in new]
            if record in self._changed:
                piece = self._element(record) + piece[len(piece.rstrip()) :]
            if record not in self.removed:
                body.append(piece)
        if views[0].start < 0:
            body += [self._element(each) + b"\n" for each in (*new, views[0])]
        added = (item for item in self._prefixes.items() if item[0] not in self._declared)
        declarations = "".join(f' xmlns:{p}="{escaped(namespace(name))}"' for name, p in added)
        head = data[: self._root] + declarations.encode() + data[self._root : old[0].start]
        whole = b"".join([head, *body, data[self._end :]])
        return _STAND_IN.sub(lambda found: b"&#%d;" % int(found[1], 16), whole)

    def _element(self, record: CasRecord) -> bytes:
        package, _, name = record.type.rpartition(".")
        if package not in self._prefixes:
            free = (f"type{n}" for n in count(1) if f"type{n}" not in self._prefixes.values())
            self._prefixes[package] = next(free)
        tag = f"{self._prefixes[package]}:{name}"
        features = "".join(f' {key}="{escaped(value)}"' for key, value in record.features.items())
        items = "".join(f"<{key}>{escaped(value)}</{key}>" for key, value in record.strings)
        return (f"<{tag}{features}>{items}</{tag}>" if items else f"<{tag}{features}/>").encode()


def _stand_in(reference: re.Match[str]) -> str:
    control = int(reference[1]) if reference[1] else int(reference[2], 16)
    return f"&#x{_FIRST_STAND_IN + control:X};"
