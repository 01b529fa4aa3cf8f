"""From roles to styles, and from glyphs to ASCII where the terminal has nothing else."""

import re
import tomllib
from functools import cache
from pathlib import Path
from typing import Any

from rich.style import Style

from corefmap.tui.render.line import StyleName

RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖqʳˢᵗᵘᵛʷˣʸᶻ"
"""The digits and then the alphabet, as they stand after a mention in prose."""

_ASCII_FOR = {
    "+": "╭╮╰╯├┤└┬┴┼",
    "-": "─┄–—▁▂",
    "=": "━",
    "|": "│┃▏▌▐",
    "<": "‹⟨←◂«",
    ">": "›⟩→▸↵»",
    "^": "↑▲",
    "v": "↓▼",
    "#": "■█▓",
    "o": "▪•○",
    "O": "●",
    "@": "◉",
    "x": "×✗",
    ".": "·∙",
    ":": "░▃▄",
    "%": "▒▅▆▇",
    "!": "≠",
    "*": "◆✓",
    "\\": "╲",
    "~": "…",
    '"': "“”„",
    "'": "‘’",
    "0": "∅",
}
ASCII = {ord(glyph): plain for plain, glyphs in _ASCII_FOR.items() for glyph in glyphs}


@cache
def _definitions() -> dict[str, dict[str, Any]]:
    return tomllib.loads(Path(__file__).with_name("themes.toml").read_text(encoding="utf-8"))


def theme_names() -> list[str]:
    return list(_definitions())


def chain_style(colour: int | None) -> StyleName:
    """For a chain with a colour's number, or for a mention that is alone."""
    return "alone" if colour is None else f"chain{colour}"


class Theme:
    """A named set of styles, one for each role."""

    def __init__(self, name: str, ascii: bool = False) -> None:
        self.name, self.ascii = name, ascii
        own = _definitions()[name]
        self._roles = _definitions().get(own.get("like", ""), {}) | own
        self._styles: dict[StyleName, Style] = {}

    def style(self, style: StyleName) -> Style:
        if style not in self._styles:
            self._styles[style] = Style.combine(map(self._role, ["base", *style.split()]))
        return self._styles[style]

    def _role(self, role: str) -> Style:
        number, chains = role.removeprefix("chain"), self._roles["chains"]
        words = chains[int(number) % len(chains)] if number.isdigit() else self._roles[role]
        return Style.parse(re.sub(r"\d+", r"color(\g<0>)", words))
