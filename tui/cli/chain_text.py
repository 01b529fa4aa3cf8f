"""A document's text with its mentions in brackets, for a terminal or a pipe."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

from corefmap.core.annotation import Annotation
from corefmap.core.annotation.snapshot import Entity, Snapshot
from corefmap.core.document import Mention
from corefmap.core.session import Session
from corefmap.core.session.letters import EntityLetters
from corefmap.tui.render.printable import printable

# From the 256-colour cube: readable on dark and on light grounds, and unlike their neighbours.
_COLOURS = (33, 166, 35, 170, 136, 37, 204, 99, 70, 173, 31, 133)
_DIM, _PLAIN = "\x1b[2m", "\x1b[0m"
_LINE_END = re.compile(r"\r\n|[\r\n]")


@dataclass(frozen=True)
class ChainStyle:
    """How the mentions of one chain are printed."""

    label: str
    colour: str = ""  # an escape sequence

    def paint(self, text: str) -> str:
        """Line by line, since a pager may start anywhere."""
        if not self.colour:
            return text
        return "\n".join(line and f"{self.colour}{line}{_PLAIN}" for line in text.split("\n"))


def chain_styles(snapshot: Snapshot, coloured: bool) -> list[tuple[Entity, ChainStyle]]:
    """Chains have their letters and colours as in the app. Singletons have none."""
    session = Session(snapshot.document, Annotation.imported(snapshot))
    letters, result = EntityLetters(session), []
    for entity in snapshot.entities:
        doubt = "" if entity.settled or snapshot.machine_made else "?"
        if letter := letters.letter(int(session.annotation.order.row_of[entity.mentions[0]])):
            colour = f"\x1b[38;5;{_COLOURS[letter.colour % len(_COLOURS)]}m"
            result.append((entity, ChainStyle(letter.text + doubt, colour * coloured)))
        else:
            result.append((entity, ChainStyle(doubt)))
    return result


def bracketed(snapshot: Snapshot, coloured: bool) -> str:
    """`[Ada]A` is in chain A, `[a mill]` alone, `[it]-` non-referring and `[she]?` unsettled."""
    look_of = {
        id: look for entity, look in chain_styles(snapshot, coloured) for id in entity.mentions
    }
    look_of |= dict.fromkeys(snapshot.non_referring, ChainStyle("-"))
    quiet, text = ChainStyle("", _DIM * coloured), snapshot.document.text
    edges = sorted(edge for row, m in enumerate(snapshot.mentions) for edge in _edges(m, row))
    pieces, inside, reached = [], dict[int, ChainStyle](), 0
    for offset, group in groupby(edges, lambda edge: edge[0]):
        pieces.append(
            next(reversed(inside.values()), ChainStyle("")).paint(_shown(text[reached:offset]))
        )
        reached = offset
        for _, opens, _, id, bracket in group:
            look = look_of[id]
            pieces.append(
                (look if look.colour else quiet).paint(bracket + look.label * (not opens))
            )
            if not opens:
                inside.pop(id, None)
            elif look.colour:
                inside[id] = look
    return "".join([*pieces, _shown(text[reached:])]).strip("\n")


def _edges(mention: Mention, row: int) -> Iterator[tuple[int, bool, tuple[int, int], int, str]]:
    """Sorted, closing brackets come before opening ones, and inner ones lie inside."""
    for start, end in mention.spans:
        yield start, True, (-end, row), mention.id, "[" if start == mention.start else "[…"
        yield end, False, (-start, -row), mention.id, "]" if end == mention.end else "…]"


def _shown(text: str) -> str:
    return text if text.isprintable() else "\n".join(map(printable, _LINE_END.split(text)))
