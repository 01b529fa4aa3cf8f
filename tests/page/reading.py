"""A page as the standard library's parser reads it, and documents that try to break one."""

from dataclasses import dataclass, field, replace
from html.parser import HTMLParser

from msgspec import structs

from corefmap.core.annotation.snapshot import Relation
from corefmap.core.page.writer import write
from tests.evaluation.bracketed import annotated

MARKUP = "</script></style></title><img/src=x/onerror=alert(1)>\"'onfocus='alert(1)&amp;{{7*7}}<!--"
_EMPTY = ("meta", "link", "input")


@dataclass
class Element:
    tag: str
    attributes: dict
    children: list = field(default_factory=list)

    @property
    def text(self):
        return "".join(each if isinstance(each, str) else each.text for each in self.children)

    def all(self, name=None):
        """Those below it with a tag, or a class after a dot."""
        found = []
        for each in self.children:
            if isinstance(each, Element):
                classes = [f".{word}" for word in each.attributes.get("class", "").split()]
                found += [each] * (name in (None, each.tag, *classes)) + each.all(name)
        return found


class _Parser(HTMLParser):
    def __init__(self):
        super().__init__()
        self.open = [Element("", {})]

    def handle_starttag(self, tag, attributes):
        assert len(dict(attributes)) == len(attributes)
        self.open[-1].children.append(element := Element(tag, dict(attributes)))
        self.open += [element] * (tag not in _EMPTY)

    def handle_endtag(self, tag):
        assert self.open.pop().tag == tag

    def handle_data(self, data):
        self.open[-1].children.append(data)


def parsed(html):
    """Every element must be closed, in order."""
    parser = _Parser()
    parser.feed(html)
    [root] = parser.open
    return root


def page_of(*snapshots):
    return write(snapshots, None)[".html"].decode()


def full_of_markup():
    """With `MARKUP` wherever a file can have words of its own."""
    snapshot = annotated(f"[{MARKUP}]a met [{MARKUP}]b . [{MARKUP}]a saw {MARKUP} .", MARKUP)
    said = {"name": MARKUP, "type": MARKUP, "attributes": ((MARKUP, MARKUP),)}
    return replace(
        snapshot,
        document=replace(snapshot.document, lang=MARKUP, speakers=[MARKUP, "Bo"]),
        entities=[structs.replace(entity, **said) for entity in snapshot.entities],
        relations=[Relation("bridge", 1, 0)],
        unsure={0: MARKUP},
        attributes={2: {MARKUP: MARKUP}},
        letters={MARKUP: (0, 99)},
        machine_made=True,
        made_with=MARKUP,
    )
