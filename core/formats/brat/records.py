"""The lines of an `.ann` file."""

import re
from dataclasses import dataclass, field

from corefmap.core.document import Span

NON_REFERRING, UNSURE, MACHINE_MADE = "NonReferring", "Unsure", "MachineMade"
UNTYPED, NOTES = "Mention", "AnnotatorNotes"
CAST_REFERENCE = "Cast:"  # before the id in a normalisation line
CHAIN_TYPE = re.compile(r"(.+)-\d+")  # as in LitBank, where a span's type names its chain

_LINE = re.compile(r"([TRNAM#]\d\S*|\*)[ \t]+([^\s]+)[ \t]+(.*)", re.DOTALL)
_OFFSETS = re.compile(r"(\d{1,9} \d{1,9}(?:; ?\d{1,9} \d{1,9})*)(?:\s(.*)|$)", re.DOTALL)


@dataclass
class BratRecord:
    """One line of an `.ann` file."""

    line: int  # counted from 0
    id: str
    type: str
    arguments: list[str] = field(default_factory=list)  # the ids that it names
    spans: list[Span] = field(default_factory=list)
    tail: str = ""  # a span's text, a note or a name
    value: str = ""  # of an attribute, or what a normalisation refers to

    @property
    def kind(self) -> str:
        return self.id[0]

    @property
    def attribute(self) -> str:
        """The value that it gives to the attribute called `type`; empty if it is none.

        A value with spaces stands in a note of that type, since brat allows it nowhere else.
        """
        if self.type in (NON_REFERRING, UNSURE, MACHINE_MADE, NOTES):
            return ""
        return self.value or "yes" if self.kind in "AM" else self.tail * (self.kind == "#")

    @property
    def cast(self) -> str:
        known = self.kind == "N" and self.value.startswith(CAST_REFERENCE)
        return self.value.removeprefix(CAST_REFERENCE) if known else ""


def record(line: str, number: int) -> BratRecord | None:
    """None if the line is no annotation."""
    found = _LINE.fullmatch(line.strip(" \r"))
    if not found:
        return None
    id, type, rest = found.groups()
    if id[0] == "T":
        offsets = _OFFSETS.match(rest)
        if not offsets:
            return None
        edges = [int(edge) for edge in re.split("; ?| ", offsets[1])]
        spans = list(zip(edges[::2], edges[1::2], strict=True))
        return BratRecord(number, id, type, spans=spans, tail=offsets[2] or "")
    named, _, tail = rest.partition("\t")
    arguments = [word.rpartition(":")[2] for word in named.split()]
    if not arguments or (id[0] == "R" and len(arguments) != 2):
        return None
    if id[0] in "R*":
        return BratRecord(number, id, type, arguments, tail=tail.strip())
    value = " ".join((rest if id[0] in "AM" else named).split()[1:])
    return BratRecord(number, id, type, arguments[:1], tail=tail.strip(), value=value)


def records(content: str) -> tuple[list[BratRecord], list[int]]:
    """Also the numbers of the lines that are none."""
    good, stray = [], []
    for number, line in enumerate(content.split("\n")):
        if re.match(r"E\d", line) and len(words := line.split()) > 1 and ":" in words[1]:
            arguments = [word.rpartition(":")[2] for word in words[1:]]
            good.append(BratRecord(number, words[0], words[1].partition(":")[0], arguments))
        elif found := record(line, number):
            good.append(found)
        elif line.strip():
            stray.append(number)
    return good, stray
