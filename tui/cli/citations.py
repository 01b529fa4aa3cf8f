"""A mention in its context, on one line of a terminal or a pipe."""

import shutil
from typing import TYPE_CHECKING

from corefmap.tui.render.printable import printable

if TYPE_CHECKING:
    from corefmap.core.session.citation import Citation

_INDENT = " " * 4
_LEAST = 16  # code points of context on each side


def print_citation(citation: "Citation") -> None:
    """Indented, and cut between words so that it fits the terminal."""
    width = min(shutil.get_terminal_size((100, 0)).columns, 120) - len(_INDENT) - len("…[]…")
    room = max(_LEAST, (width - len(citation.text)) // 2)
    before, after = citation.before, citation.after
    if len(before) > room:
        before = "…" + before[-room:].split(" ", 1)[-1]
    if len(after) > room:
        after = after[:room].rsplit(" ", 1)[0] + "…"
    print(_INDENT + printable(f"{before}[{citation.text}]{after}".strip()))
