"""The description of the types that we write, which UIMA's libraries need to load a file."""

from collections.abc import Iterable
from contextlib import suppress
from xml.etree import ElementTree

from corefmap.core.formats.webanno.attributes import ATTRIBUTE_LAYER
from corefmap.core.formats.xmi.layers import CHAIN, LINK, TYPE
from corefmap.core.formats.xmi.reader import SENTENCE, TOKEN

_NAMESPACE = "http://uima.apache.org/resourceSpecifier"
_STRING, _ANNOTATION = "uima.cas.String", "uima.tcas.Annotation"
_TYPES: dict[str, tuple[str, dict[str, str]]] = {
    TOKEN: (_ANNOTATION, {}),
    SENTENCE: (_ANNOTATION, {}),
    LINK: (_ANNOTATION, {"next": LINK, TYPE: _STRING, "referenceRelation": _STRING}),
    CHAIN: ("uima.cas.AnnotationBase", {"first": LINK}),
}


def _add(parent: ElementTree.Element, tag: str, **children: str) -> ElementTree.Element:
    element = ElementTree.SubElement(parent, tag)
    for name, text in children.items():
        ElementTree.SubElement(element, name).text = text
    return element


def type_system(attributes: Iterable[str], given: Iterable[str]) -> bytes:
    """Ours, on top of those that were `given` with the sources."""
    root = ElementTree.Element("typeSystemDescription", xmlns=_NAMESPACE)
    types: dict[str | None, ElementTree.Element] = {}
    for content in (each for each in dict.fromkeys(given) if each and "<!ENTITY" not in each):
        with suppress(ElementTree.ParseError):
            for element in (other := ElementTree.fromstring(content)).iter():
                element.tag = element.tag.rpartition("}")[2]
            for known_type in other.iter("typeDescription"):
                types.setdefault(known_type.findtext("name"), known_type)
    (listed := _add(root, "types")).extend(types.values())
    own = dict.fromkeys(attributes, _STRING)
    for name, (above, features) in (
        _TYPES | ({ATTRIBUTE_LAYER: (_ANNOTATION, own)} if own else {})
    ).items():
        if (type := types.get(name)) is None:
            type = _add(listed, "typeDescription", name=name, description="", supertypeName=above)
        if (present := type.find("features")) is None:
            present = _add(type, "features")
        known = {each.findtext("name") for each in present}
        for feature in (each for each in features if each not in known):
            _add(
                present,
                "featureDescription",
                name=feature,
                description="",
                rangeTypeName=features[feature],
            )
    ElementTree.indent(root)
    return ElementTree.tostring(root, "UTF-8", xml_declaration=True) + b"\n"
