"""Reading CorefUD's `Entity`, `Bridge` and `SplitAnte` attributes."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from typing import Literal
from urllib.parse import unquote

from msgspec import Struct

from corefmap.core.document import Span, Tokens
from corefmap.core.formats.conllu.nodes import ID, MISC, NodeTable
from corefmap.core.formats.draft import Draft, DraftMention
from corefmap.core.formats.mention_fields import Fields

DEFAULT_FIELDS = "eid-etype-head-other"
KINDS: dict[str, Literal["split", "bridge"]] = {
    "Bridge": "bridge",
    "SplitAnte": "split",
    "Split": "split",
}
ATTRIBUTE = re.compile(r"(?:^|\|)(Entity|Bridge|SplitAnte|Split)=([^|]*)")
BRACKET = re.compile(r"(\(?)([^()]+)(\)?)")
_PART = re.compile(r"(.+)\[(\d{1,6})/(\d{1,6})\]")
NAME_KEY, TYPE_KEY = "name", "custom_type"  # in the field `other`
_OWN_FIELDS = ("eid", "etype", "head", "other", "identity", "minspan")  # all others are attributes


class _BracketValues(Struct, gc=False):
    """What an opening bracket says of its mention."""

    type: str
    name: str
    fields: Fields
    head: str


class EntityFields:
    """The parts of an opening bracket, in the order that `# global.Entity` declares."""

    def __init__(self, declared: str) -> None:
        older = {"GRP": "eid", "entity": "etype"}
        self.names = [older.get(name, name) for name in (declared or DEFAULT_FIELDS).split("-")]
        self.id = self.names.index("eid")
        self.attributes = [name for name in self.names if name not in _OWN_FIELDS]
        self._described: dict[str, _BracketValues] = {}

    def values(self, label: str) -> dict[str, str]:
        return dict(zip(self.names, label.split("-", len(self.names) - 1), strict=False))

    def attribute_values(self, values: dict[str, str]) -> Fields:
        """From the fields that CorefUD does not define, and from the items of `other`."""
        found = {name: value for name in self.attributes if (value := values.get(name))}
        if other := values.get("other"):
            for key, _, value in (item.partition(":") for item in other.split(",")):
                if key and value and key not in (NAME_KEY, TYPE_KEY):
                    found.setdefault(unquote(key), value)
        escaped = "%" in "".join(found.values())
        return {name: unquote(value) for name, value in found.items()} if escaped else found

    def described(self, label: str) -> _BracketValues:
        """For a label without its id. Many mentions of a file have the same one."""
        if (known := self._described.get(label)) is None:
            values = self.values(label)
            about = entity_type(values), entity_name(values), self.attribute_values(values)
            known = self._described[label] = _BracketValues(*about, values.get("head", ""))
        return known

    def split_id(self, label: str) -> tuple[str, str]:
        """The entity's id, and the label without it."""
        if not self.id:
            id, hyphen, rest = label.partition("-")
            return id, hyphen + rest
        values = self.values(label)
        id = values.get("eid", label).partition("-")[0]
        return id, "-".join("" if name == "eid" else value for name, value in values.items())


def _other(values: dict[str, str], key: str) -> str:
    other = values.get("other", "")
    found = re.search(f"(?:^|,){key}:([^,]*)", other) if key in other else None
    return unquote(found[1]) if found else ""


def entity_name(values: dict[str, str]) -> str:
    if identity := values.get("identity"):
        return unquote(identity.replace("_", " "))
    return _other(values, NAME_KEY)


def entity_type(values: dict[str, str]) -> str:
    return _other(values, TYPE_KEY) or unquote(values.get("etype", ""))


def head_lines(nodes: NodeTable, parts: Sequence[tuple[int, int]]) -> list[int]:
    """The lines of a mention's nodes, among which `head` counts. Parts end inclusively."""
    lines = []
    for first, last in parts:
        own = nodes.lines[first : last + 1]
        if own[-1] - own[0] > last - first:
            top, bottom = bisect_left(nodes.hidden, own[0]), bisect_left(nodes.hidden, own[-1])
            own = sorted(own + nodes.hidden[top:bottom])
        lines += own
    return lines


class _OpenMention(Struct, gc=False):
    """A mention whose last bracket has not been read yet."""

    label: str
    without_id: str
    first: int
    parts: tuple[tuple[int, int], ...] = ()  # the earlier ones, if it is discontinuous
    found: DraftMention | None = None


class EntityReader:
    """Pairs the brackets of one document into mentions, and adds them to a draft."""

    def __init__(
        self, nodes: NodeTable, tokens: Tokens, fields: EntityFields, draft: Draft, line: int
    ):
        self._nodes, self._fields, self._draft, self._first_line = nodes, fields, draft, line
        self._starts, self._ends = tokens.starts.tolist(), tokens.ends.tolist()
        self.hidden_heads: set[int] = set()  # places in `NodeTable.hidden`
        self._brackets_in_order: list[_OpenMention] = []
        self._opened: dict[str, list[_OpenMention]] = {}
        self._unfinished: dict[tuple[str, int, int], list[_OpenMention]] = {}  # by the part awaited

    def read(self) -> None:
        links = []
        marked = enumerate(self._nodes.column(MISC))
        for token, misc in [(n, misc) for n, misc in marked if "Entity=" in misc or "<" in misc]:
            for item in misc.split("|"):
                if item.startswith("Entity="):
                    self._brackets(item.removeprefix("Entity="), token)
                elif "<" in misc and (given := ATTRIBUTE.match(item)):
                    old_style = "<" not in item and "ClusterId" in misc
                    links += [
                        (token, given[1], link) for link in given[2].split(",") if not old_style
                    ]
        for token, row in self._nodes.multiwords:
            if ATTRIBUTE.search(row[MISC]) and token < len(self._nodes):
                self._report(f"the brackets of {row[ID]} must stand on its words; left out", token)
        for stacks, fault in (
            (self._opened, "is never closed"),
            (self._unfinished, "lacks a part"),
        ):
            for opened in (each for stack in stacks.values() for each in stack):
                self._report(f"'({opened.label}' {fault}; left out", opened.first)
        self._draft.found = [each.found for each in self._brackets_in_order if each.found]
        if links:
            self._relate(links)

    def _line(self, token: int) -> int:
        return self._first_line + self._nodes.lines[token]

    def _report(self, message: str, token: int) -> None:
        self._draft.report(message, self._line(token))

    def _brackets(self, value: str, token: int) -> None:
        for opens, label, closes in BRACKET.findall(value):
            key = label
            if opens or label not in self._opened:
                key, rest = self._fields.split_id(label)
                if opens and not key:
                    self._report(f"'({label}' has no entity id; left out", token)
                elif opens:
                    self._brackets_in_order.append(opened := _OpenMention(label, rest, token))
                    self._opened.setdefault(key, []).append(opened)
            if closes and self._opened.get(key):
                self._close(key, self._opened[key].pop(), token)
            elif not opens:
                self._report(f"'{label}{closes}' is in no open mention; left out", token)

    def _close(self, key: str, opened: _OpenMention, token: int) -> None:
        part = (opened.first, token)
        if key.endswith("]") and (numbered := _PART.fullmatch(key)):
            key, index, total = numbered[1], int(numbered[2]), int(numbered[3])
            if index > 1:
                waiting = self._unfinished.get((key, index, total), [])
                before = (
                    n for n in reversed(range(len(waiting))) if waiting[n].parts[-1][1] < part[0]
                )
                if (position := next(before, None)) is None:
                    self._report(f"'({opened.label}' follows no earlier part; left out", part[0])
                    return
                opened = waiting.pop(position)
            if index < total:
                opened.parts += (part,)
                self._unfinished.setdefault((key, index + 1, total), []).append(opened)
                return
        spans: tuple[Span, ...] = ((self._starts[part[0]], self._ends[token]),)
        if opened.parts:
            spans = (*((self._starts[a], self._ends[b]) for a, b in opened.parts), *spans)
        said = self._fields.described(opened.without_id)
        head = self._head(said.head, opened, (*opened.parts, part)) if said.head else None
        line = self._first_line + self._nodes.lines[opened.first]
        opened.found = DraftMention(
            spans, key, line, head, said.type, said.name, None, opened.label, -1, said.fields
        )

    def _head(
        self, index: str, opened: _OpenMention, parts: Sequence[tuple[int, int]]
    ) -> int | None:
        lines = head_lines(self._nodes, parts)
        if not (index.isdecimal() and len(index) < 10 and 1 <= int(index) <= len(lines)):
            self._report(f"head '{index}' is no word of its mention; ignored", opened.first)
            return None
        line = lines[int(index) - 1]
        token = bisect_left(self._nodes.lines, line)
        if self._nodes.lines[token] != line:
            self.hidden_heads.add(bisect_left(self._nodes.hidden, line))
        return self._starts[token]

    def _relate(self, links: list[tuple[int, str, str]]) -> None:
        """A link names entities. It is tied to the mention on its line, and the nearest before."""
        chains: dict[object, list[DraftMention]] = {}
        for found in self._draft.found:  # in the order in which they start
            chains.setdefault(found.chain, []).append(found)
        for token, attribute, link in links:
            antecedent, _, rest = link.partition("<")
            anaphor, _, label = rest.partition(":")
            if anaphor not in chains or antecedent not in chains:
                self._report(f"{attribute}={link} names an unknown entity; left out", token)
                continue
            ends = []
            for members, offset in ((chains[anaphor], 1), (chains[antecedent], 0)):
                before = bisect_left(members, self._starts[token] + offset, key=_start)
                ends.append(members[max(before - 1, 0)])
            self._draft.relations.append((KINDS[attribute], ends[0], ends[1], unquote(label)))


def _start(found: DraftMention) -> int:
    return found.spans[0][0]
