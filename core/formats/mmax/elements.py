"""The elements of an XML file, with their lines."""

import re
from dataclasses import dataclass
from pathlib import Path
from xml.parsers import expat

from corefmap.core.errors import CorefmapError
from corefmap.core.formats.input_files import read_content

_CONFLICT_MARKER = re.compile(rb"(?m)^(<{7} |>{7} )")


@dataclass
class XmlElement:
    """An element without its children."""

    tag: str
    attributes: dict[str, str]
    line: int
    text: str = ""


def read_elements(path: Path) -> list[XmlElement]:
    """Every element, in order. No entity is expanded, and no other file is opened."""
    data = read_content(path)
    if marker := _CONFLICT_MARKER.search(data):
        line = data.count(b"\n", 0, marker.start()) + 1
        raise CorefmapError("a merge conflict is left in the file", "settle it first", path, line)
    body = data.lstrip()  # nothing may stand before an XML declaration
    skipped = data.count(b"\n", 0, len(data) - len(body))
    parser = expat.ParserCreate()
    elements: list[XmlElement] = []
    opened: list[tuple[XmlElement, list[str]]] = []

    def start(tag: str, attributes: dict[str, str]) -> None:
        elements.append(XmlElement(tag, attributes, skipped + parser.CurrentLineNumber))
        opened.append((elements[-1], []))

    def end(tag: str) -> None:
        element, texts = opened.pop()
        element.text = "".join(texts).strip()

    def refuse(name: str, *_: object) -> None:
        cause = f"the XML entity '{name}' is not expanded"
        raise CorefmapError(
            cause, "write its text in place", path, skipped + parser.CurrentLineNumber
        )

    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.CharacterDataHandler = lambda text: opened[-1][1].append(text)
    parser.EntityDeclHandler = parser.SkippedEntityHandler = refuse
    try:
        parser.Parse(body, True)
    except (expat.ExpatError, LookupError, ValueError) as error:
        cause = f"this is not well-formed XML ({str(error).partition(': line')[0]})"
        remedy = "mend the line, or save the file in the encoding that it declares"
        raise CorefmapError(cause, remedy, path, skipped + parser.CurrentLineNumber) from error
    return elements
