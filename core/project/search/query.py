"""What a search of a folder asks for, and how it is typed on one line."""

import re
from dataclasses import dataclass

from corefmap.core.errors import CorefmapError
from corefmap.core.session.search import spelled

EVERYBODY = "*"  # as the annotator
ANY_VALUE = "*"  # of a type or an attribute
_TERM = re.compile(
    r"""(?:(?P<filter>type|entity|by|cast):|(?P<attribute>[A-Za-z]\w*)=)
        (?:["“](?P<quoted>[^"”]*)["”]?|(?P<value>\S*))
      | /(?P<pattern>(?:\\.|[^/])*)/?
      | (?P<word>\S+)""",
    re.VERBOSE,
)
_SPACES = re.compile(r"(\\.|\[(?:\\.|[^\]])*\])|( +)|['’]")
_NO_LETTERS = re.compile(r"\\[pPN]\{[^}]*\}|\\.|\(\?P")


@dataclass(frozen=True)
class Query:
    """A pattern and some filters. A hit has to meet all of them."""

    pattern: str = ""  # a regular expression; without one, every mention is a hit
    minds_case: bool = False
    partial: bool = False  # also inside words, where there are whole ones
    mentions_only: bool = False
    type: str | None = None  # "" for entities with none
    entity: str | None = None  # a name, a cast's letter or a cast id
    attributes: tuple[tuple[str, str], ...] = ()  # the value "" asks for those that lack it
    in_cast: bool | None = None  # False asks for settled entities with a name that are not in it
    annotator: str | None = None

    @property
    def filters_entities(self) -> bool:
        return (self.type, self.entity, self.in_cast) != (None, None, None)

    @property
    def finds_mentions(self) -> bool:
        """Whether its hits are whole mentions, and not the words that match."""
        filtered = self.mentions_only or self.filters_entities or bool(self.attributes)
        return filtered or not self.pattern or any(self.anchors)

    @property
    def anchors(self) -> tuple[bool, bool]:
        """Whether a match must begin, and end, where its mention does."""
        return self.pattern.startswith("^"), bool(re.search(r"(?<!\\)(\\\\)*\$$", self.pattern))


def pattern_of(typed: str, literal: bool) -> tuple[str, bool]:
    """The regular expression for what was typed, and whether that has a capital letter.

    A space also stands for a line break, and an apostrophe for either kind.
    """
    if literal:
        return spelled(typed), any(map(str.isupper, typed))
    pattern = _SPACES.sub(lambda each: each[1] or (r"(?:\s+)" if each[2] else "['’]"), typed)
    return pattern, any(map(str.isupper, _NO_LETTERS.sub("", typed)))


def parse_query(line: str) -> Query:
    """`her type:person role=subject entity:"Mrs. Hurst" by:ana`, or `/pattern/` for the words."""
    words, patterns, filters, attributes = [], [], {}, []
    for term in _TERM.finditer(line):
        value = term["quoted"] or term["value"] or ""
        if term["filter"]:
            filters[term["filter"]] = value
        elif term["attribute"]:
            attributes.append((term["attribute"], value))
        elif term["word"]:
            words.append(term["word"])
        else:
            patterns.append(term["pattern"])
    if len(patterns) + bool(words) > 1:
        raise CorefmapError("a search takes words or one /pattern/", "leave one of them out")
    if filters.get("cast", "") not in ("", "yes", "no"):
        raise CorefmapError("cast: takes yes or no", "for one member, type entity: and its name")
    pattern, capital = pattern_of(patterns[0] if patterns else " ".join(words), not patterns)
    return Query(
        pattern,
        capital,
        type=filters.get("type"),
        entity=filters.get("entity") or None,
        attributes=tuple(attributes),
        in_cast={"yes": True, "no": False}.get(filters.get("cast", "")),
        annotator=filters.get("by") or None,
    )
