"""The elements of an XML file, with their lines."""

from dataclasses import dataclass
from pathlib import Path

from corefmap.core.formats.input_files import read_content
from corefmap.core.formats.xml_input import XmlParser


@dataclass
class XmlElement:
    """An element without its children."""

    tag: str
    attributes: dict[str, str]
    line: int
    text: str = ""


def read_elements(path: Path) -> list[XmlElement]:
    """Every element, in order."""
    parser = XmlParser(read_content(path), path)
    elements: list[XmlElement] = []
    opened: list[tuple[XmlElement, list[str]]] = []

    def start(tag: str, attributes: dict[str, str]) -> None:
        elements.append(XmlElement(tag, attributes, parser.line))
        opened.append((elements[-1], []))

    def end(tag: str) -> None:
        element, texts = opened.pop()
        element.text = "".join(texts).strip()

    parser.parse(start, end, lambda text: opened[-1][1].append(text))
    return elements
